//! An agent at work. It holds its strategy to the rules.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tavola_env::{Error, InputError, Position, Record, Rng};
use tavola_search::{Budget, SearchResult, Stop};

use super::{Agent, Choice, Forfeit, Kind, Query, Strategy};

const ILLEGAL: &str = "it chose an illegal step";
const NO_MOVER: &str = "no player is to move";

/// An [`Agent`] at work.
pub struct AgentPlayer {
    strategy: Box<dyn Strategy>,
    kind: Arc<Kind>,
    /// What it may spend on each step. It starts as the agent's.
    pub budget: Budget,
    /// See [`Query::varies`].
    pub(crate) varies: bool,
}

impl AgentPlayer {
    pub(super) fn new(agent: &Agent) -> AgentPlayer {
        let kind = Arc::clone(&agent.kind);
        AgentPlayer { strategy: (kind.strategy)(), kind, budget: agent.budget(), varies: false }
    }

    pub(super) fn use_threads(&mut self, threads: usize) {
        self.strategy.use_threads(threads);
    }

    /// A forfeit as an error, for a command that needs an answer.
    #[doc(hidden)]
    pub fn error(&self, forfeit: Forfeit) -> Error {
        self.strategy.error(forfeit)
    }

    /// Judges a position in which a player is to move, and which `steps` led to. Its step is legal.
    #[doc(hidden)]
    pub fn think(
        &mut self,
        position: &Position,
        steps: &[String],
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<SearchResult, Forfeit> {
        if position.actor().player().is_none() {
            return Err(Forfeit::Fault(NO_MOVER.into()));
        }
        let query = Query { position, steps, budget: self.budget, varies: self.varies, rng, stop };
        let result = self.strategy.think(query)?;
        if position.legal().contains(&result.best) { Ok(result) } else { Err(Forfeit::Fault(ILLEGAL.into())) }
    }

    /// Makes the agent's step, and gives its token. A forced step is made without asking. Unlike in a judgement, the step of
    /// an outside engine may be any continuous one.
    #[doc(hidden)]
    pub fn step(
        &mut self,
        position: &mut Position,
        steps: &[String],
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<String, Forfeit> {
        if position.actor().player().is_none() {
            return Err(Forfeit::Fault(NO_MOVER.into()));
        }
        if let [forced] = position.legal()[..]
            && position.rules().controls().is_empty()
        {
            return play(position, Choice::Action(forced));
        }
        let query = Query { position, steps, budget: self.budget, varies: self.varies, rng, stop };
        let step = self.strategy.choose(query).and_then(|choice| play(position, choice));
        if matches!(step, Ok(_) | Err(Forfeit::Resigned)) {
            self.kind.has_moved.store(true, Relaxed);
        }
        step
    }

    /// Adds the agent's step to a game in which a player is to move. It ends its search early if it is told to `stop`.
    pub fn play(&mut self, game: &mut Record, rng: &mut Rng, stop: Stop) -> Result<(), Error> {
        let token = self.step(&mut game.end().clone(), game.steps(), rng, stop).map_err(|why| self.error(why))?;
        Ok(game.push(&token)?)
    }
}

fn play(position: &mut Position, choice: Choice) -> Result<String, Forfeit> {
    match choice {
        Choice::Action(action) if position.legal().contains(&action) => {
            let token = position.token(action);
            position.play(action);
            Ok(token)
        }
        Choice::Action(_) => Err(Forfeit::Fault(ILLEGAL.into())),
        Choice::Token(token) => match position.step(&token) {
            Ok(()) => Ok(token),
            Err(_) => Err(Forfeit::Fault(format!("{ILLEGAL}, {}", InputError::quote(&token)))),
        },
    }
}
