//! The answers to the page's requests, wherever they are worked out. They block, and know nothing of HTTP.

mod editor;
mod effort;
mod files;
mod frame;
mod positions;
mod roster;

use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde_json::{Value, json};
use tavola_arena::{Agent, Forfeit, Judgement, ReviewedStep, Stop};
use tavola_env::{Actor, Error, InputError, Position, Rng, Rules, derive_seed};

use editor::{Edit, Edited};
use effort::Scrutiny;
use files::{Opened, Source};
use frame::Frame;
use positions::Positions;
#[cfg(not(target_family = "wasm"))]
pub use roster::RUN;
pub use roster::{Listing, ZOO, no_such_agent};

use crate::cache::Cache;

/// What differs between the server and the engine in a browser.
pub trait Host {
    type Refusal: From<Error> + From<InputError>;

    /// The agents to offer, the best first.
    fn listings(&self, rules: &Rules) -> Vec<Listing>;
    /// The agent of a listing that is not a baseline.
    fn agent(&self, id: &str, rules: &Rules) -> Result<Agent, Error>;
    /// Runs a search when its turn has come, and tells it what fraction of its time it has.
    fn search<T>(&self, stop: Stop, search: impl FnOnce(f32) -> Result<T, Forfeit>) -> Result<T, Self::Refusal>;
}

/// A game so far, and what is asked about it. Each route reads the fields that concern it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    spec: String,
    #[serde(default)]
    steps: Vec<String>,
    /// The game's own, which decides its dice and its agents' choices.
    #[serde(default)]
    seed: u32,
    /// How many of the steps need no description.
    #[serde(default)]
    known: usize,
    /// Whether chance is to make its step.
    #[serde(default)]
    throw: bool,
    #[serde(default)]
    agent: String,
    #[serde(default)]
    level: usize,
    /// Whether a judgement may take a while.
    #[serde(default)]
    deep: bool,
}

pub struct Answers<H> {
    pub host: H,
    pub positions: Positions,
    /// A review judges each position for the step before it, and for the one after.
    reviewed: Cache<String, Judgement>,
    /// From which each new game's seed is derived.
    seed: u64,
    games_opened: AtomicU64,
}

impl<H: Host> Answers<H> {
    pub fn new(seed: u64, host: H) -> Answers<H> {
        Answers { host, positions: Positions::new(), reviewed: Cache::new(32), seed, games_opened: AtomicU64::new(0) }
    }

    /// Reads a record, and deals it a seed. A bare spec is a new game.
    pub fn open(&self, source: Source, _: Stop) -> Result<Opened, H::Refusal> {
        let mut opened = source.open(source.game.as_deref().map(|spec| self.positions.rules(spec)).transpose()?)?;
        opened.seed = derive_seed(self.seed, self.games_opened.fetch_add(1, Ordering::Relaxed)) as u32;
        Ok(opened)
    }

    pub fn save(&self, source: Source, _: Stop) -> Result<Value, H::Refusal> {
        Ok(source.saved()?)
    }

    pub fn edit(&self, edit: Edit, _: Stop) -> Result<Edited, H::Refusal> {
        let rules = self.positions.rules(&edit.spec)?;
        Ok(edit.apply(&rules)?)
    }

    pub fn position(&self, query: Query, _: Stop) -> Result<Frame, H::Refusal> {
        let Query { spec, mut steps, seed, known, throw, .. } = query;
        let mut log = Vec::new();
        let mut position = self.positions.after(&spec, &steps, known, |position, token| {
            log.push(Frame::describe(position, token));
        })?;
        // A throw of the sticks is shown before the next is made. A deal is made all at once.
        let mut is_throwing = throw;
        while is_throwing && position.actor() == Actor::Chance {
            let action = position.random_action(&mut position.rules().dice(seed.into(), &steps), &mut Vec::new());
            let token = steps.push_mut(position.token(action));
            is_throwing = log.push_mut(Frame::describe(&position, token)).throw.is_none();
            position.play(action);
        }
        Ok(Frame::new(&position, log)?)
    }

    pub fn agents(&self, query: Query, _: Stop) -> Result<Value, H::Refusal> {
        Ok(roster::offers(&self.host, &self.positions.rules(&query.spec)?))
    }

    pub fn step(&self, query: Query, stop: Stop) -> Result<Value, H::Refusal> {
        let position = self.end_of(&query)?;
        if position.actor().player().is_none() {
            return Err(InputError::new("no player is to move here, so no agent can").into());
        }
        let (agent, stand_in) = roster::find(&self.host, &query.agent, position.rules())?;
        let agent = effort::at_level(agent, query.level)?;
        let rng = &mut stream(query.seed, &query.steps);
        let choose = |fraction| effort::choose(&agent, fraction, &position, &query.steps, rng, stop);
        Ok(json!({"token": self.host.search(stop, choose)?, "stand_in": stand_in}))
    }

    pub fn judge(&self, query: Query, stop: Stop) -> Result<Judgement, H::Refusal> {
        let position = self.end_of(&query)?;
        let (agent, _) = roster::find(&self.host, &query.agent, position.rules())?;
        let rng = &mut stream(query.seed, &query.steps);
        let judge =
            |fraction| Scrutiny::new(query.deep, fraction).judge(&agent, &position, &query.steps, false, rng, stop);
        self.host.search(stop, judge)
    }

    /// What a review says of the last step, and the judgements before and after it.
    pub fn review(&self, query: Query, stop: Stop) -> Result<Value, H::Refusal> {
        let (step, earlier) = query.steps.split_last().ok_or_else(|| InputError::new("there is no step to review"))?;
        let position = self.positions.after(&query.spec, earlier, usize::MAX, |_, _| {})?;
        let end = self.end_of(&query)?;
        let (agent, _) = roster::find(&self.host, &query.agent, position.rules())?;
        let judged = |position: &Position, steps: &[String]| {
            let key = format!("{} {} {}", agent.identity(), query.spec, steps.join(" "));
            let rng = &mut stream(query.seed, steps);
            let whole = |fraction| {
                let judgement = Scrutiny::new(false, fraction).judge(&agent, position, steps, true, rng, stop)?;
                // A search that was cut short is not to be kept.
                if stop() { Err(Forfeit::Stopped) } else { Ok(judgement) }
            };
            self.reviewed.get_or_make(key, || self.host.search(stop, whole))
        };
        let (before, after) = (judged(&position, earlier)?, judged(&end, &query.steps)?);
        Ok(json!({"step": ReviewedStep::of(&position, step, [&before, &after]), "before": before, "after": after}))
    }

    fn end_of(&self, query: &Query) -> Result<Position, InputError> {
        self.positions.after(&query.spec, &query.steps, usize::MAX, |_, _| {})
    }
}

/// Each step has its own stream, so that neither a hint nor an undo changes what an agent does.
pub fn stream(seed: u32, steps: &[String]) -> Rng {
    Rng::with_seed(derive_seed(seed.into(), steps.len() as u64))
}
