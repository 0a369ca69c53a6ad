//! Self-play: on this machine's cores, in batches on a GPU, or on other machines.

mod batched;
mod local;
mod remote;
mod worker;

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tavola_search::Stop;

pub use batched::Batched;
pub use local::Local;
pub use remote::{Crew, Remote, play_order};
pub use worker::{Played, Worker};

/// The numbers that seed the games of one sitting.
pub struct Numbers {
    next: AtomicU64,
    end: u64,
}

impl Numbers {
    pub fn new(Range { start, end }: Range<u64>) -> Numbers {
        Numbers { next: AtomicU64::new(start), end }
    }

    /// It gives fewer than `count`, or none, once the allowance runs out.
    fn take(&self, count: u64) -> Range<u64> {
        let first = self.next.fetch_add(count, Relaxed).min(self.end);
        first..first.saturating_add(count).min(self.end)
    }
}

/// What those who play one round share.
pub struct Shift<'a> {
    pub numbers: &'a Numbers,
    /// The number of samples that the network has learnt from.
    pub age: u64,
    /// The samples that a round needs, and those that it has.
    pub round: u64,
    pub fresh: AtomicU64,
    /// Set once the learner has taken the steps that were due. Play goes on until then, so that no core waits.
    pub learnt: OnceLock<()>,
    /// Whether the round should end after the steps under way, and whether the run should end at once.
    pub stopped: Stop<'a>,
    pub halted: Stop<'a>,
}

impl Shift<'_> {
    fn is_over(&self) -> bool {
        // However slow the learner is, the games that wait for it must fit in memory.
        let wanted = if self.learnt.get().is_some() { self.round } else { 16 * self.round };
        self.fresh.load(Relaxed) >= wanted || (self.stopped)()
    }

    fn count(&self, game: &Played) {
        self.fresh.fetch_add(game.worth(), Relaxed);
    }
}
