//! Agents, by name or as they are.

use tavola_arena::{Agent, Stop};
use tavola_env::{Error, Rules};

/// The agent that `name` stands for: `random`, `mcts`, `perfect`, `zoo`, a run folder or a model file, then optionally
/// `:sims=N`, `:ms=N` or `:level=N` and a network's other settings; or `gtp:COMMAND`, `gomocup:COMMAND` or `nboard:COMMAND`.
pub fn load_agent(name: &str, rules: &Rules) -> Result<Agent, Error> {
    Agent::load(name, rules, super::tables().as_deref())
}

type Load<'a> = Box<dyn FnOnce(&Rules) -> Result<Agent, Error> + Send + 'a>;

/// One who is to play in a match or on a ladder. It is made from an [`Agent`] or a name, with `into`.
pub struct Entrant<'a>(Load<'a>);

impl<'a> Entrant<'a> {
    /// An entrant that is made once the game is known.
    #[doc(hidden)]
    pub fn with(load: impl FnOnce(&Rules) -> Result<Agent, Error> + Send + 'a) -> Entrant<'a> {
        Entrant(Box::new(load))
    }

    /// An agent that plays by these rules, and if need be `from_the_start`.
    pub(super) fn load(self, rules: &Rules, from_the_start: bool, stop: Stop) -> Result<Agent, Error> {
        let agent = (self.0)(rules)?;
        if agent.rules().spec() != rules.spec() {
            let own = agent.rules().spec();
            let wanted = rules.spec();
            let name = agent.name();
            return Err(Error::input(match own.to_string() == wanted.to_string() {
                true => format!("the agent {name} plays another definition of {own}; make it anew"),
                false => format!("the agent {name} plays {own}, not {wanted}"),
            }));
        }
        if from_the_start {
            agent.check_plays_whole_games(stop)?;
        }
        Ok(agent)
    }
}

impl<'a> From<&'a str> for Entrant<'a> {
    fn from(name: &'a str) -> Entrant<'a> {
        Entrant::with(|rules| load_agent(name, rules))
    }
}

impl From<Agent> for Entrant<'_> {
    fn from(agent: Agent) -> Self {
        Entrant::with(|_| Ok(agent))
    }
}
