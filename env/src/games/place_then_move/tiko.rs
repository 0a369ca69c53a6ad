//! Tiko: slide four pieces into a line, a square or the rhombus.

use super::board::{Board, Move};
use super::figures::{Figures, lines_of_four};
use super::reserves::show_reserves;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: [CellSet; 2],
    mover: Player,
}

impl State {
    #[inline]
    fn placing(&self) -> bool {
        self.pieces[1].len() < PIECES
    }
}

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
        State { pieces: [CellSet::EMPTY; 2], mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let empty = self.board.empty(state.pieces);
        if state.placing() {
            self.board.placements(empty, actions);
        } else {
            self.board.slides(state.pieces[state.mover.index()], empty, actions);
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        state.mover = mover.other();
        let own = &mut state.pieces[mover.index()];
        match self.board.play(own, action) {
            Move::Slide(_, to) if self.figures.made_at(to, *own) => Flow::win(mover),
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
        let planes = ["own pieces", "enemy pieces", "last cells of own figures", "last cells of enemy figures"];
        Layout::new(GRID, &planes, &["placing"])
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        for (plane, player) in [viewer, viewer.other()].into_iter().enumerate() {
            let pieces = state.pieces[player.index()];
            features.mark_all(plane, pieces);
            features.mark_all(plane + 2, self.figures.last_cells(pieces) & self.board.empty(state.pieces));
        }
        features.flag(0, state.placing());
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { pieces: state.pieces.map(|pieces| symmetry.set(pieces)), ..*state }
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::BLACK, Side::RED], GRID, Shape::Square);
        scene.put_all(state.pieces);
        show_reserves(&mut scene, state.pieces.map(|pieces| PIECES - pieces.len()));
        scene.prompt = Some(if state.placing() { "Place a piece" } else { "Move a piece along a rank or file" }.into());
        scene
    }
}

#[cfg(test)]
mod tests;
