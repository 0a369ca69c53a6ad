//! Agents for Python, and Python functions as agents.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tavola_arena::{Advisor, AgentPlayer, Choice, Forfeit, Stop};
use tavola_env::{Action, Error, Rng, Rules, Value};
use tavola_search::{Advice, Budget};

use crate::background::{self, Caller, Patience};
use crate::convert::exception;
use crate::game::Game;
use crate::position::Position;

/// After steps that took less than this, the next is not worth a thread: Ctrl-C will hardly have to wait.
const QUICK: Duration = Duration::from_millis(20);

#[pyclass(module = "tavola._native", frozen)]
pub struct Agent {
    agent: tavola_arena::Agent,
    /// Its player between steps, and how long its slowest step of late took.
    idle: Mutex<Option<(AgentPlayer, Duration)>>,
}

#[pymethods]
impl Agent {
    #[new]
    fn new(py: Python<'_>, text: String, game: &Game) -> PyResult<Agent> {
        let rules = game.0.clone();
        let agent = background::run(py, 0, Patience::BRIEF, move |_| tavola_arena::Agent::load(&text, &rules))?;
        Ok(Agent { agent, idle: Mutex::default() })
    }

    /// The best action, the value, and each legal action's share.
    #[expect(clippy::type_complexity)]
    fn advise(&self, py: Python<'_>, position: Position, seed: u64) -> PyResult<(Action, f32, Vec<(Action, f32)>)> {
        let advice =
            self.think(py, move |player, _| player.advise(&position.now, &position.steps, &mut Rng::with_seed(seed)))?;
        Ok((advice.best, advice.value.0, advice.policy))
    }

    /// The token of its step.
    fn choose(&self, py: Python<'_>, mut position: Position, seed: u64) -> PyResult<String> {
        self.think(py, move |player, stop| {
            player.step(&mut position.now, &position.steps, &mut Rng::with_seed(seed), stop)
        })
    }
}

impl Agent {
    fn think<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&mut AgentPlayer, Stop) -> Result<T, Forfeit> + Send + 'static,
    ) -> PyResult<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut player, slowest) =
            idle().take().map_or_else(|| (self.agent.player(), None), |(player, took)| (player, Some(took)));
        let think = move |stop: Stop| {
            let started = Instant::now();
            (question(&mut player, stop), player, started.elapsed())
        };
        let (answer, player, took) = match slowest {
            Some(slowest) if slowest < QUICK => py.detach(|| think(&|| false)),
            _ => background::run(py, 0, Patience::BRIEF, |caller| Ok(think(&|| caller.is_stopped())))?,
        };
        let answer = answer.map_err(|reason| exception(player.error(reason)))?;
        // A slow step fades from memory, as it may have been the machine's fault.
        *idle() = Some((player, took.max(slowest.unwrap_or_default() / 2)));
        Ok(answer)
    }
}

/// An agent's name, the spec of its game if it has one yet, and how it plays.
#[derive(FromPyObject)]
pub struct Entrant(String, Option<String>, Source);

#[derive(FromPyObject)]
enum Source {
    Text(String),
    Loaded(Py<Agent>),
    /// From a position to a legal token.
    Function(Py<PyAny>),
}

impl Entrant {
    pub fn load(self, rules: &Rules, caller: &Caller) -> Result<tavola_arena::Agent, Error> {
        let Entrant(name, spec, source) = self;
        if let Some(spec) = spec.filter(|spec| *spec != rules.spec().to_string()) {
            return Err(Error::input(format!("the agent {name} plays {spec}, not {}", rules.spec())));
        }
        Ok(match source {
            Source::Text(text) => tavola_arena::Agent::load(&text, rules)?,
            Source::Loaded(loaded) => loaded.get().agent.clone().named(name),
            Source::Function(function) => {
                // Nothing tells whether a function still plays as it did, so it never inherits stored games.
                let identity = format!("python-{:016x}", Rng::new().u64(..));
                let function = Function { function: Arc::new(function), caller: caller.clone() };
                tavola_arena::Agent::custom(name, &identity, rules, move || function.clone())
            }
        })
    }
}

#[derive(Clone)]
struct Function {
    function: Arc<Py<PyAny>>,
    caller: Caller,
}

impl Function {
    fn token(&self, position: &tavola_env::Position, steps: &[String]) -> Result<String, Forfeit> {
        let (function, given) = (Arc::clone(&self.function), Position { now: position.clone(), steps: steps.to_vec() });
        let token = self.caller.ask(move |py| function.bind(py).call1((given,))?.extract());
        token.ok_or_else(|| Forfeit("it raised an exception".into()))
    }
}

impl Advisor for Function {
    fn advise(
        &mut self,
        position: &tavola_env::Position,
        steps: &[String],
        _: Budget,
        _: &mut Rng,
    ) -> Result<Advice, Forfeit> {
        let best = position.action(&self.token(position, steps)?).map_err(|error| Forfeit(error.to_string()))?;
        let policy = position.legal().into_iter().map(|action| (action, f32::from(action == best))).collect();
        Ok(Advice { best, value: Value(0.0), policy })
    }

    fn choose(
        &mut self,
        position: &tavola_env::Position,
        steps: &[String],
        _: Budget,
        _: &mut Rng,
        _: Stop,
    ) -> Result<Choice, Forfeit> {
        self.token(position, steps).map(Choice::Token)
    }
}
