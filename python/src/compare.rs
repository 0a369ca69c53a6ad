//! `tavola.compare`.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use tavola::CompareOptions;

use crate::background::{self, GracePeriod};
use crate::convert::plain;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    out: Option<PathBuf>,
    seeds: u64,
    seed: u64,
    seconds: f64,
    start: Option<String>,
    ms: Option<u64>,
    games: Option<u64>,
    device: String,
    threads: Option<usize>,
}

/// `listen` gets each notice.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    what: String,
    variants: Vec<String>,
    settings: Settings,
    listen: Py<PyAny>,
) -> PyResult<Bound<'_, PyAny>> {
    let Settings { out, seeds, seed, seconds, start, ms, games, device, threads } = settings;
    let time = Duration::from_secs_f64(seconds);
    let device = Some(device);
    let options = CompareOptions { out, seeds, seed, time, start, ms, games, device, outputs: Vec::new(), threads };
    let findings = background::run(py, GracePeriod::WHILE_SAVING, move |caller| {
        caller.monitor(&caller.notices_to(listen), |monitor| tavola::compare(&what, &variants, &options, monitor))
    })?;
    plain(py, &findings)
}
