//! What a user typed, and the request and the folder that it stands for.

use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;
use std::time::Duration;

use tavola_arena::RunFolder;
use tavola_env::{Error, InputError, OptionName};
use tavola_models::learn::Device;

use super::{ConfigFile, Request};
use crate::{WorkerPool, run};

/// How to train. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct TrainOptions {
    /// The run's folder. By default it is `runs/GAME`, where a run may go on but not change.
    pub out: Option<PathBuf>,
    /// Stop when the run has this many games in all, or after this long. With neither, it takes five minutes.
    pub games: Option<u64>,
    pub time: Option<Duration>,
    /// Each is `KEY=VALUE`, such as `self_play.sims=8`.
    pub settings: Vec<String>,
    /// The agent whose network a new run starts from.
    pub start: Option<String>,
    /// `wgpu` or `cuda`, in a build with that feature.
    pub device: Option<String>,
    /// By default a new seed, and every core.
    pub seed: Option<u64>,
    pub threads: Option<usize>,
    /// Who plays the games, if this machine does not.
    #[doc(hidden)]
    pub worker_pool: Option<Arc<dyn WorkerPool>>,
}

impl TrainOptions {
    /// The request for a spec, a config file or a run's folder; and the folder to train in.
    #[doc(hidden)]
    pub fn resolve(&self, what: &str) -> Result<(Request, PathBuf), Error> {
        let (request, own_folder) = self.subject(what)?;
        let device = self.device.as_deref().map(Device::open).transpose()?.unwrap_or_default();
        let mut request = request.with_settings(&self.settings)?.with_seed(self.seed).on(device);
        if let Some(pool) = &self.worker_pool {
            request = request.played_by(Arc::clone(pool));
        }
        if let Some(agent) = &self.start {
            request = request.starting_from(agent)?;
        }
        let named = self.out.clone().or(own_folder);
        request.may_change_run = named.is_some();
        let folder = named.unwrap_or_else(|| Path::new("runs").join(request.rules().spec().entry().name));
        Ok((request, folder))
    }

    /// What `what` asks for, and the run that it names, if it names one.
    fn subject(&self, what: &str) -> Result<(Request, Option<PathBuf>), Error> {
        let path = Path::new(what);
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        // A game's name ignores punctuation, so `./hex` would pass for a spec.
        if !what.contains(is_separator) {
            match Request::of_spec(what) {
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
        let config = RunFolder::new(folder).config();
        if !config.exists() {
            let problem = |out: &_| {
                format!("it has no {}, so it is not a run; to start one, give a game and {out}", RunFolder::CONFIG)
            };
            return Err(InputError::naming(OptionName::with("out", folder.display()), problem)
                .at(folder.display())
                .into());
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
