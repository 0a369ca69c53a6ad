//! The trained models that are embedded in the binary.

use include_dir::{Dir, include_dir};
use tavola_env::{InputError, Rules};

use crate::Model;

static ZOO: Dir = include_dir!("$CARGO_MANIFEST_DIR/zoo");

/// A game has one for its usual board, in `GAME.safetensors`, and may have more as `GAME.BOARD.safetensors`.
pub struct ZooNetwork {
    pub model: Model,
    /// JSON that says how it was trained and how it plays.
    pub card: &'static str,
}

impl ZooNetwork {
    /// A game's networks, the usual one first.
    pub fn all_of(game: &str) -> impl Iterator<Item = ZooNetwork> {
        let stems = ZOO.files().filter_map(|file| file.path().to_str()?.strip_suffix(".safetensors"));
        let mut stems: Vec<&str> = stems.filter(|stem| stem.split('.').next() == Some(game)).collect();
        stems.sort_unstable();
        stems.into_iter().map(|stem| {
            let file = |ending: &str| ZOO.get_file(format!("{stem}.{ending}"));
            let model = file("safetensors").and_then(|file| Model::from_bytes(file.contents()).ok());
            let card = file("json").and_then(|file| file.contents_utf8());
            ZooNetwork { model: model.expect("a test reads every model of the zoo"), card: card.unwrap_or("{}") }
        })
    }

    /// The one that was trained for these options. Under others it could be a weak opponent that claims to be a strong one.
    pub fn of(rules: &Rules) -> Result<ZooNetwork, InputError> {
        let spec = rules.spec();
        let mut others = Vec::new();
        for network in ZooNetwork::all_of(spec.entry().name) {
            if network.model.mix().covers(rules) {
                return Ok(network);
            }
            others.push(network.model);
        }
        let only = match &others[..] {
            [] => String::new(),
            [model] => format!(", only for {}", model.mix()),
            _ => {
                others.sort_by_key(|model| model.rules().encoding().cell_count());
                let boards: Vec<_> = others.iter().map(|model| format!("`{}`", model.rules().spec())).collect();
                format!(", only for {} and their variants", boards.join(", "))
            }
        };
        let fix = format!("train one for `{spec}`, then give its run folder as the agent");
        Err(InputError::new(format!("the zoo has no agent for {spec}{only}; {fix}")))
    }

    /// That one, or else the game's network whose board is nearest in size, for a run to start from.
    pub fn nearest_to(rules: &Rules) -> Result<ZooNetwork, InputError> {
        let cells = |rules: &Rules| rules.encoding().cell_count();
        let distance = |network: &ZooNetwork| cells(network.model.rules()).abs_diff(cells(rules));
        ZooNetwork::of(rules)
            .or_else(|none| ZooNetwork::all_of(rules.spec().entry().name).min_by_key(distance).ok_or(none))
    }
}

impl Model {
    pub fn from_zoo(rules: &Rules) -> Result<Model, InputError> {
        ZooNetwork::of(rules).map(|network| network.model)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_is_found_for_each_of_its_variants_and_all_fit_in_25_megabytes() {
        let mut found = 0;
        for ZooNetwork { model, .. } in tavola_env::entries().iter().flat_map(|entry| ZooNetwork::all_of(entry.name)) {
            for variant in model.mix().variants() {
                assert_eq!(Model::from_zoo(&variant.rules).unwrap().card(), model.card());
            }
            found += 1;
        }
        assert_eq!(found, ZOO.files().filter(|file| file.path().extension() == Some("safetensors".as_ref())).count());
        assert!(ZOO.files().map(|file| file.contents().len()).sum::<usize>() < 25_000_000);
    }

    #[test]
    fn a_board_that_the_zoo_does_not_play_can_still_start_from_it() {
        let rules = Rules::parse("othello:size=6").unwrap();
        assert!(Model::from_zoo(&rules).unwrap_err().to_string().contains("only for `othello`"));
        assert_eq!(ZooNetwork::nearest_to(&rules).unwrap().model.rules().spec().to_string(), "othello");

        let rules = Rules::parse("hex:size=8,swap=true").unwrap();
        assert!(Model::from_zoo(&rules).unwrap_err().to_string().contains("`hex:size=9`, `hex`, `hex:size=13`"));
        assert_eq!(ZooNetwork::nearest_to(&rules).unwrap().model.rules().spec().to_string(), "hex:size=7");
    }
}
