//! `tavola._native`, on which the Python package in `python/tavola/` is built. It only converts and forwards: whatever
//! the command does too is a job of the crate `tavola`. `_native.pyi` gives its types.

mod agent;
mod background;
#[cfg(feature = "train")]
mod balance;
mod batch;
#[cfg(feature = "train")]
mod compare;
mod convert;
mod episode;
mod game;
mod network;
mod own_game;
mod position;
mod raised;
mod rating;
mod records;
#[cfg(feature = "train")]
mod samples;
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
    use crate::raised::caught;
    #[pymodule_export]
    use crate::{agent::Agent, batch::Batch, episode::Episode, game::Game, game::games, position::Position};

    #[pymodule_export]
    use crate::{rating::ladder, rating::play_match, records::Records, records::write, solve::solve};

    #[pymodule_export]
    use crate::{game::current_spec, game::relabelling, own_game::check, own_game::register};

    #[cfg(feature = "train")]
    #[pymodule_export]
    use crate::samples::{Samples, read_replay, self_play};

    #[cfg(feature = "train")]
    #[pymodule_export]
    use crate::{balance::balance, compare::compare, train::train, worker_pool::play_order};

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
        caught(|| plain(py, &py.detach(|| tavola::export(&agent, &out, &options)).map_err(exception)?))
    }

    /// Runs the `tavola` command, and gives its exit code.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        caught(|| Ok(py.detach(|| tavola::cli::run(arguments))))
    }
}
