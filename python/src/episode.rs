//! The game behind a PettingZoo or a Gymnasium environment.

use numpy::{IntoPyArray, PyArray1, PyArray3};
use pyo3::prelude::*;
use pyo3::types::PyType;
use tavola_env::Record;

use crate::convert::exception;
use crate::game::Game;
use crate::position::{Position, numbered};
use crate::raised::{Soundness, caught};
use crate::records;

/// A game as it is pickled: its tokens, how many of them are its opening, and the state of its dice.
pub type Saved = (Vec<String>, usize, u64);

pub fn saved(episode: &tavola_env::Episode) -> Saved {
    (episode.record().tokens().to_vec(), episode.opening().tokens().len(), episode.dice())
}

#[pyclass(module = "tavola._native")]
#[derive(Clone)]
pub struct Episode {
    episode: tavola_env::Episode,
    /// As far as anyone has asked for it.
    record: Record,
    soundness: Soundness,
}

#[pymethods]
impl Episode {
    #[new]
    fn new(game: &Game, seed: u64) -> PyResult<Episode> {
        let episode = caught(|| Ok(tavola_env::Episode::new(&game.0, seed)))?;
        Ok(Episode { episode, record: Record::new(&game.0), soundness: Soundness::default() })
    }

    fn restart(&mut self, seed: Option<u64>, start: Option<&str>) -> PyResult<()> {
        let opening = caught(|| records::opening(self.record.rules(), start))?;
        self.soundness = Soundness::default();
        self.soundness.change(|| {
            self.episode.restart_from(opening, seed);
            self.record = self.episode.opening().clone();
            Ok(())
        })
    }

    fn play(&mut self, action: i64) -> PyResult<()> {
        self.soundness.change(|| self.episode.check(action).map(|action| self.episode.play(action)).map_err(exception))
    }

    fn play_token(&mut self, token: &str) -> PyResult<()> {
        self.soundness.change(|| self.episode.play_token(token).map_err(exception))
    }

    fn play_controls(&mut self, values: Vec<f64>) -> PyResult<()> {
        self.soundness.change(|| self.episode.play_near_controls(&values).map_err(exception))
    }

    fn observation<'py>(&self, py: Python<'py>, player: i64) -> PyResult<Bound<'py, PyArray3<f32>>> {
        caught(|| Ok(self.episode.position().observation(numbered(player)?).into_pyarray(py)))
    }

    /// All zeros for the player who is not to move.
    fn mask<'py>(&self, py: Python<'py>, player: usize) -> Bound<'py, PyArray1<i8>> {
        let mut mask = vec![0; self.record.rules().encoding().action_count()];
        if player == self.player() {
            self.episode.legal().iter().for_each(|&action| mask[usize::from(action)] = 1);
        }
        mask.into_pyarray(py)
    }

    fn position(&mut self) -> PyResult<Position> {
        self.soundness.change(|| {
            self.episode.complete(&mut self.record);
            Ok(Position(self.record.clone()))
        })
    }

    #[getter]
    fn player(&self) -> usize {
        self.episode.viewer().index()
    }

    #[getter]
    fn rewards(&self) -> (f32, f32) {
        self.episode.rewards().into()
    }

    #[getter]
    fn terminated(&self) -> bool {
        self.episode.is_terminated()
    }

    #[getter]
    fn truncated(&self) -> bool {
        self.episode.is_truncated()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Episode {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Game, u64), Saved)> {
        self.soundness.check()?;
        caught(|| Ok((py.get_type::<Episode>(), (Game(self.record.rules().clone()), 0), saved(&self.episode))))
    }

    fn __setstate__(&mut self, state: Saved) -> PyResult<()> {
        caught(|| {
            let (tokens, opening, dice) = state;
            self.episode =
                tavola_env::Episode::resume(self.record.rules(), tokens, opening, dice).map_err(exception)?;
            self.record = self.episode.opening().clone();
            Ok(())
        })
    }
}
