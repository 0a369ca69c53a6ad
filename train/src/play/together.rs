//! Many games at once, whose searches have their leaves evaluated together.

use std::sync::{Mutex, PoisonError};

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use tavola_arena::least_share;
use tavola_env::Error;
use tavola_models::Prediction;
use tavola_search::Leaf;

use super::worker::{GameSource, Pending};
use super::{Played, Worker};

/// A prediction for each leaf, and the logits of all their legal actions end to end.
pub type Answers = (Vec<Prediction>, Vec<f32>);

/// Plays a game with each worker, on the current rayon pool, until `source` pauses them or has no more.
pub fn play_together(
    workers: &mut [Worker],
    source: &(impl GameSource + Sync),
    mut evaluate: impl FnMut(&[Leaf]) -> Result<Answers, Error>,
) -> Result<Vec<Played>, Error> {
    let share = workers.first().map_or(1, |worker| least_share(worker.rules()));
    let played = Mutex::new(Vec::new());
    let mut waiting: Vec<&mut Worker> = workers.iter_mut().collect();
    loop {
        waiting = waiting
            .into_par_iter()
            .with_min_len(share)
            .filter_map(|worker| find_leaf(worker, source, &played))
            .collect();
        if waiting.is_empty() {
            return Ok(played.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
        let (predictions, logits) = evaluate(&waiting.iter().map(|worker| worker.leaf()).collect::<Vec<_>>())?;
        let mut logits = &logits[..];
        let own = |worker: &&mut Worker| logits.split_off(..worker.leaf().legal.len()).expect("each has a logit");
        let logits: Vec<&[f32]> = waiting.iter().map(own).collect();
        let answers = (&mut waiting, predictions, logits).into_par_iter();
        answers.for_each(|(worker, prediction, logits)| worker.expand(prediction, logits));
    }
}

/// Plays until the worker has a leaf, and then gives it back.
fn find_leaf<'a>(
    worker: &'a mut Worker,
    source: &impl GameSource,
    played: &Mutex<Vec<Played>>,
) -> Option<&'a mut Worker> {
    loop {
        match worker.advance(source) {
            Pending::Leaf => return Some(worker),
            Pending::Nothing => return None,
            Pending::Game(game) => {
                source.count(&game);
                played.lock().unwrap_or_else(PoisonError::into_inner).push(game);
            }
        }
    }
}
