//! The way of an exception from a game's Python code, through Rust, back to whoever called.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyTracebackMethods;
use tavola_env::ScriptError;

#[derive(Debug)]
struct Raised(PyErr);

impl std::error::Error for Raised {}

/// As Python would print it, for the server, which has no caller to hand it to.
impl fmt::Display for Raised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let traceback = Python::attach(|py| self.0.traceback(py)?.format().ok());
        write!(f, "{}{}", traceback.unwrap_or_default(), self.0)
    }
}

/// Runs a game's code, from any thread. Its exception unwinds to the nearest [`caught`].
pub fn or_raise<T>(code: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    Python::attach(code).unwrap_or_else(|error| ScriptError(Box::new(Raised(error))).raise())
}

/// Runs work that may call a game's code.
pub fn caught<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(exception_in(payload)))
}

/// The exception that has unwound. A panic goes on.
pub fn exception_in(payload: Box<dyn Any + Send>) -> PyErr {
    let ScriptError(error) = *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic));
    error.downcast::<Raised>().expect("every scripted game is in Python").0
}

/// Whether an exception has left an environment in the middle of a step.
#[derive(Clone, Copy, Default)]
pub struct Soundness {
    is_broken: bool,
}

impl Soundness {
    /// As [`caught`], for work that changes the environment.
    pub fn change<T>(&mut self, work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
        self.check()?;
        let done = catch_unwind(AssertUnwindSafe(work));
        self.is_broken = done.is_err();
        done.unwrap_or_else(|payload| Err(exception_in(payload)))
    }

    pub fn check(self) -> PyResult<()> {
        let refusal = || PyRuntimeError::new_err("an exception has cut a step short; call `reset` before going on");
        if self.is_broken { Err(refusal()) } else { Ok(()) }
    }
}
