//! The search on several threads. Sequential halving keeps the root's candidates apart, so each grows a tree of its
//! own, and no thread waits for another within a phase.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tavola_env::{Outcome, Position, Rng};

use super::Gumbel;
use super::tree::Tree;
use crate::{Advice, Budget, Evaluator};

/// One candidate's tree, which holds the root and that step alone.
struct Branch {
    edge: u32,
    tree: Tree,
    rng: Rng,
}

impl Gumbel {
    /// Searches for `time` with a thread for each evaluator. It stops early once the result is proven.
    pub fn search_on_threads<E: Evaluator + Send>(
        &mut self,
        position: &Position,
        evaluators: &mut [E],
        time: Duration,
        rng: &mut Rng,
    ) -> &Advice {
        let (started, threads, value_scale) = (Instant::now(), evaluators.len(), self.settings.value_scale);
        let (mover, mut width) = self.begin(position, &mut evaluators[0], Budget::Time(time), rng);
        // Halving below the number of threads would leave some of them idle.
        let narrower = |width: usize| width.div_ceil(2).max(threads).max(2);
        let phases = std::iter::successors(Some(width), |&w| (narrower(w) < w).then(|| narrower(w))).count() as u32;
        let mut branches: Vec<Branch> = Vec::new();
        for phase in 1..=phases {
            if self.is_settled() {
                break;
            }
            (0..width).for_each(|slot| self.replace_if_lost(slot, width, mover));
            let edges: Vec<u32> = self.candidates[..width].iter().map(|candidate| candidate.edge).collect();
            branches.retain(|branch| edges.contains(&branch.edge));
            for edge in edges {
                if branches.iter().all(|branch| branch.edge != edge) {
                    let branch = branches.push_mut(Branch { edge, tree: Tree::default(), rng: rng.fork() });
                    branch.tree.plant(position, &mut evaluators[0]);
                }
            }

            let slice = (time / phases * phase).saturating_sub(started.elapsed()) / width.div_ceil(threads) as u32;
            let waiting = Mutex::new(branches.iter_mut());
            let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
            let (is_won, done) = (AtomicBool::new(false), AtomicU64::new(0));
            let work = |evaluator: &mut E| {
                while let Some(Branch { edge, tree, rng }) = next() {
                    let (began, mut simulations) = (Instant::now(), 0);
                    while !is_won.load(Relaxed) {
                        tree.simulate(*edge, value_scale, evaluator, rng);
                        simulations += 1;
                        let proven = tree.proven(*edge);
                        if proven == Some(Outcome::Win(mover)) {
                            is_won.store(true, Relaxed);
                        }
                        let is_due = began.elapsed() >= slice || started.elapsed() >= time;
                        if is_due || proven.is_some() || tree.fullness() * width as f32 >= 1.0 {
                            break;
                        }
                    }
                    done.fetch_add(simulations, Relaxed);
                }
            };
            std::thread::scope(|scope| evaluators.iter_mut().for_each(|e| drop(scope.spawn(|| work(e)))));
            self.simulations += done.into_inner();

            branches.iter().for_each(|branch| self.tree.graft(branch.edge, &branch.tree, &mut evaluators[0]));
            width = self.narrow(width, if phase == phases { 1 } else { narrower(width) }, mover);
        }
        self.advise(mover)
    }
}
