//! An agent at work. It holds its advisor to the rules.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tavola_env::{Error, InputError, Position, Rng};
use tavola_search::{Advice, Budget, Stop};

use super::{Advisor, Agent, Choice, Forfeit, Kind, Query};

const ILLEGAL: &str = "it chose an illegal step";
const NO_MOVER: &str = "no player is to move";

/// An [`Agent`] at work.
pub struct AgentPlayer {
    advisor: Box<dyn Advisor>,
    kind: Arc<Kind>,
    /// The effort for each step. It starts as the agent's.
    pub budget: Budget,
    /// See [`Query::varies`].
    pub(crate) varies: bool,
}

impl AgentPlayer {
    pub(super) fn new(agent: &Agent) -> AgentPlayer {
        let kind = Arc::clone(&agent.kind);
        AgentPlayer { advisor: (kind.advisor)(), kind, budget: agent.budget(), varies: false }
    }

    pub(super) fn use_threads(&mut self, threads: usize) {
        self.advisor.use_threads(threads);
    }

    /// A forfeit as an error, for a command that needs an answer.
    pub fn error(&self, forfeit: Forfeit) -> Error {
        self.advisor.error(forfeit)
    }

    /// Judges a position in which a player is to move, and which `steps` led to. The step advised is legal.
    pub fn advise(
        &mut self,
        position: &Position,
        steps: &[String],
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<Advice, Forfeit> {
        if position.actor().player().is_none() {
            return Err(Forfeit::Fault(NO_MOVER.into()));
        }
        let query = Query { position, steps, budget: self.budget, varies: self.varies, rng, stop };
        let advice = self.advisor.advise(query)?;
        if position.legal().contains(&advice.best) { Ok(advice) } else { Err(Forfeit::Fault(ILLEGAL.into())) }
    }

    /// Makes the agent's step, and gives its token. A forced step is made without asking. Unlike advice, the step of
    /// an outside engine may be any continuous one.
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
        let step = self.advisor.choose(query).and_then(|choice| play(position, choice));
        if matches!(step, Ok(_) | Err(Forfeit::Resigned)) {
            self.kind.has_moved.store(true, Relaxed);
        }
        step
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
