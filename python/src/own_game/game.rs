//! An instance of a Python class, as a [`Game`].

use std::sync::Arc;

use pyo3::prelude::*;
use tavola_env::scene::{Scene, Shape, Side};
use tavola_env::{Action, Actor, Cell, Features, Flow, Game, InputError, Layout, Limits, Player, Step, Symmetry};

use super::description::Description;
use super::states::{Node, State, States};
use crate::raised::or_raise;

/// Without a second view, nothing else may tell a network which way it is playing.
const SIDE: &str = "is player 1";

pub struct Definition {
    states: States,
    start: Arc<Node>,
    sides: [Side; 2],
    symmetries: Vec<Symmetry>,
    second_view: Option<Symmetry>,
}

pub struct PythonGame(pub Arc<Definition>);

impl Definition {
    pub fn new(game: Description, sides: [Side; 2]) -> Result<Definition, InputError> {
        let generators: Vec<_> = game.symmetries.iter().map(|name| game.symmetry(name)).collect::<Result<_, _>>()?;
        let symmetries = Symmetry::group(game.grid(), &generators);
        let second_view = game.second_view.as_deref().map(|name| game.symmetry(name)).transpose()?;
        let states = States::new(game);
        let start = or_raise(|py| states.node(states.game.start.bind(py).call0()?));
        if start.outcome.is_some() {
            let class = &states.game.class_name;
            return Err(InputError::new(format!(
                "the game is over at its start; {class}.winner must give None while it goes on"
            )));
        }
        Ok(Definition { states, start, sides, symmetries, second_view })
    }
}

impl PythonGame {
    fn description(&self) -> &Description {
        &self.0.states.game
    }

    /// Each piece's cell, its owner and the text on it.
    fn pieces(&self, state: &State) -> Vec<(Cell, Option<Player>, String)> {
        let game = self.description();
        let cells = game.grid().len();
        let Some(method) = &game.pieces else {
            let features =
                self.0.states.observation(&state.node, Player::Zero).iter().map(|feature| feature.index as usize);
            let shown = features.filter(|&index| index < cells * game.planes.len().min(2));
            return shown.map(|index| (index % cells, Some(Player::BOTH[index / cells]), String::new())).collect();
        };
        or_raise(|py| {
            let read = |piece: PyResult<Bound<'_, PyAny>>| {
                let piece = piece?;
                let parts = piece.extract::<(Cell, Option<usize>, String)>().ok();
                let parts = parts.filter(|&(cell, owner, _)| cell < cells && owner.is_none_or(|owner| owner < 2));
                let wanted = "pieces as (cell, 0 or 1 or None, text)";
                let (cell, owner, text) = parts.ok_or_else(|| game.bad_answer("pieces", &piece, wanted))?;
                Ok((cell, owner.map(|owner| Player::BOTH[owner]), text))
            };
            method.bind(py).call1((&state.node.value,))?.try_iter()?.map(read).collect()
        })
    }
}

impl Game for PythonGame {
    type State = State;

    fn start(&self) -> State {
        State { node: Arc::clone(&self.0.start), steps: 0 }
    }

    fn actor(&self, state: &State) -> Actor {
        if state.node.outcome.is_some() { Actor::Nobody } else { self.0.states.turn(&state.node).actor }
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend(&self.0.states.turn(&state.node).legal);
    }

    /// Each step of a player is a turn, so that a limit ends even a game in which one of them moves for ever.
    fn play(&self, state: &mut State, action: Action) -> Flow {
        let flow = if self.actor(state) == Actor::Chance { Flow::SameTurn } else { Flow::NextTurn };
        *state = self.0.states.after(state, action);
        state.node.outcome.map_or(flow, Flow::Over)
    }

    fn steps(&self) -> Vec<Step> {
        self.description().steps()
    }

    fn layout(&self) -> Layout {
        let game = self.description();
        let mut layout = Layout::new(game.grid(), &[], &[]);
        layout.version = game.version;
        layout.planes.clone_from(&game.planes);
        layout.globals.clone_from(&game.globals);
        layout.globals.extend(self.0.second_view.is_none().then(|| SIDE.into()));
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        // A feature's index counts on from the first plane, through the others and the globals.
        for feature in self.0.states.observation(&state.node, viewer) {
            features.amount(0, feature.index as usize, feature.value);
        }
        features.flag(self.description().globals.len(), viewer == Player::One && self.0.second_view.is_none());
    }

    fn scene(&self, state: &State) -> Scene {
        let game = self.description();
        let mut scene = Scene::of_grid(self.0.sides, game.grid(), Shape::Square);
        for (cell, owner, text) in self.pieces(state) {
            scene.put(cell, owner).text = Some(text.chars().take(3).collect()).filter(|_| !text.is_empty());
        }
        if game.score.is_some() {
            scene.tally("Score", self.score(state));
        }
        let value = &state.node.value;
        if let Some(notes) = &game.notes {
            let text = or_raise(|py| Ok(notes.bind(py).call1((value,))?.str()?.to_string()));
            scene.notes.extend(text.lines().map(|line| line.replace(char::is_control, " ")));
        }
        if let Some(caption) = game.caption.as_ref().filter(|_| self.actor(state).player().is_some()) {
            for &action in &self.0.states.turn(&state.node).legal {
                let text = or_raise(|py| Ok(caption.bind(py).call1((value, action))?.str()?.to_string()));
                let (.., from, to) = game.steps[usize::from(action)];
                scene.describe(action, Vec::from_iter(from.into_iter().chain(to)), text.replace(char::is_control, " "));
            }
        }
        scene
    }

    fn limits(&self) -> Limits {
        let game = self.description();
        let mut limits = Limits::NONE;
        limits.max_turns = game.max_turns;
        limits.by_score = game.by_score;
        limits.repetition = game.repetition;
        limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        self.0.states.score(&state.node)
    }

    fn throws(&self) -> Vec<String> {
        self.description().throws.clone()
    }

    fn odds(&self, state: &State, throw: Action) -> f64 {
        let turn = self.0.states.turn(&state.node);
        turn.legal.binary_search(&throw).ok().and_then(|index| turn.odds.get(index).copied()).unwrap_or(0.0)
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.0.symmetries.clone()
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let Some(method) = &self.description().transform else { return state.clone() };
        let mut sources = vec![0; symmetry.cells.len()];
        symmetry.cells.iter().enumerate().for_each(|(cell, &image)| sources[image] = cell);
        let node = or_raise(|py| self.0.states.derived(&state.node, ("transform", method.bind(py)), sources));
        State { node, steps: state.steps }
    }

    fn second_view(&self) -> Option<Symmetry> {
        self.0.second_view.clone()
    }

    fn legality_depends_on_history(&self) -> bool {
        self.description().legality_depends_on_history
    }
}
