//! A run's settings. They come in layers: the defaults here, the game's file in `configs/`, then the user's file, then
//! single settings. In a run that exists, its stored config takes the place of the first two.

mod change;
mod file;
mod layer;
mod options;
mod overrides;
mod request;
mod settings;
mod settle;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use tavola_env::Rules;
use tavola_models::Architecture;

pub use change::Change;
pub use file::ConfigFile;
use layer::Layer;
pub use options::TrainOptions;
pub use request::Request;

const VERSION: u32 = 1;
static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../configs");

/// Every setting. `docs/training.md` says what each one does, and `settings.rs` what values it takes.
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

impl Config {
    /// The settings that `rules` trains with when the user changes none.
    pub fn for_rules(rules: &Rules, seed: u64) -> Config {
        let defaults = Config::defaults(rules, seed);
        let Some(text) = shipped(rules.spec().entry().name) else { return defaults };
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
}

fn shipped(game: &str) -> Option<&'static str> {
    SHIPPED.get_file(format!("{game}.toml"))?.contents_utf8()
}

#[cfg(test)]
mod tests;
