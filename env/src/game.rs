//! The one trait that a game implements.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

use crate::geometry::{Cell, Grid};
use crate::scene::Scene;
use crate::{
    Actor, Control, Diagram, EndgameBudget, Features, Goal, InputError, Limits, Outcome, PieceKind, Player, Reason,
    Rng, Symmetry,
};

/// A step as a dense number: an index into [`Game::steps`], or into [`Game::throws`] when chance acts.
pub type Action = u16;

/// What a step did to the course of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// The turn goes on: dice were thrown, or the mover has more to do.
    SameTurn,
    /// The turn is complete, and the next player has a legal step.
    NextTurn,
    /// The rules have ended the game. This includes a loss for want of a move.
    Over(Outcome),
    /// The rules have ended the game, with the result that it would have at its turn limit.
    AsAtLimit,
}

impl Flow {
    #[inline]
    pub const fn win(player: Player) -> Flow {
        Flow::Over(Outcome::Win(player))
    }

    pub const DRAW: Flow = Flow::Over(Outcome::Draw);
}

/// What an action is made of. Symmetries, default clicks and the network's policy are all derived from it, so no two
/// steps that touch a cell may have the same `kind`, `from` and `to`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    pub token: String,
    /// Tells apart steps that touch the same cells, or none. Kinds count from 0, with no gaps.
    pub kind: u8,
    pub from: Option<Cell>,
    pub to: Option<Cell>,
}

impl Step {
    /// A step that touches no cell, such as `pass`.
    pub fn word(kind: u8, token: impl Into<String>) -> Step {
        Step { token: token.into(), kind, from: None, to: None }
    }

    /// A step on one cell, such as `c3` or `xc3`.
    pub fn on(kind: u8, cell: Cell, token: impl Into<String>) -> Step {
        Step { token: token.into(), kind, from: None, to: Some(cell) }
    }

    /// A step between two cells, such as `c3-c5`.
    pub fn between(kind: u8, from: Cell, to: Cell, token: impl Into<String>) -> Step {
        Step { token: token.into(), kind, from: Some(from), to: Some(to) }
    }
}

/// The form of a game's observation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// [`Layout::extended`] raises it, and keeps older models usable. Raise it by hand when a feature or an action number
    /// changes its meaning, and they are refused.
    pub version: u32,
    pub grid: Grid,
    /// The names of the planes that vary over the board. Where a game has them, the viewer's pieces come first and
    /// the opponent's second: pattern networks read shapes from those two.
    pub planes: Vec<String>,
    /// The names of the numbers that belong to no cell. Each fills a plane of the dense tensor.
    pub globals: Vec<String>,
    /// The numbers of planes and globals in the versions that this one extends, the latest last.
    pub(crate) earlier: Vec<(usize, usize)>,
}

impl Layout {
    pub fn new(grid: Grid, planes: &[&str], globals: &[&str]) -> Layout {
        let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
        Layout { version: 1, grid, planes: owned(planes), globals: owned(globals), earlier: Vec::new() }
    }

    /// The next version, which has these planes and globals after the others. Models of earlier versions still load,
    /// with weights of zero for the new features.
    pub fn extended(mut self, planes: &[&str], globals: &[&str]) -> Layout {
        self.earlier.push((self.planes.len(), self.globals.len()));
        self.version += 1;
        self.planes.extend(planes.iter().map(|name| name.to_string()));
        self.globals.extend(globals.iter().map(|name| name.to_string()));
        self
    }
}

/// The rules of one game with its options fixed. `Self` holds the tables; [`Game::State`] holds what changes.
///
/// A game works in board coordinates throughout. Counting turns, repetition, and turning the board for player 1 are
/// done for it, as [`Game::limits`] and [`Game::second_view`] ask.
pub trait Game: Send + Sync + 'static {
    /// Equal positions must be equal states: clear whatever a finished turn leaves behind.
    type State: Clone + Eq + Hash + Debug + Send + Sync + 'static;

    fn start(&self) -> Self::State;

    /// A player or chance. Not asked once the game is over.
    fn actor(&self, state: &Self::State) -> Actor;

    /// Appends each legal action once. There is at least one for as long as the game goes on.
    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>);

    /// Makes a legal step.
    fn play(&self, state: &mut Self::State, action: Action) -> Flow;

    /// Every step that a player can ever make, in the order of their action numbers.
    fn steps(&self) -> Vec<Step>;

    fn layout(&self) -> Layout;

    /// Writes all that the rules depend on, with "own" meaning `viewer`'s. Called on any state, finished ones too.
    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features);

    fn scene(&self, state: &Self::State) -> Scene;

    fn limits(&self) -> Limits {
        Limits::NONE
    }

    /// Each player's score, where the game has one. It decides `at_limit=score`.
    fn score(&self, _state: &Self::State) -> [i32; 2] {
        [0, 0]
    }

    /// How well each player stands, which guides early training. Change it where greed for the score leads astray.
    fn guide(&self, state: &Self::State) -> [i32; 2] {
        self.score(state)
    }

    /// The tokens of chance's steps, in the order of their action numbers.
    fn throws(&self) -> Vec<String> {
        Vec::new()
    }

    /// The probability of a legal step of chance.
    fn odds(&self, _state: &Self::State, _throw: Action) -> f64 {
        1.0
    }

    /// The numbers that make up a step, in a game whose steps are continuous. Its actions are then a menu of such
    /// steps, which may differ from one position to the next.
    fn controls(&self) -> &'static [Control] {
        &[]
    }

    /// The continuous step that a player's legal action stands for, in [`Control::ticks`]. No two may have the same.
    fn controls_of(&self, _state: &Self::State, _action: Action) -> Option<Vec<i32>> {
        None
    }

    /// Makes any continuous step of the player to move, given in ticks and in range. An illegal one changes nothing.
    fn play_controls(&self, _state: &mut Self::State, _ticks: &[i32]) -> Result<Flow, InputError> {
        Err(InputError::new("this game has no continuous steps; play one of its actions"))
    }

    /// Every symmetry that leaves the players as they are, the identity first. They must form a group.
    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(self.layout().grid)]
    }

    /// The image of a state under one of [`Game::symmetries`].
    fn transform(&self, state: &Self::State, _symmetry: &Symmetry) -> Self::State {
        state.clone()
    }

    /// The turn of the board that puts player 1 in player 0's seat, if the sides sit differently. It must be its own
    /// inverse. Player 1's observations and actions both go through it.
    fn second_view(&self) -> Option<Symmetry> {
        None
    }

    /// What must recur for a repetition. The default is the whole state.
    fn repetition_key(&self, state: &Self::State) -> u64 {
        foldhash::quality::FixedState::default().hash_one(state)
    }

    /// Whether earlier positions can forbid a step, as under a ko rule, so that equal observations may have different
    /// legal steps. Only [`crate::harness`] asks.
    fn legality_depends_on_history(&self) -> bool {
        false
    }

    /// Whether the player to move has a choice that the rules give in order to balance the game, as under a swap rule.
    /// Matches and self-play never make it at random.
    fn is_balancing(&self, _state: &Self::State) -> bool {
        false
    }

    /// Player 0's lead if the game ends in this state, in a game whose [`Game::solve_endgame`] can play for it. At the
    /// end, its sign is the outcome's.
    fn margin(&self, _state: &Self::State) -> Option<i32> {
        None
    }

    /// The typical nanoseconds that [`Game::solve_endgame`] takes to find the outcome, or `None` if it should not be
    /// asked. Searches call this at every leaf. A game with chance or [`Game::limits`] is never asked.
    fn endgame_cost(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// The exact value of `goal` and a step that attains it, or `None` as soon as `budget` says to give up. It is asked
    /// only where [`Game::endgame_cost`] gives a cost, and for the margin only if the game has a [`Game::margin`].
    fn solve_endgame(&self, _state: &Self::State, _goal: Goal, _budget: &mut EndgameBudget) -> Option<(i32, Action)> {
        None
    }

    /// How the rules have ended the game. The turn limit and repetition are explained for it.
    fn reason(&self, _state: &Self::State, _outcome: Outcome) -> Option<Reason> {
        None
    }

    /// Whole sentences on what a step has brought about that a player could miss. A continuous step has no action.
    /// Pieces that it takes off the board are named for it, unless the step has a caption.
    fn news(&self, _before: &Self::State, _action: Option<Action>, _after: &Self::State) -> Vec<String> {
        Vec::new()
    }

    /// Writes all that the rules depend on, and names the mover. The turn limit and repetition are written for it. A game
    /// that writes nothing has no positions as text, and is only ever played from its start.
    fn write_position(&self, _state: &Self::State, _diagram: &mut Diagram) {}

    /// The state that a diagram stands for, and whether the rules have ended the game there: any other [`Flow`] means
    /// that it goes on. It must refuse whatever the other methods could not cope with, but for a lack of legal steps.
    fn read_position(&self, _diagram: &mut Diagram) -> Result<(Self::State, Flow), InputError> {
        Err(InputError::new("this game cannot be set up from a position; give the steps from its start"))
    }

    /// What may stand on a cell of a [`Diagram`].
    fn piece_kinds(&self) -> Vec<PieceKind> {
        PieceKind::plain_and([])
    }

    /// The tokens that a word stands for as the game's players write it. The word is in lower case, and is no legal token.
    fn read_spelling(&self, _state: &Self::State, _word: &str) -> Result<Vec<String>, InputError> {
        Ok(Vec::new())
    }

    /// A player's legal step as the game's players write it, if that is not its token.
    fn spelling(&self, _state: &Self::State, _action: Action) -> Option<String> {
        None
    }

    /// A uniformly random legal step of the player to move. Override it only to skip building the list.
    #[inline]
    fn random_action(&self, state: &Self::State, rng: &mut Rng, scratch: &mut Vec<Action>) -> Action {
        scratch.clear();
        self.legal(state, scratch);
        scratch[rng.u32(..scratch.len() as u32) as usize]
    }
}
