//! How a request combines with a run that exists.

use tavola_env::{InputError, OptionName, Rng};
use tavola_models::Architecture;

use super::{Change, Config, ConfigFile, Request, VERSION};

impl Request {
    /// The settings of a run that this request starts.
    pub(crate) fn new_config(&self) -> Result<Config, InputError> {
        self.over(&self.defaults(VERSION), None)
    }

    /// The settings with which its run goes on, and how they differ from those that it has stored.
    pub(crate) fn settle(&self, stored: &ConfigFile, has_network: bool) -> Result<(Config, Vec<Change>), InputError> {
        let refusal =
            |problem: String| InputError::new(problem).at(self.folder.display()).and(how_to_start_a_new_run());
        if stored.rules.spec() != self.rules.spec() {
            return Err(refusal(format!("this is a run of `{}`, not `{}`.", stored.rules.spec(), self.rules.spec())));
        }
        let defaults = self.defaults(if has_network { stored.version } else { VERSION });
        let stored = stored.over(&defaults)?;
        // Settings with no run named describe a whole experiment, so those that they leave out count too.
        let is_experiment = !self.may_change_run && (self.file.is_some() || !self.overrides.is_empty());
        let base = if is_experiment { Config { seed: stored.seed, ..defaults } } else { stored.clone() };
        let config = self.over(&base, has_network.then_some(stored.network))?;

        let changes = Change::between(&stored, &config);
        let listed = changes.iter().map(Change::to_string).collect::<Vec<_>>().join(", ");
        if has_network && !stored.network.can_grow_into(config.network) {
            return Err(refusal(format!(
                "a run's [network] can only gain channels and blocks, and this would change {listed}."
            )));
        }
        if has_network && stored.mix != config.mix {
            let way = "A new run can start from this one's network.";
            return Err(refusal(format!("a run keeps its variants, and this would change {listed}. {way}")));
        }
        if !self.may_change_run && !changes.is_empty() {
            let out = OptionName::with("out", self.folder.display());
            let change = InputError::naming(out, |out| format!("To change this one, use {out}."));
            return Err(refusal(format!("a run is here already, and this would change its {listed}.")).and(change));
        }
        Ok((config, changes))
    }

    fn defaults(&self, version: u32) -> Config {
        Config::in_version(&self.rules, self.seed.unwrap_or_else(|| Rng::new().u32(..).into()), version)
    }

    /// `base`, with all that this request names. `settled` is the network of a run that has saved one.
    fn over(&self, base: &Config, settled: Option<Architecture>) -> Result<Config, InputError> {
        let mut config = match &self.file {
            Some(file) => file.over(base)?,
            None => base.clone(),
        };
        config = self.overrides.apply(&config).with_whole_specs(&self.rules)?;
        config.network.check()?;
        config.seed = self.seed.unwrap_or(config.seed);
        let start = self.start.as_ref().map(|start| start.model.architecture());
        if let Some(start) = start.filter(|start| !start.can_grow_into(config.network)) {
            let Architecture { channels, blocks, .. } = config.network;
            let raised = Architecture {
                channels: channels.max(start.channels),
                blocks: blocks.max(start.blocks),
                ..config.network
            };
            config.network = settled.unwrap_or(if start.can_grow_into(raised) { raised } else { start });
        }
        Ok(config)
    }
}

pub fn how_to_start_a_new_run() -> InputError {
    let out = OptionName::with("out", "FOLDER");
    InputError::naming(out, |out| format!("To start a new run, give a new or empty folder with {out}."))
}
