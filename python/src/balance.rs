//! `tavola.balance`.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use tavola::{BalanceOptions, Record};

use crate::background::{self, GracePeriod};
use crate::convert::plain;
use crate::position::Position;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    out: Option<PathBuf>,
    seconds: f64,
    games: Option<u64>,
    seed: u64,
    threads: Option<usize>,
}

/// The command's JSON, with its `text` and its `svg`. `listen` gets each notice.
#[pyfunction]
pub fn balance(
    py: Python<'_>,
    starts: Vec<Position>,
    settings: Settings,
    listen: Py<PyAny>,
) -> PyResult<Bound<'_, PyAny>> {
    let Settings { out, seconds, games, seed, threads } = settings;
    let options = BalanceOptions { out, time: Duration::from_secs_f64(seconds), games, seed, threads };
    let starts: Vec<Record> = starts.into_iter().map(|start| start.0).collect();
    let balance = background::run(py, GracePeriod::WHILE_SAVING, move |caller| {
        caller.monitor(&caller.notices_to(listen), |monitor| tavola::balance(&starts, &options, monitor))
    })?;
    let data = plain(py, &balance)?;
    data.set_item("text", balance.text())?;
    data.set_item("svg", balance.svg())?;
    Ok(data)
}
