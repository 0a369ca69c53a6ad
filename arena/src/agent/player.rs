//! An agent at work. It holds its strategy to the rules.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tavola_env::{Action, Error, InputError, Position, Record, Rng};
use tavola_search::{Budget, SearchResult, Stop};
use web_time::Instant;

use super::guided::noisy;
use super::{Agent, Choice, Forfeit, Kind, Query, Strategy};
use crate::clock::{Allotment, Clock, Horizon};

const ILLEGAL: &str = "it chose an illegal step";
const NO_MOVER: &str = "no player is to move";

/// An [`Agent`] at work.
pub struct AgentPlayer {
    strategy: Box<dyn Strategy>,
    kind: Arc<Kind>,
    /// What it may spend on each step. It starts as the agent's.
    pub budget: Budget,
    noise: f32,
    /// See [`Query::varies`].
    pub(crate) varies: bool,
    /// Whether a clock replaces `budget`. Otherwise it only cuts a search short.
    pub(crate) goes_by_the_clock: bool,
    /// Since it was made.
    pub(crate) thinking: Thinking,
    clock: Option<Clock>,
    horizon: Option<Horizon>,
    is_out_of_time: bool,
}

/// The time over the steps that an agent was asked for, without an engine's start-up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Thinking {
    pub time: Duration,
    pub steps: u64,
}

impl Thinking {
    pub fn add(&mut self, more: Thinking) {
        self.time += more.time;
        self.steps += more.steps;
    }

    pub fn ms_per_step(self) -> f64 {
        self.time.as_secs_f64() * 1000.0 / self.steps.max(1) as f64
    }
}

impl AgentPlayer {
    pub(super) fn new(agent: &Agent) -> AgentPlayer {
        AgentPlayer {
            strategy: (agent.kind.strategy)(),
            kind: Arc::clone(&agent.kind),
            budget: agent.budget(),
            noise: agent.noise,
            varies: false,
            goes_by_the_clock: agent.own_budget().is_none(),
            thinking: Thinking::default(),
            clock: None,
            horizon: None,
            is_out_of_time: false,
        }
    }

    /// Takes the budget and the noise of an agent of its own kind, and keeps its search.
    #[doc(hidden)]
    pub fn play_as(&mut self, agent: &Agent) {
        (self.budget, self.noise) = (agent.budget(), agent.noise);
    }

    pub(crate) fn use_threads(&mut self, threads: usize) {
        self.strategy.use_threads(threads);
    }

    /// From now on its steps are timed by this clock. Its judgements are not.
    pub(crate) fn set_clock(&mut self, clock: Option<Clock>) {
        self.clock = clock;
        self.is_out_of_time = false;
    }

    pub(crate) fn clock(&self) -> Option<Clock> {
        self.clock
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.is_out_of_time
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
        let query = Query { clock: None, ..self.query(position, steps, rng, stop) };
        self.strategy.prepare(&query)?;
        let result = self.strategy.think(query)?;
        if position.legal().contains(&result.best) { Ok(result) } else { Err(Forfeit::Fault(ILLEGAL.into())) }
    }

    /// The step that it would make after this judgement.
    pub(crate) fn pick(&self, position: &Position, result: &SearchResult, rng: &mut Rng) -> Action {
        if self.noise > 0.0 { noisy(position, result, self.noise, rng) } else { result.best }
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
        let query = self.query(position, steps, rng, stop);
        self.strategy.prepare(&query)?;
        let started = Instant::now();
        let choice = match self.allot(&query) {
            Some(Allotment { usual, most }) => {
                let budget = match self.budget {
                    _ if self.goes_by_the_clock => Budget::Clock { usual, most },
                    Budget::Time(time) => Budget::Time(time.min(most)),
                    budget => budget,
                };
                self.strategy.choose(Query { budget, stop: &|| stop() || started.elapsed() >= most, ..query })
            }
            None => self.strategy.choose(query),
        };
        let time = started.elapsed();
        self.thinking.add(Thinking { time, steps: 1 });
        self.is_out_of_time |= self.clock.as_mut().is_some_and(|clock| !clock.spend(time));
        let step = choice.and_then(|choice| play(position, choice));
        if matches!(step, Ok(_) | Err(Forfeit::Resigned)) {
            self.kind.has_moved.store(true, Relaxed);
        }
        step
    }

    fn query<'a>(&self, position: &'a Position, steps: &'a [String], rng: &'a mut Rng, stop: Stop<'a>) -> Query<'a> {
        let AgentPlayer { budget, clock, varies, noise, .. } = *self;
        Query { position, steps, budget, clock, varies, noise, rng, stop }
    }

    /// The clock's time for this step, if there is a clock and the agent takes a budget.
    fn allot(&mut self, &Query { position, steps, clock, .. }: &Query) -> Option<Allotment> {
        let clock = self.kind.default_budget.and(clock)?;
        self.horizon.take_if(|horizon| !horizon.holds_at(steps.len()));
        Some(clock.allot(self.horizon.get_or_insert_with(|| Horizon::of(position, steps.len()))))
    }

    /// Adds the agent's step to a game in which a player is to move. It ends its search early if it is told to `stop`.
    pub fn play(&mut self, game: &mut Record, rng: &mut Rng, stop: Stop) -> Result<(), Error> {
        let token = self.step(&mut game.end().clone(), game.tokens(), rng, stop).map_err(|why| self.error(why))?;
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
