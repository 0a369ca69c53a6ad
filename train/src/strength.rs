//! Strength while training: each checkpoint gets a quick place on the run's ladder.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tavola_arena::{Agent, Allowance, Ladder, Rating};
use tavola_env::{Error, Rules};
use tavola_models::Model;
use tavola_search::Budget;

use crate::Strength;
use crate::run::Run;

/// Few, so that the little time that rating has buys many games.
const BUDGET: Budget = Budget::Sims(32);

pub struct Rater {
    ladder: Ladder,
}

impl Rater {
    pub fn open(run: &Run, rules: &Rules, seed: u64, notify: &dyn Fn(String)) -> Result<Rater, Error> {
        Ok(Rater { ladder: Ladder::open(&run.ladder(), rules, seed, notify)? })
    }

    /// Lets the checkpoint that a run goes on from play again, and gives the rating that it has.
    pub fn recall(&mut self, number: u64, model: Model) -> Option<Strength> {
        let agent = agent(number, model);
        let identity = agent.identity();
        self.ladder.enter_checkpoint(agent);
        self.ladder.standings().ratings.into_iter().find(|r| r.identity == identity && r.games > 0).map(strength)
    }

    /// Takes about `time`, on one thread.
    pub fn rate(&mut self, number: u64, model: Model, time: Duration, stop: &AtomicBool) -> Option<Strength> {
        self.ladder.rate(agent(number, model), Allowance::Time(time), &|| stop.load(Relaxed)).map(strength)
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.ladder.save()
    }
}

fn agent(number: u64, model: Model) -> Agent {
    Agent::from_model(format!("{number:06}"), Arc::new(model), BUDGET)
}

fn strength(Rating { elo, low, high, .. }: Rating) -> Strength {
    Strength { elo, low, high }
}
