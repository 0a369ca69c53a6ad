//! A run's folder, as the process that trains in it holds it.

mod checkpoint;
mod events;
mod keeping;
mod openings;
mod origin;
mod published;
mod resume;

use std::path::{Path, PathBuf};

use tavola_arena::{CheckpointFile, RunFolder};
use tavola_env::{Error, InputError};
use tavola_store::{Lock, names};

pub use checkpoint::{Progress, State};
pub use events::Curves;
pub use keeping::is_milestone;

use crate::config::{Change, ConfigFile, how_to_start_a_new_run};
use crate::{Config, Request};

/// The most bytes that a file of a run may have.
pub const LARGEST: u64 = 1 << 31;

type Notify<'a> = &'a dyn Fn(String);

/// A run folder that this process holds.
pub struct Run {
    folder: RunFolder,
    /// What the request changes in the stored config.
    changes: Vec<Change>,
    _lock: Lock,
}

impl Run {
    /// Takes the folder, making it if need be, and settles the run's config. [`Run::resume`] stores that, once it has
    /// seen that the run can go on with it.
    pub fn open(request: &Request) -> Result<(Run, Config), Error> {
        let path = &request.folder;
        let folder = RunFolder::new(path);
        let stored = folder.config();
        if path.exists() {
            refuse_foreign(&folder)?;
        }
        if !stored.exists() {
            // A bad setting must leave no folder behind.
            request.new_config()?;
        }
        tavola_store::create_folder(path)?;
        let run = Run { folder, changes: Vec::new(), _lock: Lock::take(path)? };
        if !stored.exists() {
            return Ok((run, request.new_config()?));
        }
        let has_network = !run.folder.numbers(CheckpointFile::Model)?.is_empty();
        let (config, changes) = request.settle(&ConfigFile::read(&stored)?, has_network)?;
        if has_network {
            run.check_openings(request)?;
        }
        Ok((Run { changes, ..run }, config))
    }

    /// Stores the config, says how it has changed, and makes the run's folders.
    fn prepare(&self, config: &Config, notify: Notify) -> Result<(), Error> {
        store_config(&self.folder.config(), config)?;
        for change in &self.changes {
            notify(format!("Changed {change}."));
        }
        for folder in [self.folder.checkpoints(), self.folder.replay(), self.folder.events()] {
            tavola_store::create_folder(&folder)?;
            tavola_store::remove_partials(&folder)?;
        }
        Ok(())
    }

    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// The run's curves, without any points beyond this progress.
    pub fn curves(&self, progress: &Progress) -> Result<Curves, Error> {
        Curves::open(self.folder.events(), progress.games)
    }
}

/// The run whose stored config this file is, if it is one. Any project may have a `config.toml`.
pub fn owner_of(config: &Path) -> Option<PathBuf> {
    let folder = config.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let run = RunFolder::new(folder);
    let has_begun = run.has_begun() && (folder.join(Lock::FILE).exists() || run.model().exists());
    let is_stored = config.canonicalize().ok()? == run.config().canonicalize().ok()?;
    (has_begun && is_stored).then(|| folder.into())
}

/// A stored config stays as it is for as long as its settings do. Then it is kept under another name, for a person may
/// have edited it.
fn store_config(path: &Path, config: &Config) -> Result<(), Error> {
    if path.exists() {
        let text = tavola_store::read_text(path, ConfigFile::LARGEST)?;
        if config.is_all_in(&text) {
            return Ok(());
        }
        tavola_store::write(&tavola_store::unused_name(path, "superseded"), text.as_bytes())?;
    }
    Ok(tavola_store::write(path, config.to_toml().as_bytes())?)
}

/// A run starts only in a folder that holds nothing, or just a config, a model and openings. Once it has begun, the user may keep
/// what they like beside it.
fn refuse_foreign(run: &RunFolder) -> Result<(), Error> {
    const HARMLESS: [&str; 5] = [Lock::FILE, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];
    let path = run.path();
    let config = run.config();
    let is_ours = |name: &str| {
        [RunFolder::CONFIG, RunFolder::MODEL, RunFolder::OPENINGS].contains(&name)
            || name.starts_with(&format!("_{}.", RunFolder::CONFIG))
    };
    let is_harmless = |name: &&String| {
        HARMLESS.contains(&name.as_str()) || tavola_store::is_partial(name) || (config.exists() && is_ours(name))
    };
    if config.exists() {
        // A copy of a run may have lost its lock and its empty folders, and another program's run may look like ours.
        match ConfigFile::read(&config) {
            Ok(_) if run.has_begun() => return Ok(()),
            Ok(_) => {}
            Err(Error::Input(error)) if !path.join(Lock::FILE).exists() => {
                let problem = InputError::new(format!("{error}. This folder may not be a run of Tavola's."));
                return Err(problem.and(how_to_start_a_new_run()).into());
            }
            Err(error) => return Err(error),
        }
    }
    let Some(name) = names(path)?.iter().find(|name| !is_harmless(name)).cloned() else { return Ok(()) };
    let problem = match run.has_begun() && path.join(Lock::FILE).exists() {
        true => InputError::new(format!(
            "this run has lost its {}; put it back, or write one with the run's `spec`",
            RunFolder::CONFIG
        )),
        false => {
            InputError::new(format!("it is not a run, and holds other files, such as {}.", InputError::quote(&name)))
                .and(how_to_start_a_new_run())
        }
    };
    Err(problem.at(path.display()).into())
}
