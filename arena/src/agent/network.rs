//! Agents that search with a trained network.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tavola_env::{Error, InputError, Rules};
use tavola_models::{Card, Inference, Model};
use tavola_search::{Budget, Gumbel, GumbelSettings, SearchResult};
use twox_hash::XxHash64;

use super::{Agent, Forfeit, Kind, Query, Strategy};
use crate::RunFolder;

pub const DEFAULT_BUDGET: Budget = Budget::Sims(200);
const IDENTITY: &str = "model-";

impl Agent {
    /// The network of a model file or a run folder, at the game that it was trained on.
    #[doc(hidden)]
    pub fn from_file(path: &Path) -> Result<Agent, Error> {
        load(&path.to_string_lossy(), path, None, None)
    }

    /// An agent for the game that the model was trained on.
    #[doc(hidden)]
    pub fn from_model(name: impl Into<String>, model: Arc<Model>, budget: Budget) -> Agent {
        let rules = model.rules().clone();
        Agent::with_model(name, &rules, Some(budget), model, None).expect("a model fits its own game")
    }

    /// An agent for any game that the model fits. `file` is where the model came from.
    #[doc(hidden)]
    pub fn with_model(
        name: impl Into<String>,
        rules: &Rules,
        budget: Option<Budget>,
        model: Arc<Model>,
        file: Option<PathBuf>,
    ) -> Result<Agent, Error> {
        model.check_fits(rules)?;
        let kind = Kind { files: Vec::from_iter(file), ..kind(Arc::clone(&model)) };
        Ok(Agent { model: Some(model), ..Agent::new(name, rules, budget, kind) })
    }

    /// The network of the agent with this name.
    #[doc(hidden)]
    pub fn network_of(name: &str, rules: &Rules) -> Result<Arc<Model>, Error> {
        Agent::load(name, rules, None)?.model.ok_or_else(|| has_none(name))
    }

    /// The network that it plays with, if it has one.
    #[doc(hidden)]
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }

    /// What release 0.1.0 stored as its identity, had its model this card: that release hashed the whole file.
    pub(crate) fn identity_in_first_release(&self, card: Card) -> Option<String> {
        let file = self.model()?.with_card(card).to_bytes();
        Some(self.with_budget_text(&format!("{IDENTITY}{:016x}", XxHash64::oneshot(0, &file))))
    }
}

pub fn is_network(identity: &str) -> bool {
    identity.starts_with(IDENTITY)
}

pub fn has_none(agent: &str) -> Error {
    Error::input(format!("{} has no network; give `zoo`, a run folder or a model file", InputError::quote(agent)))
}

/// From a model file or a run folder. Without `rules`, it plays the game that it was trained on.
pub fn load(name: &str, path: &Path, rules: Option<&Rules>, budget: Option<Budget>) -> Result<Agent, Error> {
    let file = if path.is_dir() { RunFolder::new(path).model() } else { path.to_path_buf() };
    if !file.exists() {
        let problem = format!("this folder has no {}; give a run that has saved one", RunFolder::MODEL);
        return Err(InputError::new(problem).at(path.display()).into());
    }
    let model = Model::load(&file)?;
    let rules = rules.unwrap_or(model.rules()).clone();
    model.check_fits(&rules).map_err(|error| error.at(path.display()))?;
    Agent::with_model(name, &rules, budget, model.into(), std::path::absolute(file).ok())
}

fn kind(model: Arc<Model>) -> Kind {
    let identity = format!("{IDENTITY}{:016x}", XxHash64::oneshot(0, model.weight_bytes()));
    Kind::new(identity, Some(DEFAULT_BUDGET), move || Guided {
        search: Gumbel::new(GumbelSettings::PLAY),
        model: Arc::clone(&model),
        threads: 1,
        networks: Vec::new(),
    })
}

fn network(model: &Arc<Model>) -> Inference {
    /// About as many evaluations as a tenth of a second's search makes.
    const REMEMBERED: usize = 1 << 14;
    Inference::new(Arc::clone(model)).remembering(REMEMBERED)
}

struct Guided {
    search: Gumbel,
    model: Arc<Model>,
    threads: usize,
    /// One for each thread that the last search used.
    networks: Vec<Inference>,
}

impl Strategy for Guided {
    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit> {
        let Query { position, budget, varies, rng, stop, .. } = query;
        self.search.set_noise(if varies { 1.0 } else { 0.0 });
        let threads = if matches!(budget, Budget::Time(_)) { self.threads } else { 1 };
        self.networks.resize_with(threads, || network(&self.model));
        let result = match (budget, &mut self.networks[..]) {
            (Budget::Time(time), networks @ [_, _, ..]) => {
                self.search.search_on_threads(position, networks, time, rng, stop)
            }
            (_, networks) => self.search.search(position, &mut networks[0], budget, rng, stop),
        };
        Ok(result.clone())
    }

    fn use_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, GumbelSettings::PLAY.considered);
    }
}
