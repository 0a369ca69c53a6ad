//! `tavola._native`, on which the Python package in `python/tavola/` is built. It only converts and forwards: whatever
//! the command does too is a job of the crate `tavola`. `_native.pyi` gives its types.

mod agent;
mod background;
mod batch;
#[cfg(feature = "train")]
mod compare;
mod convert;
mod episode;
mod game;
mod position;
mod rating;
mod records;
mod solve;
#[cfg(feature = "train")]
mod train;
#[cfg(feature = "train")]
mod worker_pool;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use tavola::ExportOptions;

    use crate::convert::{exception, plain};
    #[pymodule_export]
    use crate::{agent::Agent, batch::Batch, episode::Episode, game::Game, game::games, position::Position};

    #[pymodule_export]
    use crate::{rating::ladder, rating::play_match, records::Records, records::write, solve::solve};

    #[cfg(feature = "train")]
    #[pymodule_export]
    use crate::{compare::compare, train::train, worker_pool::play_order};

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        tavola::cli::log_to_stderr();
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn export(
        py: Python<'_>,
        agent: String,
        game: Option<String>,
        out: PathBuf,
        half: bool,
        title: Option<String>,
    ) -> PyResult<Bound<'_, PyAny>> {
        let options = ExportOptions { game, half, title };
        plain(py, &py.detach(|| tavola::export(&agent, &out, &options)).map_err(exception)?)
    }

    /// Runs the `tavola` command, and gives its exit code.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| tavola::cli::run(arguments))
    }
}
