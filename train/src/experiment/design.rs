//! What the user asked to compare.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use tavola_arena::report::printable;
use tavola_arena::{StopCondition, check_outputs};
use tavola_env::{Error, InputError, OptionName, Rules};

use super::folder::CONDITIONS;
use crate::{Config, Request, TrainOptions};

const MOST_VARIANTS: usize = 20;
const MOST_SEEDS: u64 = 50;
const GAMES_OF_A_RUN: u64 = 300;
/// Thinking for this long for each minute of training, rating takes about a third as long as training.
const MS_FOR_A_MINUTE: f64 = 2.0;
const MOST_DEFAULT_MS: f64 = 20.0;

/// How to run an experiment. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug)]
pub struct CompareOptions {
    /// The folder that keeps it. By default it is in `runs/compare`, and named after the game and the conditions.
    pub out: Option<PathBuf>,
    /// How many runs each variant has, and the first one's seed. The others count up from it.
    pub seeds: u64,
    pub seed: u64,
    /// Of training, for each run.
    pub time: Duration,
    /// The agent whose network every run starts from.
    pub start: Option<String>,
    /// The milliseconds that each step may take in the games that rate. By default 2 for each minute of `time`, from 1
    /// to 20.
    pub ms: Option<u64>,
    /// How many of those games there are in all. By default 300 for each run.
    pub games: Option<u64>,
    /// `wgpu` or `cuda`, in a build with that feature.
    pub device: Option<String>,
    /// Files that the caller will write. They are refused at once if that would destroy what a run needs.
    pub outputs: Vec<PathBuf>,
    /// By default every core.
    pub threads: Option<usize>,
}

impl Default for CompareOptions {
    fn default() -> CompareOptions {
        CompareOptions {
            out: None,
            seeds: 3,
            seed: 1,
            time: Duration::from_secs(60),
            start: None,
            ms: None,
            games: None,
            device: None,
            outputs: Vec::new(),
            threads: None,
        }
    }
}

/// The options, checked, with all that they name loaded.
pub struct Experiment {
    /// There is at least one.
    pub(super) variants: Vec<Variant>,
    pub(super) seeds: Range<u64>,
    pub(super) time: Duration,
    pub(super) thinking: Duration,
    pub(super) games: u64,
    pub(super) device: String,
    pub(super) out: Option<PathBuf>,
}

pub(super) struct Variant {
    pub name: String,
    pub request: Request,
    /// With the seed 0.
    pub config: Config,
}

impl Experiment {
    /// `what` is a spec or a config file. Each variant is `default`, or changes to its settings as `KEY=VALUE,…`.
    pub fn new(what: &str, variants: &[impl AsRef<str>], options: &CompareOptions) -> Result<Experiment, Error> {
        OptionName::new("seeds").check(Some(options.seeds), 1..=MOST_SEEDS)?;
        OptionName::new("seed").check(Some(options.seed), 0..=1 << 62)?;
        OptionName::new("ms").check(options.ms, 1..=60_000)?;
        OptionName::new("games").check(options.games, 0..=StopCondition::MOST_RATED_GAMES)?;
        if !(1..=MOST_VARIANTS).contains(&variants.len()) {
            return Err(Error::input(format!("give 1 to {MOST_VARIANTS} variants, such as `default` and `sims=32`")));
        }
        let shared =
            TrainOptions { start: options.start.clone(), device: options.device.clone(), ..Default::default() };
        let base = Request::new(what, &shared)?;
        if base.names_a_run() {
            let fix = |from: &_| format!("this is a run; give its game or its config, and {from} to branch from it");
            return Err(InputError::naming(OptionName::with("from", what), fix).at(what).into());
        }
        let variants = variants.iter().map(|name| Variant::new(&base, name.as_ref().trim()));
        let variants: Vec<Variant> = variants.collect::<Result<_, _>>()?;
        for (number, variant) in variants.iter().enumerate() {
            if let Some(twin) = variants[..number].iter().find(|other| other.name == variant.name) {
                return Err(Error::input(format!("{} is given twice; keep one", InputError::quote(&twin.name))));
            }
        }
        let inputs = [Some(what), options.start.as_deref()].into_iter().flatten().map(PathBuf::from);
        let inputs = inputs.chain(options.out.iter().map(|out| out.join(CONDITIONS)));
        check_outputs(&options.outputs, &inputs.collect::<Vec<_>>(), None)?;
        let time = options.time.min(StopCondition::MOST_TIME);
        let default_ms = (MS_FOR_A_MINUTE * time.as_secs_f64() / 60.0).clamp(1.0, MOST_DEFAULT_MS).round() as u64;
        Ok(Experiment {
            seeds: options.seed..options.seed + options.seeds,
            time,
            thinking: Duration::from_millis(options.ms.unwrap_or(default_ms)),
            games: options.games.unwrap_or(GAMES_OF_A_RUN * options.seeds * variants.len() as u64),
            device: options.device.as_deref().unwrap_or("cpu").trim().to_lowercase(),
            out: options.out.clone(),
            variants,
        })
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.variants[0].request.rules
    }
}

impl Variant {
    fn new(base: &Request, name: &str) -> Result<Variant, Error> {
        let in_variant = |error: InputError| error.at(format_args!("the variant {}", InputError::quote(name)));
        let settings: Vec<String> = match name.eq_ignore_ascii_case("default") {
            true => Vec::new(),
            false => name.trim_end_matches(',').split(',').map(String::from).collect(),
        };
        let request = base.clone().with_settings(&settings).map_err(in_variant)?;
        if request.sets_the_seed() {
            let fix = |seed: &_| format!("all variants have the same seeds; give the first with {seed}");
            return Err(in_variant(InputError::naming(OptionName::new("seed"), fix)).into());
        }
        let config = request.for_run(PathBuf::new(), 0).new_config().map_err(in_variant)?;
        Ok(Variant { name: printable(name), request, config })
    }
}
