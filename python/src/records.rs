//! Files of records, and the places where games start.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use tavola::{Error, Format, Openings, Record, RecordReader, Rules};

use crate::convert::exception;
use crate::position::{GameLike, Position, with_parser};
use crate::raised::caught;

/// The games of a file, one at a time. After a `ValueError` for one game in another program's format, it goes on.
#[pyclass(module = "tavola._native", frozen)]
pub struct Records(Mutex<RecordReader>);

#[pymethods]
impl Records {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, game: Option<GameLike>) -> PyResult<Records> {
        caught(|| {
            let game = game.map(GameLike::rules).transpose()?;
            py.detach(|| RecordReader::open(&path, game)).map(|reader| Records(reader.into())).map_err(exception)
        })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Position>> {
        caught(|| {
            let record = py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next());
            record.transpose().map(|record| record.map(Position)).map_err(exception)
        })
    }
}

#[pyfunction]
pub fn write(py: Python<'_>, path: PathBuf, games: Vec<Position>) -> PyResult<()> {
    caught(|| {
        let write = || -> Result<(), Error> {
            tavola_arena::check_outputs(std::slice::from_ref(&path), &[], None)?;
            let format = Format::of_path(&path)?;
            let text: String = games.iter().map(|game| format.write(&game.0)).collect::<Result<_, _>>()?;
            Ok(tavola_store::write(&path, text.as_bytes())?)
        };
        py.detach(write).map_err(exception)
    })
}

/// Where an environment's games start, from the text of a position or a record.
pub fn opening(rules: &Rules, start: Option<&str>) -> PyResult<Arc<Record>> {
    let record = start.map(|text| with_parser(None, |parser| parser.start(rules, text))).transpose();
    record.and_then(|record| tavola_env::Episode::opening_of(rules, record.as_ref())).map_err(exception)
}

#[derive(FromPyObject)]
pub enum OpeningsLike {
    File(PathBuf),
    Records(Vec<String>),
}

impl From<OpeningsLike> for Openings {
    fn from(openings: OpeningsLike) -> Openings {
        match openings {
            OpeningsLike::File(path) => Openings::File(path),
            OpeningsLike::Records(texts) => Openings::Records(texts),
        }
    }
}
