//! Self-play: on this machine's cores, in batches on a GPU, or on other machines.

mod batched;
mod local;
mod remote;
mod worker;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use tavola_env::Error;
use tavola_models::Model;
use tavola_search::Stop;

use crate::targets::LeadScale;
use crate::{Config, Request};
use batched::Batched;
use local::Local;
use remote::Remote;
pub use remote::{WorkerPool, play_order};
use worker::GameSource;
pub use worker::{OneGame, Played, Worker};

/// Learning costs about half as much as playing.
const THREADS_FOR_A_LEARNER: usize = 3;
/// A smaller shard of a batch is not worth a thread.
const SMALLEST_SHARD: usize = 64;
/// Where games come in bursts, this many rounds' samples can earn the learner steps at once.
const ROUNDS_IN_A_BURST: u64 = 4;

/// The learner's work in one round.
type Learn<'a> = &'a mut (dyn FnMut() + Send);

/// A way to get a round's games played.
pub trait Backend: Sync {
    fn play(&self, model: &Arc<Model>, round: &RoundState) -> Result<Vec<Played>, Error>;

    /// Plays while the learner learns.
    fn play_beside(&self, learn: Learn, model: &Arc<Model>, round: &RoundState) -> Result<Vec<Played>, Error> {
        rayon::join(learn, || self.play(model, round)).1
    }
}

/// The backend that suits a request, and how the learner works with it.
pub struct SelfPlay {
    pub backend: Box<dyn Backend>,
    /// How many threads share each batch.
    pub learners: usize,
    /// Whether learning and play take turns, as they do on one thread and on a GPU.
    pub takes_turns: bool,
    /// The most rounds' samples that can earn the learner steps at once.
    pub burst: u64,
}

impl SelfPlay {
    pub fn new(config: &Config, request: &Request) -> SelfPlay {
        let rules = &request.rules;
        let device = &request.device;
        let threads = rayon::current_num_threads();
        let scale = LeadScale::measure(rules);
        let worker = || Worker::new(config, rules, scale);
        let most_learners = if device.has_kernels() { (config.learner.batch / SMALLEST_SHARD).max(1) } else { 1 };
        if let Some(pool) = &request.worker_pool {
            let backend = Box::new(Remote::new(Arc::clone(pool), config, rules, scale));
            SelfPlay { backend, learners: threads.min(most_learners), takes_turns: false, burst: ROUNDS_IN_A_BURST }
        } else if device.has_kernels() {
            let learners = threads.div_ceil(THREADS_FOR_A_LEARNER).min(most_learners);
            SelfPlay { backend: Box::new(Local::new(worker, learners)), learners, takes_turns: threads == 1, burst: 1 }
        } else {
            let backend = Box::new(Batched::new(worker, config.self_play.round, device));
            SelfPlay { backend, learners: 1, takes_turns: true, burst: ROUNDS_IN_A_BURST }
        }
    }
}

/// The numbers that seed the games which are still to be played.
pub struct GameNumbers {
    next: AtomicU64,
    end: u64,
}

impl GameNumbers {
    pub fn new(Range { start, end }: Range<u64>) -> GameNumbers {
        GameNumbers { next: AtomicU64::new(start), end }
    }

    /// It gives fewer than `count`, or none, once they run out.
    fn take(&self, count: u64) -> Range<u64> {
        let first = self.next.fetch_add(count, Relaxed).min(self.end);
        first..first.saturating_add(count).min(self.end)
    }
}

/// What those who play one round share.
pub struct RoundState<'a> {
    pub numbers: &'a GameNumbers,
    /// The number of samples that the network has learnt from.
    pub age: u64,
    /// The samples that a round needs, and those that it has.
    pub wanted: u64,
    pub fresh: AtomicU64,
    /// Set once the learner has taken the steps that were due. Play goes on until then, so that no core waits.
    pub learnt: OnceLock<()>,
    /// Whether the round should end after the steps under way, and whether the run should end at once.
    pub pause: Stop<'a>,
    pub halt: Stop<'a>,
}

impl RoundState<'_> {
    fn count(&self, game: &Played) {
        self.fresh.fetch_add(game.sample_count(), Relaxed);
    }
}

impl GameSource for RoundState<'_> {
    fn next_game(&self) -> Option<u64> {
        self.numbers.take(1).next()
    }

    fn age(&self) -> u64 {
        self.age
    }

    fn is_paused(&self) -> bool {
        // However slow the learner is, the games that wait for it must fit in memory.
        let wanted = if self.learnt.get().is_some() { self.wanted } else { 16 * self.wanted };
        self.fresh.load(Relaxed) >= wanted || (self.pause)()
    }

    fn halt(&self) -> Stop<'_> {
        self.halt
    }
}
