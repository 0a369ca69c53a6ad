//! `tavola.Game` and `tavola.games`.

use std::hash::{Hash, Hasher};

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use tavola_env::{Action, Record, Rules};

use crate::convert::{exception, plain};
use crate::position::Position;
use crate::raised::caught;

/// The names of all the games.
#[pyfunction]
pub fn games() -> Vec<&'static str> {
    tavola_env::entries().iter().map(|entry| entry.name).collect()
}

/// The spec, for a job that takes the game by its name.
#[pyfunction]
pub fn current_spec(game: &Game) -> PyResult<String> {
    game.0.check_is_current().map(|()| game.spec()).map_err(exception)
}

/// Where a symmetry sends each number of a flattened observation, and each action.
#[pyfunction]
pub fn relabelling(game: &Game, symmetry: usize) -> PyResult<(Vec<usize>, Vec<Action>)> {
    let encoding = game.0.encoding();
    if symmetry >= encoding.symmetry_count() {
        return Err(PyIndexError::new_err("there is no such symmetry"));
    }
    let relabelling = encoding.relabelling(symmetry);
    Ok((
        relabelling.features.iter().flat_map(|&image| encoding.dense_range(image)).collect(),
        relabelling.actions.clone(),
    ))
}

/// A game with its options fixed, from a spec such as `hex:size=7`.
#[pyclass(module = "tavola", frozen, eq, hash)]
pub struct Game(pub Rules);

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.0.spec() == other.0.spec()
    }
}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spec().hash(state);
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(spec: &str) -> PyResult<Game> {
        caught(|| Rules::parse(spec).map(Game).map_err(exception))
    }

    /// The spec in its clean form, without the options that have their default values.
    #[getter]
    fn spec(&self) -> String {
        self.0.spec().to_string()
    }

    #[getter]
    fn title(&self) -> &'static str {
        self.0.spec().entry().title
    }

    /// The rule page, in Markdown.
    #[getter]
    fn rules(&self) -> &'static str {
        self.0.spec().entry().rules
    }

    /// An observation's planes, ranks and files.
    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        self.0.encoding().shape().into()
    }

    /// What each plane of an observation holds.
    #[getter]
    fn planes(&self) -> Vec<&str> {
        let layout = self.0.encoding().layout();
        layout.planes.iter().chain(&layout.globals).map(String::as_str).collect()
    }

    #[getter]
    fn action_count(&self) -> usize {
        self.0.encoding().action_count()
    }

    /// How many symmetries `tavola.Symmetry` has for it, the identity among them.
    #[getter]
    fn symmetry_count(&self) -> usize {
        self.0.encoding().symmetry_count()
    }

    /// The numbers that make up a continuous step. There are none in a game of discrete steps.
    #[getter]
    fn controls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.controls())
    }

    /// The position before the first step.
    fn start(&self) -> Position {
        Position(Record::new(&self.0))
    }

    fn __repr__(&self) -> String {
        format!("Game({:?})", self.spec())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Game>(), (self.spec(),))
    }
}
