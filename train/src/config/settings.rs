//! Every setting, declared once: its name, its type, its default and the values that it takes.

use std::fmt;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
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
    Texts,
    Integer(i64, i64),
    /// The same, or "auto".
    Auto(i64, i64),
    Float(f64, f64),
}

/// A setting that follows the run's age and its cores, unless it is given a number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Auto<T> {
    Auto,
    #[serde(untagged)]
    Fixed(T),
}

impl<T> Auto<T> {
    pub fn or(self, automatic: T) -> T {
        match self {
            Auto::Auto => automatic,
            Auto::Fixed(fixed) => fixed,
        }
    }
}

macro_rules! setting {
    ($first:ident $(.$field:ident)?, $domain:expr) => {
        Setting {
            name: concat!(stringify!($first) $(, ".", stringify!($field))?),
            domain: { use Domain::*; $domain },
            get: |config| Value::try_from(&config.$first$(.$field)?).expect("every setting is a TOML value"),
            set: |config, value| config.$first$(.$field)? = value.try_into().expect("a domain fits its field"),
        }
    };
}

/// Makes a struct of each section, and [`SETTINGS`].
macro_rules! sections {
    ($($section:ident: $Section:ident { $($(#[$attribute:meta])* $key:ident: $type:ty = $default:expr, $domain:expr;)* })*) => {
        $(#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $Section { $($(#[$attribute])* pub $key: $type,)* }

        impl $Section {
            pub(super) const DEFAULT: $Section = $Section { $($key: $default,)* };
        })*

        /// `Architecture::check` narrows the network's domains.
        pub static SETTINGS: &[Setting] = &[
            setting!(version, Integer(1, 1_000_000_000)),
            setting!(spec, Text),
            setting!(seed, Integer(0, i64::MAX)),
            setting!(mix, Texts),
            setting!(network.hidden, Integer(16, 2048)),
            setting!(network.dense, Integer(16, 512)),
            setting!(network.channels, Integer(0, 128)),
            setting!(network.patterns, Boolean),
            setting!(network.blocks, Integer(0, 32)),
            $($(setting!($section.$key, $domain),)*)*
        ];
    };
}

sections! {
    self_play: SelfPlaySettings {
        sims: Auto<u32> = Auto::Auto, Auto(2, 100_000);
        considered: usize = 16, Integer(2, 1024);
        value_scale: f64 = 0.8, Float(0.001, 10.0);
        #[serde(default)]
        solve: f64 = 1.0, Float(0.0, 1000.0);
        opening_steps: u32 = 3, Integer(0, 1000);
        explore: f64 = 0.02, Float(0.0, 1.0);
        slips: f64 = 0.0, Float(0.0, 1.0);
        round: Auto<u64> = Auto::Auto, Auto(16, 100_000);
    }
    targets: TargetSettings {
        lambda: f64 = 0.9, Float(0.0, 1.0);
        discount: f64 = 0.002, Float(0.0, 0.5);
        guidance: f64 = 0.0, Float(0.0, 0.5);
        guidance_samples: u64 = 500_000, Integer(1, 10_i64.pow(15));
    }
    learner: LearnerSettings {
        batch: Auto<usize> = Auto::Auto, Auto(1, 8192);
        reuse: f64 = 3.0, Float(0.1, 100.0);
        window: u64 = 1_000_000, Integer(100, 100_000_000);
        rate: f64 = 0.01, Float(1e-7, 1.0);
        rate_steps: u64 = 2000, Integer(1, 10_i64.pow(15));
        growth_steps: u64 = 200, Integer(0, 10_i64.pow(15));
        weight_decay: f64 = 0.01, Float(0.0, 1.0);
        averaging: u32 = 20_000, Integer(1, 1_000_000);
        outcome_weight: f64 = 6.0, Float(0.0, 100.0);
        lead_weight: f64 = 6.0, Float(0.0, 100.0);
        #[serde(default)]
        ownership_weight: f64 = 0.0, Float(0.0, 100.0);
        #[serde(default)]
        ownership_plane: usize = 0, Integer(0, 1000);
    }
}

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
            Domain::Texts if value.is_str() => Some(vec![value].into()),
            Domain::Texts => value.as_array().is_some_and(|items| items.iter().all(Value::is_str)).then_some(value),
            Domain::Float(min, max) => float.filter(|float| (min..=max).contains(float)).map(Value::from),
            Domain::Auto(..) if value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("auto")) => {
                Some("auto".into())
            }
            Domain::Integer(min, max) | Domain::Auto(min, max) => {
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
            Domain::Texts => write!(f, "a list of texts in quotes, such as [\"swap=true\"]"),
            Domain::Integer(min, max) => write!(f, "a whole number from {min} to {max}"),
            Domain::Auto(min, max) => write!(f, "a whole number from {min} to {max}, or \"auto\""),
            Domain::Float(min, max) => write!(f, "a number from {min} to {max}"),
        }
    }
}
