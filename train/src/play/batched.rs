//! Self-play for a GPU. Many games go on at once, each on a thread that waits for its evaluation, and their positions
//! go through the network together.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};

use tavola_env::{Action, Error, Feature, Features, Player, Position, Value};
use tavola_models::Model;
use tavola_models::learn::{Batch, BatchInference, Device, Targets};
use tavola_search::Evaluator;

use super::{Played, Shift, Worker};

/// So many of a round's samples call for one more game at once, up to the most.
const SAMPLES_FOR_A_GAME: u64 = 16;
const MOST_GAMES: u64 = 1024;

pub struct Batched {
    workers: Mutex<Vec<Worker>>,
    device: Device,
}

struct Question {
    features: Vec<Feature>,
    legal: Vec<Action>,
    reply: Sender<(Value, Vec<f32>)>,
}

impl Batched {
    pub fn new(worker: impl Fn() -> Worker, round: u64, device: &Device) -> Batched {
        let games = round.div_ceil(SAMPLES_FOR_A_GAME).min(MOST_GAMES);
        Batched { workers: Mutex::new((0..games).map(|_| worker()).collect()), device: device.clone() }
    }

    pub fn play(&self, model: &Model, shift: &Shift) -> Result<Vec<Played>, Error> {
        let (mut workers, failed) =
            (self.workers.lock().unwrap_or_else(PoisonError::into_inner), AtomicBool::new(false));
        let is_over = || shift.is_over() || failed.load(Relaxed);
        std::thread::scope(|scope| {
            let (mut lines, mut threads) = (Vec::new(), Vec::new());
            for worker in workers.iter_mut() {
                let (line, questions) = channel();
                let mut asker = Asker { line, observation: Features::default(), failed: &failed };
                let thread =
                    std::thread::Builder::new().spawn_scoped(scope, move || worker.work(&mut asker, shift, &is_over));
                threads.push(thread.map_err(|error| {
                    Error::Failure(format!("cannot start a thread for each game: {error}; lower `round` in the config"))
                })?);
                lines.push(questions);
            }
            answer(lines, BatchInference::new(model, &self.device))?;
            let games = threads.into_iter().map(|thread| thread.join());
            Ok(games.flat_map(|games| games.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect())
        })
    }
}

/// Takes a question from every line and answers them all, again and again, until every line is closed.
fn answer(mut lines: Vec<Receiver<Question>>, mut network: BatchInference) -> Result<(), Error> {
    loop {
        let (mut questions, mut batch) = (Vec::new(), Batch::default());
        lines.retain(|line| line.recv().map(|question| questions.push(question)).is_ok());
        if questions.is_empty() {
            return Ok(());
        }
        for Question { features, legal, .. } in &questions {
            batch.push(features.iter().copied(), legal.iter().map(|&action| (action, 0.0)), Targets::NONE);
        }
        let (predictions, logits) = network.predict(&batch)?;
        let mut logits = logits.into_iter();
        for (question, prediction) in questions.into_iter().zip(predictions) {
            let _ = question.reply.send((prediction.value(), logits.by_ref().take(question.legal.len()).collect()));
        }
    }
}

/// Stands in for the network, in one game's search.
struct Asker<'a> {
    line: Sender<Question>,
    observation: Features,
    failed: &'a AtomicBool,
}

impl Evaluator for Asker<'_> {
    fn evaluate(&mut self, position: &Position, mover: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        position.observe(mover, &mut self.observation);
        let (reply, answer) = channel();
        let _ = self.line.send(Question { features: self.observation.active().to_vec(), legal: legal.to_vec(), reply });
        let Ok((value, answered)) = answer.recv() else {
            // The round ends in an error, and none of its games is kept.
            self.failed.store(true, Relaxed);
            return Value(0.0);
        };
        logits.copy_from_slice(&answered);
        value
    }
}
