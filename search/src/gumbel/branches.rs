//! The phases of one search, on several threads. Sequential halving keeps the root's candidates apart, so each grows a
//! tree of its own, and no thread waits for another within a phase.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tavola_env::{Outcome, Player, Position, Rng};

use super::tree::Tree;
use super::{Gumbel, Stage};
use crate::{Budget, Evaluator, SearchResult, Stop};

/// One candidate's tree, which holds the root and that step alone.
struct Branch {
    edge: u32,
    tree: Tree,
    rng: Rng,
}

impl Gumbel {
    /// Searches for `time` with a thread for each evaluator. It ends early as [`Gumbel::search`] does.
    pub fn search_on_threads<E: Evaluator + Send>(
        &mut self,
        position: &Position,
        evaluators: &mut [E],
        time: Duration,
        rng: &mut Rng,
        stop: Stop,
    ) -> &SearchResult {
        self.start(position, Budget::Time(time));
        self.evaluate(&mut evaluators[0]);
        self.begin_halving(evaluators.len(), rng);
        let mut branches = Vec::new();
        while self.stage != Stage::Done {
            let deadline = self.deadline(self.phase.number).expect("the search goes by the clock");
            let mut is_first = true;
            // While the phase lasts, candidates that are proven to lose give way to others.
            while !self.is_settled() && !stop() && (is_first || Instant::now() < deadline) {
                if !self.assign(&mut branches, position, &mut evaluators[0], rng) && !is_first {
                    break;
                }
                is_first = false;
                self.simulations +=
                    grow(&mut branches, evaluators, self.mover(), self.settings.value_scale, deadline, stop);
                branches.iter().for_each(|branch| self.tree.graft(branch.edge, &branch.tree));
            }
            self.end_phase();
        }
        self.result()
    }

    /// Leaves a branch for each candidate of this phase, and tells whether any is new.
    fn assign(
        &mut self,
        branches: &mut Vec<Branch>,
        root: &Position,
        evaluator: &mut impl Evaluator,
        rng: &mut Rng,
    ) -> bool {
        let width = self.phase.width;
        (0..width).for_each(|slot| self.replace_if_lost(slot, width));
        let mut edges: Vec<u32> = self.candidates[..width].iter().map(|candidate| candidate.edge).collect();
        branches.retain(|branch| edges.contains(&branch.edge));
        edges.retain(|&edge| branches.iter().all(|branch| branch.edge != edge));
        for &edge in &edges {
            let mut tree = Tree::default();
            tree.reset(root);
            tree.evaluate(evaluator);
            branches.push(Branch { edge, tree, rng: rng.fork() });
        }
        !edges.is_empty()
    }
}

/// Gives each branch an equal slice of the time until `deadline`, and one simulation at least. Counts the simulations.
fn grow<E: Evaluator + Send>(
    branches: &mut [Branch],
    evaluators: &mut [E],
    mover: Player,
    value_scale: f32,
    deadline: Instant,
    stop: Stop,
) -> u64 {
    let width = branches.len();
    let slice = deadline.saturating_duration_since(Instant::now()) / width.div_ceil(evaluators.len()) as u32;
    let waiting = Mutex::new(branches.iter_mut());
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let is_won = AtomicBool::new(false);
    let done = AtomicU64::new(0);
    let work = |evaluator: &mut E| {
        while let Some(Branch { edge, tree, rng }) = next() {
            let due = deadline.min(Instant::now() + slice);
            let mut simulations = 0;
            while !is_won.load(Relaxed) {
                if tree.select(*edge, value_scale, rng) {
                    tree.evaluate(evaluator);
                }
                simulations += 1;
                let proven = tree.proven(*edge);
                if proven == Some(Outcome::Win(mover)) {
                    is_won.store(true, Relaxed);
                }
                if Instant::now() >= due || stop() || proven.is_some() || tree.fullness() * width as f32 >= 1.0 {
                    break;
                }
            }
            done.fetch_add(simulations, Relaxed);
        }
    };
    std::thread::scope(|scope| evaluators.iter_mut().for_each(|evaluator| drop(scope.spawn(|| work(evaluator)))));
    done.into_inner()
}
