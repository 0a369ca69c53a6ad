//! Agents that search with a trained network.

use std::path::Path;
use std::sync::Arc;

use tavola_env::{Error, InputError, Position, Rng, Rules};
use tavola_models::{Inference, Model};
use tavola_search::{Advice, Budget, Gumbel, GumbelSettings};
use twox_hash::XxHash64;

use super::{Advisor, Agent, Forfeit, Kind};

impl Agent {
    /// The newest model of a run folder.
    pub const MODEL_FILE: &str = "model.safetensors";

    /// An agent for the game that the model was trained on.
    pub fn from_model(name: impl Into<String>, model: Arc<Model>, budget: Budget) -> Agent {
        Agent::with_model(name, &model.rules().clone(), Some(budget), model)
    }

    pub(crate) fn with_model(
        name: impl Into<String>,
        rules: &Rules,
        budget: Option<Budget>,
        model: Arc<Model>,
    ) -> Agent {
        Agent { model: Some(Arc::clone(&model)), ..Agent::new(name, rules, budget, kind(model)) }
    }

    /// The network of the agent with this name.
    pub fn network_of(name: &str, rules: &Rules) -> Result<Arc<Model>, Error> {
        Agent::load(name, rules)?.model.ok_or_else(|| has_none(name))
    }

    /// The network that it plays with, if it has one.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }
}

pub fn has_none(agent: &str) -> Error {
    Error::input(format!("{} has no network; give `zoo`, a run folder or a model file", InputError::quote(agent)))
}

/// From a model file, or a run folder.
pub fn read(path: &Path) -> Result<Model, Error> {
    let file = if path.is_dir() { path.join(Agent::MODEL_FILE) } else { path.to_path_buf() };
    if !file.exists() {
        let problem = format!("this folder has no {}; give one that `tavola train` made", Agent::MODEL_FILE);
        return Err(InputError::new(problem).at(path.display()).into());
    }
    Model::load(&file)
}

pub fn load(path: &Path, rules: &Rules) -> Result<Arc<Model>, Error> {
    let model = read(path)?;
    model.check_fits(rules).map_err(|error| error.at(path.display()))?;
    Ok(Arc::new(model))
}

fn kind(model: Arc<Model>) -> Kind {
    Kind {
        identity: format!("model-{:016x}", XxHash64::oneshot(0, &model.to_bytes())),
        default_budget: Some(Budget::Sims(200)),
        advisor: Box::new(move || {
            let search = Gumbel::new(GumbelSettings::PLAY);
            Box::new(Guided { search, model: Arc::clone(&model), threads: 1, networks: Vec::new() })
        }),
    }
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

impl Advisor for Guided {
    fn advise(&mut self, position: &Position, _: &[String], budget: Budget, rng: &mut Rng) -> Result<Advice, Forfeit> {
        let threads = if matches!(budget, Budget::Time(_)) { self.threads } else { 1 };
        self.networks.resize_with(threads, || network(&self.model));
        let advice = match (budget, &mut self.networks[..]) {
            (Budget::Time(time), networks @ [_, _, ..]) => self.search.search_on_threads(position, networks, time, rng),
            (_, networks) => self.search.search(position, &mut networks[0], budget, rng),
        };
        Ok(advice.clone())
    }

    fn use_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, GumbelSettings::PLAY.considered);
    }
}
