//! The run folder: its layout and its lock.

mod checkpoint;
pub mod events;
mod resume;

use std::path::{Path, PathBuf};

use tavola_env::Error;
use tavola_store::{Lock, PARTIAL};

pub use checkpoint::{Progress, State};

use crate::{Config, Request};

const CONFIG: &str = "config.toml";
const MODEL: &str = tavola_arena::Agent::MODEL_FILE;
const CHECKPOINTS: &str = "checkpoints";
const REPLAY: &str = "replay";
const EVENTS: &str = "events";

/// A run folder that this process holds.
pub struct Run {
    path: PathBuf,
    _lock: Lock,
}

impl Run {
    /// Takes the folder, making it if need be, and settles the run's config. Nothing is changed unless all is well.
    pub fn open(path: &Path, request: &Request) -> Result<(Run, Config), Error> {
        let config_path = path.join(CONFIG);
        if path.exists() {
            refuse_foreign(path)?;
        }
        tavola_store::create_folder(path)?;
        let run = Run { path: path.into(), _lock: Lock::take(path)? };
        let stored = config_path.exists().then_some(&*config_path);
        let config = request.settle(stored, !run.checkpoints()?.is_empty());
        let config = config.map_err(|error| match error {
            Error::Input(error) if !error.to_string().contains(CONFIG) => error.at(path.display()).into(),
            error => error,
        })?;
        // A user's comments in the stored config are kept for as long as its settings are.
        let text = stored.map(|path| tavola_store::read_text(path, u64::MAX - 1)).transpose()?;
        if !text.is_some_and(|text| config.is_all_in(&text)) {
            tavola_store::write(&config_path, config.to_toml().as_bytes())?;
        }
        for folder in [CHECKPOINTS, REPLAY, EVENTS].map(|name| path.join(name)) {
            tavola_store::create_folder(&folder)?;
            names(&folder)?
                .iter()
                .filter(|name| name.ends_with(PARTIAL))
                .try_for_each(|name| tavola_store::remove(&folder.join(name)))?;
        }
        Ok((run, config))
    }

    pub fn model(&self) -> PathBuf {
        self.path.join(MODEL)
    }

    pub fn ladder(&self) -> PathBuf {
        self.path.join(tavola_arena::Ladder::FOLDER)
    }

    fn checkpoint(&self, number: u64) -> PathBuf {
        self.path.join(CHECKPOINTS).join(format!("{number:06}.safetensors"))
    }

    fn learner(&self, number: u64) -> PathBuf {
        self.path.join(CHECKPOINTS).join(format!("{number:06}.learner"))
    }

    fn replay(&self, number: u64) -> PathBuf {
        self.path.join(REPLAY).join(format!("{number:06}.parquet"))
    }

    /// TensorBoard reads the files whose names hold `tfevents`, in the order of their names.
    pub fn events(&self, number: u64) -> PathBuf {
        self.path.join(EVENTS).join(format!("events.out.tfevents.{number:06}"))
    }

    fn checkpoints(&self) -> Result<Vec<u64>, Error> {
        self.numbers(CHECKPOINTS, ".safetensors")
    }

    /// The numbers of the files with this ending in one of the run's folders, in rising order.
    fn numbers(&self, folder: &str, ending: &str) -> Result<Vec<u64>, Error> {
        let folder = self.path.join(folder);
        let names = if folder.exists() { names(&folder)? } else { Vec::new() };
        let number =
            |name: &String| name.strip_suffix(ending)?.parse().ok().filter(|n| *name == format!("{n:06}{ending}"));
        let mut numbers: Vec<u64> = names.iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }
}

/// A run starts only in an empty folder. Once it has its config, the user may keep what they like beside it.
fn refuse_foreign(path: &Path) -> Result<(), Error> {
    if path.join(CONFIG).exists() {
        let is_run = path.join(Lock::FILE).exists() || path.join(CHECKPOINTS).is_dir();
        if is_run || Request::of_file(&path.join(CONFIG)).is_ok() {
            return Ok(());
        }
    }
    let harmless = |name: &&String| [Lock::FILE, ".DS_Store"].contains(&name.as_str()) || name.ends_with(PARTIAL);
    match names(path)?.iter().find(|name| !harmless(name)) {
        None => Ok(()),
        Some(name) => Err(Error::input(format!(
            "{} is not a run: it has no {CONFIG} of Tavola's, and holds other files, such as {name}; give a new or \
             empty folder with --out",
            path.display()
        ))),
    }
}

fn names(folder: &Path) -> Result<Vec<String>, Error> {
    let cannot = |error| tavola_store::failure("list", folder, &error);
    let entries = std::fs::read_dir(folder).map_err(cannot)?;
    entries.map(|entry| Ok(entry.map_err(cannot)?.file_name().to_string_lossy().into_owned())).collect()
}
