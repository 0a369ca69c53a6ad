//! Rust's errors and results as Python's.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use tavola_env::Error;

/// A `ValueError` where the command would exit with 2, and otherwise a `RuntimeError`.
pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(error) => PyValueError::new_err(error.to_string()),
        error => PyRuntimeError::new_err(error.to_string()),
    }
}

/// The dictionaries and lists that the command's JSON would give.
pub fn plain<'py>(py: Python<'py>, data: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(data).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (text,))
}
