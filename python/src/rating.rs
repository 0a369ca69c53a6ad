//! `tavola.match` and `tavola.ladder`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use serde::Serialize;
use tavola::{Error, Event, GameRecord, LadderOptions, MatchOptions, Monitor, Sprt, TimeControl};

use crate::agent::Entrant;
use crate::background::{self, Caller, GracePeriod};
use crate::convert::{exception, plain};
use crate::game::Game;
use crate::records::OpeningsLike;

#[derive(Serialize)]
struct WithRecords<T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<Vec<GameRecord>>,
}

/// Runs a job, and adds its games to the result if they are `wanted`.
fn with_records<T>(
    caller: &Caller,
    wanted: bool,
    job: impl FnOnce(Monitor) -> Result<T, Error>,
) -> Result<WithRecords<T>, Error> {
    let records = Mutex::new(Vec::new());
    let keep = |event: Event| {
        if let Event::Game(game) = event {
            records.lock().unwrap_or_else(PoisonError::into_inner).push(game);
        }
    };
    let result = caller.monitor(&keep, job)?;
    Ok(WithRecords { result, records: records.into_inner().ok().filter(|_| wanted) })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct MatchSettings {
    games: Option<u64>,
    sprt: Option<[f64; 2]>,
    clock: Option<[f64; 2]>,
    search_threads: Option<[usize; 2]>,
    openings: Option<OpeningsLike>,
    records: bool,
    seed: Option<u64>,
    threads: Option<usize>,
}

#[pyfunction]
pub fn play_match<'py>(
    py: Python<'py>,
    game: &Game,
    entrants: [Entrant; 2],
    settings: MatchSettings,
) -> PyResult<Bound<'py, PyAny>> {
    let MatchSettings { games, sprt, clock, search_threads, openings, records, seed, threads } = settings;
    let openings = openings.map(Into::into);
    let sprt = sprt.map(|[elo0, elo1]| Sprt::new(elo0, elo1)).transpose().map_err(exception)?;
    let clock = clock.map(|[time, increment]| TimeControl::new(time, increment)).transpose().map_err(exception)?;
    let options =
        MatchOptions { games, sprt, clock, search_threads, openings, records, outputs: Vec::new(), seed, threads };
    let rules = game.0.clone();
    let result = background::run(py, GracePeriod::BRIEF, move |caller| {
        let agents = entrants.map(|entrant| entrant.for_caller(caller));
        with_records(caller, records, |monitor| tavola::play_match(&rules, agents, &options, monitor))
    })?;
    plain(py, &result)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct LadderSettings {
    out: Option<PathBuf>,
    games: Option<u64>,
    seconds: Option<f64>,
    top: u32,
    sims: Option<u32>,
    checkpoints: usize,
    openings: Option<OpeningsLike>,
    records: bool,
    seed: Option<u64>,
    threads: Option<usize>,
}

#[pyfunction]
pub fn ladder(
    py: Python<'_>,
    subject: String,
    entrants: Vec<Entrant>,
    settings: LadderSettings,
) -> PyResult<Bound<'_, PyAny>> {
    let LadderSettings { out, games, seconds, top, sims, checkpoints, openings, records, seed, threads } = settings;
    let openings = openings.map(Into::into);
    let time = seconds.map(Duration::from_secs_f64);
    let outputs = Vec::new();
    let options = LadderOptions { out, games, time, top, sims, checkpoints, openings, records, outputs, seed, threads };
    let result = background::run(py, GracePeriod::WHILE_SAVING, move |caller| {
        let agents = entrants.into_iter().map(|entrant| entrant.for_caller(caller)).collect();
        let rated = with_records(caller, records, |monitor| tavola::ladder(&subject, agents, &options, monitor))?;
        rated.result.warnings.iter().for_each(|warning| caller.warn(warning.clone()));
        Ok(rated)
    })?;
    plain(py, &result)
}
