//! Self-play on the rayon pool, with a game and a copy of the network's working memory for each thread.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use tavola_env::Error;

use super::{Backend, GameSource, Played, PlayingNetwork, RoundState, Worker};

pub struct Local {
    /// One for each thread that plays.
    workers: Vec<Mutex<Worker>>,
    /// How many of them play while the learner works.
    unhindered: usize,
}

impl Local {
    /// The learner needs so many threads of the pool.
    pub fn new(worker: impl Fn() -> Worker, players: usize, learners: usize) -> Local {
        let workers = (0..players).map(|_| Mutex::new(worker())).collect();
        Local { workers, unhindered: rayon::current_num_threads() - learners }
    }
}

impl Backend for Local {
    fn prepare(&self, network: &PlayingNetwork) {
        network.quantised();
    }

    fn play(&self, network: &PlayingNetwork, round: &RoundState) -> Result<Vec<Played>, Error> {
        let arrived = AtomicUsize::new(0);
        let of_one_worker = |worker: &Mutex<Worker>| {
            // The last to arrive leave their cores to the learner.
            if arrived.fetch_add(1, Relaxed) >= self.unhindered {
                round.learnt.wait();
            }
            let mut worker = worker.lock().unwrap_or_else(PoisonError::into_inner);
            let mut network = network.inference();
            std::iter::from_fn(|| worker.play(&mut network, round))
                .inspect(|game| round.count(game))
                .collect::<Vec<_>>()
        };
        Ok(self.workers.par_iter().flat_map_iter(of_one_worker).collect())
    }
}
