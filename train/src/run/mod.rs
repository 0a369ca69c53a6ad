//! The run folder: its layout and its lock.

mod checkpoint;
mod events;
mod keeping;
mod origin;
mod published;
mod resume;

use std::path::{Path, PathBuf};

use tavola_env::{Error, InputError};
use tavola_store::{Lock, names};

pub use checkpoint::{Progress, State};
pub use events::Curves;
pub use keeping::is_milestone;

use crate::config::{Change, ConfigFile};
use crate::{Config, Request};

pub const CONFIG: &str = "config.toml";
const MODEL: &str = tavola_arena::Agent::MODEL_FILE;
const CHECKPOINTS: &str = "checkpoints";
const REPLAY: &str = "replay";
const EVENTS: &str = "events";
/// The most bytes that a file of a run may have.
const LARGEST: u64 = 1 << 31;

type Notify<'a> = &'a dyn Fn(String);

/// The files that a checkpoint has.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Model,
    Learner,
    Replay,
}

impl Kind {
    /// The model comes first: a checkpoint exists for as long as that does.
    const ALL: [Kind; 3] = [Kind::Model, Kind::Learner, Kind::Replay];

    /// Its folder, and what stands after the number in its name.
    fn place(self) -> [&'static str; 2] {
        match self {
            Kind::Model => [CHECKPOINTS, ".safetensors"],
            Kind::Learner => [CHECKPOINTS, ".learner"],
            Kind::Replay => [REPLAY, ".parquet"],
        }
    }
}

/// A run folder that this process holds.
pub struct Run {
    path: PathBuf,
    /// What the request changes in the stored config.
    changes: Vec<Change>,
    _lock: Lock,
}

impl Run {
    /// Takes the folder, making it if need be, and settles the run's config. [`Run::resume`] stores that, once it has
    /// seen that the run can go on with it.
    pub fn open(path: &Path, request: &Request) -> Result<(Run, Config), Error> {
        let stored = path.join(CONFIG);
        if path.exists() {
            refuse_foreign(path, request)?;
        }
        if !stored.exists() {
            // A bad setting must leave no folder behind.
            request.new_config()?;
        }
        tavola_store::create_folder(path)?;
        let run = Run { path: path.into(), changes: Vec::new(), _lock: Lock::take(path)? };
        if !stored.exists() {
            return Ok((run, request.new_config()?));
        }
        let has_network = !run.numbers(Kind::Model)?.is_empty();
        let (config, changes) = request.settle(path, &ConfigFile::read(&stored)?, has_network)?;
        Ok((Run { changes, ..run }, config))
    }

    /// Stores the config, says how it has changed, and makes the run's folders.
    fn prepare(&self, config: &Config, notify: Notify) -> Result<(), Error> {
        store_config(&self.path.join(CONFIG), config)?;
        for change in &self.changes {
            notify(format!("Changed {change}."));
        }
        for folder in [CHECKPOINTS, REPLAY, EVENTS].map(|name| self.path.join(name)) {
            tavola_store::create_folder(&folder)?;
            tavola_store::remove_partials(&folder)?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn model(&self) -> PathBuf {
        self.path.join(MODEL)
    }

    pub fn ladder(&self) -> PathBuf {
        self.path.join(tavola_arena::Ladder::FOLDER)
    }

    /// The curves, up to the checkpoint that the run goes on from.
    pub fn curves(&self, progress: &Progress) -> Result<Curves, Error> {
        Curves::open(self.path.join(EVENTS), progress.games)
    }

    fn file(&self, kind: Kind, number: u64) -> PathBuf {
        let [folder, suffix] = kind.place();
        self.path.join(folder).join(format!("{number:06}{suffix}"))
    }

    /// The numbers of the files of this kind, in rising order.
    fn numbers(&self, kind: Kind) -> Result<Vec<u64>, Error> {
        let [folder, suffix] = kind.place();
        let folder = self.path.join(folder);
        let names = if folder.exists() { names(&folder)? } else { Vec::new() };
        let number = |name: &String| {
            let digits = name.strip_suffix(suffix)?;
            digits.parse::<u32>().ok().filter(|number| format!("{number:06}") == digits).map(u64::from)
        };
        let mut numbers: Vec<u64> = names.iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }
}

/// The run whose stored config this file is, if it is one. Any project may have a `config.toml`.
pub fn owner_of(config: &Path) -> Option<PathBuf> {
    let folder = config.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let has_begun =
        folder.join(CHECKPOINTS).is_dir() && [Lock::FILE, MODEL].iter().any(|name| folder.join(name).exists());
    let is_stored = config.canonicalize().ok()? == folder.join(CONFIG).canonicalize().ok()?;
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

/// A run starts only in a folder that holds nothing, or just a config and a model. Once it has begun, the user may keep
/// what they like beside it.
fn refuse_foreign(path: &Path, request: &Request) -> Result<(), Error> {
    const HARMLESS: [&str; 5] = [Lock::FILE, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];
    let config = path.join(CONFIG);
    let new_run = request.how_to_start_a_new_run();
    let is_ours = |name: &str| name == CONFIG || name == MODEL || name.starts_with("_config.toml.");
    let is_harmless = |name: &&String| {
        HARMLESS.contains(&name.as_str()) || tavola_store::is_partial(name) || (config.exists() && is_ours(name))
    };
    if config.exists() {
        // A copy of a run may have lost its lock and its empty folders, and another program's run may look like ours.
        let has_begun = path.join(CHECKPOINTS).is_dir();
        match ConfigFile::read(&config) {
            Ok(_) if has_begun => return Ok(()),
            Ok(_) => {}
            Err(Error::Input(error)) if !path.join(Lock::FILE).exists() => {
                return Err(Error::input(format!("{error}. This folder may not be a run of Tavola's. {new_run}")));
            }
            Err(error) => return Err(error),
        }
    }
    let Some(name) = names(path)?.iter().find(|name| !is_harmless(name)).cloned() else { return Ok(()) };
    let problem = match path.join(CHECKPOINTS).is_dir() && path.join(Lock::FILE).exists() {
        true => format!("this run has lost its {CONFIG}; put it back, or write one with the run's `spec`"),
        false => format!("it is not a run, and holds other files, such as {}. {new_run}", InputError::quote(&name)),
    };
    Err(InputError::new(problem).at(path.display()).into())
}
