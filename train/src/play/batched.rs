//! Self-play for a GPU.

use std::sync::{Mutex, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use tavola_env::{Error, Features};
use tavola_models::learn::{Batch, BatchInference, Device, Targets};
use tavola_search::Leaf;

use super::together::{Answers, play_together};
use super::{Backend, Played, PlayingNetwork, RoundState, Worker};

/// So many of a round's samples call for one more game at once, up to the most.
const SAMPLES_FOR_A_GAME: u64 = 16;
const MOST_GAMES: u64 = 1024;

pub struct Batched {
    /// The others start as copies of this one, which never plays.
    pattern: Worker,
    workers: Mutex<Vec<Worker>>,
    device: Device,
}

impl Batched {
    pub fn new(pattern: Worker, device: &Device) -> Batched {
        Batched { pattern, workers: Mutex::default(), device: device.clone() }
    }
}

impl Backend for Batched {
    fn play(&self, network: &PlayingNetwork, round: &RoundState) -> Result<Vec<Played>, Error> {
        let mut workers = self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        let games = workers.len().max(round.wanted.div_ceil(SAMPLES_FOR_A_GAME).min(MOST_GAMES) as usize);
        workers.resize_with(games, || self.pattern.another());
        let mut network = BatchInference::new(&network.model, &self.device);
        play_together(&mut workers, round, |leaves| evaluate(leaves, &mut network))
    }
}

fn evaluate(leaves: &[Leaf], network: &mut BatchInference) -> Result<Answers, Error> {
    let observe = |&Leaf { position, mover, .. }: &Leaf| {
        let mut features = Features::default();
        position.observe(mover, &mut features);
        features
    };
    let features: Vec<Features> = leaves.par_iter().map(observe).collect();
    let mut batch = Batch::default();
    for (leaf, features) in leaves.iter().zip(features) {
        batch.push(features.active().iter().copied(), leaf.legal.iter().map(|&action| (action, 0.0)), Targets::NONE);
    }
    network.predict(&batch)
}
