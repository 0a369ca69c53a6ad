//! `tavola.train`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pyo3::prelude::*;
use serde_json::{Value, json};
use tavola::{Checkpoint, Event, TrainOptions};

use crate::background::{self, GracePeriod};
use crate::convert::plain;
use crate::records::OpeningsLike;
use crate::worker_pool::PythonPool;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    /// Each is `KEY=VALUE`.
    settings: Vec<String>,
    mix: Vec<String>,
    start: Option<String>,
    openings: Option<OpeningsLike>,
    out: Option<PathBuf>,
    seconds: Option<f64>,
    games: Option<u64>,
    seed: Option<u64>,
    threads: Option<usize>,
    device: String,
    /// What plays on Ray, and how many orders it takes at once.
    worker_pool: Option<(Py<PyAny>, usize)>,
}

/// `listen` gets each notice as a string, and each checkpoint as a dictionary.
#[pyfunction]
pub fn train(py: Python<'_>, what: String, settings: Settings, listen: Py<PyAny>) -> PyResult<Bound<'_, PyAny>> {
    let Settings { settings, mix, start, openings, out, seconds, games, seed, threads, device, worker_pool } = settings;
    let time = seconds.map(Duration::from_secs_f64);
    let device = Some(device);
    let openings = openings.map(Into::into);
    let listen = Arc::new(listen);
    let summary = background::run(py, GracePeriod::WHILE_SAVING, move |caller| {
        let worker_pool = worker_pool
            .map(|(pool, size)| Arc::new(PythonPool { pool: Arc::new(pool), size, caller: caller.clone() }) as _);
        let options =
            TrainOptions { out, games, time, settings, mix, start, openings, device, seed, threads, worker_pool };
        let tell = |event: Event| {
            let Some(news) = news(event) else { return };
            let listen = Arc::clone(&listen);
            caller.ask(move |py| listen.call1(py, (plain(py, &news)?,)).map(drop));
        };
        caller.monitor(&tell, |monitor| tavola::train(&what, &options, monitor))
    })?;
    plain(py, &summary)
}

fn news(event: Event) -> Option<Value> {
    match event {
        Event::Notice(notice) => Some(notice.into()),
        Event::Checkpoint(Checkpoint { number, seconds, games, metrics, strength, .. }) => {
            let metrics: Value = metrics.scalars().collect();
            Some(
                json!({"number": number, "seconds": seconds, "games": games, "strength": strength, "metrics": metrics}),
            )
        }
        _ => None,
    }
}
