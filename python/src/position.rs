//! `tavola.Position`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArray1, PyArray3};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};
use tavola_env::{Action, Actor, Format, Outcome, Player, Record, RecordParser, Rules};

use crate::convert::exception;
use crate::game::Game;
use crate::raised::caught;

/// It keeps each game's tables, which a column of records would otherwise build for every row.
static PARSER: LazyLock<Mutex<RecordParser>> = LazyLock::new(Mutex::default);

fn kept_parser() -> MutexGuard<'static, RecordParser> {
    PARSER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The lock is not held meanwhile, as a game in Python may itself make positions.
pub fn with_parser<T>(game: Option<Rules>, work: impl FnOnce(&mut RecordParser) -> T) -> T {
    let mut parser = std::mem::take(&mut *kept_parser());
    parser.game = game;
    let result = work(&mut parser);
    *kept_parser() = parser;
    result
}

/// For when a name has come to stand for other rules.
pub fn forget_parsed_games() {
    *kept_parser() = RecordParser::default();
}

#[derive(FromPyObject)]
pub enum GameLike {
    Spec(String),
    Game(Py<Game>),
}

impl GameLike {
    pub fn rules(self) -> PyResult<Rules> {
        caught(|| match self {
            GameLike::Spec(spec) => Rules::parse(&spec).map_err(exception),
            GameLike::Game(game) => Ok(game.get().0.clone()),
        })
    }
}

/// Where a record such as `hex:size=7 d4 c5` ends, after any further `steps`. The record may be a position, or a game in
/// any format that Tavola reads; `game` is for one that names none. It never changes, and in a notebook it draws itself.
#[pyclass(module = "tavola", frozen, from_py_object)]
#[derive(Clone)]
pub struct Position(pub Record);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (record, steps = None, *, game = None))]
    fn new(record: &str, steps: Option<&Bound<'_, PyAny>>, game: Option<GameLike>) -> PyResult<Position> {
        caught(|| {
            let game = game.map(GameLike::rules).transpose()?;
            let position = with_parser(game, |parser| parser.only(record)).map(Position).map_err(exception)?;
            match steps {
                Some(steps) if steps.is_instance_of::<PyString>() => {
                    Err(PyTypeError::new_err("steps is a list of tokens; or write them in the record, after the game"))
                }
                Some(steps) => position.followed_by(steps),
                None => Ok(position),
            }
        })
    }

    /// The position after these steps, each a token or an action.
    #[pyo3(signature = (*steps))]
    fn after(&self, steps: &Bound<'_, PyTuple>) -> PyResult<Position> {
        caught(|| self.clone().followed_by(steps))
    }

    #[getter]
    fn game(&self) -> Game {
        Game(self.0.end().rules().clone())
    }

    /// The tokens that led here, chance's too.
    #[getter]
    fn steps(&self) -> &[String] {
        self.0.steps()
    }

    /// The text of the position that the steps began from, or None for the usual start.
    #[getter]
    fn start(&self) -> Option<String> {
        self.0.start_text()
    }

    /// The position alone as one line, which `Position` reads. None in a game that writes no positions.
    #[getter]
    fn text(&self) -> Option<String> {
        self.0.end().text()
    }

    /// The names of player 0 and player 1, if the record gave them.
    #[getter]
    fn players(&self) -> Option<(String, String)> {
        self.0.players().cloned().map(Into::into)
    }

    /// Why the game ended, in words.
    #[getter]
    fn reason(&self) -> PyResult<Option<String>> {
        caught(|| Ok(self.0.reason()))
    }

    /// The game as the text of a file: "txt", "jsonl", "pgn", "ggf", "obf", "sgf", "hexworld" or "psq".
    fn record_as(&self, format: &str) -> PyResult<String> {
        caught(|| format.parse().and_then(|format: Format| format.write(&self.0)).map_err(exception))
    }

    /// The spec and the steps on one line, as the command reads them.
    #[getter]
    fn record(&self) -> String {
        self.0.to_string()
    }

    /// Who makes the next step: 0, 1, "chance", or None once the game is over.
    #[getter]
    fn actor(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        caught(|| match self.0.end().actor() {
            Actor::Chance => intern!(py, "chance").into_py_any(py),
            actor => actor.player().map(Player::index).into_py_any(py),
        })
    }

    /// "0" or "1" for the winner, "draw", or None while the game goes on. A resignation counts.
    #[getter]
    fn result(&self) -> Option<&'static str> {
        self.0.result().map(Outcome::token)
    }

    /// Each player's score, or zeros in a game that has none.
    #[getter]
    fn score(&self) -> PyResult<(i32, i32)> {
        caught(|| Ok(self.0.end().score().into()))
    }

    /// The tokens of the legal steps.
    #[getter]
    fn legal(&self) -> PyResult<Vec<String>> {
        caught(|| Ok(self.0.end().legal_tokens()))
    }

    /// The probability of each throw if chance is to act, and otherwise nothing.
    #[getter]
    fn odds(&self) -> PyResult<std::collections::BTreeMap<String, f64>> {
        caught(|| {
            Ok({
                let throws = if self.0.end().actor() == Actor::Chance { self.0.end().legal() } else { Vec::new() };
                throws.into_iter().map(|throw| (self.0.end().token(throw), self.0.end().odds(throw))).collect()
            })
        })
    }

    /// The number that a legal step has in masks and environments, given its token or that number.
    pub fn action(&self, step: &Bound<'_, PyAny>) -> PyResult<Action> {
        caught(|| {
            if let Ok(token) = step.cast::<PyString>() {
                return self.0.end().action(token.to_str()?).map_err(exception);
            }
            let Ok(number) = step.extract::<i64>() else {
                let kind = step.get_type().name()?;
                return Err(PyTypeError::new_err(format!("a step is a token (str) or an action (int), not {kind}")));
            };
            let refusal = || PyValueError::new_err(format!("action {number} is not legal here; see `mask()`"));
            self.0.end().legal().into_iter().find(|&action| i64::from(action) == number).ok_or_else(refusal)
        })
    }

    /// The token of a legal action.
    fn token(&self, action: &Bound<'_, PyAny>) -> PyResult<String> {
        caught(|| Ok(self.0.end().token(self.action(action)?)))
    }

    /// Planes × ranks × files as `player` sees the game: by default the player to move, or else player 0.
    #[pyo3(signature = (player = None))]
    fn observation<'py>(&self, py: Python<'py>, player: Option<i64>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        caught(|| {
            let viewer = player.map_or(Ok(self.0.end().actor().player().unwrap_or(Player::Zero)), numbered)?;
            Ok(self.0.end().observation(viewer).into_pyarray(py))
        })
    }

    /// Which actions the player to move has.
    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        caught(|| {
            Ok({
                let mut mask = vec![false; self.0.end().rules().encoding().action_count()];
                self.0.end().write_mask(&mut mask);
                mask.into_pyarray(py)
            })
        })
    }

    /// The picture, as an SVG document.
    fn svg(&self) -> PyResult<String> {
        caught(|| Ok(self.0.end().scene().svg(&self.0.end().standing(), None)))
    }

    /// The picture, as rows × columns × RGB. Its size is the same throughout a game.
    fn image<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        caught(|| {
            let svg = self.0.end().scene().svg(&self.0.end().standing(), Some(&self.0.end().rules().start().scene()));
            py.import("tavola._paint")?.call_method1("paint", (svg,))
        })
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg()
    }

    fn __str__(&self) -> PyResult<String> {
        caught(|| Ok(format!("{}\n {}", self.0.end().scene(), self.0.standing())))
    }

    fn __repr__(&self) -> String {
        format!("Position({:?})", self.record())
    }

    fn __eq__(&self, other: &Position) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.tokens().hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Position>(), (serde_json::json!(self.0).to_string(),))
    }
}

impl Position {
    fn followed_by(mut self, steps: &Bound<'_, PyAny>) -> PyResult<Position> {
        for step in steps.try_iter()? {
            let step = step?;
            // A continuous step may have a token and no action.
            let token =
                step.extract::<&str>().map(|token| token.trim().to_lowercase()).or_else(|_| self.token(&step))?;
            let number = self.0.steps().len() + 1;
            self.0.push(&token).map_err(|error| exception(error.at(format_args!("step {number}"))))?;
        }
        Ok(self)
    }
}

pub fn numbered(player: i64) -> PyResult<Player> {
    let known = Player::BOTH.into_iter().find(|known| known.index() as i64 == player);
    known.ok_or_else(|| PyValueError::new_err(format!("a player is 0 or 1, not {player}")))
}
