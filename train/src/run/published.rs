//! `model.safetensors`: the run's best network, which is usually its newest, under a name that stays the same.

use tavola_arena::CheckpointFile;
use tavola_env::Error;
use tavola_models::{Card, Model};

use super::{LARGEST, Notify, Progress, Run, State};

impl Run {
    pub(super) fn publish(&self, state: &State) -> Result<(), tavola_store::Error> {
        tavola_store::write(&self.folder.model(), &published_form(&self.best(state).1))
    }

    /// The run's model, and the number of its checkpoint.
    pub fn best(&self, state: &State) -> (u64, Model) {
        self.incumbent(&state.progress).unwrap_or_else(|| (state.progress.checkpoints, state.model()))
    }

    /// One whose file is lost has no place to keep.
    pub fn incumbent(&self, progress: &Progress) -> Option<(u64, Model)> {
        let number = progress.incumbent?.checkpoint;
        Some((number, Model::load(&self.folder.file(CheckpointFile::Model, number)).ok()?))
    }

    /// Keeps the file under another name, unless the run wrote it for a checkpoint that it still has.
    pub(super) fn keep_foreign_model(&self, notify: Notify) -> Result<(), Error> {
        let path = self.folder.model();
        let bytes = tavola_store::read(&path, LARGEST)?;
        if self.has_published(&bytes)? {
            return Ok(());
        }
        let kept = if path.is_symlink() {
            // Writing to the link could reach the file behind it.
            tavola_store::supersede(&path)?
        } else {
            // The run may be starting from this network, so a crash must leave it in its place.
            let copy = tavola_store::unused_name(&path, "superseded");
            tavola_store::write(&copy, &bytes)?;
            copy
        };
        notify(format!(
            "{} is not from one of this run's checkpoints, so it is kept as {}.",
            path.display(),
            kept.display()
        ));
        Ok(())
    }

    fn has_published(&self, bytes: &[u8]) -> Result<bool, Error> {
        // A model of an earlier encoding is compared as it would be written now, as the checkpoints are.
        let Ok(bytes) = Model::from_bytes(bytes).map(|model| model.to_bytes()) else { return Ok(false) };
        let numbers = self.folder.numbers(CheckpointFile::Model)?;
        let mut models = numbers
            .iter()
            .rev()
            .filter_map(|&number| Model::load(&self.folder.file(CheckpointFile::Model, number)).ok());
        Ok(models.any(|model| published_form(&model) == bytes))
    }
}

/// It leaves out the time taken, so that equal runs give equal files.
fn published_form(model: &Model) -> Vec<u8> {
    model.with_card(Card { seconds: 0.0, ..*model.card() }).to_bytes()
}
