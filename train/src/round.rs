//! One round: learn from the games so far, and play more.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use tavola_env::{Error, Rng, Rules, derive_seed};
use tavola_models::Model;
use tavola_models::learn::Batch;

use crate::Config;
use crate::run::{Progress, State};
use crate::self_play::{Champion, Played, Worker};
use crate::targets::LeadScale;

/// Says when to leave off.
pub trait Stopped: Fn() -> bool + Sync {}
impl<F: Fn() -> bool + Sync> Stopped for F {}

/// Learning costs about half as much as playing.
const THREADS_FOR_A_LEARNER: usize = 3;
/// A smaller part of a batch is not worth a thread.
const SMALLEST_PART: usize = 64;

pub fn diverged() -> Error {
    let fix = "lower `rate` in the config and run again";
    Error::Failure(format!("the loss is no longer a number; the last checkpoint is intact, so {fix}"))
}

pub struct Rounds {
    config: Config,
    rules: Rules,
    /// One for each thread of the pool.
    workers: Vec<Mutex<Worker>>,
    /// How many threads share each batch.
    learners: usize,
    /// The number that seeds the next game, and the first that the allowance does not cover.
    next_game: AtomicU64,
    end_game: u64,
}

impl Rounds {
    pub fn new(config: &Config, rules: &Rules, progress: &Progress, most_games: u64) -> Rounds {
        let (scale, threads) = (LeadScale::measure(rules), rayon::current_num_threads());
        Rounds {
            config: config.clone(),
            rules: rules.clone(),
            workers: (0..threads).map(|_| Mutex::new(Worker::new(config, rules, scale))).collect(),
            learners: threads.div_ceil(THREADS_FOR_A_LEARNER).min(config.learner.batch / SMALLEST_PART).max(1),
            next_game: AtomicU64::new(progress.next_game),
            end_game: progress.next_game.saturating_add(most_games.saturating_sub(progress.games)),
        }
    }

    /// On one thread, learning and play take turns, and the state after any game depends on the seed alone. On more,
    /// the others play while some learn, and go on until those are done and join them, so that no core waits.
    pub fn run(&self, state: &mut State, stopped: &impl Stopped) -> Result<(), Error> {
        let (fresh, learnt) = (state.progress.fresh, OnceLock::new());
        let learn = |state: &mut State| {
            let result = self.learn(state, stopped);
            learnt.get_or_init(|| ());
            result
        };
        let played = if self.workers.len() > 1 {
            let model = Arc::new(state.model());
            let (result, played) = rayon::join(|| learn(state), || self.play(&model, fresh, &learnt, stopped));
            result.map(|()| played)?
        } else {
            learn(state)?;
            self.play(&Arc::new(state.model()), fresh, &learnt, stopped)
        };
        played.into_iter().for_each(|played| self.store(state, played));
        self.fall_due(&mut state.progress);
        Ok(())
    }

    fn learn(&self, State { learner, replay, progress }: &mut State, stopped: &impl Stopped) -> Result<(), Error> {
        let (size, mut parts) = (self.config.learner.batch, vec![Batch::default(); self.learners]);
        if replay.samples() == 0 {
            progress.owed = 0;
        }
        while progress.owed > 0 && !stopped() {
            let step = learner.steps() + 1;
            let rng = &mut Rng::with_seed(derive_seed(self.config.seed, 2 * step));
            learner.grow(self.config.network_after(step), rng);
            for (number, part) in parts.iter_mut().enumerate() {
                replay.draw((size + number) / self.learners, self.rules.encoding(), rng, part);
            }
            let next = parts.iter().map(Batch::emptied).collect();
            let settings = self.config.learning_at(step, progress.samples);
            let losses = learner.step(std::mem::replace(&mut parts, next), &settings).ok_or_else(diverged)?;
            progress.metrics.count_batch(losses);
            progress.owed -= 1;
        }
        Ok(())
    }

    /// Gives the games that ended, in the order of their numbers. `fresh` samples of this round are played already.
    fn play(&self, model: &Arc<Model>, fresh: u64, learnt: &OnceLock<()>, stopped: &impl Stopped) -> Vec<Played> {
        // However slow the learner is, the games that wait for it must fit in memory.
        let (least, most) = (self.config.self_play.round, self.config.self_play.round * 16);
        let (fresh, arrived) = (AtomicU64::new(fresh), AtomicUsize::new(0));
        let is_over = || fresh.load(Relaxed) >= if learnt.get().is_some() { least } else { most } || stopped();
        let next_number = || Some(self.next_game.fetch_add(1, Relaxed)).filter(|&number| number < self.end_game);
        let of_one_worker = |worker: &Mutex<Worker>| {
            // The learner's own thread arrives last, and these leave their cores to its helpers.
            if arrived.fetch_add(1, Relaxed) >= self.workers.len() - self.learners {
                learnt.wait();
            }
            let (mut worker, mut played) = (worker.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
            let mut champion = Champion::new(model, self.config.age_at(model.card().steps));
            while let Some(game) = worker.play(&next_number, &mut champion, &is_over) {
                // A game of forced steps alone still counts, so that a round always ends.
                fresh.fetch_add(game.episode.samples.len().max(1) as u64, Relaxed);
                played.push(game);
            }
            played
        };
        let mut played: Vec<Played> = self.workers.par_iter().flat_map_iter(of_one_worker).collect();
        played.sort_by_key(|game| game.number);
        played
    }

    fn store(&self, State { learner, replay, progress }: &mut State, played: Played) {
        let samples = played.episode.samples.len() as u64;
        progress.metrics.count_game(&played);
        progress.samples += samples;
        progress.fresh += samples.max(1);
        progress.next_game = progress.next_game.max(played.number + 1);
        replay.push(progress.games, played.episode, self.config.window_at(learner.steps()));
        progress.games += 1;
    }

    /// A round's samples earn the learner its steps. What was played beyond them, while it was busy, earns nothing.
    fn fall_due(&self, progress: &mut Progress) {
        let (round, learner) = (self.config.self_play.round, self.config.learner);
        if progress.fresh >= round {
            progress.owed += (round as f64 * learner.reuse / learner.batch as f64).ceil() as u64;
            progress.fresh = (progress.fresh - round).min(round / 2);
        }
    }
}
