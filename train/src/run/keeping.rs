//! The rule for what a run keeps. `docs/formats.md` states it.

use tavola_arena::CheckpointFile;
use tavola_env::Error;

use super::{Progress, Run};

/// Every checkpoint up to this one is a milestone.
const DENSE: u64 = 64;

/// Milestones are rated. There are 32 more each time that the run's length doubles.
pub fn is_milestone(number: u64) -> bool {
    number >> number.trailing_zeros().min(63) < DENSE
}

/// The first model, the newest sixteen, and eight more each time that the age doubles.
fn keeps_model(number: u64, newest: u64) -> bool {
    number <= 1 || newest.saturating_sub(number) >> number.trailing_zeros() < 16
}

/// Whether a run keeps this file, given its newest checkpoint and the oldest replay that the one before needs.
fn keeps(kind: CheckpointFile, number: u64, newest: u64, oldest_shard: u64) -> bool {
    match kind {
        CheckpointFile::Model => keeps_model(number, newest),
        // Only the two newest checkpoints can be resumed.
        CheckpointFile::Learner => number >= newest - 1,
        CheckpointFile::Replay => number >= oldest_shard,
    }
}

impl Run {
    pub(super) fn prune(&self, progress: &Progress, oldest_shard: u64) -> Result<(), Error> {
        let incumbent = progress.incumbent.map(|incumbent| (CheckpointFile::Model, incumbent.checkpoint));
        for kind in CheckpointFile::ALL {
            let is_kept =
                |number| keeps(kind, number, progress.checkpoints, oldest_shard) || incumbent == Some((kind, number));
            let spare = self.folder.numbers(kind)?.into_iter().filter(|&number| !is_kept(number));
            // A file that a reader holds goes at a later checkpoint.
            spare.for_each(|number| tavola_store::discard(&self.folder.file(kind, number)));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A checkpoint every 20 seconds.
    const DAY: u64 = 4320;

    #[test]
    fn what_is_kept_grows_with_the_logarithm_of_the_runs_length() {
        let kept = |kind, newest: u64| (1..=newest).filter(|&number| keeps(kind, number, newest, 0)).count();
        assert_eq!([kept(CheckpointFile::Model, 16), kept(CheckpointFile::Learner, DAY)], [16, 2]);
        assert_eq!(kept(CheckpointFile::Model, 4096) - kept(CheckpointFile::Model, 2048), 8);
        assert_eq!((4097..=8192).filter(|&number| is_milestone(number)).count(), 32);
        assert!(kept(CheckpointFile::Model, DAY) < 90, "a day's run keeps {}", kept(CheckpointFile::Model, DAY));
        assert_eq!((1..=DAY).filter(|&number| is_milestone(number)).count(), 257);
    }
}
