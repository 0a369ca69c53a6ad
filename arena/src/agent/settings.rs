//! What follows the colon in an agent's name: `KEY=VALUE,…`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use tavola_env::{InputError, suggestion};
use tavola_search::{Budget, PuctSettings, Uct};

/// A day.
const MOST_MS: u32 = 86_400_000;
const INT8: &str = "int8";
const MOST_LEVELS: usize = 1000;
const MOST_NOISE: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    pub budget: Option<Budget>,
    pub noise: f32,
    /// It stands for a budget and a noise.
    pub level: Option<usize>,
    pub network: NetworkSettings,
}

/// How a network plays, but for its budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NetworkSettings {
    pub search: PuctSettings,
    pub int8: bool,
}

impl Default for NetworkSettings {
    fn default() -> NetworkSettings {
        NetworkSettings { search: PuctSettings::default(), int8: true }
    }
}

impl Settings {
    pub fn parse(text: &str) -> Result<Settings, InputError> {
        let mut settings = Settings::default();
        let mut given = Vec::new();
        for setting in text.split(',') {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let key = key.trim().to_lowercase();
            settings.set(&key, value.trim())?;
            if given.contains(&key) {
                return Err(InputError::new(format!("`{key}` is given twice; leave one out")));
            }
            given.push(key);
        }
        match given.iter().find(|key| settings.level.is_some() && ["sims", "ms", "noise"].contains(&key.as_str())) {
            Some(key) => Err(InputError::new(format!("a level takes the place of `{key}`; leave one out"))),
            None => Ok(settings),
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), InputError> {
        match key {
            "sims" | "ms" if self.budget.is_some() => {
                return Err(InputError::new("an agent has one budget; give either `sims=N` or `ms=N`"));
            }
            "sims" => self.budget = Some(Budget::Sims(number(key, value, "whole number", 0..=Uct::MOST_SIMS)?)),
            "ms" => {
                let ms = number(key, value, "whole number", 1..=MOST_MS)?;
                self.budget = Some(Budget::Time(Duration::from_millis(ms.into())));
            }
            "level" => self.level = Some(number(key, value, "whole number", 1..=MOST_LEVELS)?),
            "noise" => self.noise = number(key, value, "number", 0.0..=MOST_NOISE)?,
            INT8 => {
                let refusal =
                    |_| InputError::new(format!("{INT8} must be true or false, not {}", InputError::quote(value)));
                self.network.int8 = value.to_lowercase().parse().map_err(refusal)?;
            }
            _ => {
                let (_, field, range) =
                    self.network.search.fields().find(|field| field.0 == key).ok_or_else(|| unknown(key))?;
                *field = number(key, value, "number", range)?;
            }
        }
        Ok(())
    }
}

fn number<T: FromStr + PartialOrd + fmt::Display>(
    key: &str,
    value: &str,
    kind: &str,
    range: RangeInclusive<T>,
) -> Result<T, InputError> {
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        InputError::new(format!("{key} must be a {kind} from {least} to {most}, not {}", InputError::quote(value)))
    })
}

fn unknown(key: &str) -> InputError {
    let mut search = PuctSettings::default();
    let others: Vec<&str> = search.fields().map(|(name, ..)| name).chain([INT8, "noise"]).collect();
    let hint = suggestion(key, ["sims", "ms", "level"].into_iter().chain(others.iter().copied()));
    InputError::new(format!(
        "there is no such file, and {} is not a setting{hint}; write `sims=N`, `ms=N` or `level=N`, and for a network any of {}",
        InputError::quote(key),
        others.join(", ")
    ))
}

/// A budget as it is written after a name.
pub fn budget_text(budget: Budget) -> String {
    match budget {
        Budget::Sims(sims) => format!("sims={sims}"),
        Budget::Time(time) | Budget::Clock { usual: time, .. } => format!("ms={}", time.as_millis()),
    }
}

pub fn noise_text(noise: f32) -> Option<String> {
    (noise > 0.0).then(|| format!("noise={noise}"))
}

/// The budget at the end of an agent's name or identity.
pub fn budget_of(identity: &str) -> Option<Budget> {
    Settings::parse(identity.rsplit_once(':')?.1).ok()?.budget
}

impl NetworkSettings {
    /// `KEY=VALUE` for each that is not the default.
    pub fn changes(mut self) -> Vec<String> {
        let mut usual = PuctSettings::default();
        let changed = self.search.fields().zip(usual.fields()).filter(|(own, usual)| own.1 != usual.1);
        let changed = changed.map(|((name, value, _), _)| format!("{name}={value}"));
        changed.chain((!self.int8).then(|| format!("{INT8}=false"))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_read_the_same_in_any_order_case_and_spacing_and_as_they_are_written() {
        let settings = Settings::parse("cpuct=2.5,int8=false,sims=7,fpu=-0.1").unwrap();
        assert_eq!((settings.network.search.cpuct, settings.network.int8), (2.5, false));
        assert_eq!(Settings::parse(" FPU = -.1, Sims=7 , INT8=False,cpuct=25e-1"), Ok(settings));
        assert_eq!(Settings::parse(&settings.network.changes().join(",")).unwrap().network, settings.network);
    }

    #[test]
    fn a_bad_setting_is_refused_with_what_would_be_right() {
        for (text, hint) in [
            ("sims=-1", "from 0 to"),
            ("sims=99999999999", "from 0 to"),
            ("ms=0", "from 1 to"),
            ("sim=5", "`sims=N`"),
            ("", "`sims=N`"),
            ("sims=5,ms=5", "either"),
            ("c_puct=1", "did you mean `cpuct`"),
            ("cpuct=nan", "a number from"),
            ("fpu=0,fpu=1", "twice"),
            ("level=0", "from 1 to"),
            ("level=2,ms=5", "takes the place of `ms`"),
            ("levl=2", "did you mean `level`"),
            ("noise=-1", "a number from 0"),
            ("int8=maybe", "true or false"),
        ] {
            assert!(Settings::parse(text).unwrap_err().to_string().contains(hint), "{text}");
        }
    }
}
