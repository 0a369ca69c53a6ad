//! What can be wrong with an agent's name whatever the game.

use std::path::Path;

use tavola_env::{Error, Rules, Spec};

use super::name::{Name, command_of};
use super::{Agent, network};

impl Agent {
    /// Refuses a name that [`Agent::load`] would refuse for every game. It starts no outside engine.
    #[doc(hidden)]
    pub fn check_name(text: &str) -> Result<(), Error> {
        let Name { base, budget } = Name::parse(text)?;
        if base.eq_ignore_ascii_case("zoo") || command_of(base).is_some() {
            return Ok(());
        }
        let is_word = Agent::WORDS.contains(&base.to_lowercase().as_str());
        if !is_word && Path::new(base).exists() {
            return network::load(text, Path::new(base), None, budget).map(drop);
        }
        // The other agents take every game, so any one will do.
        Agent::load(text, &Rules::new(Spec::default_of(tavola_env::entries()[0]))?, None).map(drop)
    }
}
