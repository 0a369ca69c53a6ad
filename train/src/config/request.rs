//! What the user asked to train.

use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;
use std::time::Duration;

use tavola_arena::{Agent, Book, Openings, RunFolder, StopCondition};
use tavola_env::{Error, InputError, OptionName, Rules};
use tavola_models::Model;
use tavola_models::learn::Device;

use super::ConfigFile;
use super::overrides::Overrides;
use crate::{WorkerPool, run};

/// How to train. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct TrainOptions {
    /// The run's folder. By default it is `runs/GAME`, where a run may go on but not change.
    pub out: Option<PathBuf>,
    /// Stop when the run has this many games in all, or after this long. With neither, it takes five minutes.
    pub games: Option<u64>,
    pub time: Option<Duration>,
    /// Each is `KEY=VALUE`, such as `self_play.sims=8`. They win over a config, and `seed` over both.
    pub settings: Vec<String>,
    /// Further variants on the same board, for the one network to learn too. Each is a spec, or just the options that
    /// differ, such as `swap=true`.
    pub mix: Vec<String>,
    /// The agent whose network a new run starts from. That may be for other options of the game, or another board.
    pub start: Option<String>,
    /// Where the games of self-play start. The run keeps a copy, and goes on with that.
    pub openings: Option<Openings>,
    /// `wgpu` or `cuda`, in a build with that feature.
    pub device: Option<String>,
    /// By default a new seed, and every core.
    pub seed: Option<u64>,
    pub threads: Option<usize>,
    /// Who plays the games, if this machine does not.
    #[doc(hidden)]
    pub worker_pool: Option<Arc<dyn WorkerPool>>,
}

/// The options, checked, with all that they name loaded.
#[derive(Clone, Debug)]
pub struct Request {
    pub rules: Rules,
    pub folder: PathBuf,
    pub until: StopCondition,
    pub device: Device,
    pub worker_pool: Option<Arc<dyn WorkerPool>>,
    pub(crate) start: Option<Start>,
    pub(crate) book: Option<Arc<Book>>,
    /// The user's file. A bare spec has none, and resumes a run with the settings that the run has.
    pub(super) file: Option<ConfigFile>,
    pub(super) overrides: Overrides,
    pub(super) seed: Option<u64>,
    /// False where the folder is only the default one, so that the user may not know of a run that is there.
    pub(crate) may_change_run: bool,
}

/// The network that a new run starts from.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub agent: String,
    pub model: Arc<Model>,
}

impl Request {
    /// `what` is a spec, a config file or a run's folder.
    pub fn new(what: &str, options: &TrainOptions) -> Result<Request, Error> {
        OptionName::new("games").check(options.games, 1..=1 << 50)?;
        let Subject { rules, file, run } = Subject::find(what, options.out.as_deref())?;
        let named = options.out.clone().or(run);
        let start = |agent: &String| {
            Agent::network_to_start_from(agent, &rules).map(|model| Start { agent: agent.clone(), model })
        };
        Ok(Request {
            may_change_run: named.is_some(),
            folder: named.unwrap_or_else(|| Path::new(RunFolder::PARENT).join(rules.spec().entry().name)),
            until: StopCondition { games: options.games, time: options.time }.or_default(None),
            device: options.device.as_deref().map(Device::open).transpose()?.unwrap_or_default(),
            worker_pool: options.worker_pool.clone(),
            overrides: Overrides::parse(&options.settings)?.with_mix(&options.mix)?,
            start: options.start.as_ref().map(start).transpose()?,
            book: options.openings.as_ref().map(|openings| openings.read(&rules).map(Arc::new)).transpose()?,
            // TOML's integers are signed.
            seed: options.seed.map(|seed| seed & i64::MAX as u64),
            file,
            rules,
        })
    }

    pub(crate) fn names_a_run(&self) -> bool {
        self.may_change_run && self.file.is_none()
    }

    pub(crate) fn with_settings(self, settings: &[String]) -> Result<Request, InputError> {
        Ok(Request { overrides: Overrides::parse(settings)?, ..self })
    }

    pub(crate) fn with_book(&self, book: Option<Arc<Book>>) -> Request {
        Request { book, ..self.clone() }
    }

    pub(crate) fn starting_from(self, start: Option<Start>) -> Request {
        Request { start, ..self }
    }

    pub(crate) fn sets_the_seed(&self) -> bool {
        self.overrides.0.contains_key("seed")
    }

    /// The same settings for one run of an experiment, which must keep to them.
    pub(crate) fn for_run(&self, folder: PathBuf, seed: u64) -> Request {
        Request { folder, seed: Some(seed), may_change_run: false, ..self.clone() }
    }
}

/// What the first argument stands for.
struct Subject {
    rules: Rules,
    file: Option<ConfigFile>,
    run: Option<PathBuf>,
}

impl Subject {
    fn find(what: &str, out: Option<&Path>) -> Result<Subject, Error> {
        let path = Path::new(what);
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        // A game's name ignores punctuation, so `./hex` would pass for a spec.
        if !what.contains(is_separator) {
            match Rules::parse(what) {
                Err(_) if is_toml || path.exists() => {}
                rules => return Ok(Subject { rules: rules?, file: None, run: None }),
            }
        }
        if path.is_dir() {
            return Subject::of_run(path, out);
        }
        if !is_toml && !path.exists() {
            let problem = "there is no such run or config file; check the path, or give a game to start a new run";
            return Err(InputError::new(problem).at(path.display()).into());
        }
        let file = ConfigFile::read(path)?;
        Ok(Subject { rules: file.rules.clone(), file: Some(file), run: run::owner_of(path) })
    }

    fn of_run(folder: &Path, out: Option<&Path>) -> Result<Subject, Error> {
        let config = RunFolder::new(folder).config();
        let shown = folder.display();
        if !config.exists() {
            let name = RunFolder::CONFIG;
            let problem =
                |out: &_| format!("it has no {name}, so it is not a run; to start one, give a game and {out}");
            return Err(InputError::naming(OptionName::with("out", &shown), problem).at(shown).into());
        }
        if let Some(out) = out.filter(|out| out.canonicalize().ok() != folder.canonicalize().ok()) {
            return Err(Error::input(format!(
                "the run {shown} goes on in its own folder, not in {}; to use its settings there, train {}",
                out.display(),
                config.display()
            )));
        }
        Ok(Subject { rules: ConfigFile::read(&config)?.rules, file: None, run: Some(folder.into()) })
    }
}
