//! What the server has to offer. A request's text is only ever compared with the agents' ids: it never becomes a path
//! or a command.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use serde_json::Value;
use tavola_arena::{Agent, Forfeit, Stop};
use tavola_env::{Error, Rules};

use super::Settings;
use super::refusal::Refusal;
use super::runs::{Runs, modified};
use super::searches::Searches;
use crate::answers::{Host, Listing, ZOO, no_such_agent};
use crate::cache::Cache;
use crate::gallery;

/// The zoo, the runs and the agents that the server was started with.
pub struct Lab {
    gallery: OnceLock<Value>,
    runs: Runs,
    guests: Vec<String>,
    tables: Option<PathBuf>,
    /// By name, spec and the time of the model's last change.
    loaded: Cache<(String, String, Option<SystemTime>), Agent>,
    searches: Searches,
}

impl Lab {
    pub fn new(settings: Settings) -> Lab {
        Lab {
            gallery: OnceLock::new(),
            runs: Runs::new(settings.runs),
            guests: settings.agents,
            tables: settings.tables,
            loaded: Cache::new(64),
            searches: Searches::new(settings.threads),
        }
    }

    pub fn games(&self) -> Value {
        self.gallery.get_or_init(|| gallery::cards().into()).clone()
    }

    pub fn runs(&self) -> Value {
        self.runs.report()
    }

    /// Each guest's id and name.
    fn guests(&self) -> impl Iterator<Item = (String, &String)> {
        self.guests.iter().zip(1..).map(|(name, number)| (format!("guest:{number}"), name))
    }
}

impl Host for Lab {
    type Refusal = Refusal;

    fn listings(&self, rules: &Rules) -> Vec<Listing> {
        let guests = self.guests().map(|(id, name)| Listing::new(id, name, "Offered by whoever started the server."));
        let runs = self.runs.all().into_iter().filter(|run| run.game() == Some(rules.spec().entry().name));
        let runs =
            runs.map(|run| Listing::new(run.id(), format!("Run {}", run.name), "The model that this run has reached."));
        [Listing::zoo()].into_iter().chain(Listing::baselines()).chain(guests).chain(runs).collect()
    }

    fn agent(&self, id: &str, rules: &Rules) -> Result<Agent, Error> {
        let guest = || self.guests().find(|(own, _)| own == id).map(|(_, name)| name.clone());
        let model = || self.runs.model(id).map(|file| file.to_string_lossy().into_owned());
        let name = (id == ZOO).then(|| ZOO.into()).or_else(guest).or_else(model).ok_or_else(|| no_such_agent(id))?;
        let key = (name.clone(), rules.spec().to_string(), modified(Path::new(&name)));
        self.loaded.get_or_make(key, || Agent::load(&name, rules, self.tables.as_deref()))
    }

    fn search<T>(&self, stop: Stop, search: impl FnOnce(f32) -> Result<T, Forfeit>) -> Result<T, Refusal> {
        self.searches.run(stop, search)
    }
}
