//! What the user asked to train, and how that combines with a run that exists.

use std::path::Path;

use tavola_env::{Error, InputError, Rng, Rules};

use super::Config;
use super::layer::Layer;

/// The most bytes that a config may have.
const LARGEST: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Request {
    rules: Rules,
    /// The user's file. A bare spec has none, and takes up a run with the settings that the run has.
    config: Option<Config>,
    seed: Option<u64>,
}

impl Request {
    pub fn of_spec(spec: &str) -> Result<Request, InputError> {
        Ok(Request { rules: Rules::parse(spec)?, config: None, seed: None })
    }

    pub fn of_file(path: &Path) -> Result<Request, Error> {
        let text = tavola_store::read_text(path, LARGEST)?;
        Ok(Request::of_toml(&text).map_err(|error| error.at(path.display()))?)
    }

    pub fn of_toml(text: &str) -> Result<Request, InputError> {
        let (config, layer) = (Config::from_toml(text)?, Layer::parse(text)?);
        Ok(Request { rules: layer.rules()?, seed: layer.has("seed").then_some(config.seed), config: Some(config) })
    }

    pub fn with_seed(self, seed: Option<u64>) -> Request {
        // TOML's integers are signed.
        Request { seed: seed.map(|seed| seed & i64::MAX as u64).or(self.seed), ..self }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The settings to use, given the run's config if it has one already, and whether it has saved a network.
    pub(crate) fn settle(&self, stored: Option<&Path>, has_network: bool) -> Result<Config, Error> {
        let stored = stored.map(Request::of_file).transpose()?.and_then(|request| request.config);
        let seed = self.seed.or(stored.as_ref().map(|stored| stored.seed)).unwrap_or_else(|| Rng::new().u32(..).into());
        let (spec, elsewhere) = (self.rules.spec().to_string(), "or give another folder with --out");
        match (&stored, &self.config) {
            (Some(stored), _) if stored.spec != spec => {
                Err(Error::input(format!("this is a run of `{}`, not `{spec}`; train that, {elsewhere}", stored.spec)))
            }
            (Some(stored), Some(config)) if has_network && stored.network != config.network => {
                Err(Error::input(format!(
                    "this run has another [network], and a network cannot change; copy it from the run's config.toml, {elsewhere}"
                )))
            }
            _ => Ok(Config {
                seed,
                ..self.config.clone().or(stored).unwrap_or_else(|| Config::for_rules(&self.rules, seed))
            }),
        }
    }
}
