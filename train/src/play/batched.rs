//! Self-play for a GPU. Many games go on at once, and the leaves of their searches go through the network together.

use std::sync::{Mutex, PoisonError};

use rayon::iter::{IntoParallelIterator, IntoParallelRefMutIterator, ParallelIterator};
use tavola_env::{Error, Features};
use tavola_models::learn::{Batch, BatchInference, Device, Targets};
use tavola_search::Leaf;

use super::worker::Pending;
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
        let played = Mutex::new(Vec::new());
        let mut waiting: Vec<&mut Worker> = workers.iter_mut().collect();
        loop {
            waiting = waiting.into_par_iter().filter_map(|worker| find_leaf(worker, round, &played)).collect();
            if waiting.is_empty() {
                return Ok(played.into_inner().unwrap_or_else(PoisonError::into_inner));
            }
            evaluate(&mut waiting, &mut network)?;
        }
    }
}

/// Plays until the worker has a leaf, and then gives it back.
fn find_leaf<'a>(worker: &'a mut Worker, round: &RoundState, played: &Mutex<Vec<Played>>) -> Option<&'a mut Worker> {
    loop {
        match worker.advance(round) {
            Pending::Leaf => return Some(worker),
            Pending::Nothing => return None,
            Pending::Game(game) => {
                round.count(&game);
                played.lock().unwrap_or_else(PoisonError::into_inner).push(game);
            }
        }
    }
}

fn evaluate(workers: &mut [&mut Worker], network: &mut BatchInference) -> Result<(), Error> {
    let observe = |worker: &mut &mut Worker| {
        let Leaf { position, mover, .. } = worker.leaf();
        let mut features = Features::default();
        position.observe(mover, &mut features);
        features
    };
    let features: Vec<Features> = workers.par_iter_mut().map(observe).collect();
    let mut batch = Batch::default();
    for (worker, features) in workers.iter().zip(features) {
        let legal = worker.leaf().legal.iter().map(|&action| (action, 0.0));
        batch.push(features.active().iter().copied(), legal, Targets::NONE);
    }
    let (predictions, logits) = network.predict(&batch)?;
    let mut logits = &logits[..];
    let own = |worker: &&mut Worker| logits.split_off(..worker.leaf().legal.len()).expect("each has a logit");
    let logits: Vec<&[f32]> = workers.iter().map(own).collect();
    let answers = (workers, predictions, logits).into_par_iter();
    answers.for_each(|(worker, prediction, logits)| worker.expand(prediction, logits));
    Ok(())
}
