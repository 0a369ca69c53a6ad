//! `tavola.solve`

use pyo3::prelude::*;
use tavola::SolveOptions;

use crate::background::{self, GracePeriod};
use crate::convert::plain;
use crate::position::Position;

#[pyfunction]
pub fn solve(py: Python<'_>, position: Position, each_step: bool, budget: Option<f64>) -> PyResult<Bound<'_, PyAny>> {
    let solution = background::run(py, GracePeriod::BRIEF, move |caller| {
        caller.monitor(&|_| {}, |monitor| tavola::solve(&position.0, &SolveOptions { each_step, budget }, monitor))
    })?;
    plain(py, &solution)
}
