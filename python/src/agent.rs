//! Agents for Python, and Python functions as agents.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use tavola_arena::{AgentPlayer, Choice, Forfeit, Query, Stop, Strategy};
use tavola_env::{Error, Format, Record, Rng};
use tavola_models::Model;
use tavola_search::SearchResult;

use crate::background::{self, Caller, GracePeriod, Signals};
use crate::convert::{exception, plain};
use crate::game::Game;
use crate::network::OwnNetwork;
use crate::position::Position;
use crate::raised::caught;

/// After steps that took less than this, the next is not worth a thread.
const QUICK: Duration = Duration::from_millis(20);

/// A model file's bytes, what the agent's name says after its colon, and the file's path.
type Network = (Vec<u8>, Option<String>, Option<PathBuf>);

/// A `CheckedNetwork`, the settings of its search, and any lasting identity.
type OwnParts = (Py<PyAny>, Option<String>, Option<String>);

/// The arguments that make an agent again.
type Pickled<'a> = (&'a str, Game, Option<Network>, Option<OwnParts>);

#[pyclass(module = "tavola._native", frozen)]
pub struct Agent {
    made: Made,
    /// Its player between steps, and how long its slowest step of late took.
    idle: Mutex<Option<(AgentPlayer, Duration)>>,
}

#[derive(Clone)]
enum Made {
    Loaded(tavola::Agent),
    Own(OwnNetwork),
}

impl Made {
    fn for_caller(&self, caller: &Caller) -> Result<tavola::Agent, Error> {
        match self {
            Made::Loaded(agent) => Ok(agent.clone()),
            Made::Own(network) => network.for_caller(caller),
        }
    }
}

#[pymethods]
impl Agent {
    /// With a `network`, or with one's `own`, `text` is only its name.
    #[new]
    #[pyo3(signature = (text, game, network=None, own=None))]
    fn new(
        py: Python<'_>,
        text: String,
        game: &Game,
        network: Option<Network>,
        own: Option<OwnParts>,
    ) -> PyResult<Agent> {
        let rules = game.0.clone();
        let made = background::run(py, GracePeriod::BRIEF, move |caller| match (network, own) {
            (Some((bytes, settings, file)), _) => {
                let model = Model::from_bytes(&bytes)?.into();
                tavola::Agent::with_model(text, &rules, settings.as_deref(), model, file).map(Made::Loaded)
            }
            (None, Some((function, settings, identity))) => {
                let network = OwnNetwork { function: function.into(), name: text, rules, settings, identity };
                network.for_caller(caller).map(|_| Made::Own(network))
            }
            (None, None) => tavola::load_agent(&text, &rules).map(Made::Loaded),
        })?;
        Ok(Agent { made, idle: Mutex::default() })
    }

    /// A network goes with its weights, since its file may have changed or gone.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Pickled<'_>) {
        let arguments = match &self.made {
            Made::Loaded(agent) => {
                let network =
                    agent.model().map(|model| (model.to_bytes(), agent.settings(), agent.files().first().cloned()));
                (agent.name(), Game(agent.rules().clone()), network, None)
            }
            Made::Own(OwnNetwork { function, name, rules, settings, identity }) => (
                name.as_str(),
                Game(rules.clone()),
                None,
                Some((function.clone_ref(py), settings.clone(), identity.clone())),
            ),
        };
        (py.get_type::<Agent>(), arguments)
    }

    fn analyse<'py>(&self, py: Python<'py>, position: Position, seed: u64) -> PyResult<Bound<'py, PyAny>> {
        let analysis = self.think(py, move |player, stop| {
            player.analyse(position.0.end(), position.0.tokens(), &mut Rng::with_seed(seed), stop)
        })?;
        plain(py, &analysis)
    }

    /// The token of its step.
    fn choose(&self, py: Python<'_>, position: Position, seed: u64) -> PyResult<String> {
        self.think(py, move |player, stop| {
            let step = player.step(&mut position.0.end().clone(), position.0.tokens(), &mut Rng::with_seed(seed), stop);
            step.map_err(|forfeit| player.error(forfeit))
        })
    }

    /// The review as the command's JSON has it, with its `text`, and its `annotated` record in each format that takes remarks.
    fn review<'py>(
        &self,
        py: Python<'py>,
        position: Position,
        seed: Option<u64>,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (made, record) = (self.made.clone(), position.0);
        let review = background::run(py, GracePeriod::BRIEF, move |caller| {
            let agent = made.for_caller(caller)?;
            let options = tavola::ReviewOptions { seed, threads };
            let review = caller.monitor(&|_| {}, |monitor| tavola::review(&record, &agent, &options, monitor))?;
            let formats = Format::all_for(record.rules()).filter(|format| format.takes_notes());
            let annotated = formats.map(|format| Ok((format.name(), review.annotated(&record, format)?)));
            let mut data = serde_json::json!(review);
            data["annotated"] = annotated.collect::<Result<_, Error>>()?;
            data["text"] = tavola_arena::report::review(&review, &record).into();
            Ok(data)
        })?;
        plain(py, &review)
    }

    fn export<'py>(
        &self,
        py: Python<'py>,
        out: PathBuf,
        half: bool,
        title: Option<String>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let options = tavola::ExportOptions { half, title, ..Default::default() };
        let Made::Loaded(agent) = &self.made else {
            return Err(PyValueError::new_err(
                "a function has no weights that Tavola can export; save them with your own library",
            ));
        };
        caught(|| plain(py, &py.detach(|| tavola::export_agent(agent, &out, &options)).map_err(exception)?))
    }
}

impl Agent {
    fn think<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&mut AgentPlayer, Stop) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let Made::Loaded(agent) = &self.made else {
            let made = self.made.clone();
            return background::run(py, GracePeriod::BRIEF, move |caller| {
                question(&mut made.for_caller(caller)?.player(), &|| caller.is_stopped())
            });
        };
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let (kept, slowest) = idle().take().unzip();
        let agent = agent.clone();
        let think = move |stop: Stop| {
            // Making a player may run a game's code, so it must not be done under a lock.
            let mut player = kept.unwrap_or_else(|| agent.player());
            let started = Instant::now();
            (question(&mut player, stop), player, started.elapsed())
        };
        let (answer, player, took) = match slowest {
            Some(slowest) if slowest < QUICK => {
                let signals = Signals::new();
                let thought = caught(|| Ok(py.detach(|| think(&|| signals.is_raised()))))?;
                signals.into_result().map(|()| thought)?
            }
            _ => background::run(py, GracePeriod::BRIEF, |caller| Ok(think(&|| caller.is_stopped())))?,
        };
        let answer = answer.map_err(exception)?;
        // A slow step fades from memory, as it may have been the machine's fault.
        *idle() = Some((player, took.max(slowest.unwrap_or_default() / 2)));
        Ok(answer)
    }
}

/// An agent's name, its game if it has one yet, how it plays, and a function's lasting identity.
#[derive(FromPyObject)]
pub struct Entrant(String, Option<Py<Game>>, Source, Option<String>);

#[derive(FromPyObject)]
enum Source {
    Text(String),
    Loaded(Py<Agent>),
    /// From a position to a legal token.
    Function(Py<PyAny>),
}

impl Entrant {
    pub fn for_caller(self, caller: &Caller) -> tavola::Entrant<'_> {
        let Entrant(name, game, source, identity) = self;
        tavola::Entrant::with(move |rules| match source {
            Source::Text(text) => tavola::load_agent(&text, rules),
            Source::Loaded(loaded) => Ok(loaded.get().made.for_caller(caller)?.named(name)),
            Source::Function(function) => {
                let identity = caller.identity_of(&function, identity.as_deref());
                let function = Function { function: Arc::new(function), caller: caller.clone() };
                let rules = game.as_ref().map_or(rules, |game| &game.get().0);
                Ok(tavola::Agent::custom(name, &identity, rules, move || function.clone()))
            }
        })
    }
}

#[derive(Clone)]
struct Function {
    function: Arc<Py<PyAny>>,
    caller: Caller,
}

impl Function {
    fn token(&self, position: &tavola_env::Position, steps: &[String]) -> Result<String, Forfeit> {
        let function = Arc::clone(&self.function);
        let given = Position(Record::of_parts(steps.to_vec(), position.clone()));
        let token = self.caller.ask(move |py| function.bind(py).call1((given,))?.extract());
        token.ok_or(Forfeit::Stopped)
    }
}

impl Strategy for Function {
    fn think(&mut self, Query { position, steps, .. }: Query) -> Result<SearchResult, Forfeit> {
        let best = position.action(&self.token(position, steps)?).map_err(|error| Forfeit::Fault(error.to_string()))?;
        Ok(SearchResult::of_step(position, best))
    }

    fn choose(&mut self, query: Query) -> Result<Choice, Forfeit> {
        self.token(query.position, query.steps).map(Choice::Token)
    }
}
