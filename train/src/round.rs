//! One round: learn from the games so far, and play more.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tavola_arena::Book;
use tavola_env::{Error, Mix, Rng, derive_seed};
use tavola_models::learn::{Batch, Setback};
use tavola_search::Stop;

use crate::play::{GameNumbers, Played, PlayingNetwork, RoundState, SelfPlay, Stage};
use crate::run::{Progress, State};
use crate::schedule::SMALLEST_SHARD;
use crate::{Config, Request};

pub fn diverged() -> Error {
    Error::Failure("the loss is no longer a number; the last checkpoint is intact, so set a lower `rate`".into())
}

pub struct Rounds {
    config: Config,
    mix: Mix,
    book: Option<Arc<Book>>,
    self_play: SelfPlay,
    /// As many players leave their cores to these threads for as long as they work.
    learners: ThreadPool,
    numbers: GameNumbers,
    /// The learner's newest network.
    network: PlayingNetwork,
}

impl Rounds {
    pub fn new(config: &Config, request: &Request, state: &State, most_games: u64) -> Result<Rounds, Error> {
        let Progress { next_game, games, .. } = state.progress;
        let model = state.model();
        let self_play = SelfPlay::new(config, request, model.mix());
        let learners = ThreadPoolBuilder::new().num_threads(self_play.learners).build();
        Ok(Rounds {
            config: config.clone(),
            mix: model.mix().clone(),
            book: request.book.clone(),
            self_play,
            learners: learners.map_err(|error| Error::Failure(format!("cannot start the threads: {error}")))?,
            numbers: GameNumbers::new(next_game..next_game.saturating_add(most_games.saturating_sub(games))),
            network: PlayingNetwork::new(model),
        })
    }

    /// Where learning and play take turns on one thread, the state after any game depends on the seed alone. Otherwise
    /// the others play while some learn, and go on until those are done and join them.
    pub fn run(&mut self, state: &mut State, pause: Stop, halt: Stop) -> Result<(), Error> {
        let (learnt, mut played) = if self.self_play.takes_turns {
            let learnt = self.learners.install(|| self.learn(state, pause))?;
            let round = self.begin(state, pause, halt);
            round.learnt.get_or_init(|| ());
            let played = self.self_play.backend.play(learnt.as_ref().unwrap_or(&self.network), &round)?;
            (learnt, played)
        } else {
            self.overlap(state, &self.begin(state, pause, halt))?
        };
        if let Some(network) = learnt {
            self.network = network;
        }
        played.sort_by_key(|game| game.number);
        played.into_iter().for_each(|played| self.store(state, played));
        self.schedule_steps(state);
        Ok(())
    }

    fn begin<'a>(&'a self, state: &State, pause: Stop<'a>, halt: Stop<'a>) -> RoundState<'a> {
        let steps = state.learner.steps() + state.progress.owed;
        RoundState {
            numbers: &self.numbers,
            stage: Stage { age: self.config.age_at(steps), sims: self.config.sims_at(steps, self.self_play.surplus) },
            book: self.book.as_deref(),
            wanted: self.size(state),
            fresh: state.progress.fresh.into(),
            learnt: OnceLock::new(),
            pause,
            halt,
        }
    }

    /// The samples of the round under way. Neither taking the steps that are due nor storing its games changes that.
    fn size(&self, State { learner, progress, .. }: &State) -> u64 {
        self.config.round_at(learner.steps() + progress.owed, progress.samples.saturating_sub(progress.fresh))
    }

    /// Learns and plays at the same time.
    fn overlap(&self, state: &mut State, round: &RoundState) -> Result<(Option<PlayingNetwork>, Vec<Played>), Error> {
        let mut learnt = Ok(None);
        let played = self.learners.in_place_scope(|scope| {
            scope.spawn(|_| {
                // Even a panic must release the players that wait.
                let result = catch_unwind(AssertUnwindSafe(|| self.learn(state, round.pause)));
                round.learnt.get_or_init(|| ());
                learnt = result.unwrap_or_else(|panic| resume_unwind(panic));
            });
            self.self_play.backend.play(&self.network, round)
        });
        Ok((learnt?, played?))
    }

    /// Takes the steps that are due. If there were any, it gives the new network.
    fn learn(&self, state: &mut State, pause: Stop) -> Result<Option<PlayingNetwork>, Error> {
        let steps = state.learner.steps();
        if state.replay.samples() == 0 {
            state.progress.owed = 0;
        }
        while state.progress.owed > 0 && !pause() {
            self.step(state)?;
        }
        state.learner.fetch()?;
        let network = (state.learner.steps() > steps).then(|| PlayingNetwork::new(state.model()));
        // Here the others play on meanwhile.
        network.iter().for_each(|network| self.self_play.backend.prepare(network));
        Ok(network)
    }

    fn step(&self, State { learner, replay, progress }: &mut State) -> Result<(), Error> {
        let config = &self.config;
        let stride = config.stride_at(learner.steps(), self.self_play.learners).min(progress.owed);
        let steps = learner.steps() + stride;
        let seed = derive_seed(config.seed, 2 * steps);
        learner.grow(config.grown(learner.architecture(), steps), &mut Rng::with_seed(seed))?;

        let size = stride as usize * config.batch();
        let parts = (size / SMALLEST_SHARD).clamp(1, self.self_play.learners);
        let draw = |part: usize| -> Batch {
            let rng = &mut Rng::with_seed(derive_seed(seed, part as u64));
            replay.draw((size + part) / parts, &self.mix, config.learner.ownership_weight > 0.0, rng)
        };
        let parts = (0..parts).into_par_iter().map(draw).collect();
        match learner.step(parts, &config.learning_at(steps, stride, progress.samples)) {
            Ok(losses) => progress.metrics.count_steps(stride, losses),
            Err(Setback::Diverged) => return Err(diverged()),
            Err(Setback::Device(error)) => return Err(error),
        }
        progress.owed -= stride;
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
    fn schedule_steps(&self, state: &mut State) {
        let round = self.size(state);
        let progress = &mut state.progress;
        if let rounds @ 1.. = (progress.fresh / round).min(self.self_play.burst) {
            let steps = (round as f64 * self.config.learner.reuse / self.config.batch() as f64).ceil() as u64;
            progress.owed += rounds * steps;
            progress.fresh = (progress.fresh - rounds * round).min(round / 2);
        }
    }
}
