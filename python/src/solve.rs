//! `tavola.solve`

use pyo3::prelude::*;
use tavola::{Record, SolveOptions};

use crate::background::{self, GracePeriod};
use crate::convert::plain;
use crate::position::Position;

#[pyfunction]
pub fn solve(py: Python<'_>, position: Position, each_step: bool, budget: Option<f64>) -> PyResult<Bound<'_, PyAny>> {
    let solution = background::run(py, GracePeriod::BRIEF, move |caller| {
        let mut record = Record::new(position.now.rules());
        position.steps.iter().try_for_each(|token| record.push(token))?;
        caller.monitor(&|_| {}, |monitor| tavola::solve(&record, &SolveOptions { each_step, budget }, monitor))
    })?;
    plain(py, &solution)
}
