//! `tavola.match` and `tavola.ladder`. Python has checked the settings.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use serde::Serialize;
use tavola_arena::{GameRecord, Match, Sitting, Sprt};

use crate::agent::Entrant;
use crate::background::{self, Patience};
use crate::convert::{exception, plain};
use crate::game::Game;

#[derive(Serialize)]
struct WithRecords<T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<Vec<GameRecord>>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct MatchSettings {
    games: Option<u64>,
    sprt: Option<[f64; 2]>,
    records: bool,
    seed: u64,
    threads: usize,
}

#[pyfunction]
pub fn play_match<'py>(
    py: Python<'py>,
    game: &Game,
    entrants: [Entrant; 2],
    settings: MatchSettings,
) -> PyResult<Bound<'py, PyAny>> {
    let (MatchSettings { games, sprt, records, seed, threads }, rules) = (settings, game.0.clone());
    let sprt = sprt.map(|[elo0, elo1]| Sprt::new(elo0, elo1)).transpose().map_err(exception)?;
    let result = background::run(py, threads, Patience::BRIEF, move |caller| {
        let [first, second] = entrants;
        let (first, second) = (first.load(&rules, caller)?, second.load(&rules, caller)?);
        let stop = &|| caller.is_stopped();
        first.check_plays_whole_games(stop)?;
        second.check_plays_whole_games(stop)?;
        let contest = Match::new(&first, &second, games.unwrap_or(Match::usual_games(sprt)), seed).with_sprt(sprt);
        let mut records = records.then(Vec::new);
        let result = contest.summarise(stop, records.as_mut(), |_, forfeits| {
            forfeits.iter().for_each(|forfeit| caller.warn(forfeit.to_string()));
        })?;
        Ok(WithRecords { result, records })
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
    records: bool,
    seed: u64,
    threads: usize,
}

#[pyfunction]
pub fn ladder(
    py: Python<'_>,
    subject: String,
    entrants: Vec<Entrant>,
    settings: LadderSettings,
) -> PyResult<Bound<'_, PyAny>> {
    let LadderSettings { out, games, seconds, top, sims, checkpoints, records, seed, threads } = settings;
    let time = seconds.map(Duration::from_secs_f64);
    let sitting = Sitting { subject, out, outputs: Vec::new(), games, time, top, sims, checkpoints, seed };
    let result = background::run(py, threads, Patience::WHILE_SAVING, move |caller| {
        let loaders = entrants.into_iter().map(|entrant| |rules: &_| entrant.load(rules, caller));
        let stop = &|| caller.is_stopped();
        let (mut ladder, effort) = sitting.open(loaders, stop, &|warning| caller.warn(warning))?;
        if effort.pairs > 0 {
            ladder.play(effort, stop, |_| {})?.into_iter().for_each(|why| caller.warn(why));
        }
        let (result, mut records) = (ladder.standings(), records.then(Vec::new));
        result.warnings.iter().for_each(|warning| caller.warn(warning.clone()));
        if let Some(records) = &mut records {
            ladder.for_each_game(|game| records.push(game))?;
        }
        Ok(WithRecords { result, records })
    })?;
    plain(py, &result)
}
