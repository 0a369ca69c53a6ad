//! `tavola.self_play` and `tavola.read_replay`, and the samples that they give.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use tavola::{Error, on_threads};
use tavola_search::Leaf;
use tavola_train::{SampleArrays, SelfPlayOptions};

use crate::background::{self, GracePeriod};
use crate::convert::exception;
use crate::game::Game;
use crate::network::Leaves;
use crate::position::Position;
use crate::raised::caught;
use crate::records::OpeningsLike;

/// The arguments that make them again.
type Pickled = (Game, Vec<u8>, Option<u64>);

#[pyclass(module = "tavola._native", frozen)]
pub struct Samples(tavola_train::Samples);

#[pymethods]
impl Samples {
    #[new]
    fn new(py: Python<'_>, game: &Game, bytes: Vec<u8>, simulations: Option<u64>) -> PyResult<Samples> {
        caught(|| {
            py.detach(|| tavola_train::Samples::from_bytes(&game.0, bytes, simulations)).map(Samples).map_err(exception)
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Pickled)> {
        let bytes = caught(|| py.detach(|| self.0.to_bytes()).map_err(exception))?;
        Ok((py.get_type::<Samples>(), (self.game(), bytes, self.simulations())))
    }

    #[staticmethod]
    fn joined(py: Python<'_>, parts: Vec<Py<Samples>>) -> PyResult<Samples> {
        let parts: Vec<_> = parts.iter().map(|part| &part.get().0).collect();
        py.detach(|| tavola_train::Samples::joined(&parts)).map(Samples).map_err(exception)
    }

    #[getter]
    fn game(&self) -> Game {
        Game(self.0.rules().clone())
    }

    #[getter]
    fn count(&self) -> usize {
        self.0.count()
    }

    #[getter]
    fn simulations(&self) -> Option<u64> {
        self.0.simulations()
    }

    fn records(&self, py: Python<'_>) -> PyResult<Vec<(u64, Position)>> {
        caught(|| Ok(py.detach(|| self.0.records().map(|(number, record)| (number, Position(record))).collect())))
    }

    /// In the order of the fields of `tavola.SampleArrays`.
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray1<usize>,
        symmetries: PyReadonlyArray1<usize>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let rows: Vec<_> = rows.as_array().iter().copied().zip(symmetries.as_array().iter().copied()).collect();
        let SampleArrays { observations, masks, policies, values, results, players, games, plies } =
            py.detach(|| self.0.arrays(&rows)).map_err(exception)?;
        let encoding = self.0.rules().encoding();
        let [planes, ranks, files] = encoding.shape();
        let by_action = [rows.len(), encoding.action_count()];
        let arrays = (
            observations.into_pyarray(py).reshape([rows.len(), planes, ranks, files])?,
            masks.into_pyarray(py).reshape(by_action)?,
            policies.into_pyarray(py).reshape(by_action)?,
            values.into_pyarray(py),
            results.into_pyarray(py),
            players.into_pyarray(py),
            games.into_pyarray(py),
            plies.into_pyarray(py),
        );
        arrays.into_pyobject(py)
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    games: u64,
    sims: u32,
    batch: usize,
    settings: Vec<String>,
    openings: Option<OpeningsLike>,
    seed: u64,
    threads: Option<usize>,
}

#[pyfunction]
pub fn self_play(py: Python<'_>, function: Py<PyAny>, game: &Game, settings: Settings) -> PyResult<Samples> {
    let Settings { games, sims, batch, settings, openings, seed, threads } = settings;
    let options = SelfPlayOptions { games, sims, batch, settings, openings: openings.map(Into::into), seed };
    let (function, rules) = (Arc::new(function), game.0.clone());
    let samples = background::run(py, GracePeriod::BRIEF, move |caller| {
        let evaluate = |leaves: &[Leaf]| {
            let (leaves, function, rules) = (Leaves::of(leaves, &rules), Arc::clone(&function), rules.clone());
            let answer = caller.ask(move |py| leaves.evaluate(function.bind(py), &rules));
            answer.ok_or_else(|| Error::Failure("the network gave no answer".into()))
        };
        on_threads(threads, || tavola_train::self_play(&rules, &options, evaluate, &|| caller.is_stopped()))
    });
    samples.map(Samples)
}

#[pyfunction]
pub fn read_replay(py: Python<'_>, run: PathBuf) -> PyResult<Samples> {
    background::run(py, GracePeriod::BRIEF, move |_| on_threads(None, || tavola_train::Samples::of_run(&run)))
        .map(Samples)
}
