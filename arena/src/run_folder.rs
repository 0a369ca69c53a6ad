//! Where a run keeps what. Agents, ladders and the server read runs in builds without training, so it is here.

use std::path::{Path, PathBuf};

use tavola_env::Error;
use tavola_store::Lock;

/// The layout of a run's folder, which need not exist.
#[derive(Clone, Debug)]
pub struct RunFolder(PathBuf);

/// The files that a checkpoint has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckpointFile {
    Model,
    Learner,
    Replay,
}

impl CheckpointFile {
    /// The model comes first: a checkpoint exists for as long as that does.
    pub const ALL: [CheckpointFile; 3] = [CheckpointFile::Model, CheckpointFile::Learner, CheckpointFile::Replay];

    pub fn name(self, number: u64) -> String {
        format!("{number:06}{}", self.suffix())
    }

    fn suffix(self) -> &'static str {
        match self {
            CheckpointFile::Model => ".safetensors",
            CheckpointFile::Learner => ".learner",
            CheckpointFile::Replay => ".parquet",
        }
    }
}

impl RunFolder {
    /// Where runs go by default.
    pub const PARENT: &str = "runs";
    pub const CONFIG: &str = "config.toml";
    /// The model that plays for the run.
    pub const MODEL: &str = "model.safetensors";
    /// A copy of the openings that its games start from.
    pub const OPENINGS: &str = "openings.txt";
    const LADDER: &str = "ladder";
    const MATCHES: &str = "ladder-1ms";
    const CHECKPOINTS: &str = "checkpoints";
    const REPLAY: &str = "replay";
    const EVENTS: &str = "events";

    pub fn new(path: impl Into<PathBuf>) -> RunFolder {
        RunFolder(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn config(&self) -> PathBuf {
        self.0.join(RunFolder::CONFIG)
    }

    pub fn model(&self) -> PathBuf {
        self.0.join(RunFolder::MODEL)
    }

    pub fn openings(&self) -> PathBuf {
        self.0.join(RunFolder::OPENINGS)
    }

    pub fn ladder(&self) -> PathBuf {
        self.0.join(RunFolder::LADDER)
    }

    /// The ladder of the matches that end a `train` command.
    pub fn matches(&self) -> PathBuf {
        self.0.join(RunFolder::MATCHES)
    }

    pub fn checkpoints(&self) -> PathBuf {
        self.0.join(RunFolder::CHECKPOINTS)
    }

    pub fn replay(&self) -> PathBuf {
        self.0.join(RunFolder::REPLAY)
    }

    pub fn events(&self) -> PathBuf {
        self.0.join(RunFolder::EVENTS)
    }

    pub fn has_begun(&self) -> bool {
        self.checkpoints().is_dir()
    }

    pub fn file(&self, kind: CheckpointFile, number: u64) -> PathBuf {
        self.folder_of(kind).join(kind.name(number))
    }

    /// The numbers of the files of this kind, in rising order.
    pub fn numbers(&self, kind: CheckpointFile) -> Result<Vec<u64>, Error> {
        let folder = self.folder_of(kind);
        let files = if folder.is_dir() { numbered_files(&folder, "", kind.suffix())? } else { Vec::new() };
        Ok(files.into_iter().map(|(number, _)| number).collect())
    }

    /// The checkpoints' models, oldest first.
    pub fn checkpoint_models(&self) -> Result<Vec<PathBuf>, Error> {
        let numbers = self.numbers(CheckpointFile::Model)?;
        Ok(numbers.into_iter().map(|number| self.file(CheckpointFile::Model, number)).collect())
    }

    /// The folder of the run that would read, replace or remove a file at this path, if there is one.
    pub fn owner_of(path: &Path) -> Option<&Path> {
        let own_files = [
            RunFolder::CONFIG,
            RunFolder::MODEL,
            RunFolder::OPENINGS,
            RunFolder::LADDER,
            RunFolder::MATCHES,
            Lock::FILE,
        ];
        let own_folders = [RunFolder::CHECKPOINTS, RunFolder::REPLAY, RunFolder::EVENTS];
        path.ancestors().zip([&own_files[..], &own_folders]).find_map(|(part, names)| {
            let name = part.file_name()?;
            let run = RunFolder::new(part.parent()?);
            let is_ours = names.iter().any(|own| name.eq_ignore_ascii_case(own));
            part.parent().filter(|_| is_ours && run.has_begun() && run.config().exists())
        })
    }

    fn folder_of(&self, kind: CheckpointFile) -> PathBuf {
        if kind == CheckpointFile::Replay { self.replay() } else { self.checkpoints() }
    }
}

/// The files whose names are a number of six digits or more between `prefix` and `suffix`, in its order.
pub(crate) fn numbered_files(folder: &Path, prefix: &str, suffix: &str) -> Result<Vec<(u64, PathBuf)>, Error> {
    let numbered = tavola_store::names(folder)?.into_iter().filter_map(|name| {
        let digits = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
        let number = digits.parse::<u32>().ok().filter(|number| format!("{number:06}") == digits)?;
        Some((number.into(), folder.join(name)))
    });
    let mut files: Vec<_> = numbered.collect();
    files.sort();
    Ok(files)
}
