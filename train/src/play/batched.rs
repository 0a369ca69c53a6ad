//! Self-play for a GPU.

use std::sync::{Mutex, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use tavola_env::{Error, Features, Mix};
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
        let mix = network.model.mix();
        let mut network = BatchInference::new(&network.model, &self.device);
        play_together(&mut workers, round, |leaves| evaluate(leaves, mix, &mut network))
    }
}

fn evaluate(leaves: &[Leaf], mix: &Mix, network: &mut BatchInference) -> Result<Answers, Error> {
    let observe = |&Leaf { position, mover, legal }: &Leaf| {
        let mut features = Features::default();
        let legal = mix.observe(position, mover, legal, &mut features, &mut Vec::new()).to_vec();
        (features, legal)
    };
    let mut batch = Batch::default();
    for (features, legal) in leaves.par_iter().map(observe).collect::<Vec<_>>() {
        batch.push(features.active().iter().copied(), legal.iter().map(|&action| (action, 0.0)), Targets::NONE);
    }
    network.predict(&batch)
}
