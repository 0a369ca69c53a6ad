//! The trained models that are embedded in the binary.

use include_dir::{Dir, include_dir};
use tavola_env::{InputError, Rules};

use crate::Model;

static ZOO: Dir = include_dir!("$CARGO_MANIFEST_DIR/zoo");

impl Model {
    /// The zoo's model for a game. It plays only the options that it was trained with: under others it would be a
    /// weak opponent that claims to be a strong one.
    pub fn from_zoo(rules: &Rules) -> Result<Model, InputError> {
        let spec = rules.spec();
        let find = |name: &str| ZOO.get_file(format!("{name}.safetensors"));
        if let Some(file) = find(&spec.to_string()) {
            return Model::from_bytes(file.contents());
        }
        let game = spec.entry().name;
        let default = find(game).map(|_| format!(", only for {game} with its default options"));
        let fix = format!("train one for `{spec}`, then give its run folder as the agent");
        Err(InputError::new(format!("the zoo has no agent for {spec}{}; {fix}", default.unwrap_or_default())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_plays_the_game_that_it_is_named_for_and_all_fit_in_twenty_megabytes() {
        let games: Vec<_> = ZOO.files().filter_map(|file| file.path().to_str()?.strip_suffix(".safetensors")).collect();
        assert!(!games.is_empty());
        for game in games {
            let rules = Rules::parse(game).unwrap();
            assert_eq!(Model::from_zoo(&rules).unwrap().rules().spec(), rules.spec());
        }
        assert!(ZOO.files().map(|file| file.contents().len()).sum::<usize>() <= 20_000_000);
        assert!(Model::from_zoo(&Rules::parse("othello:size=6").unwrap()).is_err());
    }
}
