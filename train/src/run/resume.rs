//! Taking up a run from its newest sound checkpoint.

use std::path::Path;

use tavola_env::{Error, Rules, derive_seed};
use tavola_models::learn::Learner;
use tavola_models::{Kernels, Model};

use super::{CHECKPOINTS, Progress, REPLAY, Run, State};
use crate::replay::{Replay, parquet};
use crate::{Config, Request};

/// The most bytes that a file of a run may have.
const LARGEST: u64 = 1 << 31;

type Notify<'a> = &'a dyn Fn(String);

impl Run {
    /// The state of the newest checkpoint that is sound, or a new one. Damaged files are set aside.
    pub fn resume(&self, config: &Config, request: &Request, notify: Notify) -> Result<State, Error> {
        let rules = request.rules();
        let published = self.sound_model(&self.model(), notify)?;
        let saved = self.newest_whole(notify)?;
        let (learner, mut progress) = match saved {
            Some(saved) => saved,
            None => match self.newest_model(published, notify)? {
                Some((number, model)) => {
                    notify("No optimiser or replay is left, so the run goes on from its newest network alone.".into());
                    let (card, checkpoints) = (*model.card(), number);
                    let progress = Progress {
                        checkpoints,
                        seconds: card.seconds,
                        games: card.games,
                        samples: card.samples,
                        next_game: card.games,
                        ..Progress::default()
                    };
                    (Learner::new(&model, Kernels::best()), progress)
                }
                None => {
                    let random = || Model::random(rules, config.network_after(0), derive_seed(config.seed, 0));
                    let model = request.start().map_or_else(random, |start| start.for_rules(rules))?;
                    (Learner::new(&model, Kernels::best()), Progress::default())
                }
            },
        };
        let model = learner.model(Default::default());
        model.check_fits(rules).map_err(|error| error.at(self.path.display()))?;
        if !model.architecture().is_kin(config.network) {
            let had = toml::to_string(&model.architecture()).unwrap_or_default().trim().replace('\n', ", ");
            return Err(Error::input(format!(
                "{}: a run's [network] cannot change; put back {had}",
                self.path.display()
            )));
        }

        self.drop_later_than(progress.checkpoints)?;
        let replay = self.load_replay(rules, &mut progress, notify)?;
        let state = State { learner, replay, progress };
        if state.progress.checkpoints > 0 {
            self.publish(&state)?;
        }
        Ok(state)
    }

    fn newest_whole(&self, notify: Notify) -> Result<Option<(Learner, Progress)>, Error> {
        for number in self.checkpoints()?.into_iter().rev().filter(|&number| self.learner(number).exists()) {
            let Some(model) = self.sound_model(&self.checkpoint(number), notify)? else { continue };
            let path = self.learner(number);
            match Learner::restore(&model, &tavola_store::read(&path, LARGEST)?) {
                Ok(restored) => return Ok(Some(restored)),
                Err(fault) if fault.damaged => set_aside(&path, notify)?,
                Err(fault) => return Err(fault.error.at(path.display()).into()),
            }
        }
        Ok(None)
    }

    fn newest_model(&self, published: Option<Model>, notify: Notify) -> Result<Option<(u64, Model)>, Error> {
        for number in self.checkpoints()?.into_iter().rev() {
            if let Some(model) = self.sound_model(&self.checkpoint(number), notify)? {
                return Ok(Some((number, published.filter(|p| p.card().games > model.card().games).unwrap_or(model))));
            }
        }
        Ok(published.map(|model| (0, model)))
    }

    fn sound_model(&self, path: &Path, notify: Notify) -> Result<Option<Model>, Error> {
        if !path.exists() {
            return Ok(None);
        }
        let bytes = tavola_store::read(path, LARGEST)?;
        if Model::is_damaged(&bytes) {
            return set_aside(path, notify).map(|()| None);
        }
        Ok(Some(Model::from_bytes(&bytes).map_err(|error| error.at(path.display()))?))
    }

    /// Clears what belongs to no checkpoint of the run as it now stands, so that no game or curve appears twice.
    fn drop_later_than(&self, number: u64) -> Result<(), Error> {
        for later in self.checkpoints()?.into_iter().filter(|&later| later > number) {
            tavola_store::set_aside(&self.checkpoint(later))?;
        }
        let learners =
            self.numbers(CHECKPOINTS, ".learner")?.into_iter().filter(|&n| n > number).map(|n| self.learner(n));
        let shards = self.numbers(REPLAY, ".parquet")?.into_iter().filter(|&n| n > number).map(|n| self.replay(n));
        let events = (number + 1..).map(|later| self.events(later)).take_while(|path| path.exists());
        learners.chain(shards).chain(events).try_for_each(|path| tavola_store::remove(&path))
    }

    fn load_replay(&self, rules: &Rules, progress: &mut Progress, notify: Notify) -> Result<Replay, Error> {
        let (mut replay, mut sound) = (Replay::default(), Vec::new());
        for &shard in &progress.shards {
            let path = self.replay(shard.number);
            if !path.exists() {
                notify(format!("{} is missing, so the run goes on without its games.", path.display()));
                continue;
            }
            let bytes = tavola_store::read(&path, LARGEST)?;
            if crc32fast::hash(&bytes) != shard.checksum {
                set_aside(&path, notify)?;
                continue;
            }
            let add = |number, episode| {
                if number >= progress.first_game {
                    replay.push(number, episode, u64::MAX);
                }
            };
            parquet::read(rules, bytes, add).map_err(|error| {
                Error::input(format!("cannot use {}: {error}; use the release that wrote it", path.display()))
            })?;
            sound.push(shard);
        }
        progress.shards = sound;
        Ok(replay)
    }
}

fn set_aside(path: &Path, notify: Notify) -> Result<(), Error> {
    let aside = tavola_store::set_aside(path)?;
    notify(format!(
        "{} is damaged. It is set aside as {}, and the run goes on from what is sound.",
        path.display(),
        aside.display()
    ));
    Ok(())
}
