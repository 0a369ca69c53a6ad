//! Saving a run's state.

use serde::{Deserialize, Serialize};
use tavola_arena::CheckpointFile;
use tavola_env::Error;
use tavola_models::learn::Learner;
use tavola_models::{Card, Model};

use super::Run;
use super::origin::Origin;
use crate::Metrics;
use crate::incumbent::Incumbent;
use crate::replay::{Replay, parquet};

/// All that a run needs to go on.
pub struct State {
    pub learner: Learner,
    pub replay: Replay,
    pub progress: Progress,
}

/// The counters. All luck is derived from the seed and these, so there is no random state to store.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub checkpoints: u64,
    pub seconds: f64,
    pub games: u64,
    pub samples: u64,
    /// The number that seeds the next game. It runs ahead of `games` when a stop cuts games short on several threads.
    pub next_game: u64,
    /// Samples played toward the next round of learning.
    pub fresh: u64,
    /// Training steps that are due.
    pub owed: u64,
    /// Since the checkpoint before the newest.
    pub metrics: Metrics,
    /// The checkpoint that is the run's model, if the newest is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incumbent: Option<Incumbent>,
    /// The oldest game in the replay window, and the files that hold the window.
    pub(super) first_game: u64,
    pub(super) shards: Vec<Shard>,
    #[serde(default)]
    pub(super) origin: Origin,
}

/// One file of replay.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Shard {
    pub number: u64,
    /// One more than the number of its last game.
    pub end: u64,
    pub checksum: u32,
}

impl Progress {
    pub(super) fn card(&self, steps: u64) -> Card {
        Card { seconds: self.seconds, games: self.games, samples: self.samples, steps }
    }
}

impl State {
    pub fn model(&self) -> Model {
        self.learner.model(self.progress.card(self.learner.steps()))
    }
}

impl Run {
    /// Saves the next checkpoint. It exists from the moment that its model does, which is written after all that it
    /// needs, so a crash at any point leaves either this checkpoint or the one before.
    pub fn save(&self, state: &mut State, is_last: bool) -> Result<(), Error> {
        let model = state.model();
        let progress = &mut state.progress;
        if !model.is_finite() {
            return Err(crate::round::diverged());
        }
        let number = progress.checkpoints + 1;
        let oldest_needed = progress.shards.first().map_or(number, |shard| shard.number);

        let mut unsaved = state.replay.since(progress.shards.last().map_or(0, |shard| shard.end)).peekable();
        if unsaved.peek().is_some() {
            let path = self.folder.file(CheckpointFile::Replay, number);
            let bytes = parquet::write(model.mix(), unsaved);
            let bytes = bytes.map_err(|error| Error::Failure(format!("cannot encode {}: {error}", path.display())))?;
            // polars reads every file in the replay folder, whatever it is called.
            tavola_store::write_via(self.folder.path(), &path, &bytes)?;
            progress.shards.push(Shard { number, end: state.replay.next_game(), checksum: crc32fast::hash(&bytes) });
        }
        progress.first_game = state.replay.first_game();
        progress.shards.retain(|shard| shard.end > progress.first_game);
        progress.checkpoints = number;
        tavola_store::write(&self.folder.file(CheckpointFile::Learner, number), &state.learner.to_bytes(progress))?;
        tavola_store::write(&self.folder.file(CheckpointFile::Model, number), &model.to_bytes())?;

        match self.publish(state) {
            // A reader must not end a long run. The next checkpoint tries again.
            Err(error) if error.is_held() && !is_last => {}
            published => published?,
        }
        self.prune(&state.progress, oldest_needed)
    }
}
