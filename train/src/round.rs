//! One round: learn from the games so far, and play more.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use tavola_env::{Error, Rng, Rules, derive_seed};
use tavola_models::learn::{Batch, Setback};
use tavola_search::Stop;

use crate::play::{GameNumbers, Played, RoundState, SelfPlay};
use crate::run::{Progress, State};
use crate::{Config, Request};

pub fn diverged() -> Error {
    let fix = "go on with the run and set a lower `rate`";
    Error::Failure(format!("the loss is no longer a number; the last checkpoint is intact, so {fix}"))
}

pub struct Rounds {
    config: Config,
    rules: Rules,
    self_play: SelfPlay,
    numbers: GameNumbers,
}

impl Rounds {
    pub fn new(config: &Config, request: &Request, progress: &Progress, most_games: u64) -> Rounds {
        let end = progress.next_game.saturating_add(most_games.saturating_sub(progress.games));
        Rounds {
            config: config.clone(),
            rules: request.rules.clone(),
            self_play: SelfPlay::new(config, request),
            numbers: GameNumbers::new(progress.next_game..end),
        }
    }

    /// Where learning and play take turns on one thread, the state after any game depends on the seed alone. Otherwise
    /// the others play while some learn, and go on until those are done and join them.
    pub fn run(&self, state: &mut State, pause: Stop, halt: Stop) -> Result<(), Error> {
        let mut played = if self.self_play.takes_turns {
            self.learn(state, pause)?;
            let round = self.begin(state, pause, halt);
            round.learnt.get_or_init(|| ());
            self.self_play.backend.play(&Arc::new(state.model()), &round)?
        } else {
            let round = self.begin(state, pause, halt);
            self.overlap(state, &round)?
        };
        played.sort_by_key(|game| game.number);
        played.into_iter().for_each(|played| self.store(state, played));
        self.schedule_steps(&mut state.progress);
        Ok(())
    }

    fn begin<'a>(&'a self, state: &State, pause: Stop<'a>, halt: Stop<'a>) -> RoundState<'a> {
        RoundState {
            numbers: &self.numbers,
            age: self.config.age_at(state.learner.steps()),
            wanted: self.config.self_play.round,
            fresh: state.progress.fresh.into(),
            learnt: OnceLock::new(),
            pause,
            halt,
        }
    }

    /// Learns and plays at the same time.
    fn overlap(&self, state: &mut State, round: &RoundState) -> Result<Vec<Played>, Error> {
        let model = &Arc::new(state.model());
        let mut learnt = Ok(());
        let mut learn = || {
            // Even a panic must release the players that wait.
            let result = catch_unwind(AssertUnwindSafe(|| self.learn(state, round.pause)));
            round.learnt.get_or_init(|| ());
            learnt = result.unwrap_or_else(|panic| resume_unwind(panic));
        };
        let played = self.self_play.backend.play_beside(&mut learn, model, round);
        learnt.and(played)
    }

    fn learn(&self, State { learner, replay, progress }: &mut State, pause: Stop) -> Result<(), Error> {
        let size = self.config.learner.batch;
        let mut shards = vec![Batch::default(); self.self_play.learners];
        if replay.samples() == 0 {
            progress.owed = 0;
        }
        while progress.owed > 0 && !pause() {
            let step = learner.steps() + 1;
            let rng = &mut Rng::with_seed(derive_seed(self.config.seed, 2 * step));
            learner.grow(self.config.network_after(step), rng);
            for (number, shard) in shards.iter_mut().enumerate() {
                replay.draw((size + number) / self.self_play.learners, self.rules.encoding(), rng, shard);
            }
            let next = shards.iter().map(Batch::emptied).collect();
            let settings = self.config.learning_at(step, progress.samples);
            match learner.step(std::mem::replace(&mut shards, next), &settings) {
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
        progress.fresh += played.sample_count();
        progress.next_game = progress.next_game.max(played.number + 1);
        replay.push(progress.games, played.episode, self.config.window_at(learner.steps()));
        progress.games += 1;
    }

    /// A round's samples earn the learner its steps. What was played beyond them, while it was busy, earns nothing.
    fn schedule_steps(&self, progress: &mut Progress) {
        let round = self.config.self_play.round;
        let learner = self.config.learner;
        if let rounds @ 1.. = (progress.fresh / round).min(self.self_play.burst) {
            progress.owed += rounds * (round as f64 * learner.reuse / learner.batch as f64).ceil() as u64;
            progress.fresh = (progress.fresh - rounds * round).min(round / 2);
        }
    }
}
