//! The search on several threads. Sequential halving keeps the root's candidates apart, so each grows a tree of its
//! own, and no thread waits for another within a phase.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tavola_env::{Outcome, Player, Position, Rng};

use super::Gumbel;
use super::tree::Tree;
use crate::{Advice, Budget, Evaluator, Stop};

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
    ) -> &Advice {
        let (started, threads, value_scale) = (Instant::now(), evaluators.len(), self.settings.value_scale);
        let (mover, mut width) = self.begin(position, &mut evaluators[0], Budget::Time(time), rng);
        // Halving below the number of threads would leave some of them idle.
        let narrower = |width: usize| width.div_ceil(2).max(threads).max(2);
        let phases = std::iter::successors(Some(width), |&w| (narrower(w) < w).then(|| narrower(w))).count() as u32;
        let mut branches: Vec<Branch> = Vec::new();
        for phase in 1..=phases {
            let (deadline, mut is_first) = (started + time / phases * phase, true);
            // While the phase lasts, candidates that are proven to lose give way to others.
            while !self.is_settled() && !stop() {
                (0..width).for_each(|slot| self.replace_if_lost(slot, width, mover));
                let edges: Vec<u32> = self.candidates[..width].iter().map(|candidate| candidate.edge).collect();
                let has_branch = |branches: &[Branch], edge| branches.iter().any(|branch| branch.edge == edge);
                let has_newcomer = edges.iter().any(|&edge| !has_branch(&branches, edge));
                if !(std::mem::take(&mut is_first) || has_newcomer && Instant::now() < deadline) {
                    break;
                }
                branches.retain(|branch| edges.contains(&branch.edge));
                for edge in edges {
                    if !has_branch(&branches, edge) {
                        let branch = branches.push_mut(Branch { edge, tree: Tree::default(), rng: rng.fork() });
                        branch.tree.plant(position, &mut evaluators[0]);
                    }
                }
                self.simulations += grow(&mut branches, evaluators, mover, value_scale, deadline, stop);
                branches.iter().for_each(|branch| self.tree.graft(branch.edge, &branch.tree, &mut evaluators[0]));
            }
            width = self.narrow(width, if phase == phases { 1 } else { narrower(width) }, mover);
        }
        self.advise(mover)
    }
}

/// Gives each branch an equal share of the time until `deadline`, and one simulation at least. Counts the simulations.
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
    let (is_won, done) = (AtomicBool::new(false), AtomicU64::new(0));
    let work = |evaluator: &mut E| {
        while let Some(Branch { edge, tree, rng }) = next() {
            let (due, mut simulations) = (deadline.min(Instant::now() + slice), 0);
            while !is_won.load(Relaxed) {
                tree.simulate(*edge, value_scale, evaluator, rng);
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
