//! `model.safetensors`: the run's newest network, under a name that stays the same.

use tavola_arena::CheckpointFile;
use tavola_env::Error;
use tavola_models::learn::Learner;
use tavola_models::{Card, Kernels, Model};

use super::{LARGEST, Notify, Run};

impl Run {
    pub(super) fn publish(&self, learner: &Learner, card: &Card) -> Result<(), tavola_store::Error> {
        tavola_store::write(&self.folder.model(), &published_form(learner, card))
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
        Ok(models.any(|model| published_form(&Learner::new(&model, Kernels::best()), model.card()) == bytes))
    }
}

/// It leaves out the time taken, so that equal runs give equal files.
fn published_form(learner: &Learner, card: &Card) -> Vec<u8> {
    learner.model(Card { seconds: 0.0, ..*card }).to_bytes()
}
