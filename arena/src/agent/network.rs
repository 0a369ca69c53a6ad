//! Agents that search with a trained network.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tavola_env::{Error, InputError, OptionName, Rules};
use tavola_models::{Inference, Model, Quantised, ZooNetwork};
use tavola_search::{Budget, Evaluator, Puct};
use twox_hash::XxHash64;

use super::guided::Guided;
use super::{Agent, Kind, Name, NetworkSettings, Settings, Source, budget_text, levels, noise_text};
use crate::RunFolder;

pub const DEFAULT_BUDGET: Budget = Budget::Sims(200);
const IDENTITY: &str = "model-";

impl Agent {
    /// The network of a model file or a run folder, at the game that it was trained on.
    #[doc(hidden)]
    pub fn from_file(path: &Path) -> Result<Agent, Error> {
        load(&path.to_string_lossy(), path, None, Settings::default())
    }

    /// The network with this name, at the game that it was trained on.
    #[doc(hidden)]
    pub fn at_own_game(text: &str) -> Result<Agent, Error> {
        let name = Name::parse(text)?;
        match name.source() {
            Some(Source::Zoo) => {
                let refusal = |game: &_| format!("say which game's agent you want from the zoo, with {game}");
                Err(InputError::naming(OptionName::new("game"), refusal).into())
            }
            Some(Source::File(path)) => load(text.trim(), path, None, name.settings),
            Some(_) => Err(has_none(text)),
            None => Err(Error::input(format!("there is no run folder or model file {}", InputError::quote(name.base)))),
        }
    }

    /// Whether the name is `zoo`, with or without settings.
    #[doc(hidden)]
    pub fn names_the_zoo(text: &str) -> bool {
        Name::parse(text).is_ok_and(|name| matches!(name.source(), Some(Source::Zoo)))
    }

    /// An agent for the game that the model was trained on.
    #[doc(hidden)]
    pub fn from_model(name: impl Into<String>, model: Arc<Model>, budget: Budget) -> Agent {
        let rules = model.rules().clone();
        let settings = Settings { budget: Some(budget), ..Settings::default() };
        of_model(name, &rules, settings, model, None).expect("a model fits its own game")
    }

    /// An agent for any game that the model fits, with the [settings](Agent::settings) of another. `file` is where the
    /// model came from.
    #[doc(hidden)]
    pub fn with_model(
        name: impl Into<String>,
        rules: &Rules,
        settings: Option<&str>,
        model: Arc<Model>,
        file: Option<PathBuf>,
    ) -> Result<Agent, Error> {
        of_model(name, rules, settings.map(Settings::parse).transpose()?.unwrap_or_default(), model, file)
    }

    /// An agent that searches with the evaluators which `make` gives, as those of a Python function. `weights` stands for
    /// what they compute: a stored ladder gives it the games of any earlier agent with the same. They answer many games
    /// at once for about the cost of one.
    #[doc(hidden)]
    pub fn with_evaluators<E: Evaluator + Send + 'static>(
        name: impl Into<String>,
        rules: &Rules,
        settings: Option<&str>,
        weights: &str,
        make: impl Fn() -> E + Clone + Send + Sync + 'static,
    ) -> Result<Agent, Error> {
        let settings @ Settings { budget, network, .. } =
            settings.map(Settings::parse).transpose()?.unwrap_or_default();
        let kind = Kind::new(identity(weights.as_bytes(), network), Some(DEFAULT_BUDGET), move || {
            let make = make.clone();
            Guided::new(network.search, move |_| make())
        });
        Agent::new(name, rules, budget, Kind { is_batched: true, levels: &levels::OF_A_NETWORK, ..kind })
            .adjusted(settings)
    }

    pub(crate) fn is_network(&self) -> bool {
        is_network(&self.kind.identity)
    }

    /// What its name says after the colon, if anything.
    #[doc(hidden)]
    pub fn settings(&self) -> Option<String> {
        let changes = self.network.iter().flat_map(|(_, settings)| settings.changes());
        let effort = self.budget.map(budget_text).into_iter().chain(noise_text(self.noise));
        let settings: Vec<String> = effort.chain(changes).collect();
        (!settings.is_empty()).then(|| settings.join(","))
    }

    /// The network of the agent with this name, as a model of just these rules.
    #[doc(hidden)]
    pub fn network_of(name: &str, rules: &Rules) -> Result<Arc<Model>, Error> {
        Ok(playing(Agent::load(name, rules, None)?.required_model()?, rules)?)
    }

    /// The network of the agent with this name, which may be for any options of this game.
    #[doc(hidden)]
    pub fn network_to_start_from(name: &str, rules: &Rules) -> Result<Arc<Model>, Error> {
        let model: Arc<Model> = match Name::parse(name)?.source() {
            Some(Source::Zoo) => ZooNetwork::nearest_to(rules)?.model.into(),
            Some(Source::File(_)) => Arc::clone(Agent::at_own_game(name)?.required_model()?),
            _ => return Agent::network_of(name, rules),
        };
        model.check_game(rules).map_err(|error| error.at(name))?;
        Ok(model)
    }

    /// The network that it plays with, for a job that needs one.
    #[doc(hidden)]
    pub fn required_model(&self) -> Result<&Arc<Model>, Error> {
        self.model().ok_or_else(|| has_none(self.name()))
    }

    /// The network that it plays with, if it has one.
    #[doc(hidden)]
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.network.as_ref().map(|(model, _)| model)
    }
}

pub fn is_network(identity: &str) -> bool {
    identity.starts_with(IDENTITY)
}

/// Whether it is the identity of a network under an earlier version of the search.
pub fn is_outdated(identity: &str) -> bool {
    is_network(identity) && !identity.split(['/', ',', ':']).any(|part| part == version())
}

fn version() -> String {
    format!("search={}", Puct::VERSION)
}

fn has_none(agent: &str) -> Error {
    Error::input(format!("{} has no network; give `zoo`, a run folder or a model file", InputError::quote(agent)))
}

/// From a model file or a run folder. Without `rules`, it plays the game that it was trained on.
pub fn load(name: &str, path: &Path, rules: Option<&Rules>, settings: Settings) -> Result<Agent, Error> {
    let file = if path.is_dir() { RunFolder::new(path).model() } else { path.to_path_buf() };
    if !file.exists() {
        let problem = format!("this folder has no {}; give a run that has saved one", RunFolder::MODEL);
        return Err(InputError::new(problem).at(path.display()).into());
    }
    let model = Model::load(&file)?;
    let rules = rules.unwrap_or(model.rules()).clone();
    model.check_fits(&rules).map_err(|error| error.at(path.display()))?;
    of_model(name, &rules, settings, model.into(), std::path::absolute(file).ok())
}

pub fn of_model(
    name: impl Into<String>,
    rules: &Rules,
    settings: Settings,
    model: Arc<Model>,
    file: Option<PathBuf>,
) -> Result<Agent, Error> {
    let kind = kind(playing(&model, rules)?, settings.network);
    let kind = Kind { files: Vec::from_iter(file), levels: &levels::OF_A_NETWORK, ..kind };
    Agent { network: Some((model, settings.network)), ..Agent::new(name, rules, settings.budget, kind) }
        .adjusted(settings)
}

/// The model as one of just these rules, so that play pays nothing for its other variants.
fn playing(model: &Arc<Model>, rules: &Rules) -> Result<Arc<Model>, InputError> {
    let is_ready = !model.mix().has_several() && model.rules().spec() == rules.spec();
    if is_ready { Ok(Arc::clone(model)) } else { model.for_rules(rules).map(Arc::new) }
}

fn identity(weights: &[u8], settings: NetworkSettings) -> String {
    let search = [vec![version()], settings.changes()].concat().join(",");
    format!("{IDENTITY}{:016x}/{search}", XxHash64::oneshot(0, weights))
}

fn kind(model: Arc<Model>, settings: NetworkSettings) -> Kind {
    // It is made for the first player, whose clock has not started yet.
    let quantised = OnceLock::new();
    Kind::new(identity(model.weight_bytes(), settings), Some(DEFAULT_BUDGET), move || {
        let quantised = quantised.get_or_init(|| settings.int8.then(|| Quantised::of(&model)).flatten()).clone();
        let model = Arc::clone(&model);
        Guided::new(settings.search, move |budget| {
            // The bare network is just as it is exported.
            let integers = quantised.iter().filter(|_| budget != Budget::Sims(0));
            integers.fold(Inference::new(Arc::clone(&model)), Inference::in_integers)
        })
    })
}
