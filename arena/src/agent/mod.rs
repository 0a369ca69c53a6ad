//! Agents: what a name such as `mcts:sims=200` or `runs/hex` stands for.

mod baselines;
mod custom;
mod guided;
mod levels;
mod name;
pub(crate) mod network;
mod perfect;
mod player;
mod settings;
mod strategy;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tavola_env::{Error, InputError, Rules, Spec, suggestion};
use tavola_models::{Model, ZooNetwork};
use tavola_search::Budget;

use crate::engines;
pub use levels::Level;
pub(crate) use name::{Name, Source};
pub use player::AgentPlayer;
pub(crate) use player::Thinking;
use settings::noise_text;
pub(crate) use settings::{NetworkSettings, Settings, budget_of, budget_text};
pub use strategy::{Choice, Forfeit, Query, Strategy};

/// An agent that is ready to play by one set of rules. Clones are cheap, and share the model.
#[derive(Clone)]
pub struct Agent {
    name: String,
    rules: Rules,
    /// The budget that was asked for, if one was.
    budget: Option<Budget>,
    /// See [`Query::noise`].
    noise: f32,
    levels: Arc<[Level]>,
    kind: Arc<Kind>,
    network: Option<(Arc<Model>, NetworkSettings)>,
}

/// What one kind of agent has to supply.
pub(crate) struct Kind {
    /// All that decides its play, but for the budget.
    pub identity: String,
    /// The budget when the name gives none, or `None` if it takes no budget.
    pub default_budget: Option<Budget>,
    pub strategy: Box<dyn Fn() -> Box<dyn Strategy> + Send + Sync>,
    /// The files that it is made from.
    pub files: Vec<PathBuf>,
    /// Whether it gains from playing many games at once.
    pub is_batched: bool,
    /// Its levels, unless it has been given others.
    pub levels: &'static [Level],
    /// Whether any of its players has ever chosen a legal step, or resigned.
    has_moved: AtomicBool,
}

impl Kind {
    pub fn new<A: Strategy + 'static>(
        identity: impl Into<String>,
        default_budget: Option<Budget>,
        strategy: impl Fn() -> A + Send + Sync + 'static,
    ) -> Kind {
        Kind {
            identity: identity.into(),
            default_budget,
            strategy: Box::new(move || Box::new(strategy())),
            files: Vec::new(),
            is_batched: false,
            levels: &[],
            has_moved: AtomicBool::new(false),
        }
    }
}

impl Agent {
    const WORDS: [&str; 4] = ["random", "mcts", "perfect", "zoo"];

    /// The agent that `text` names: a word, a run folder or a model file, then optionally `:KEY=VALUE,…`.
    /// `perfect` keeps what it solves in the folder `tables`.
    #[doc(hidden)]
    pub fn load(text: &str, rules: &Rules, tables: Option<&Path>) -> Result<Agent, Error> {
        let name @ Name { base, settings } = Name::parse(text)?;
        let budget = settings.budget;
        let kind = match name.source().ok_or_else(|| unknown(base))? {
            Source::Random => baselines::random(),
            Source::Mcts => baselines::mcts(budget)?,
            Source::Perfect => perfect::perfect(rules, tables),
            Source::Engine => engines::kind(base, rules)?,
            Source::Zoo => {
                let ZooNetwork { model, card } = ZooNetwork::of(rules)?;
                let agent =
                    network::of_model(text.trim(), rules, Settings { level: None, ..settings }, model.into(), None)?;
                return agent.with_levels(&levels::on_card(card)).adjusted(settings);
            }
            Source::File(path) => return network::load(text.trim(), path, Some(rules), settings),
        };
        if budget.is_some() && kind.default_budget.is_none() {
            let base = InputError::quote(base);
            return Err(Error::input(format!("the agent {base} takes no budget; leave out `:sims=` and `:ms=`")));
        }
        if let Some(setting) = settings.network.changes().into_iter().chain(noise_text(settings.noise)).next() {
            let base = InputError::quote(base);
            return Err(Error::input(format!("the agent {base} has no network; leave out `{setting}`")));
        }
        Agent::new(text.trim(), rules, budget, kind).adjusted(settings)
    }

    /// With the noise or the level that its name gives.
    fn adjusted(self, Settings { noise, level, .. }: Settings) -> Result<Agent, Error> {
        Ok(level.into_iter().try_fold(Agent { noise, ..self }, Agent::at_level)?)
    }

    /// Refuses a name that [`Agent::load`] would refuse for every game. It starts no outside engine.
    #[doc(hidden)]
    pub fn check_name(text: &str) -> Result<(), Error> {
        let name = Name::parse(text)?;
        match name.source() {
            Some(Source::Zoo | Source::Engine) => Ok(()),
            Some(Source::File(path)) => network::load(text, path, None, name.settings).map(drop),
            // The other agents take every game, so any one will do.
            _ => Agent::load(text, &Rules::new(Spec::default_of(tavola_env::entries()[0]))?, None).map(drop),
        }
    }

    pub(crate) fn new(name: impl Into<String>, rules: &Rules, budget: Option<Budget>, kind: Kind) -> Agent {
        let levels = kind.levels.into();
        Agent {
            name: name.into(),
            rules: rules.clone(),
            budget,
            noise: 0.0,
            levels,
            kind: Arc::new(kind),
            network: None,
        }
    }

    /// The name to show: as the user wrote it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn named(self, name: impl Into<String>) -> Agent {
        Agent { name: name.into(), ..self }
    }

    /// The same agent with the budget or the level of settings such as `sims=200`.
    #[doc(hidden)]
    pub fn with_effort(self, settings: &str) -> Result<Agent, Error> {
        let settings = Settings::parse(settings)?;
        settings.budget.into_iter().fold(self, Agent::with_budget).adjusted(settings)
    }

    /// The same agent with another budget, if it takes one.
    pub fn with_budget(self, budget: Budget) -> Agent {
        Agent { budget: self.kind.default_budget.and(Some(budget)), ..self }
    }

    /// Equal for agents that play alike, whatever they are called. It holds the budget, and a network's weights and search.
    pub fn identity(&self) -> String {
        match self.kind.default_budget {
            Some(_) => {
                let effort: Vec<String> =
                    [budget_text(self.budget())].into_iter().chain(noise_text(self.noise)).collect();
                format!("{}:{}", self.kind.identity, effort.join(","))
            }
            None => self.kind.identity.clone(),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn budget(&self) -> Budget {
        self.budget.or(self.kind.default_budget).unwrap_or(Budget::Sims(0))
    }

    /// The budget that its name or its maker gave, as against its kind's default.
    #[doc(hidden)]
    pub fn own_budget(&self) -> Option<Budget> {
        self.budget
    }

    /// Whether its search has a budget, and so gives a step whenever it is stopped.
    #[doc(hidden)]
    pub fn takes_a_budget(&self) -> bool {
        self.kind.default_budget.is_some()
    }

    /// The files that it is made from: a model, or an engine and those that its command names.
    #[doc(hidden)]
    pub fn files(&self) -> &[PathBuf] {
        &self.kind.files
    }

    pub(crate) fn is_batched(&self) -> bool {
        self.kind.is_batched
    }

    /// Whether it needs little memory, and plays as well however many others share its core.
    pub(crate) fn can_share_a_core(&self) -> bool {
        const MOST_SIMS: u32 = 20_000;
        let is_counted = self.takes_a_budget() && matches!(self.budget(), Budget::Sims(..=MOST_SIMS));
        is_counted || self.kind.identity == baselines::RANDOM
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.kind.has_moved.load(Relaxed)
    }

    /// Sets the agent to work. Make one for each thread, and keep it from step to step.
    pub fn player(&self) -> AgentPlayer {
        AgentPlayer::new(self)
    }

    /// A player that has the current rayon pool's cores to itself, as in a single game against a person.
    pub fn sole_player(&self) -> AgentPlayer {
        let mut player = self.player();
        player.use_threads(crate::playing_threads(&self.rules));
        player
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Agent({} at {})", self.name, self.rules.spec())
    }
}

fn unknown(base: &str) -> Error {
    let quoted = InputError::quote(base);
    let hint = suggestion(&base.to_lowercase(), Agent::WORDS);
    Error::input(format!(
        "there is no agent, file or folder {quoted}{hint}; an agent is {}, a run folder or a model file, then optionally \
         `:sims=N`, `:ms=N` or `:level=N`; or an engine as gtp:COMMAND, gomocup:COMMAND or nboard:COMMAND",
        Agent::WORDS.join(", ")
    ))
}
