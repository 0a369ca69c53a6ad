//! The trained models that are embedded in the binary.

use tavola_env::{InputError, Rules};

use crate::Model;

static MODELS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/zoo.rs"));

impl Model {
    /// The zoo's model for a game. It plays only the options that it was trained with: under others it would be a
    /// weak opponent that claims to be a strong one.
    pub fn from_zoo(rules: &Rules) -> Result<Model, InputError> {
        let spec = rules.spec();
        let find = |name: &str| MODELS.iter().find(|(game, _)| *game == name);
        if let Some((_, bytes)) = find(&spec.to_string()) {
            return Model::from_bytes(bytes);
        }
        let default = find(spec.entry().name).map(|(game, _)| format!(", only for {game} with its default options"));
        let fix = format!("train one for `{spec}`, then give its run folder as the agent");
        Err(InputError::new(format!("the zoo has no agent for {spec}{}; {fix}", default.unwrap_or_default())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_plays_the_game_that_it_is_named_for_and_all_fit_in_twenty_megabytes() {
        for (game, _) in MODELS {
            let rules = Rules::parse(game).unwrap();
            assert_eq!(Model::from_zoo(&rules).unwrap().rules().spec(), rules.spec());
        }
        assert!(MODELS.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() <= 20_000_000);
        assert!(Model::from_zoo(&Rules::parse("othello:size=6").unwrap()).is_err());
    }
}
