//! One round: learn from the games so far, and play more.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use tavola_env::{Error, Rng, Rules, derive_seed};
use tavola_models::Model;
use tavola_models::learn::{Batch, LearningSettings};

use crate::Config;
use crate::run::{Progress, State};
use crate::self_play::{Champion, Played, Worker};
use crate::targets::LeadScale;

/// Says when to leave off.
pub trait Stopped: Fn() -> bool + Sync {}
impl<F: Fn() -> bool + Sync> Stopped for F {}

/// The learning rate rises from nothing over this many first steps.
const WARM_UP: f64 = 50.0;

pub struct Rounds {
    config: Config,
    rules: Rules,
    /// One for each thread of the pool.
    workers: Vec<Mutex<Worker>>,
    most_games: u64,
}

impl Rounds {
    pub fn new(config: &Config, rules: &Rules, most_games: u64) -> Rounds {
        let scale = LeadScale::measure(rules);
        let workers =
            (0..rayon::current_num_threads()).map(|_| Mutex::new(Worker::new(config, rules, scale))).collect();
        Rounds { config: config.clone(), rules: rules.clone(), workers, most_games }
    }

    /// On one thread, learning and play take turns, and the state after any game depends on the seed alone. On more,
    /// the others play while one learns, and go on until it is done and joins them, so that no core waits.
    pub fn run(&self, state: &mut State, stopped: &impl Stopped) -> Result<(), Error> {
        let learning = AtomicBool::new(self.workers.len() > 1);
        let (played, next_game) = if learning.load(Relaxed) {
            let (model, progress) = (Arc::new(state.model()), state.progress.clone());
            let steps = state.learner.steps();
            let learn = || {
                let learnt = self.learn(state, stopped);
                learning.store(false, Relaxed);
                learnt
            };
            let (learnt, played) = rayon::join(learn, || self.play(&model, steps, &progress, &learning, stopped));
            learnt.map(|()| played)?
        } else {
            self.learn(state, stopped)?;
            self.play(&Arc::new(state.model()), state.learner.steps(), &state.progress, &learning, stopped)
        };
        state.progress.next_game = next_game;
        played.into_iter().for_each(|played| self.store(state, played));
        self.fall_due(&mut state.progress);
        Ok(())
    }

    fn learn(&self, State { learner, replay, progress }: &mut State, stopped: &impl Stopped) -> Result<(), Error> {
        let (settings, mut batch) = (self.config.learner, Batch::default());
        if replay.samples() == 0 {
            progress.owed = 0;
        }
        while progress.owed > 0 && !stopped() {
            let step = learner.steps() + 1;
            let rng = &mut Rng::with_seed(derive_seed(self.config.seed, 2 * step));
            replay.draw(settings.batch, self.rules.encoding(), rng, &mut batch);
            // The rate depends on the run's age and not on its end, so a run may stop and go on at any time.
            let rate = settings.rate * (step as f64 / WARM_UP).min(1.0)
                / (1.0 + step as f64 / settings.rate_steps as f64).sqrt();
            let learning = LearningSettings {
                rate: rate as f32,
                weight_decay: settings.weight_decay as f32,
                averaging: settings.averaging as f32,
                outcome_weight: settings.outcome_weight as f32,
                lead_weight: settings.lead_weight as f32,
            };
            let next = batch.emptied();
            let losses = learner.step(std::mem::replace(&mut batch, next), &learning).ok_or_else(|| {
                Error::Failure("the loss is no longer a number; the last checkpoint is intact, so lower `rate` in the run's config.toml and run again".into())
            })?;
            progress.metrics.count_batch(losses);
            progress.owed -= 1;
        }
        Ok(())
    }

    /// Plays with a model that has had this many training steps. Gives the games, and the number that seeds the next one.
    fn play(
        &self,
        model: &Arc<Model>,
        steps: u64,
        progress: &Progress,
        learning: &AtomicBool,
        stopped: &impl Stopped,
    ) -> (Vec<Played>, u64) {
        // However slow the learner is, the games that wait for it must fit in memory.
        let (least, most) = (self.config.self_play.round, self.config.self_play.round * 16);
        let (fresh, started) = (AtomicU64::new(progress.fresh), AtomicU64::new(0));
        let age = (steps as f64 * self.config.learner.batch as f64 / self.config.learner.reuse) as u64;
        let wanted = || fresh.load(Relaxed) < if learning.load(Relaxed) { most } else { least };
        let of_one_worker = |worker: &Mutex<Worker>| {
            let (mut worker, mut played) = (worker.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
            let mut champion = Champion::new(model, age);
            while wanted() && !stopped() {
                let (index, left) = (started.fetch_add(1, Relaxed), self.most_games.saturating_sub(progress.games));
                let number = progress.next_game + index;
                let Some(game) = (index < left).then(|| worker.play(number, &mut champion, stopped)).flatten() else {
                    break;
                };
                // A game of forced steps alone still counts, so that a round always ends.
                fresh.fetch_add(game.episode.samples.len().max(1) as u64, Relaxed);
                played.push((number, game));
            }
            played
        };
        let mut played: Vec<_> = self.workers.par_iter().flat_map_iter(of_one_worker).collect();
        played.sort_by_key(|&(number, _)| number);
        let next_game = played.last().map_or(progress.next_game, |(number, _)| number + 1);
        (played.into_iter().map(|(_, game)| game).collect(), next_game)
    }

    fn store(&self, State { replay, progress, .. }: &mut State, played: Played) {
        let samples = played.episode.samples.len() as u64;
        progress.metrics.count_game(&played);
        progress.samples += samples;
        progress.fresh += samples.max(1);
        // The first games are poor, so a young run keeps only its newer ones.
        let window = (2 * self.config.self_play.round + progress.samples / 3).min(self.config.learner.window);
        replay.push(progress.games, played.episode, window);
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
