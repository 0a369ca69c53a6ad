//! Agents: what a name such as `mcts:sims=200` or `runs/hex` stands for.

mod baselines;
mod custom;
mod name;
pub(crate) mod network;
mod perfect;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use tavola_env::{Action, Error, InputError, Position, Rng, Rules, suggestion};
use tavola_models::Model;
use tavola_search::{Advice, Budget};

use crate::{Stop, gtp};
pub(crate) use name::{Name, budget_of};

const ILLEGAL: &str = "it chose an illegal step";
const NO_MOVER: &str = "no player is to move";

/// An agent at work on one thread, with its buffers or its process.
pub trait Advisor: Send {
    /// Judges a position in which a player is to move. `steps` are the tokens that led to it from the start, chance's
    /// too. They need not continue those of the call before: an advisor is not asked about forced steps, and it goes
    /// on to other games.
    fn advise(
        &mut self,
        position: &Position,
        steps: &[String],
        budget: Budget,
        rng: &mut Rng,
    ) -> Result<Advice, Forfeit>;

    /// A forfeit as an error, for a command that needs an answer.
    fn error(&self, forfeit: Forfeit) -> Error {
        Error::Failure(format!("the agent gave no judgement: {forfeit}"))
    }

    /// The step alone. An advisor overrides this if it can wait for long, or make continuous steps of its own.
    fn choose(
        &mut self,
        position: &Position,
        steps: &[String],
        budget: Budget,
        rng: &mut Rng,
        _stop: Stop,
    ) -> Result<Choice, Forfeit> {
        self.advise(position, steps, budget, rng).map(|advice| Choice::Action(advice.best))
    }

    /// Allows it this many threads for a step that goes by the clock.
    fn use_threads(&mut self, _threads: usize) {}
}

/// A step that is not yet known to be legal.
pub enum Choice {
    Action(Action),
    Token(String),
}

/// Why an agent could not go on. It loses the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forfeit(pub String);

impl Forfeit {
    /// The one way to stop that is no fault.
    pub(crate) fn resignation() -> Forfeit {
        Forfeit("it resigned".into())
    }

    pub(crate) fn is_resignation(&self) -> bool {
        *self == Forfeit::resignation()
    }
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An agent that is ready to play by one set of rules. Clones are cheap, and share the model.
#[derive(Clone)]
pub struct Agent {
    name: String,
    rules: Rules,
    budget: Budget,
    kind: Arc<Kind>,
    model: Option<Arc<Model>>,
}

/// What one kind of agent has to supply.
pub(crate) struct Kind {
    /// All that decides its play, but for the budget.
    pub identity: String,
    /// The budget when the name gives none, or `None` if it takes no budget.
    pub default_budget: Option<Budget>,
    pub advisor: Box<dyn Fn() -> Box<dyn Advisor> + Send + Sync>,
}

impl Agent {
    const WORDS: [&str; 4] = ["random", "mcts", "perfect", "zoo"];

    /// The agent that `text` names: a word, a run folder or a model file, then optionally `:sims=N` or `:ms=N`.
    pub fn load(text: &str, rules: &Rules) -> Result<Agent, Error> {
        let Name { base, budget } = Name::parse(text)?;
        let with_model = |model| Agent::with_model(text.trim(), rules, budget, model);
        let kind = match base.to_lowercase().as_str() {
            "random" => baselines::random(),
            "mcts" => baselines::mcts(budget)?,
            "perfect" => perfect::perfect(rules),
            "zoo" => return Ok(with_model(Arc::new(Model::from_zoo(rules)?))),
            _ if let Some(command) = name::command_of(base) => gtp::controller::kind(command, rules)?,
            _ if Path::new(base).exists() => return Ok(with_model(network::load(Path::new(base), rules)?)),
            _ => return Err(unknown(base)),
        };
        if budget.is_some() && kind.default_budget.is_none() {
            let base = InputError::quote(base);
            return Err(Error::input(format!("the agent {base} takes no budget; leave out `:sims=` and `:ms=`")));
        }
        Ok(Agent::new(text.trim(), rules, budget, kind))
    }

    pub(crate) fn new(name: impl Into<String>, rules: &Rules, budget: Option<Budget>, kind: Kind) -> Agent {
        let budget = budget.or(kind.default_budget).unwrap_or(Budget::Sims(0));
        Agent { name: name.into(), rules: rules.clone(), budget, kind: Arc::new(kind), model: None }
    }

    /// The name to show: as the user wrote it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn named(self, name: impl Into<String>) -> Agent {
        Agent { name: name.into(), ..self }
    }

    /// Equal for agents that play alike, whatever they are called. It holds the budget and a model's content.
    pub fn identity(&self) -> String {
        match (self.kind.default_budget, self.budget) {
            (None, _) => self.kind.identity.clone(),
            (_, Budget::Sims(sims)) => format!("{}:sims={sims}", self.kind.identity),
            (_, Budget::Time(time)) => format!("{}:ms={}", self.kind.identity, time.as_millis()),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Sets the agent to work. Make one for each thread, and keep it from step to step.
    pub fn player(&self) -> AgentPlayer {
        AgentPlayer { advisor: (self.kind.advisor)(), budget: self.budget }
    }

    /// A player that has the current rayon pool's cores to itself, as in a single game against a person.
    pub fn sole_player(&self) -> AgentPlayer {
        let mut player = self.player();
        player.advisor.use_threads(rayon::current_num_threads());
        player
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Agent({} at {})", self.name, self.rules.spec())
    }
}

/// An [`Agent`] at work.
pub struct AgentPlayer {
    advisor: Box<dyn Advisor>,
    /// The effort for each step. It starts as the agent's.
    pub budget: Budget,
}

impl AgentPlayer {
    /// A forfeit as an error, for a command that needs an answer.
    pub fn error(&self, forfeit: Forfeit) -> Error {
        self.advisor.error(forfeit)
    }

    /// Judges a position in which a player is to move, and which `steps` led to. The step advised is legal.
    pub fn advise(&mut self, position: &Position, steps: &[String], rng: &mut Rng) -> Result<Advice, Forfeit> {
        if position.actor().player().is_none() {
            return Err(Forfeit(NO_MOVER.into()));
        }
        let advice = self.advisor.advise(position, steps, self.budget, rng)?;
        if position.legal().contains(&advice.best) { Ok(advice) } else { Err(Forfeit(ILLEGAL.into())) }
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
        let legal = position.legal();
        let choice = match legal[..] {
            _ if position.actor().player().is_none() => return Err(Forfeit(NO_MOVER.into())),
            [forced] if position.rules().controls().is_empty() => Choice::Action(forced),
            _ => self.advisor.choose(position, steps, self.budget, rng, stop)?,
        };
        match choice {
            Choice::Action(action) if legal.contains(&action) => {
                let token = position.token(action);
                position.play(action);
                Ok(token)
            }
            Choice::Action(_) => Err(Forfeit(ILLEGAL.into())),
            Choice::Token(token) => match position.step(&token) {
                Ok(()) => Ok(token),
                Err(_) => Err(Forfeit(format!("{ILLEGAL}, {}", InputError::quote(&token)))),
            },
        }
    }
}

fn unknown(base: &str) -> Error {
    let (quoted, hint) = (InputError::quote(base), suggestion(&base.to_lowercase(), Agent::WORDS));
    Error::input(format!(
        "there is no agent, file or folder {quoted}{hint}; an agent is {}, a run folder or a model file, then optionally \
         `:sims=N` or `:ms=N`; or gtp:COMMAND",
        Agent::WORDS.join(", ")
    ))
}
