//! Agents that search with a trained network.

use std::path::Path;

use tavola_env::{Error, Rules};

use super::Kind;

pub fn zoo(rules: &Rules) -> Result<Kind, Error> {
    let spec = rules.spec();
    Err(Error::input(format!(
        "the zoo has no agent for {spec}; train one with `tavola train {spec}`, then give its run folder as the agent"
    )))
}

pub fn load(path: &Path, _: &Rules) -> Result<Kind, Error> {
    Err(Error::input(format!("{} cannot be loaded: this build reads no models", path.display())))
}
