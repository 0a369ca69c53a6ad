//! Columns and rows: place within a rook's move of the last piece, and leave your opponent nowhere to go.

#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};

use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Grid, ORTHOGONAL};
use crate::scene::{Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Opt, Outcome, PieceKind, Player,
    Reason, Rng, Step, Symmetry,
};

pub static COLUMNS_AND_ROWS: Entry = Entry::new(
    "columns-and-rows",
    "Columns and rows",
    include_str!("../../../../docs/games/columns-and-rows.md"),
    |options| Ok(AnyGame::new(ColumnsAndRows::new(Grid::square(options.number("size"))))),
)
.with_aliases(&["Colonne e traverse"])
.with_options(&[Opt::choice("size", &["5", "6", "8"], "cells along a side")]);

struct ColumnsAndRows {
    grid: Grid,
    board: CellSet,
    neighbours: Vec<CellSet>,
    /// For each cell, its rays in the order of [`ORTHOGONAL`]: two towards higher cells, then two towards lower ones.
    rays: Vec<[u64; 4]>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    filled: CellSet,
    last: Option<u8>,
    placed: u8,
    /// Player 0's pieces. They are only for the picture: no rule asks whose a piece is.
    black: CellSet,
}

// Leaving the colours out lets a solver meet far fewer positions.
impl PartialEq for State {
    fn eq(&self, other: &State) -> bool {
        (self.filled, self.last) == (other.filled, other.last)
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.filled, self.last).hash(hasher);
    }
}

impl State {
    fn mover(&self) -> Player {
        Player::BOTH[usize::from(self.placed % 2)]
    }
}

impl ColumnsAndRows {
    fn new(grid: Grid) -> ColumnsAndRows {
        let rays = |cell| ORTHOGONAL.map(|way| CellSet::<1>::from_iter(grid.ray(cell, way)).0[0]);
        let neighbours = grid.neighbours(&ORTHOGONAL);
        ColumnsAndRows { grid, board: grid.cells().collect(), neighbours, rays: grid.cells().map(rays).collect() }
    }

    /// The pieces that the two players have left between them.
    fn in_hand(&self, state: &State) -> usize {
        self.grid.len() / 2 * 2 - usize::from(state.placed)
    }

    #[inline]
    fn moves(&self, state: &State) -> CellSet {
        let Some(last) = state.last else { return self.board };
        let [north, east, south, west] = self.rays[usize::from(last)];
        let filled = state.filled.0[0];
        let upward = |ray: u64| ray & (ray & filled).wrapping_sub(1) & !filled;
        let downward = |ray: u64| ray & u64::MAX << (ray & filled | 1).ilog2() & !filled;
        CellSet([upward(north) | upward(east) | downward(south) | downward(west)])
    }

    /// Whether a piece on `cell` leaves the next player without a move, when `in_hand` pieces are left after it.
    #[inline]
    fn wins(&self, state: &State, cell: Cell, in_hand: usize) -> bool {
        in_hand == 0 || state.filled.covers(self.neighbours[cell])
    }
}

impl Game for ColumnsAndRows {
    type State = State;

    fn start(&self) -> State {
        State { filled: CellSet::EMPTY, last: None, placed: 0, black: CellSet::EMPTY }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover().into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend(self.moves(state).into_iter().map(|cell| cell as Action));
    }

    #[inline]
    fn random_action(&self, state: &State, rng: &mut Rng, _: &mut Vec<Action>) -> Action {
        self.moves(state).random(rng) as Action
    }

    #[inline]
    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover();
        let cell = Cell::from(action);
        state.filled.insert(cell);
        if mover == Player::Zero {
            state.black.insert(cell);
        }
        state.last = Some(cell as u8);
        state.placed += 1;
        if self.wins(state, cell, self.in_hand(state)) { Flow::win(mover) } else { Flow::NextTurn }
    }

    fn steps(&self) -> Vec<Step> {
        self.grid.cells().map(|cell| Step::on(0, cell, self.grid.name(cell))).collect()
    }

    fn layout(&self) -> Layout {
        let globals = ["odd number of pieces", "the opponent is to move"];
        Layout::new(self.grid, &["pieces", "last piece", "moves", "winning moves"], &globals)
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        features.mark_all(0, state.filled);
        features.mark_all(1, state.last.map(Cell::from).into_iter());
        if let Some(in_hand) = self.in_hand(state).checked_sub(1) {
            let moves = self.moves(state);
            features.mark_all(2, moves);
            features.mark_all(3, moves.into_iter().filter(|&cell| self.wins(state, cell, in_hand)));
        }
        features.flag(0, state.placed % 2 == 1);
        features.flag(1, viewer != state.mover());
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(self.grid)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let last = state.last.map(|cell| symmetry.cell(cell.into()) as u8);
        State { filled: symmetry.set(state.filled), last, black: symmetry.set(state.black), ..*state }
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        PieceKind::plain_and([PieceKind::new('l', None, "Last piece")])
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let last = state.last.map(Cell::from)?;
        Some(match usize::from(state.placed) / 2 == self.grid.len() / 2 {
            true => Reason::loser("had no piece left"),
            false => Reason::loser(format!("had no cell in line with {}", self.grid.name(last))).marking([last]),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides([state.black, state.filled - state.black], state.mover());
        diagram.put('l', state.last.map(Cell::from));
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let (mover, last) = (diagram.mover(), diagram.cells_with('l'));
        let mut pieces = diagram.sides();
        pieces[mover.other().index()] |= last;
        let filled = pieces[0] | pieces[1];
        require(last.len() == filled.len().min(1), "one piece is the last, and is written `l`")?;
        let [black, white] = pieces.map(|pieces| pieces.len());
        require(
            black == white + mover.index(),
            "with the last piece, Black has as many as White, or one more if White is to move",
        )?;
        require(black <= self.grid.len() / 2, format_args!("each side has {} pieces", self.grid.len() / 2))?;
        let state =
            State { filled, last: last.first().map(|cell| cell as u8), placed: filled.len() as u8, black: pieces[0] };
        let is_won = last.first().is_some_and(|cell| self.wins(&state, cell, self.in_hand(&state)));
        Ok((state, if is_won { Flow::win(mover.other()) } else { Flow::NextTurn }))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::BLACK, Side::WHITE], self.grid, Shape::Square);
        let pieces = [state.black, state.filled - state.black];
        scene.put_all(pieces);
        scene.tally("Pieces left", pieces.map(|placed| self.grid.len() / 2 - placed.len()));
        if let Some(last) = state.last.map(Cell::from) {
            scene.tint([last], Tone::Marked);
            scene.notes.push(format!("Last piece: {}", self.grid.name(last)));
        }
        scene
    }
}
