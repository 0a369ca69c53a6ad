//! One round: learn from the games so far, and play more.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use tavola_env::{Error, Rng, Rules, derive_seed};
use tavola_models::learn::{Batch, Setback};
use tavola_search::Stop;

use crate::play::{Batched, Local, Numbers, Played, Remote, Shift, Worker};
use crate::run::{Progress, State};
use crate::targets::LeadScale;
use crate::{Config, Request};

/// Learning costs about half as much as playing.
const THREADS_FOR_A_LEARNER: usize = 3;
/// A smaller part of a batch is not worth a thread.
const SMALLEST_PART: usize = 64;
/// Where games come in bursts, this many rounds' samples can earn the learner steps at once.
const ROUNDS_IN_A_BURST: u64 = 4;

pub fn diverged() -> Error {
    let fix = "go on with the run and set a lower `rate`";
    Error::Failure(format!("the loss is no longer a number; the last checkpoint is intact, so {fix}"))
}

enum Players {
    Local(Local),
    Batched(Batched),
    Remote(Box<Remote>),
}

pub struct Rounds {
    config: Config,
    rules: Rules,
    players: Players,
    /// How many threads share each batch.
    learners: usize,
    numbers: Numbers,
}

impl Rounds {
    pub fn new(config: &Config, request: &Request, progress: &Progress, most_games: u64) -> Rounds {
        let (rules, device, threads) = (request.rules(), request.device(), rayon::current_num_threads());
        let scale = LeadScale::measure(rules);
        let worker = || Worker::new(config, rules, scale);
        let learners = match request.crew() {
            _ if !device.has_kernels() => 1,
            Some(_) => threads,
            None => threads.div_ceil(THREADS_FOR_A_LEARNER),
        };
        let learners = learners.min(config.learner.batch / SMALLEST_PART).max(1);
        let players = match request.crew() {
            Some(crew) => Players::Remote(Box::new(Remote::new(Arc::clone(crew), config, rules, scale))),
            None if device.has_kernels() => Players::Local(Local::new(worker, learners)),
            None => Players::Batched(Batched::new(worker, config.self_play.round, device)),
        };
        let end = progress.next_game.saturating_add(most_games.saturating_sub(progress.games));
        let numbers = Numbers::new(progress.next_game..end);
        Rounds { config: config.clone(), rules: rules.clone(), players, learners, numbers }
    }

    /// On one thread, learning and play take turns, and the state after any game depends on the seed alone. On more,
    /// the others play while some learn, and go on until those are done and join them. A GPU takes turns too.
    pub fn run(&self, state: &mut State, stopped: Stop, halted: Stop) -> Result<(), Error> {
        let takes_turns = match self.players {
            Players::Local(_) => rayon::current_num_threads() == 1,
            Players::Batched(_) => true,
            Players::Remote(_) => false,
        };
        if takes_turns {
            self.learn(state, stopped)?;
        }
        let (model, age) = (Arc::new(state.model()), self.config.age_at(state.learner.steps()));
        let (round, fresh) = (self.config.self_play.round, state.progress.fresh.into());
        let shift = &Shift { numbers: &self.numbers, age, round, fresh, learnt: OnceLock::new(), stopped, halted };
        let mut learn = || {
            // Even a panic must release the players that wait.
            let result = catch_unwind(AssertUnwindSafe(|| self.learn(state, stopped)));
            shift.learnt.get_or_init(|| ());
            result.unwrap_or_else(|panic| resume_unwind(panic))
        };
        let (learnt, played) = match &self.players {
            Players::Local(local) => rayon::join(learn, || Ok(local.play(&model, shift))),
            Players::Batched(batched) => (learn(), batched.play(&model, shift)),
            // Waiting for other machines takes no core, so it has a thread outside the pool.
            Players::Remote(remote) => std::thread::scope(|scope| {
                let playing = scope.spawn(|| remote.play(&model, shift));
                (learn(), playing.join().unwrap_or_else(|panic| resume_unwind(panic)))
            }),
        };
        let mut played = learnt.and(played)?;
        played.sort_by_key(|game| game.number);
        played.into_iter().for_each(|played| self.store(state, played));
        self.fall_due(&mut state.progress);
        Ok(())
    }

    fn learn(&self, State { learner, replay, progress }: &mut State, stopped: &dyn Fn() -> bool) -> Result<(), Error> {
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
            match learner.step(std::mem::replace(&mut parts, next), &settings) {
                Ok(losses) => progress.metrics.count_batch(losses),
                Err(Setback::Diverged) => return Err(diverged()),
                Err(Setback::Device(error)) => return Err(error),
            }
            progress.owed -= 1;
        }
        Ok(())
    }

    fn store(&self, State { learner, replay, progress }: &mut State, played: Played) {
        progress.metrics.count_game(&played);
        progress.samples += played.episode.samples.len() as u64;
        progress.fresh += played.worth();
        progress.next_game = progress.next_game.max(played.number + 1);
        replay.push(progress.games, played.episode, self.config.window_at(learner.steps()));
        progress.games += 1;
    }

    /// A round's samples earn the learner its steps. What was played beyond them, while it was busy, earns nothing.
    fn fall_due(&self, progress: &mut Progress) {
        let (round, learner) = (self.config.self_play.round, self.config.learner);
        let most = if matches!(self.players, Players::Local(_)) { 1 } else { ROUNDS_IN_A_BURST };
        if let rounds @ 1.. = (progress.fresh / round).min(most) {
            progress.owed += rounds * (round as f64 * learner.reuse / learner.batch as f64).ceil() as u64;
            progress.fresh = (progress.fresh - rounds * round).min(round / 2);
        }
    }
}
