//! Taking up a run from its newest sound checkpoint.

use std::path::Path;

use tavola_arena::CheckpointFile;
use tavola_env::{Error, InputError, Mix, derive_seed};
use tavola_models::learn::Learner;
use tavola_models::{Card, Kernels, Model};

use super::checkpoint::Shard;
use super::origin::Origin;
use super::{LARGEST, Notify, Progress, Run, State};
use crate::replay::{Replay, parquet};
use crate::schedule::STEPS_ON_A_NEW_BOARD;
use crate::{Config, Request};

impl Run {
    /// The state of the newest checkpoint that is sound, or a new one. Damaged files are set aside.
    pub fn resume(&self, config: &Config, request: &Request, notify: Notify) -> Result<State, Error> {
        let published = sound_model(&self.folder.model(), notify)?;
        let has_published = published.is_some();
        let (learner, progress) = match self.newest_resumable(notify)? {
            Some(saved) => saved,
            None => {
                let (model, progress) = match self.newest_network(published, config, notify)? {
                    Some(found) => found,
                    None => (
                        first_network(config, request)?,
                        Progress { origin: Origin::of(request), ..Progress::default() },
                    ),
                };
                (Learner::new(&model, Kernels::best()), progress)
            }
        };
        let in_run = |error: InputError| error.at(self.folder.path().display());
        let model = learner.model(Card::default());
        check_belongs(&model, config).map_err(in_run)?;
        progress.origin.check(request).map_err(in_run)?;
        let replay = self.load_replay(model.mix(), &progress)?;

        self.prepare(config, notify)?;
        if has_published {
            self.keep_foreign_model(notify)?;
        }
        self.drop_later_than(progress.checkpoints, notify)?;
        let state = State { learner, replay, progress };
        if state.progress.checkpoints > 0 || has_published {
            self.publish(&state)?;
        }
        // The window always keeps its newest game, however long that is.
        let (held, games) = (state.replay.samples(), state.replay.next_game() - state.replay.first_game());
        if held > config.learner.window && games > 1 {
            notify(format!("The replay has {held} samples, more than `window`, so its oldest games will be removed."));
        }
        Ok(state)
    }

    /// The newest checkpoint that has all its files. If none has, the newest that lacks only some replay.
    fn newest_resumable(&self, notify: Notify) -> Result<Option<(Learner, Progress)>, Error> {
        let mut incomplete = None;
        for number in self.folder.numbers(CheckpointFile::Model)?.into_iter().rev() {
            let Some((learner, mut progress)) = self.restore(number, notify)? else { continue };
            let mut lost = Vec::new();
            for shard in std::mem::take(&mut progress.shards) {
                if self.is_sound(shard, notify)? { &mut progress.shards } else { &mut lost }.push(shard);
            }
            if lost.is_empty() {
                return Ok(Some((learner, progress)));
            }
            incomplete.get_or_insert((learner, progress, lost));
        }
        Ok(incomplete.map(|(learner, progress, lost)| {
            for path in lost.iter().map(|shard| self.folder.file(CheckpointFile::Replay, shard.number)) {
                notify(format!("The run goes on without the games of {}.", path.display()));
            }
            (learner, progress)
        }))
    }

    fn restore(&self, number: u64, notify: Notify) -> Result<Option<(Learner, Progress)>, Error> {
        let path = self.folder.file(CheckpointFile::Learner, number);
        if !path.exists() {
            return Ok(None);
        }
        let Some(model) = sound_model(&self.folder.file(CheckpointFile::Model, number), notify)? else {
            return Ok(None);
        };
        match Learner::restore::<Progress>(&model, &tavola_store::read(&path, LARGEST)?) {
            // Two sound files may still be of different checkpoints, after a careless copy.
            Ok((learner, progress))
                if progress.checkpoints == number && progress.card(model.card().steps) == *model.card() =>
            {
                Ok(Some((learner, progress)))
            }
            Err(fault) if !fault.damaged => Err(fault.error.at(path.display()).into()),
            _ => set_aside(&path, notify).map(|()| None),
        }
    }

    fn is_sound(&self, shard: Shard, notify: Notify) -> Result<bool, Error> {
        let path = self.folder.file(CheckpointFile::Replay, shard.number);
        if !path.exists() {
            return Ok(false);
        }
        let is_sound = crc32fast::hash(&tavola_store::read(&path, LARGEST)?) == shard.checksum;
        if !is_sound {
            notify(damaged(&path, &tavola_store::set_aside_in(self.folder.path(), &path)?));
        }
        Ok(is_sound)
    }

    /// The last resort: a network alone, with the counters that its card gives.
    fn newest_network(
        &self,
        published: Option<Model>,
        config: &Config,
        notify: Notify,
    ) -> Result<Option<(Model, Progress)>, Error> {
        let mut saved = None;
        let mut progress = Progress::default();
        for number in self.folder.numbers(CheckpointFile::Model)?.into_iter().rev() {
            saved = sound_model(&self.folder.file(CheckpointFile::Model, number), notify)?;
            if let Some(model) = &saved {
                progress.checkpoints = number;
                progress.seconds = model.card().seconds;
                break;
            }
        }
        // Another game's network, or another shape of one, cannot be a later state of these checkpoints.
        let published = published.filter(|model| saved.is_none() || check_belongs(model, config).is_ok());
        Ok(published.into_iter().chain(saved).max_by_key(|model| model.card().games).map(|model| {
            notify("No optimiser or replay is left, so the run goes on from its newest network alone.".into());
            let Card { games, samples, .. } = *model.card();
            (model, Progress { games, samples, next_game: games, ..progress })
        }))
    }

    /// Clears what belongs to no checkpoint of the run as it now stands, so that no game appears twice. What
    /// a crash left of an unfinished checkpoint is removed, and the files of one that was finished are set aside.
    fn drop_later_than(&self, number: u64, notify: Notify) -> Result<(), Error> {
        let names = tavola_store::names(&self.folder.checkpoints())?;
        let was_finished = |later: u64| names.iter().any(|name| name.contains(&CheckpointFile::Model.name(later)));
        for kind in CheckpointFile::ALL {
            for later in self.folder.numbers(kind)?.into_iter().filter(|&later| later > number) {
                let path = self.folder.file(kind, later);
                if !was_finished(later) {
                    tavola_store::remove(&path)?;
                    continue;
                }
                let aside = match kind {
                    CheckpointFile::Replay => tavola_store::supersede_in(self.folder.path(), &path)?,
                    _ => tavola_store::supersede(&path)?,
                };
                notify(format!("Checkpoint {later} is not whole, so {} is now {}.", path.display(), aside.display()));
            }
        }
        Ok(())
    }

    fn load_replay(&self, mix: &Mix, progress: &Progress) -> Result<Replay, Error> {
        let mut replay = Replay::default();
        for shard in &progress.shards {
            let path = self.folder.file(CheckpointFile::Replay, shard.number);
            let add = |number, episode| {
                if number >= progress.first_game {
                    replay.push(number, episode, u64::MAX);
                }
            };
            parquet::read(mix, tavola_store::read(&path, LARGEST)?, add).map_err(|error| {
                Error::input(format!("cannot use {}: {error}; use the release that wrote it", path.display()))
            })?;
        }
        Ok(replay)
    }
}

fn first_network(config: &Config, request: &Request) -> Result<Model, InputError> {
    let mix = Mix::new(&request.rules, &config.mix)?;
    let Some(start) = &request.start else {
        return Model::random(mix, config.grown(config.network.smallest(), 0), derive_seed(config.seed, 0));
    };
    let is_at_home = start.model.mix().encoding().has_the_board_of(mix.encoding());
    let card = *start.model.card();
    let steps = if is_at_home { card.steps } else { card.steps.min(STEPS_ON_A_NEW_BOARD) };
    Ok(start.model.carried_to(mix)?.with_card(Card { steps, ..card }))
}

/// The config may have been edited since the network was saved.
fn check_belongs(model: &Model, config: &Config) -> Result<(), InputError> {
    let had = model.rules().spec().to_string();
    let wanted = &config.spec;
    if had != *wanted {
        return Err(InputError::new(format!("its network plays `{had}`, not `{wanted}`; put back `spec = \"{had}\"`")));
    }
    if model.mix().others() != config.mix {
        let (own, others) = (model.mix(), model.mix().others());
        return Err(InputError::new(format!("its network plays {own}; put back `mix = {others:?}`")));
    }
    if !model.architecture().can_grow_into(config.network) {
        let had = toml::to_string(&model.architecture()).unwrap_or_default().trim().replace('\n', ", ");
        return Err(InputError::new(format!("a run's [network] can only gain channels and blocks; put back {had}")));
    }
    Ok(())
}

fn sound_model(path: &Path, notify: Notify) -> Result<Option<Model>, Error> {
    if !path.exists() {
        return Ok(None);
    }
    let bytes = tavola_store::read(path, LARGEST)?;
    match Model::from_bytes(&bytes) {
        Ok(model) => Ok(Some(model)),
        Err(_) if Model::is_damaged(&bytes) => set_aside(path, notify).map(|()| None),
        Err(error) => Err(error.at(path.display()).into()),
    }
}

fn set_aside(path: &Path, notify: Notify) -> Result<(), Error> {
    notify(damaged(path, &tavola_store::set_aside(path)?));
    Ok(())
}

fn damaged(path: &Path, aside: &Path) -> String {
    format!(
        "{} is damaged. It is set aside as {}, and the run goes on from what is sound.",
        path.display(),
        aside.display()
    )
}
