//! The numbered files of a run and of a ladder.

use std::path::{Path, PathBuf};

use tavola_env::Error;

/// The model files in a run's `checkpoints/`, oldest first.
pub fn checkpoint_files(run: &Path) -> Result<Vec<PathBuf>, Error> {
    let folder = run.join("checkpoints");
    let files = if folder.is_dir() { numbered_files(&folder, "", ".safetensors")? } else { Vec::new() };
    Ok(files.into_iter().map(|(_, path)| path).collect())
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
