//! The form of an agent's name: a word or a path, then perhaps its settings.

use std::path::Path;

use tavola_env::InputError;

use super::Settings;
use crate::engines;

/// The most bytes that a name may have.
const LONGEST: usize = 4096;

#[derive(Debug, PartialEq)]
pub struct Name<'a> {
    pub base: &'a str,
    pub settings: Settings,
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
        let whole = Name { base: text, settings: Settings::default() };
        // A command or a path may hold colons of its own.
        let is_command = engines::is_named(text);
        let Some((base, setting)) = text.rsplit_once(':').filter(|_| !is_command && !Path::new(text).exists()) else {
            return Ok(whole);
        };
        if setting.contains(['/', '\\']) {
            return Ok(whole);
        }
        let settings = Settings::parse(setting).map_err(|error| error.at(InputError::quote(text)))?;
        Ok(Name { base: base.trim(), settings })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tavola_search::Budget;

    use super::*;

    #[test]
    fn only_settings_are_split_off() {
        for (text, base, budget) in [
            ("mcts", "mcts", None),
            (" MCTS : Sims = 20 ", "MCTS", Some(Budget::Sims(20))),
            ("runs/hex:size=7/model.safetensors", "runs/hex:size=7/model.safetensors", None),
            ("runs/hex:size=7:ms=5", "runs/hex:size=7", Some(Budget::Time(Duration::from_millis(5)))),
            (r"C:\runs\hex", r"C:\runs\hex", None),
            ("gtp:engine --agent mcts:sims=5", "gtp:engine --agent mcts:sims=5", None),
        ] {
            assert_eq!(Name::parse(text), Ok(Name { base, settings: Settings { budget, ..Settings::default() } }));
        }
    }
}
