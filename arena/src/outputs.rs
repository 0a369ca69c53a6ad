//! The check, before any work, that the files to be written destroy nothing that the user needs.

use std::path::{Path, PathBuf};

use tavola_env::{Error, InputError};

use crate::{Ladder, RunFolder};

/// Refuses an output that is one of the `inputs`, another output, or a file that a run or a ladder owns. `ladder` is
/// the folder of one that may not exist yet.
pub fn check_outputs(outputs: &[PathBuf], inputs: &[PathBuf], ladder: Option<&Path>) -> Result<(), Error> {
    let ladder = ladder.map(real_path);
    let mut earlier: Vec<PathBuf> = Vec::new();
    for output in outputs {
        let path = real_path(output);
        let problem = if inputs.iter().any(|input| is_same(input, &path)) {
            "it is also an input, and would be lost".into()
        } else if earlier.iter().chain(&ladder).any(|other| is_same(other, &path)) {
            "another output has the same name".into()
        } else if let Some(owner) = owner(&path, ladder.as_deref()) {
            format!("it belongs to {owner}")
        } else {
            earlier.push(path);
            continue;
        };
        return Err(InputError::new(format!("{problem}; write to another file")).at(output.display()).into());
    }
    Ok(())
}

/// Where a write to `path` would land, with no link left in it.
fn real_path(path: &Path) -> PathBuf {
    let target = tavola_store::target_of(path).unwrap_or_else(|_| path.into());
    let path = std::path::absolute(&target).unwrap_or(target);
    let real =
        |folder: &Path| Some(folder.canonicalize().ok()?.iter().chain(path.strip_prefix(folder).ok()?).collect());
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}

/// Names that differ in case alone are one file on a Mac and on Windows, which shows only once it exists.
fn is_same(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or_else(|_| one.as_os_str().eq_ignore_ascii_case(other))
}

fn owner(path: &Path, new_ladder: Option<&Path>) -> Option<String> {
    let folder = path.parent()?;
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    if (Some(folder) == new_ladder || Ladder::is_in(folder)) && Ladder::owns(&name) {
        return Some(format!("the ladder in {}", folder.display()));
    }
    RunFolder::owner_of(path).map(|run| format!("the run in {}", run.display()))
}
