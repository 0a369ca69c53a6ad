//! The form of an agent's name: a word or a path, then perhaps a budget.

use std::path::Path;
use std::time::Duration;

use tavola_env::InputError;
use tavola_search::{Budget, Uct};

use crate::engines;

/// The most bytes that a name may have.
const LONGEST: usize = 4096;
/// A day.
const MOST_MS: u32 = 86_400_000;

#[derive(Debug, PartialEq)]
pub struct Name<'a> {
    pub base: &'a str,
    pub budget: Option<Budget>,
}

/// What the base of a name stands for.
pub enum Source<'a> {
    Random,
    Mcts,
    Perfect,
    Zoo,
    Engine,
    File(&'a Path),
}

impl<'a> Name<'a> {
    /// `None` if it is no word, and there is no such file.
    pub fn source(&self) -> Option<Source<'a>> {
        let file = || Some(Path::new(self.base)).filter(|path| path.exists()).map(Source::File);
        match self.base.to_lowercase().as_str() {
            "random" => Some(Source::Random),
            "mcts" => Some(Source::Mcts),
            "perfect" => Some(Source::Perfect),
            "zoo" => Some(Source::Zoo),
            _ if engines::is_named(self.base) => Some(Source::Engine),
            _ => file(),
        }
    }

    pub fn parse(text: &str) -> Result<Name<'_>, InputError> {
        if text.len() > LONGEST {
            return Err(InputError::new(format!("an agent's name may have at most {LONGEST} bytes; shorten it")));
        }
        let text = text.trim();
        let whole = Name { base: text, budget: None };
        // A command or a path may hold colons of its own.
        let is_command = engines::is_named(text);
        let Some((base, setting)) = text.rsplit_once(':').filter(|_| !is_command && !Path::new(text).exists()) else {
            return Ok(whole);
        };
        if setting.contains(['/', '\\']) {
            return Ok(whole);
        }
        let budget = parse_budget(setting).map_err(|error| error.at(InputError::quote(text)))?;
        Ok(Name { base: base.trim(), budget: Some(budget) })
    }
}

/// The budget at the end of an agent's identity.
pub fn budget_of(identity: &str) -> Option<Budget> {
    parse_budget(identity.rsplit_once(':')?.1).ok()
}

/// A budget as it is written after a name.
pub fn budget_text(budget: Budget) -> String {
    match budget {
        Budget::Sims(sims) => format!("sims={sims}"),
        Budget::Time(time) | Budget::Clock { usual: time, .. } => format!("ms={}", time.as_millis()),
    }
}

fn parse_budget(setting: &str) -> Result<Budget, InputError> {
    let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
    let number = |least: u32, most: u32| {
        let number = value.trim().parse().ok().filter(|number| (least..=most).contains(number));
        let key = key.trim();
        let value = InputError::quote(value);
        number
            .ok_or_else(|| InputError::new(format!("{key} must be a whole number from {least} to {most}, not {value}")))
    };
    match key.trim().to_lowercase().as_str() {
        _ if value.contains('=') => Err(InputError::new("an agent has one budget; give either `sims=N` or `ms=N`")),
        "sims" => number(0, Uct::MOST_SIMS).map(Budget::Sims),
        "ms" => number(1, MOST_MS).map(|ms| Budget::Time(Duration::from_millis(ms.into()))),
        _ => Err(InputError::new(format!(
            "there is no such file, and {} is not a budget; write `sims=N` or `ms=N`",
            InputError::quote(setting)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_budget_is_split_off() {
        for (text, base, budget) in [
            ("mcts", "mcts", None),
            (" MCTS : Sims = 20 ", "MCTS", Some(Budget::Sims(20))),
            ("runs/hex:size=7/model.safetensors", "runs/hex:size=7/model.safetensors", None),
            ("runs/hex:size=7:ms=5", "runs/hex:size=7", Some(Budget::Time(Duration::from_millis(5)))),
            (r"C:\runs\hex", r"C:\runs\hex", None),
            ("gtp:engine --agent mcts:sims=5", "gtp:engine --agent mcts:sims=5", None),
        ] {
            assert_eq!(Name::parse(text), Ok(Name { base, budget }));
        }
    }

    #[test]
    fn a_bad_budget_is_refused_with_what_would_be_right() {
        for (text, hint) in [
            ("mcts:sims=-1", "from 0 to"),
            ("mcts:sims=99999999999", "from 0 to"),
            ("mcts:ms=0", "from 1 to"),
            ("mcts:sim=5", "`sims=N`"),
            ("mcts:", "`sims=N`"),
            ("mcts:sims=5,ms=5", "either"),
        ] {
            assert!(Name::parse(text).unwrap_err().to_string().contains(hint), "{text}");
        }
    }
}
