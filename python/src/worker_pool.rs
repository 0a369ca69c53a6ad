//! Self-play on Ray. The learner's half asks a Python object, and the workers' half is one function.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tavola_env::Error;
use tavola_train::WorkerPool;

use crate::background::Caller;
use crate::convert::exception;

/// `pool` has the method `submit`, as in `_ray.py`.
pub struct PythonPool {
    pub pool: Arc<Py<PyAny>>,
    pub size: usize,
    pub caller: Caller,
}

impl WorkerPool for PythonPool {
    fn size(&self) -> usize {
        self.size
    }

    fn submit(&self, model: Option<Vec<u8>>, orders: Vec<String>) -> Result<Vec<Vec<u8>>, Error> {
        let pool = Arc::clone(&self.pool);
        let results = self.caller.ask(move |py| {
            let results: Vec<PyBackedBytes> = pool.call_method1(py, "submit", (model, orders))?.extract(py)?;
            Ok(results.iter().map(|result| result.to_vec()).collect())
        });
        // An exception has stopped the run, which saves what it has before the caller sees it.
        Ok(results.unwrap_or_default())
    }
}

#[pyfunction]
pub fn play_order(py: Python<'_>, order: &str, model: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| tavola_train::play_order(order, model)).map_err(exception)
}
