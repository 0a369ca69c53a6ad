//! Tiko: slide four pieces into a line, a square or the rhombus.

use super::board::{Board, Move};
use super::figures::{Figures, lines_of_four};
use super::lineup::Lineup;
use crate::geometry::{CellSet, Grid};
use crate::scene::{Scene, Shape, Side};
use crate::{Action, Actor, AnyGame, Entry, Features, Flow, Game, Layout, Limits, Player, Step, Symmetry};

pub static TIKO: Entry = Entry {
    name: "tiko",
    title: "Tiko",
    aliases: &["Teeko"],
    rules: include_str!("../../../../docs/games/tiko.md"),
    options: &[],
    build: |_| Ok(AnyGame::new(Tiko { board: Board::orthogonal(GRID), figures: Figures::new(GRID, figures()) })),
};

const GRID: Grid = Grid::square(5);
const PIECES: usize = 4;
const MOVING_TURNS: u32 = 50;

struct Tiko {
    board: Board,
    figures: Figures,
}

type State = Lineup<PIECES>;

fn figures() -> impl Iterator<Item = CellSet> {
    let square = |corner, side| -> Option<CellSet> {
        [(0, 0), (side, 0), (0, side), (side, side)].into_iter().map(|way| GRID.neighbour(corner, way)).collect()
    };
    let squares = GRID.cells().flat_map(move |corner| (1..5).filter_map(move |side| square(corner, side)));
    lines_of_four(GRID).chain(squares).chain([GRID.named("c1 a3 e3 c5")])
}

impl Game for Tiko {
    type State = State;

    fn start(&self) -> State {
        State::START
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        state.legal(&self.board, actions);
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        match state.play(&self.board, action) {
            (Move::Slide(_, to), own) if self.figures.made_at(to, own) => Flow::win(mover),
            _ => Flow::NextTurn,
        }
    }

    fn limits(&self) -> Limits {
        Limits { max_turns: Some(2 * PIECES as u32 + MOVING_TURNS), ..Limits::NONE }
    }

    fn steps(&self) -> Vec<Step> {
        self.board.steps(|cell| GRID.name(cell))
    }

    fn layout(&self) -> Layout {
        State::layout(GRID)
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        state.observe(&self.figures, viewer, features);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        state.image(symmetry)
    }

    fn scene(&self, state: &State) -> Scene {
        state.show(Scene::of_grid([Side::BLACK, Side::RED], GRID, Shape::Square), "Move a piece along a rank or file")
    }
}

#[cfg(test)]
mod tests;
