//! Every setting by its name, and the values that it takes.

use std::fmt;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::de::DeValue;
use toml::{Spanned, Value};

use super::Config;

pub struct Setting {
    /// Such as `seed` or `self_play.sims`.
    pub name: &'static str,
    pub domain: Domain,
    pub get: fn(&Config) -> Value,
    /// The value must be in the domain.
    pub set: fn(&mut Config, Value),
}

/// Ranges include both ends.
#[derive(Clone, Copy)]
pub enum Domain {
    Boolean,
    Text,
    Integer(i64, i64),
    Float(f64, f64),
}

macro_rules! settings {
    ($($first:ident $(.$field:ident)?: $domain:expr,)*) => {
        &[$(Setting {
            name: concat!(stringify!($first) $(, ".", stringify!($field))?),
            domain: { use Domain::*; $domain },
            get: |config| Value::try_from(&config.$first$(.$field)?).expect("every setting is a TOML value"),
            set: |config, value| config.$first$(.$field)? = value.try_into().expect("a domain fits its field"),
        }),*]
    };
}

const HUGE: i64 = 1_000_000_000_000_000;

/// `Architecture::check` narrows the network's domains.
pub static SETTINGS: &[Setting] = settings![
    version: Integer(1, 1_000_000_000),
    spec: Text,
    seed: Integer(0, i64::MAX),
    network.hidden: Integer(16, 2048),
    network.dense: Integer(16, 512),
    network.channels: Integer(0, 128),
    network.patterns: Boolean,
    network.blocks: Integer(0, 32),
    self_play.sims: Integer(2, 100_000),
    self_play.considered: Integer(2, 1024),
    self_play.value_scale: Float(0.001, 10.0),
    self_play.opening_steps: Integer(0, 1000),
    self_play.explore: Float(0.0, 1.0),
    self_play.slips: Float(0.0, 1.0),
    self_play.round: Integer(16, 100_000),
    targets.lambda: Float(0.0, 1.0),
    targets.discount: Float(0.0, 0.5),
    targets.guidance: Float(0.0, 0.5),
    targets.guidance_samples: Integer(1, HUGE),
    learner.batch: Integer(1, 8192),
    learner.reuse: Float(0.1, 100.0),
    learner.window: Integer(100, 100_000_000),
    learner.rate: Float(1e-7, 1.0),
    learner.rate_steps: Integer(1, HUGE),
    learner.growth_steps: Integer(0, HUGE),
    learner.weight_decay: Float(0.0, 1.0),
    learner.averaging: Integer(1, 1_000_000),
    learner.outcome_weight: Float(0.0, 100.0),
    learner.lead_weight: Float(0.0, 100.0),
];

impl Setting {
    /// All but those that say what a file is.
    pub fn changeable() -> impl Iterator<Item = &'static Setting> {
        SETTINGS.iter().filter(|setting| !matches!(setting.name, "version" | "spec"))
    }

    /// `None` at the top of a file.
    pub fn section(&self) -> Option<&'static str> {
        self.name.split_once('.').map(|(section, _)| section)
    }

    pub fn key(&self) -> &'static str {
        key_of(self.name)
    }
}

/// A name without its section. No two settings share one.
pub fn key_of(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, key)| key)
}

/// Names may be typed in any case, and with dashes.
pub fn normalise(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

impl Domain {
    /// The value, if it is in this domain. `2` serves as a float, and `1e4` as an integer.
    pub fn read(self, given: &Spanned<DeValue>) -> Option<Value> {
        let value = Value::deserialize(given.clone().into_deserializer()).ok()?;
        let float = value.as_float().or(value.as_integer().map(|integer| integer as f64));
        match self {
            Domain::Boolean => value.is_bool().then_some(value),
            Domain::Text => value.is_str().then_some(value),
            Domain::Float(min, max) => float.filter(|float| (min..=max).contains(float)).map(Value::from),
            Domain::Integer(min, max) => {
                let whole = float.filter(|float| float.fract() == 0.0 && (min as f64..=max as f64).contains(float))?;
                Some(value.as_integer().unwrap_or(whole as i64).into())
            }
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Domain::Boolean => write!(f, "true or false"),
            Domain::Text => write!(f, "text in quotes"),
            Domain::Integer(min, max) => write!(f, "a whole number from {min} to {max}"),
            Domain::Float(min, max) => write!(f, "a number from {min} to {max}"),
        }
    }
}
