//! The networks that an engine has been given.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tavola_arena::{Agent, Forfeit, Level, Stop};
use tavola_env::{Error, Rules};
use tavola_models::Model;

use crate::answers::{Host, Listing, ZOO, no_such_agent};
use crate::cache::Cache;

/// What makes an agent of a model.
#[derive(Serialize, Deserialize)]
pub struct Label {
    /// `None` for the zoo's, which plays only the options that it was trained with.
    pub name: Option<String>,
    /// What follows the colon in an agent's name.
    pub settings: Option<String>,
    pub levels: Vec<Level>,
}

pub struct Networks {
    all: Vec<(Label, Arc<Model>)>,
    /// By spec. An agent keeps its network in integers, which take a while to make.
    agents: Cache<String, Agent>,
}

impl Networks {
    pub fn new() -> Networks {
        Networks { all: Vec::new(), agents: Cache::new(16) }
    }

    pub fn add(&mut self, label: Label, file: &[u8]) -> Result<(), Error> {
        self.all.push((label, Model::from_bytes(file)?.into()));
        Ok(())
    }

    fn of(&self, rules: &Rules) -> impl Iterator<Item = &(Label, Arc<Model>)> {
        self.all.iter().filter(|(_, model)| model.rules().spec().entry().name == rules.spec().entry().name)
    }
}

impl Host for Networks {
    type Refusal = Error;

    fn listings(&self, rules: &Rules) -> Vec<Listing> {
        let name = self.of(rules).find_map(|(label, _)| label.name.as_ref());
        let own = name.map(|name| Listing::new(ZOO, name, "A network that was trained by self-play, with Tavola."));
        [own.unwrap_or_else(Listing::zoo)].into_iter().chain(Listing::baselines()).collect()
    }

    fn agent(&self, id: &str, rules: &Rules) -> Result<Agent, Error> {
        let plays = |(label, model): &&(Label, Arc<Model>)| label.name.is_some() || model.mix().covers(rules);
        let make = || {
            let (label, model) = self.of(rules).find(plays).ok_or_else(|| no_such_agent(id))?;
            let agent = Agent::with_model(id, rules, label.settings.as_deref(), Arc::clone(model), None)?;
            Ok(agent.with_levels(&label.levels))
        };
        if id != ZOO {
            return Err(no_such_agent(id).into());
        }
        self.agents.get_or_make(rules.spec().to_string(), make)
    }

    fn search<T>(&self, _: Stop, search: impl FnOnce(f32) -> Result<T, Forfeit>) -> Result<T, Error> {
        search(1.0).map_err(|why| Error::Failure(format!("the agent cannot go on: {why}")))
    }
}
