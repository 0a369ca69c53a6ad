//! Self-play for a GPU. Many games go on at once, and the leaves of their searches go through the network together.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use tavola_env::{Error, Features};
use tavola_models::Model;
use tavola_models::learn::{Batch, BatchInference, Device, Targets};
use tavola_search::Leaf;

use super::worker::Pending;
use super::{Backend, Played, RoundState, Worker};

/// So many of a round's samples call for one more game at once, up to the most.
const SAMPLES_FOR_A_GAME: u64 = 16;
const MOST_GAMES: u64 = 1024;

pub struct Batched {
    workers: Mutex<Vec<Worker>>,
    device: Device,
}

impl Batched {
    pub fn new(worker: impl Fn() -> Worker, round: u64, device: &Device) -> Batched {
        let games = round.div_ceil(SAMPLES_FOR_A_GAME).min(MOST_GAMES);
        Batched { workers: Mutex::new((0..games).map(|_| worker()).collect()), device: device.clone() }
    }
}

impl Backend for Batched {
    fn play(&self, model: &Arc<Model>, round: &RoundState) -> Result<Vec<Played>, Error> {
        let mut workers = self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        let mut network = BatchInference::new(model, &self.device);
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
    let mut batch = Batch::default();
    let mut features = Features::default();
    for worker in workers.iter() {
        let Leaf { position, mover, legal } = worker.search.leaf();
        position.observe(mover, &mut features);
        batch.push(features.active().iter().copied(), legal.iter().map(|&action| (action, 0.0)), Targets::NONE);
    }
    let (predictions, logits) = network.predict(&batch)?;
    let mut logits = &logits[..];
    for (worker, prediction) in workers.iter_mut().zip(predictions) {
        let own = logits.split_off(..worker.search.leaf().legal.len()).expect("each legal step has a logit");
        worker.search.expand(prediction.value(), own);
    }
    Ok(())
}
