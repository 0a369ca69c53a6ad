//! A run's settings. They come in layers: the defaults, the game's file in `configs/`, then the user's file, then
//! single settings. In a run that exists, its stored config takes the place of the first two.

mod change;
mod file;
mod first_version;
mod layer;
mod overrides;
mod request;
mod settings;
mod settle;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use tavola_env::{InputError, Mix, Rules};
use tavola_models::Architecture;

pub use change::Change;
pub use file::ConfigFile;
use layer::Layer;
use overrides::Overrides;
pub(crate) use request::Start;
pub use request::{Request, TrainOptions};
pub use settings::{Auto, LearnerSettings, SelfPlaySettings, TargetSettings};
pub use settle::how_to_start_a_new_run;

const VERSION: u32 = 2;
static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../configs");

/// Every setting. `docs/training.md` says what each one does, and `settings.rs` what values it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    version: u32,
    pub spec: String,
    pub seed: u64,
    /// The further variants that it learns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mix: Vec<String>,
    pub network: Architecture,
    pub self_play: SelfPlaySettings,
    pub targets: TargetSettings,
    pub learner: LearnerSettings,
}

impl Config {
    /// The settings that `rules` trains with when the user changes none.
    pub fn for_rules(rules: &Rules, seed: u64) -> Config {
        let mut config = Config {
            version: VERSION,
            spec: rules.spec().to_string(),
            seed,
            mix: Vec::new(),
            network: Architecture::automatic(rules.encoding()),
            self_play: SelfPlaySettings::DEFAULT,
            targets: TargetSettings::DEFAULT,
            learner: LearnerSettings::DEFAULT,
        };
        // A game with a turn limit may reach it every time at first, and then only its score says who did well. Later
        // it may be drawn every time, unless a long random opening has put one side ahead.
        if rules.limits().max_turns.is_some() {
            config.targets.guidance = 0.015;
            config.self_play.opening_steps = 20;
        }
        let Some(text) = shipped(rules.spec().entry().name) else { return config };
        Layer::parse(text).and_then(|layer| layer.over(&config)).expect("a test reads every shipped config")
    }

    /// The same for self-play with no learner, changed by `settings`.
    pub(crate) fn for_play(rules: &Rules, seed: u64, settings: &[String]) -> Result<Config, InputError> {
        const USED: [&str; 9] = [
            "considered",
            "value_scale",
            "solve",
            "opening_steps",
            "explore",
            "slips",
            "lambda",
            "discount",
            "guidance",
        ];
        let overrides = Overrides::parse(settings)?;
        if let Some(name) = overrides.0.keys().find(|name| !USED.contains(&settings::key_of(name))) {
            return Err(InputError::new(format!("`{name}` has no effect here; the settings are: {}", USED.join(", "))));
        }
        Ok(overrides.apply(&Config::for_rules(rules, seed)))
    }

    /// The same in a version of the format. A run keeps to the defaults of the version in which it began.
    fn in_version(rules: &Rules, seed: u64, version: u32) -> Config {
        let config = Config::for_rules(rules, seed);
        if version < VERSION { first_version::defaults(config, rules.spec().entry().name) } else { config }
    }

    /// The same with its `mix` checked, and written as whole specs.
    fn with_whole_specs(self, rules: &Rules) -> Result<Config, InputError> {
        Ok(Config { mix: Mix::new(rules, &self.mix)?.others(), ..self })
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
