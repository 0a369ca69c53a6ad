//! The handlers behind `/api/`. They block, and know nothing of HTTP.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde_json::{Value, json};
use tavola_arena::Stop;
use tavola_env::{Actor, Position, RecordParser, Rng, derive_seed};

use crate::frame::Frame;
use crate::levels::{Judgement, Level};
use crate::positions::Positions;
use crate::refusal::Refusal;
use crate::roster::Roster;
use crate::runs::Runs;
use crate::searches::Searches;
use crate::{Settings, gallery};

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

#[derive(Deserialize)]
pub struct Text {
    text: String,
}

pub struct Api {
    gallery: OnceLock<Value>,
    positions: Positions,
    roster: Roster,
    searches: Searches,
    seed: u64,
    games_opened: AtomicU64,
}

impl Api {
    pub fn new(settings: Settings) -> Api {
        Api {
            gallery: OnceLock::new(),
            positions: Positions::new(),
            roster: Roster::new(Runs::new(settings.runs), settings.agents, settings.tables),
            searches: Searches::new(settings.threads),
            seed: settings.seed,
            games_opened: AtomicU64::new(0),
        }
    }

    pub fn games(&self) -> Value {
        self.gallery.get_or_init(|| gallery::cards().into()).clone()
    }

    pub fn runs(&self) -> Value {
        self.roster.runs.report()
    }

    /// Reads the first record of a text, and deals it a seed. A bare spec is a new game.
    pub fn open(&self, Text { text }: Text, _: Stop) -> Result<Value, Refusal> {
        let mut parser = RecordParser::default();
        let mut lines = text.lines();
        let record = lines.find_map(|line| parser.parse(line).transpose());
        let empty = || Refusal::input("there is no record here; write a game and then its steps, such as `hex d4 c5`");
        let record = record.ok_or_else(empty)??;
        Positions::check_length(record.steps())?;
        let mut opened = json!(record);
        opened["seed"] = json!(derive_seed(self.seed, self.games_opened.fetch_add(1, Ordering::Relaxed)) as u32);
        opened["more"] = json!(lines.any(|line| !line.trim().is_empty()));
        Ok(opened)
    }

    pub fn position(&self, query: Query, _: Stop) -> Result<Frame, Refusal> {
        let Query { spec, mut steps, seed, known, throw, .. } = query;
        let mut log = Vec::new();
        let mut position = self.positions.after(&spec, &steps, known, |position, token| {
            log.push(Frame::describe(position, token));
        })?;
        // A throw of the sticks is shown before the next is made. A deal is made all at once.
        let mut is_throwing = throw;
        while is_throwing && position.actor() == Actor::Chance {
            let action = position.random_action(&mut stream(seed, &steps), &mut Vec::new());
            let token = steps.push_mut(position.token(action));
            is_throwing = log.push_mut(Frame::describe(&position, token)).throw.is_none();
            position.play(action);
        }
        Ok(Frame::new(&position, log)?)
    }

    pub fn agents(&self, query: Query, _: Stop) -> Result<Value, Refusal> {
        Ok(self.roster.offers(&self.positions.rules(&query.spec)?))
    }

    pub fn step(&self, query: Query, stop: Stop) -> Result<Value, Refusal> {
        let position = self.end_of(&query)?;
        let level = Level::numbered(query.level)?;
        if position.actor().player().is_none() {
            return Err(Refusal::input("no player is to move here, so no agent can"));
        }
        let (agent, notice) = self.roster.find(&query.agent, position.rules())?;
        let rng = &mut stream(query.seed, &query.steps);
        let choose = |fraction| level.shortened(fraction).choose(&agent, &position, &query.steps, rng, stop);
        Ok(json!({"token": self.searches.run(stop, choose)?, "notice": notice}))
    }

    pub fn judge(&self, query: Query, stop: Stop) -> Result<Judgement, Refusal> {
        let position = self.end_of(&query)?;
        let (agent, _) = self.roster.find(&query.agent, position.rules())?;
        let level = Level::of_judge(query.deep);
        let rng = &mut stream(query.seed, &query.steps);
        let judge = |fraction| level.shortened(fraction).judge(&agent, &position, &query.steps, rng, stop);
        self.searches.run(stop, judge)
    }

    fn end_of(&self, query: &Query) -> Result<Position, Refusal> {
        self.positions.after(&query.spec, &query.steps, usize::MAX, |_, _| {})
    }
}

/// Each step has its own stream, so that neither a hint nor an undo changes the dice.
fn stream(seed: u32, steps: &[String]) -> Rng {
    Rng::with_seed(derive_seed(seed.into(), steps.len() as u64))
}
