//! What a user typed, and the request and the folder that it stands for.

use std::path::{Path, PathBuf, is_separator};

use tavola_env::{Error, InputError};
use tavola_models::learn::Device;

use super::{ConfigFile, Request};
use crate::run;

/// The options that the command and Python share.
#[derive(Clone, Debug)]
pub struct TrainOptions {
    /// A spec, a config file or a run's folder.
    pub what: String,
    pub out: Option<PathBuf>,
    /// Each is `KEY=VALUE`.
    pub settings: Vec<String>,
    pub seed: Option<u64>,
    /// The agent whose network a new run starts from.
    pub start: Option<String>,
    pub device: String,
    /// How the user would write this folder as `out`, for messages.
    pub spell_out: fn(&str) -> String,
}

impl TrainOptions {
    /// The request, and its run's folder. A run that the user has not named may go on, but not change.
    pub fn resolve(&self) -> Result<(Request, PathBuf), Error> {
        let (request, own_folder) = self.subject()?;
        let mut request = request.with_settings(&self.settings)?.with_seed(self.seed).on(Device::open(&self.device)?);
        if let Some(agent) = &self.start {
            request = request.starting_from(agent)?;
        }
        let named = self.out.clone().or(own_folder);
        request.may_change_run = named.is_some();
        request.spell_out = self.spell_out;
        let folder = named.unwrap_or_else(|| Path::new("runs").join(request.rules().spec().entry().name));
        Ok((request, folder))
    }

    /// What `what` asks for, and the run that it names, if it names one.
    fn subject(&self) -> Result<(Request, Option<PathBuf>), Error> {
        let path = Path::new(&self.what);
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        // A game's name ignores punctuation, so `./hex` would pass for a spec.
        if !self.what.contains(is_separator) {
            match Request::of_spec(&self.what) {
                Err(_) if is_toml || path.exists() => {}
                request => return Ok((request?, None)),
            }
        }
        if path.is_dir() {
            return Ok((self.of_run(path)?, Some(path.into())));
        }
        if !is_toml && !path.exists() {
            let problem = "there is no such run or config file; check the path, or give a game to start a new run";
            return Err(InputError::new(problem).at(path.display()).into());
        }
        Ok((Request::of_file(path)?, run::owner_of(path)))
    }

    fn of_run(&self, folder: &Path) -> Result<Request, Error> {
        let config = folder.join(run::CONFIG);
        if !config.exists() {
            let out = (self.spell_out)(&folder.display().to_string());
            let problem =
                format!("it has no {}, so it is not a run; to start one, give a game and `{out}`", run::CONFIG);
            return Err(InputError::new(problem).at(folder.display()).into());
        }
        if let Some(out) = self.out.as_ref().filter(|out| out.canonicalize().ok() != folder.canonicalize().ok()) {
            return Err(Error::input(format!(
                "the run {} goes on in its own folder, not in {}; to use its settings there, train {}",
                folder.display(),
                out.display(),
                config.display()
            )));
        }
        Ok(Request::of_rules(ConfigFile::read(&config)?.rules))
    }
}
