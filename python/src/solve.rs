//! `tavola.solve`

use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tavola_search::{Solver, SolverBudget};

use crate::background::{self, Patience};
use crate::convert::plain;
use crate::position::Position;

/// The last call's solver and its budget, so that a loop over positions loads a table once.
static KEPT: Mutex<Option<(Solver, SolverBudget)>> = Mutex::new(None);

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    position: Position,
    each_step: bool,
    gigabytes: Option<f64>,
) -> PyResult<Bound<'_, PyAny>> {
    let (gigabytes, most) = (gigabytes.unwrap_or(SolverBudget::DEFAULT_GIGABYTES), SolverBudget::MOST_GIGABYTES);
    if !(gigabytes > 0.0 && gigabytes <= most) {
        return Err(PyValueError::new_err(format!("budget must be above 0 and up to {most} GB, not {gigabytes}")));
    }
    let data = background::run(py, 0, Patience::BRIEF, move |caller| {
        let stop = &|| caller.is_stopped();
        let (Position { now, steps }, budget) = (position, SolverBudget::of_gigabytes(gigabytes));
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = kept().take().filter(|kept| kept.0.rules().spec() == now.rules().spec() && kept.1 == budget);
        let mut solver =
            fitting.map_or_else(|| Solver::with(now.rules(), budget, Solver::default_folder()), |kept| kept.0);
        let answer = solver
            .solve(&now, stop)
            .and_then(|solution| Ok((solution, each_step.then(|| solver.values(&now, stop)).transpose()?)));
        *kept() = Some((solver, budget));
        let (solution, mut values) = answer?;
        Ok(tavola_arena::report::solution(&now, &steps, &solution, values.as_deref_mut()))
    })?;
    plain(py, &data)
}
