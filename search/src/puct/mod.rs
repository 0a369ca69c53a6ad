//! The search for play: PUCT on a graph that is kept from step to step, and that all threads share. It merges
//! transpositions, proves results, and hands late positions to a solver.

mod descent;
mod node;
mod place;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod verdict;

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crossbeam_utils::CachePadded;
use tavola_env::{Action, Player, Position};
use web_time::Instant;

use crate::solve::PATIENCE;
use crate::{Budget, Evaluator, SearchResult, Stop};
use descent::{Descent, GRAIN, Graph, SIMULATION_COST};
use place::Place;
pub use settings::PuctSettings;
use table::{Table, lock};

/// A thread takes so many simulations at a time, at most.
const LARGEST_QUOTA: u64 = 32;
/// A thread is not started for less than this.
const SIMS_OF_A_THREAD: u32 = 500;
const TIME_OF_A_THREAD: Duration = Duration::from_millis(1);
/// Resizing the table takes at most so long for a slot.
const RESIZING: Duration = Duration::from_nanos(400);

/// A search and its memory. Keep it for a whole game, and it starts each step from what it has found before.
pub struct Puct {
    graph: Graph,
    /// One for each thread.
    descents: Vec<CachePadded<Descent>>,
}

/// One search, as its threads share it.
struct Progress<'a> {
    budget: Budget,
    mover: Player,
    /// `None` under a budget of simulations, which needs no clock.
    started: Option<Instant>,
    stop: Stop<'a>,
    /// The simulations that are made or under way.
    claimed: CachePadded<AtomicU64>,
    is_over: AtomicBool,
    /// The root's visits at which the threads pause, for the table to grow.
    pause_at: u64,
}

impl Puct {
    /// Raise it when a change makes the same settings play otherwise. Ladders then know the agent for a new one.
    pub const VERSION: u32 = 2;

    pub fn new(settings: PuctSettings) -> Puct {
        Puct { graph: Graph { settings, ..Graph::default() }, descents: Vec::new() }
    }

    /// Leaves it as it was when it was new.
    pub fn forget(&mut self) {
        self.graph = Graph { settings: self.graph.settings, ..Graph::default() };
        self.descents.iter_mut().for_each(|descent| descent.widest = 0);
    }

    /// How many of so many threads a budget is worth.
    pub fn threads_for(budget: Budget, threads: usize) -> usize {
        let useful = match budget {
            Budget::Sims(sims) => (sims / SIMS_OF_A_THREAD) as usize,
            Budget::Time(time) | Budget::Clock { usual: time, .. } => time.div_duration_f32(TIME_OF_A_THREAD) as usize,
        };
        threads.min(useful).max(1)
    }

    /// Searches with a thread for each evaluator. It ends early only once the result is proven, or when it is told to
    /// stop. On one thread, the same positions and counts of simulations always give the same results.
    ///
    /// # Panics
    /// If no player is to move, or there is no evaluator.
    pub fn search<E: Evaluator + Send>(
        &mut self,
        position: &Position,
        evaluators: &mut [E],
        budget: Budget,
        stop: Stop,
    ) -> SearchResult {
        let mover = position.actor().player().expect("a search starts where a player is to move");
        if budget == Budget::Sims(0) {
            return verdict::of_network(position, mover, &mut evaluators[0]);
        }
        let started = (!matches!(budget, Budget::Sims(_))).then(Instant::now);
        let mut progress =
            Progress { budget, mover, started, stop, claimed: Default::default(), is_over: false.into(), pause_at: 0 };
        self.set_root(position, evaluators);
        // Several steps may have to be solved, and a solver that fails must leave the search much of its budget.
        let allowance =
            self.graph.settings.solve.min(1.0) * progress.expected_sims() * SIMULATION_COST / (2.0 * PATIENCE);
        self.descents[0].try_to_prove_root(&self.graph, allowance, &|| progress.is_past(0.6));
        // Two slots a visit leave the table half empty. With dice, a visit may add a node for each of several throws.
        let slots_of_a_visit = if position.rules().throws().is_empty() { 2 } else { 4 };
        while !progress.is_over.load(Relaxed) {
            progress.pause_at = self.make_room(&progress, slots_of_a_visit);
            let mut workers = self.descents.iter_mut().zip(evaluators.iter_mut());
            let (descent, evaluator) = workers.next().expect("there is an evaluator");
            let (graph, progress) = (&self.graph, &progress);
            std::thread::scope(|scope| {
                let helpers =
                    workers.map(|(descent, evaluator)| scope.spawn(|| progress.work(graph, descent, evaluator)));
                let helpers: Vec<_> = helpers.collect();
                progress.work(graph, descent, evaluator);
                // The scope itself would replace what a scripted game has raised.
                helpers.into_iter().for_each(|helper| helper.join().unwrap_or_else(|raised| resume_unwind(raised)));
            });
        }
        verdict::of_root(&self.graph, position, mover, progress.claimed.load(Relaxed))
    }

    /// The tokens of a step in the position that was searched last, and of the best play that follows it.
    pub fn line(&self, position: &Position, first: Action) -> Vec<String> {
        verdict::line(&self.graph, position, first)
    }

    /// The last root goes into the table, and the new one comes out of it if it is there.
    fn set_root(&mut self, position: &Position, evaluators: &mut [impl Evaluator]) {
        let place = Place::new(position);
        self.descents.resize_with(self.descents.len().max(evaluators.len()), Default::default);
        self.descents.iter_mut().for_each(|descent| descent.set_root(&place));
        let Graph { root, table, .. } = &mut self.graph;
        if table.len() == 0 {
            table.resize(Table::FEWEST_SLOTS);
        }
        table.tick();
        let mut root = lock(root);
        if let key @ 1.. = root.key {
            *table.claim(key).1 = std::mem::take(&mut root);
        }
        match table.find(place.key()).map(|(_, mut kept)| std::mem::take(&mut *kept)) {
            Some(kept) if !kept.is_given_up() => *root = kept,
            _ => self.descents[0].evaluate_root(&mut evaluators[0], &mut root),
        }
    }

    /// Sizes the table for what is to come, within the memory and the time. Gives the visits at which to do so again.
    fn make_room(&mut self, progress: &Progress, slots_of_a_visit: usize) -> u64 {
        let widest = self.descents.iter().map(|descent| descent.widest).max().unwrap_or(0);
        let most = (self.graph.settings.mb * 1e6) as usize / Table::slot_bytes(widest);
        let visits = lock(&self.graph.root).stats.visits;
        let table = &mut self.graph.table;
        // Time may buy far fewer simulations than is usual.
        let coming = progress.expected_sims() / if progress.started.is_some() { 8.0 } else { 1.0 };
        let needed = slots_of_a_visit * (visits as usize + (coming as usize).min(1 << 16));
        let wanted = if needed > table.len() { needed.max(2 * table.len()) } else { table.len() };
        // Wider positions may come, so a table stops somewhat short of its limit.
        let slots = if wanted > most { table.len().max(most * 7 / 8).min(most * 15 / 16) } else { wanted };
        let is_due = slots > table.len() * 9 / 8 || table.len() > most;
        if is_due && progress.time_left().is_none_or(|left| RESIZING.mul_f64(slots as f64) < left) {
            table.resize(slots);
        }
        let room = (table.len() / slots_of_a_visit) as u64;
        room.max(visits + room / 2)
    }
}

impl Progress<'_> {
    /// Simulates until the search is over, or must pause.
    fn work(&self, graph: &Graph, descent: &mut Descent, evaluator: &mut impl Evaluator) {
        while !self.is_over.load(Relaxed) {
            let root = lock(&graph.root);
            let visits = root.stats.visits;
            let is_settled = root.stats.proof.is_some() || self.is_clear(&root, graph.settings.lcb);
            drop(root);
            let quota = if is_settled { 0 } else { self.claim(LARGEST_QUOTA.min(1 + visits / GRAIN)) };
            let mut is_over = quota == 0;
            if !is_over {
                let stop = || self.is_past(1.0);
                let done = descent.simulate(graph, quota, evaluator, &stop);
                if done < quota {
                    self.claimed.fetch_sub(quota - done, Relaxed);
                }
                graph.table.age([visits, visits + done]);
                is_over = stop();
            }
            if is_over {
                self.is_over.store(true, Relaxed);
            } else if visits >= self.pause_at {
                return;
            }
        }
    }

    /// Takes up to so many simulations from the budget.
    fn claim(&self, wanted: u64) -> u64 {
        let most = if let Budget::Sims(sims) = self.budget { sims.into() } else { u64::MAX };
        let granted = |claimed: u64| wanted.min(most - claimed);
        self.claimed.fetch_update(Relaxed, Relaxed, |claimed| Some(claimed + granted(claimed))).map_or(0, granted)
    }

    /// Under a clock, a step gets the less time the more of the visits have gone to the best one.
    fn is_clear(&self, root: &node::Node, lcb: f32) -> bool {
        const LEAST: f32 = 0.3;
        const DOUBT: f32 = 2.0;
        let (Budget::Clock { usual, .. }, Some(started)) = (self.budget, self.started) else { return false };
        let spent = started.elapsed().div_duration_f32(usual);
        let doubt = |best: &node::Edge| 1.0 - best.stats.visits as f32 / root.stats.visits as f32;
        let is_clear = |best: &node::Edge| spent > LEAST + DOUBT * doubt(best) && !best.stats.is_loss_for(self.mover);
        spent > LEAST && verdict::best_edge(root, self.mover, lcb).is_some_and(is_clear)
    }

    fn longest(&self) -> Option<Duration> {
        match self.budget {
            Budget::Sims(_) => None,
            Budget::Time(time) | Budget::Clock { most: time, .. } => Some(time),
        }
    }

    fn time_left(&self) -> Option<Duration> {
        Some(self.longest()?.saturating_sub(self.started?.elapsed()))
    }

    /// Whether it is to stop, or has had this fraction of its time.
    fn is_past(&self, fraction: f64) -> bool {
        let spent = |(started, longest): (Instant, Duration)| {
            started.elapsed().as_secs_f64() >= fraction * longest.as_secs_f64()
        };
        self.started.zip(self.longest()).is_some_and(spent) || (self.stop)()
    }

    fn expected_sims(&self) -> f32 {
        match self.budget {
            Budget::Sims(sims) => sims as f32,
            Budget::Time(time) | Budget::Clock { usual: time, .. } => time.as_secs_f32() * 1e9 / SIMULATION_COST,
        }
    }
}
