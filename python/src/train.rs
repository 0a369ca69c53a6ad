//! `tavola.train`. Python has checked the settings.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pyo3::prelude::*;
use serde_json::{Value, json};
use tavola_train::{Allowance, Report, TrainOptions};

use crate::background::{self, Patience};
use crate::convert::plain;
use crate::crew::PythonCrew;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    /// Each is `KEY=VALUE`.
    settings: Vec<String>,
    start: Option<String>,
    out: Option<PathBuf>,
    seconds: Option<f64>,
    games: Option<u64>,
    seed: Option<u64>,
    threads: usize,
    device: String,
    /// What plays on Ray, and how many orders it takes at once.
    crew: Option<(Py<PyAny>, usize)>,
}

/// `listen` gets each notice as a string, and each checkpoint as a dictionary.
#[pyfunction]
pub fn train(py: Python<'_>, what: String, settings: Settings, listen: Py<PyAny>) -> PyResult<Bound<'_, PyAny>> {
    let Settings { settings, start, out, seconds, games, seed, threads, device, crew } = settings;
    let spell_out = |folder: &str| format!("out={folder:?}");
    let options = TrainOptions { what, out, settings, seed, start, device, spell_out };
    let listen = Arc::new(listen);
    let allowance = Allowance { time: seconds.map(Duration::from_secs_f64), games }.or_usual();
    let summary = background::run(py, threads, Patience::WHILE_SAVING, move |caller| {
        let (mut request, folder) = options.resolve()?;
        if let Some((crew, size)) = crew {
            request = request.played_by(Arc::new(PythonCrew { crew: Arc::new(crew), size, caller: caller.clone() }));
        }
        tavola_train::train(&request, &folder, allowance, &caller.stop, &|report| {
            let (Some(news), listen) = (news(report), Arc::clone(&listen)) else { return };
            caller.ask(move |py| listen.call1(py, (plain(py, &news)?,)).map(drop));
        })
    })?;
    plain(py, &summary)
}

fn news(report: Report) -> Option<Value> {
    match report {
        Report::Notice(notice) => Some(notice.into()),
        Report::Checkpoint { number, seconds, games, metrics, strength, .. } => {
            let metrics: Value = metrics.scalars().collect();
            Some(
                json!({"number": number, "seconds": seconds, "games": games, "strength": strength, "metrics": metrics}),
            )
        }
        _ => None,
    }
}
