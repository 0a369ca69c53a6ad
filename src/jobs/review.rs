//! A judgement of every step of a game.

use tavola_arena::{Agent, Review};
use tavola_env::{Error, Record};
use tavola_search::SolverBudget;

use super::solve::with_solver;
use super::{Monitor, on_threads, seed_or_new};

/// How to review. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct ReviewOptions {
    /// By default a new seed, and every core.
    pub seed: Option<u64>,
    pub threads: Option<usize>,
}

/// Has `agent` judge each step, and the solver those that it reaches. A network that names no budget gets 2,000
/// simulations for a position.
pub fn review(record: &Record, agent: &Agent, options: &ReviewOptions, monitor: Monitor) -> Result<Review, Error> {
    on_threads(options.threads, || {
        let table = with_solver(record.rules(), SolverBudget::default(), |solver| {
            solver.has_cheap_table(monitor.stop).then(|| solver.clone())
        });
        Review::of(record, agent, table, seed_or_new(options.seed), monitor.stop)
    })
}
