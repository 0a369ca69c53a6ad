//! The checkpoints of a run, as agents on its ladder.

use std::path::{Path, PathBuf};

use tavola_env::Error;
use tavola_search::Budget;

use super::Ladder;
use crate::Agent;

/// The model files in a run's `checkpoints/`, oldest first.
pub fn checkpoint_files(run: &Path) -> Result<Vec<PathBuf>, Error> {
    let folder = run.join("checkpoints");
    let files = if folder.is_dir() { numbered_files(&folder, "", ".safetensors")? } else { Vec::new() };
    Ok(files.into_iter().map(|(_, path)| path).collect())
}

impl Ladder {
    /// Enters an agent as a point on the run's curve of strength. If the ladder knows it, it keeps its name.
    pub fn enter_checkpoint(&mut self, agent: Agent) {
        self.invite_checkpoint(agent);
    }

    pub(super) fn invite_checkpoint(&mut self, agent: Agent) -> usize {
        let training = agent.model().map(|model| *model.card());
        let index = self.admit(&agent.identity(), agent.name());
        self.entrants[index].training = training;
        self.invite(agent.named(&self.entrants[index].name))
    }

    /// The budget at which the first checkpoint was rated. Checkpoints share their stored games only at that budget.
    pub fn checkpoint_budget(&self) -> Option<Budget> {
        crate::agent::budget_of(&self.entrants.iter().find(|entrant| entrant.training.is_some())?.identity)
    }
}

/// The files whose names are a number of six digits or more between `prefix` and `suffix`, in its order.
pub(super) fn numbered_files(folder: &Path, prefix: &str, suffix: &str) -> Result<Vec<(u64, PathBuf)>, Error> {
    let numbered = tavola_store::names(folder)?.into_iter().filter_map(|name| {
        let digits = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
        let number = digits.parse::<u32>().ok().filter(|number| format!("{number:06}") == digits)?;
        Some((number.into(), folder.join(name)))
    });
    let mut files: Vec<_> = numbered.collect();
    files.sort();
    Ok(files)
}
