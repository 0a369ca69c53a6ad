//! Self-play: on this machine's cores, in batches on a GPU or for a network from outside, or on other machines.

mod batched;
mod local;
mod network;
mod outside;
mod remote;
mod together;
mod worker;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use tavola_arena::{Book, playing_threads};
use tavola_env::{Error, Mix, derive_seed};
use tavola_search::Stop;

use crate::config::Auto;
use crate::schedule::SMALLEST_SHARD;
use crate::targets::LeadScale;
use crate::{Config, Request};
use batched::Batched;
use local::Local;
pub use network::PlayingNetwork;
pub use outside::{SelfPlayOptions, self_play};
use remote::Remote;
pub use remote::{WorkerPool, play_order};
use worker::GameSource;
pub use worker::{OneGame, Played, Stage, Worker};

/// Learning costs no more than playing, and a learner that is done early joins the players.
const THREADS_FOR_A_LEARNER: usize = 2;
/// Where games come in bursts, this many rounds' samples can earn the learner steps at once.
const ROUNDS_IN_A_BURST: u64 = 4;

/// A way to get a round's games played.
pub trait Backend: Sync {
    /// Does in advance what [`Backend::play`] would first do with this network.
    fn prepare(&self, _network: &PlayingNetwork) {}

    fn play(&self, network: &PlayingNetwork, round: &RoundState) -> Result<Vec<Played>, Error>;
}

/// The backend that suits a request, and how the learner works with it.
pub struct SelfPlay {
    pub backend: Box<dyn Backend>,
    /// The most threads that share a batch.
    pub learners: usize,
    /// Whether learning and play take turns, as they do on one thread and on a GPU.
    pub takes_turns: bool,
    /// The most rounds' samples that can earn the learner steps at once.
    pub burst: u64,
    /// How many times more it can play than the learner can use, at the least.
    pub surplus: f64,
}

impl SelfPlay {
    pub fn new(config: &Config, request: &Request, mix: &Mix) -> SelfPlay {
        let rules = mix.first();
        let device = &request.device;
        let threads = rayon::current_num_threads();
        let scale = LeadScale::measure(rules);
        let worker = || Worker::new(config, mix, scale);
        let most_learners = match config.learner.batch {
            _ if !device.has_kernels() => 1,
            Auto::Auto => threads,
            Auto::Fixed(batch) => (batch / SMALLEST_SHARD).clamp(1, threads),
        };
        if let Some(pool) = &request.worker_pool {
            let backend = Box::new(Remote::new(Arc::clone(pool), config, mix, scale));
            let burst = ROUNDS_IN_A_BURST.max(pool.size() as u64);
            let surplus = if device.has_kernels() { pool.size() as f64 / most_learners as f64 } else { 1.0 };
            SelfPlay { backend, learners: most_learners, takes_turns: false, burst, surplus }
        } else if device.has_kernels() {
            let learners = (threads / THREADS_FOR_A_LEARNER).clamp(1, most_learners);
            let backend = Box::new(Local::new(worker, playing_threads(rules), learners));
            SelfPlay { backend, learners, takes_turns: threads == 1, burst: 1, surplus: 1.0 }
        } else {
            let backend = Box::new(Batched::new(worker(), device));
            SelfPlay { backend, learners: 1, takes_turns: true, burst: ROUNDS_IN_A_BURST, surplus: 1.0 }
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
    pub stage: Stage,
    pub book: Option<&'a Book>,
    /// The samples that a round needs, and those that it has.
    pub wanted: u64,
    pub fresh: AtomicU64,
    /// Set once the learner has taken the steps that were due. Play goes on until then, so that no core waits.
    pub learnt: OnceLock<()>,
    /// Whether the round should end after the steps under way, and whether the run should end at once.
    pub pause: Stop<'a>,
    pub halt: Stop<'a>,
}

/// The [tokens](tavola_env::Record::tokens) that the game with this number begins with.
fn opening_in(book: Option<&Book>, number: u64) -> Vec<String> {
    book.map_or_else(Vec::new, |book| book.tokens((derive_seed(0, number) % book.len() as u64) as usize))
}

impl GameSource for RoundState<'_> {
    fn next_game(&self) -> Option<u64> {
        self.numbers.take(1).next()
    }

    fn stage(&self) -> Stage {
        self.stage
    }

    fn opening(&self, number: u64) -> Vec<String> {
        opening_in(self.book, number)
    }

    fn count(&self, game: &Played) {
        self.fresh.fetch_add(game.sample_count(), Relaxed);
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
