//! The games behind `tavola.VecEnv`. Each call fills new buffers without the GIL, and NumPy then takes them over.

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use tavola_env::{Episode, Episodes, InputError, Rng, Rules, Sheet, derive_seed};

use crate::convert::exception;
use crate::episode::{Saved, saved};
use crate::game::Game;
use crate::position::Position;
use crate::raised::{Soundness, caught};

/// The games, and the state of the samples' generator.
type SavedBatch = (Vec<Saved>, u64);

#[pyclass(module = "tavola._native")]
#[derive(Clone)]
pub struct Batch {
    episodes: Episodes,
    /// For [`Batch::sample`], apart from the dice.
    rng: Rng,
    soundness: Soundness,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python<'_>, game: &Game, count: usize) -> PyResult<Batch> {
        caught(|| {
            let episodes = py.detach(|| Episodes::new(&game.0, count)).map_err(exception)?;
            Ok(Batch { episodes, rng: Rng::new(), soundness: Soundness::default() })
        })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>, start: Option<&str>) -> PyResult<Bound<'py, PyTuple>> {
        let opening = caught(|| crate::records::opening(self.rules(), start))?;
        self.soundness = Soundness::default();
        seed.inspect(|&seed| self.rng.seed(derive_seed(seed, u64::MAX)));
        self.advance(py, |episodes, rows| {
            episodes.reset(&opening, seed, rows);
            Ok(())
        })
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray1<i64>) -> PyResult<Bound<'py, PyTuple>> {
        // Without the GIL, another thread could write to the caller's array.
        let actions = actions.as_array().to_vec();
        self.advance(py, |episodes, rows| episodes.step(&actions, rows))
    }

    fn step_controls<'py>(&mut self, py: Python<'py>, values: PyReadonlyArray2<f64>) -> PyResult<Bound<'py, PyTuple>> {
        let values = values.to_owned_array();
        self.advance(py, |episodes, rows| episodes.step_near_controls(values.view(), rows))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let Batch { episodes, rng, .. } = self;
        let draw = |episode: &Episode| rng.choice(episode.legal()).map_or(0, |&action| action.into());
        py.detach(|| episodes.all().iter().map(draw).collect::<Vec<i64>>()).into_pyarray(py)
    }

    fn position(&self, game: i64) -> PyResult<Position> {
        self.soundness.check()?;
        caught(|| {
            let all = self.episodes.all();
            let refusal = || PyIndexError::new_err(format!("the games are 0 to {}, not {game}", all.len() - 1));
            Ok(Position(usize::try_from(game).ok().and_then(|game| all.get(game)).ok_or_else(refusal)?.record()))
        })
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Batch {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Game, usize), SavedBatch)> {
        self.soundness.check()?;
        let games: Vec<Saved> = caught(|| Ok(py.detach(|| self.episodes.all().iter().map(saved).collect())))?;
        Ok((py.get_type::<Batch>(), (Game(self.rules().clone()), games.len()), (games, self.rng.get_seed())))
    }

    fn __setstate__(&mut self, py: Python<'_>, state: SavedBatch) -> PyResult<()> {
        caught(|| {
            let (games, rng) = state;
            let resume = |(tokens, opening, dice)| Episode::resume(self.rules(), tokens, opening, dice);
            let resumed = py.detach(|| games.into_iter().map(resume).collect::<Result<_, _>>()).map_err(exception)?;
            self.episodes.replace(resumed).map_err(exception)?;
            self.rng.seed(rng);
            Ok(())
        })
    }
}

impl Batch {
    fn rules(&self) -> &Rules {
        self.episodes.all()[0].position().rules()
    }

    fn advance<'py>(
        &mut self,
        py: Python<'py>,
        change: impl FnOnce(&mut Episodes, &mut Rows) -> Result<(), InputError> + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        self.soundness.change(|| {
            let mut rows = Rows::new(&self.episodes);
            py.detach(|| change(&mut self.episodes, &mut rows)).map_err(exception)?;
            rows.into_arrays(py)
        })
    }
}

/// Each buffer grows by a row at a time, so that memory is written once and never cleared ahead.
struct Rows {
    shape: [usize; 3],
    action_count: usize,
    players: Vec<i8>,
    observations: Vec<f32>,
    masks: Vec<bool>,
    rewards: Vec<f32>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
    final_observations: Vec<f32>,
}

impl Rows {
    fn new(episodes: &Episodes) -> Rows {
        let count = episodes.all().len();
        let encoding = episodes.all()[0].position().rules().encoding();
        let shape = encoding.shape();
        let action_count = encoding.action_count();
        Rows {
            shape,
            action_count,
            players: Vec::with_capacity(count),
            observations: Vec::with_capacity(count * shape.iter().product::<usize>()),
            masks: Vec::with_capacity(count * action_count),
            rewards: Vec::with_capacity(2 * count),
            terminated: Vec::with_capacity(count),
            truncated: Vec::with_capacity(count),
            final_observations: Vec::new(),
        }
    }

    /// In the order of the fields of `tavola.TimeSteps`.
    fn into_arrays(self, py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
        let count = self.players.len();
        let [planes, ranks, files] = self.shape;
        let ended = self.final_observations.len() / (planes * ranks * files);
        let arrays = (
            self.players.into_pyarray(py),
            self.observations.into_pyarray(py).reshape([count, planes, ranks, files])?,
            self.masks.into_pyarray(py).reshape([count, self.action_count])?,
            self.rewards.into_pyarray(py).reshape([count, 2])?,
            self.terminated.into_pyarray(py),
            self.truncated.into_pyarray(py),
            self.final_observations.into_pyarray(py).reshape([ended, planes, ranks, files])?,
        );
        arrays.into_pyobject(py)
    }
}

impl Sheet for Rows {
    fn write_result(&mut self, _: usize, episode: &Episode) {
        let is_over = episode.legal().is_empty();
        self.rewards.extend(if is_over { episode.rewards() } else { [0.0; 2] });
        self.terminated.push(is_over);
        self.truncated.push(is_over && episode.is_truncated());
        if is_over {
            episode.write_observation(new_row(&mut self.final_observations, self.shape.iter().product()));
        }
    }

    fn write_turn(&mut self, _: usize, episode: &Episode) {
        self.players.push(episode.viewer().index() as i8);
        episode.write_observation(new_row(&mut self.observations, self.shape.iter().product()));
        episode.write_mask(new_row(&mut self.masks, self.action_count));
    }
}

fn new_row<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    let start = buffer.len();
    buffer.resize(start + length, T::default());
    &mut buffer[start..]
}
