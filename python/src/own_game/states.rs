//! A Python game's states. Each answer of its methods is checked, and then kept, since a search asks again and again.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping};
use tavola_env::{Action, Actor, Feature, Outcome, Player, derive_seed};

use super::description::Description;
use super::key::Key;
use super::numbers::Numbers;
use crate::raised::or_raise;

/// How many of the latest steps are kept, with the states that they lead to.
const KEPT_STEPS: usize = 1 << 14;
/// Far above the largest turn limit, and its throws.
const LONGEST_GAME: u32 = 100_000;

#[derive(Clone)]
pub struct State {
    pub node: Arc<Node>,
    /// Those that led here. They are no part of what it is.
    pub steps: u32,
}

pub struct Node {
    pub value: Py<PyAny>,
    key: Key,
    is_mutable: bool,
    pub outcome: Option<Outcome>,
    turn: OnceLock<Turn>,
    observations: [OnceLock<Vec<Feature>>; 2],
    score: OnceLock<[i32; 2]>,
}

/// Who acts, and how they may.
pub struct Turn {
    pub actor: Actor,
    pub legal: Vec<Action>,
    /// Beside `legal`, if chance acts.
    pub odds: Vec<f64>,
}

type KeptStep = Mutex<Option<(Key, Action, Arc<Node>)>>;

pub struct States {
    pub game: Description,
    kept: Vec<KeptStep>,
}

/// Unlike `get_or_init`, it never waits for another thread, which may itself be waiting for the GIL.
fn remembered<T>(cell: &OnceLock<T>, ask: impl FnOnce(Python<'_>) -> PyResult<T>) -> &T {
    cell.get().unwrap_or_else(|| {
        let answer = or_raise(ask);
        cell.get_or_init(|| answer)
    })
}

/// `True` and `False` are more likely a mistake than a player.
fn player(value: &Bound<'_, PyAny>) -> Option<Player> {
    Player::BOTH.get(value.extract::<usize>().ok().filter(|_| !value.is_instance_of::<PyBool>())?).copied()
}

fn is_word(value: &Bound<'_, PyAny>, word: &str) -> bool {
    value.extract::<&str>().is_ok_and(|text| text == word)
}

impl States {
    pub fn new(game: Description) -> States {
        States { game, kept: std::iter::repeat_with(Mutex::default).take(KEPT_STEPS).collect() }
    }

    pub fn node(&self, value: Bound<'_, PyAny>) -> PyResult<Arc<Node>> {
        let py = value.py();
        let (key, is_mutable) = self.key(&value)?;
        let winner = self.game.winner.bind(py).call1((&value,))?;
        let outcome = match &winner {
            winner if winner.is_none() => None,
            winner if is_word(winner, "draw") => Some(Outcome::Draw),
            winner => {
                let refusal =
                    || self.game.bad_answer("winner", winner, r#"0, 1, "draw", or None while the game goes on"#);
                Some(Outcome::Win(player(winner).ok_or_else(refusal)?))
            }
        };
        let (turn, observations, score) = Default::default();
        Ok(Arc::new(Node { value: value.unbind(), key, is_mutable, outcome, turn, observations, score }))
    }

    fn key(&self, value: &Bound<'_, PyAny>) -> PyResult<(Key, bool)> {
        match &self.game.key {
            Some(method) => Ok((Key::of(&method.bind(value.py()).call1((value,))?)?.0, true)),
            None => Key::of(value),
        }
    }

    /// The state that `method` makes of another, which it must leave as it is.
    pub fn derived<'py>(
        &self,
        from: &Node,
        (name, method): (&str, &Bound<'py, PyAny>),
        argument: impl IntoPyObject<'py>,
    ) -> PyResult<Arc<Node>> {
        let before = from.value.bind(method.py());
        let after = method.call1((before, argument))?;
        let class = &self.game.class_name;
        if from.is_mutable && self.key(before)?.0 != from.key {
            let problem =
                format!("{class}.{name} has changed the state that it was given; change a copy, and return that");
            return Err(PyValueError::new_err(problem));
        }
        if after.is_none() {
            return Err(self.game.bad_answer(name, &after, "the new state"));
        }
        self.node(after)
    }

    pub fn after(&self, State { node, steps }: &State, action: Action) -> State {
        if *steps >= LONGEST_GAME {
            let problem =
                format!("a game has not ended after {steps} steps; give {} a `max_turns`", self.game.class_name);
            return or_raise(|_| Err(PyValueError::new_err(problem)));
        }
        let slot = &self.kept[derive_seed(node.key.0[0], action.into()) as usize % KEPT_STEPS];
        let slot = || slot.lock().unwrap_or_else(PoisonError::into_inner);
        let kept =
            slot().as_ref().filter(|kept| (kept.0, kept.1) == (node.key, action)).map(|kept| Arc::clone(&kept.2));
        let node = kept.unwrap_or_else(|| {
            or_raise(|py| {
                let next = self.derived(node, ("play", self.game.play.bind(py)), action)?;
                // Freeing a state may run Python code, so the lock must be gone by then.
                let _evicted = slot().replace((node.key, action, Arc::clone(&next)));
                Ok(next)
            })
        });
        State { node, steps: steps + 1 }
    }

    /// In a state in which the game goes on.
    pub fn turn<'a>(&self, node: &'a Node) -> &'a Turn {
        remembered(&node.turn, |py| {
            let state = node.value.bind(py);
            let actor = self.game.actor.bind(py).call1((state,))?;
            match (player(&actor), &self.game.odds) {
                (Some(mover), _) => Ok(Turn { actor: mover.into(), legal: self.legal(state)?, odds: Vec::new() }),
                (None, Some(odds)) if is_word(&actor, "chance") => self.throws(&odds.bind(py).call1((state,))?),
                _ => Err(self.game.bad_answer(
                    "actor",
                    &actor,
                    r#"0 or 1, or "chance" in a game with `throws` and `odds`"#,
                )),
            }
        })
    }

    fn legal(&self, state: &Bound<'_, PyAny>) -> PyResult<Vec<Action>> {
        let answer = self.game.legal.bind(state.py()).call1((state,))?;
        let count = self.game.steps.len();
        let refusal = |given: &Bound<'_, PyAny>| {
            let wanted = format!("at least one action, each once, as an index into `steps` from 0 to {}", count - 1);
            self.game.bad_answer("legal", given, &format!("{wanted}; a pass is a step too"))
        };
        let actions = answer.try_iter().map_err(|_| refusal(&answer))?.map(|action| {
            let action = action?;
            let is_flag = action.is_instance_of::<PyBool>();
            action
                .extract::<Action>()
                .ok()
                .filter(|&index| usize::from(index) < count && !is_flag)
                .ok_or_else(|| refusal(&action))
        });
        let mut legal = actions.collect::<PyResult<Vec<_>>>()?;
        // A set has no order of its own, and a seed should fix the games.
        legal.sort_unstable();
        if legal.is_empty() || legal.array_windows().any(|[one, next]| one == next) {
            return Err(refusal(&answer));
        }
        Ok(legal)
    }

    fn throws(&self, answer: &Bound<'_, PyAny>) -> PyResult<Turn> {
        let count = self.game.throws.len();
        let read = || {
            let mut pairs: Vec<(Action, f64)> = answer.cast::<PyMapping>().ok()?.items().ok()?.extract().ok()?;
            pairs.retain(|&(_, odds)| odds != 0.0);
            pairs.sort_by_key(|&(throw, _)| throw);
            let are_throws = pairs.iter().all(|&(throw, odds)| usize::from(throw) < count && odds > 0.0);
            (are_throws && (pairs.iter().map(|&(_, odds)| odds).sum::<f64>() - 1.0).abs() < 1e-6).then_some(pairs)
        };
        let wanted = "a dictionary from indices into `throws` to probabilities that sum to 1";
        let (legal, odds) = read().ok_or_else(|| self.game.bad_answer("odds", answer, wanted))?.into_iter().unzip();
        Ok(Turn { actor: Actor::Chance, legal, odds })
    }

    pub fn observation<'a>(&self, node: &'a Node, viewer: Player) -> &'a [Feature] {
        remembered::<Vec<_>>(&node.observations[viewer.index()], |py| {
            let answer = self.game.observe.bind(py).call1((&node.value, viewer.index()))?;
            let Numbers { count, active, has_other } = Numbers::of(&answer)?;
            let Description { class_name, planes, ranks, files, globals, .. } = &self.game;
            let given = match active.iter().find(|feature| !(-1.0..=1.0).contains(&feature.value)) {
                _ if has_other => "something that is no number".into(),
                _ if count != self.game.observed() => format!("{count} numbers"),
                Some(feature) => format!("the number {}", feature.value),
                None => return Ok(active),
            };
            Err(PyValueError::new_err(format!(
                "{class_name}.observe gave {given}; it must give {} numbers from -1 to 1: {} `planes` of {ranks} ranks and \
                 {files} files, and then {} `globals`",
                self.game.observed(),
                planes.len(),
                globals.len()
            )))
        })
    }

    pub fn score(&self, node: &Node) -> [i32; 2] {
        let Some(method) = &self.game.score else { return [0; 2] };
        *remembered(&node.score, |py| {
            let answer = method.bind(py).call1((&node.value,))?;
            answer
                .extract()
                .map_err(|_| self.game.bad_answer("score", &answer, "two whole numbers, one for each player"))
        })
    }
}

impl PartialEq for State {
    fn eq(&self, other: &State) -> bool {
        self.node.key == other.node.key
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.node.key.hash(hasher);
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.key.fmt(f)
    }
}
