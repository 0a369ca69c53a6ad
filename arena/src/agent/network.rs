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

    /// The network that it plays with, if it has one.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }
}

pub fn zoo(rules: &Rules) -> Result<Arc<Model>, Error> {
    let spec = rules.spec();
    Err(Error::input(format!(
        "the zoo has no agent for {spec}; train one with `tavola train {spec}`, then give its run folder as the agent"
    )))
}

/// From a model file, or a run folder.
pub fn load(path: &Path, rules: &Rules) -> Result<Arc<Model>, Error> {
    let file = if path.is_dir() { path.join(Agent::MODEL_FILE) } else { path.to_path_buf() };
    if !file.exists() {
        let problem = format!("this folder has no {}; give one that `tavola train` made", Agent::MODEL_FILE);
        return Err(InputError::new(problem).at(path.display()).into());
    }
    let model = Model::load(&file)?;
    model.check_fits(rules).map_err(|error| error.at(path.display()))?;
    Ok(Arc::new(model))
}

fn kind(model: Arc<Model>) -> Kind {
    Kind {
        identity: format!("model-{:016x}", XxHash64::oneshot(0, &model.to_bytes())),
        default_budget: Some(Budget::Sims(200)),
        advisor: Box::new(move || {
            Box::new(Guided { search: Gumbel::new(GumbelSettings::PLAY), network: Inference::new(Arc::clone(&model)) })
        }),
    }
}

struct Guided {
    search: Gumbel,
    network: Inference,
}

impl Advisor for Guided {
    fn advise(&mut self, position: &Position, _: &[String], budget: Budget, rng: &mut Rng) -> Result<Advice, Forfeit> {
        Ok(self.search.search(position, &mut self.network, budget, rng).clone())
    }
}
