//! What the user asked to train.

use std::path::Path;
use std::sync::Arc;

use tavola_arena::Agent;
use tavola_env::{Error, InputError, Rules};
use tavola_models::Model;
use tavola_models::learn::Device;

use super::ConfigFile;
use super::overrides::Overrides;
use crate::WorkerPool;

#[derive(Clone, Debug)]
pub struct Request {
    rules: Rules,
    /// The user's file. A bare spec has none, and takes up a run with the settings that the run has.
    pub(super) file: Option<ConfigFile>,
    pub(super) overrides: Overrides,
    pub(super) seed: Option<u64>,
    start: Option<Start>,
    device: Device,
    /// Who plays the games, if this machine does not.
    worker_pool: Option<Arc<dyn WorkerPool>>,
    /// False where the folder is only the default one, so that the user may not know of a run that is there.
    pub(super) may_change_run: bool,
}

/// The network that a new run starts from.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub agent: String,
    pub model: Arc<Model>,
}

impl Request {
    pub fn of_spec(spec: &str) -> Result<Request, InputError> {
        Ok(Request::of_rules(Rules::parse(spec)?))
    }

    pub(super) fn of_rules(rules: Rules) -> Request {
        Request {
            rules,
            file: None,
            overrides: Overrides::default(),
            seed: None,
            start: None,
            device: Device::default(),
            worker_pool: None,
            may_change_run: true,
        }
    }

    pub fn of_file(path: &Path) -> Result<Request, Error> {
        ConfigFile::read(path).map(Request::of_config)
    }

    pub fn of_toml(text: &str) -> Result<Request, InputError> {
        ConfigFile::parse(text).map(Request::of_config)
    }

    fn of_config(file: ConfigFile) -> Request {
        let rules = file.rules.clone();
        Request { file: Some(file), ..Request::of_rules(rules) }
    }

    /// Each is `KEY=VALUE`. They win over the config.
    pub fn with_settings(self, settings: &[String]) -> Result<Request, InputError> {
        Ok(Request { overrides: Overrides::parse(settings)?, ..self })
    }

    /// It wins over the settings.
    pub fn with_seed(self, seed: Option<u64>) -> Request {
        // TOML's integers are signed.
        Request { seed: seed.map(|seed| seed & i64::MAX as u64).or(self.seed), ..self }
    }

    /// Starts a new run from this agent's network. A run that began from it goes on from its own.
    pub fn starting_from(self, agent: &str) -> Result<Request, Error> {
        let model = Agent::network_of(agent, &self.rules)?;
        Ok(Request { start: Some(Start { agent: agent.into(), model }), ..self })
    }

    pub fn on(self, device: Device) -> Request {
        Request { device, ..self }
    }

    pub fn played_by(self, worker_pool: Arc<dyn WorkerPool>) -> Request {
        Request { worker_pool: Some(worker_pool), ..self }
    }

    pub(crate) fn device(&self) -> &Device {
        &self.device
    }

    pub(crate) fn worker_pool(&self) -> Option<&Arc<dyn WorkerPool>> {
        self.worker_pool.as_ref()
    }

    pub(crate) fn start(&self) -> Option<&Start> {
        self.start.as_ref()
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }
}
