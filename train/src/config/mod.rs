//! A run's settings. They come in layers: the defaults here, the game's file in `configs/`, then the user's file, then
//! single settings. In a run that exists, its stored config takes the place of the first two.

mod change;
mod file;
mod layer;
mod options;
mod overrides;
mod request;
mod settle;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tavola_env::{InputError, Rules};
use tavola_models::Architecture;

pub use change::Change;
pub use file::ConfigFile;
use layer::Layer;
pub use options::TrainOptions;
pub use request::Request;

const VERSION: u32 = 1;
static SHIPPED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/configs.rs"));

/// Every setting. `docs/training.md` says what each one does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    version: u32,
    pub spec: String,
    pub seed: u64,
    pub network: Architecture,
    pub self_play: SelfPlaySettings,
    pub targets: TargetSettings,
    pub learner: LearnerSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelfPlaySettings {
    pub sims: u32,
    pub considered: usize,
    pub value_scale: f64,
    pub opening_steps: u32,
    pub explore: f64,
    pub slips: f64,
    pub round: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetSettings {
    pub lambda: f64,
    pub discount: f64,
    pub guidance: f64,
    pub guidance_samples: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearnerSettings {
    pub batch: usize,
    pub reuse: f64,
    pub window: u64,
    pub rate: f64,
    pub rate_steps: u64,
    pub growth_steps: u64,
    pub weight_decay: f64,
    pub averaging: u32,
    pub outcome_weight: f64,
    pub lead_weight: f64,
}

/// The least and the greatest value of each number. [`Architecture::check`] narrows the network's.
const RANGES: &[(&str, f64, f64)] = &[
    ("version", 1.0, 1e9),
    ("seed", 0.0, i64::MAX as f64),
    ("hidden", 16.0, 2048.0),
    ("dense", 16.0, 512.0),
    ("channels", 0.0, 128.0),
    ("blocks", 0.0, 32.0),
    ("sims", 2.0, 100_000.0),
    ("considered", 2.0, 1024.0),
    ("value_scale", 0.001, 10.0),
    ("opening_steps", 0.0, 1000.0),
    ("explore", 0.0, 1.0),
    ("slips", 0.0, 1.0),
    ("round", 16.0, 100_000.0),
    ("lambda", 0.0, 1.0),
    ("discount", 0.0, 0.5),
    ("guidance", 0.0, 0.5),
    ("guidance_samples", 1.0, 1e15),
    ("batch", 1.0, 8192.0),
    ("reuse", 0.1, 100.0),
    ("window", 100.0, 1e8),
    ("rate", 1e-7, 1.0),
    ("rate_steps", 1.0, 1e15),
    ("growth_steps", 0.0, 1e15),
    ("weight_decay", 0.0, 1.0),
    ("averaging", 1.0, 1e6),
    ("outcome_weight", 0.0, 100.0),
    ("lead_weight", 0.0, 100.0),
];

impl Config {
    /// The settings that `rules` trains with when the user changes none.
    pub fn for_rules(rules: &Rules, seed: u64) -> Config {
        let shipped = SHIPPED.iter().find(|(game, _)| *game == rules.spec().entry().name);
        let defaults = Config::defaults(rules, seed);
        let Some((_, text)) = shipped else { return defaults };
        let config = Layer::parse(text).and_then(|layer| layer.over(&defaults));
        config.expect("a test reads every shipped config")
    }

    fn defaults(rules: &Rules, seed: u64) -> Config {
        // A game with a turn limit may reach it every time at first, and then only its score says who did well. Later
        // it may be drawn every time, unless a long random opening has put one side ahead.
        let (guidance, opening_steps) = if rules.limits().max_turns.is_some() { (0.015, 20) } else { (0.0, 3) };
        Config {
            version: VERSION,
            spec: rules.spec().to_string(),
            seed,
            network: Architecture::automatic(rules.encoding()),
            self_play: SelfPlaySettings {
                sims: 20,
                considered: 16,
                value_scale: 0.8,
                opening_steps,
                explore: 0.02,
                slips: 0.0,
                round: 1024,
            },
            targets: TargetSettings { lambda: 0.9, discount: 0.002, guidance, guidance_samples: 500_000 },
            learner: LearnerSettings {
                batch: 128,
                reuse: 4.0,
                window: 300_000,
                rate: 0.007,
                rate_steps: 2000,
                growth_steps: 1500,
                weight_decay: 0.01,
                averaging: 500,
                outcome_weight: 6.0,
                lead_weight: 1.0,
            },
        }
    }

    /// The complete settings, as a run stores them.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("every setting is a TOML value")
    }

    /// Whether `text` gives every setting, with this config's value.
    pub(crate) fn is_all_in(&self, text: &str) -> bool {
        toml::from_str::<Config>(text).is_ok_and(|complete| complete == *self)
    }

    fn to_table(&self) -> Map<String, Value> {
        let Ok(Value::Object(table)) = serde_json::to_value(self) else { unreachable!("a config is a table") };
        table
    }

    /// All that a user may change, under names such as `seed` and `self_play.sims`.
    fn settings(&self) -> Map<String, Value> {
        let mut settings = Map::from_iter([("seed".into(), self.seed.into())]);
        for (section, table) in self.to_table() {
            let Value::Object(table) = table else { continue };
            settings.extend(table.into_iter().map(|(key, value)| (format!("{section}.{key}"), value)));
        }
        settings
    }

    /// This config, with the values that `edit` puts in its table. The caller must check its network.
    fn edited(&self, edit: impl Fn(&mut Map<String, Value>) -> Result<(), InputError>) -> Result<Config, InputError> {
        let mut table = self.to_table();
        edit(&mut table)?;
        if table["network"]["channels"] == 0 {
            // Without a tower, only those of its settings that the edit names are left to be refused.
            table["network"]["patterns"] = false.into();
            table["network"]["blocks"] = 0.into();
            edit(&mut table)?;
        }
        let config = serde_json::from_value(table.into()).map_err(|error| InputError::new(error.to_string()))?;
        // A file may spell its game in any way.
        Ok(Config { spec: self.spec.clone(), ..config })
    }
}

#[cfg(test)]
mod tests;
