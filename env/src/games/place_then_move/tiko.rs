//! Tiko: slide four pieces into a line, a square or the rhombus.

mod distances;

use self::distances::Distances;
use super::board::{Board, Move};
use super::figures::{Figures, lines_of_four};
use super::lineup::{GLOBALS, Lineup, PLANES};
use crate::geometry::{CellSet, Grid};
use crate::scene::{Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Outcome, Player, Reason,
    Step, Symmetry,
};

pub static TIKO: Entry = Entry::new("tiko", "Tiko", include_str!("../../../../docs/games/tiko.md"), |_| {
    let board = Board::orthogonal(GRID);
    let distances = Distances::new(figures().collect());
    Ok(AnyGame::new(Tiko { board, figures: Figures::new(GRID, figures()), distances }))
})
.with_aliases(&["Teeko"]);

const GRID: Grid = Grid::square(5);
const PIECES: usize = 4;
const MOVING_TURNS: u32 = 50;
/// The observation shows the figures that are up to this many moves away.
const NEAR: usize = 4;

struct Tiko {
    board: Board,
    figures: Figures,
    distances: Distances,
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
        let mut layout = State::layout(GRID);
        for side in ["own", "enemy"] {
            layout.planes.extend((1..=NEAR).map(|moves| format!("gaps in {side} open figures at distance {moves}")));
            layout.globals.extend((0..=NEAR).map(|moves| format!("an {side} open figure within distance {moves}")));
        }
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        state.observe(&self.figures, viewer, features);
        for (side, player) in [viewer, viewer.other()].into_iter().enumerate() {
            let [own, enemy] = [player, player.other()].map(|player| state.pieces[player.index()]);
            let mut cells_at = [CellSet::EMPTY; NEAR + 2];
            for (figure, moves) in self.distances.of(own) {
                cells_at[if figure.meets(enemy) { NEAR + 1 } else { moves.min(NEAR + 1) }] |= figure;
            }
            let nearest = cells_at.iter().take_while(|cells| cells.is_empty()).count();
            (nearest..=NEAR).for_each(|moves| features.flag(GLOBALS.len() + side * (NEAR + 1) + moves, true));
            (0..NEAR).for_each(|i| features.mark_all(PLANES.len() + side * NEAR + i, cells_at[i + 1] - own));
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        state.image(symmetry)
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let figure = self.figures.find(state.pieces[state.mover.other().index()])?;
        Some(Reason::winner("made a figure").on(GRID, figure))
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let state = State::read(diagram)?;
        // A figure wins only if a slide has made it. One that was placed can stand for as long as its owner must pass.
        let last = state.mover.other();
        let mut steps = Vec::new();
        State { mover: last, ..state }.legal(&self.board, &mut steps);
        let has_slid = diagram.turns_at_least(0) > 2 * PIECES as u32 && steps != [self.board.action_count() - 1];
        let is_won = has_slid && self.figures.made(state.pieces[last.index()]);
        Ok((state, if is_won { Flow::win(last) } else { Flow::NextTurn }))
    }

    fn scene(&self, state: &State) -> Scene {
        state.show(Scene::of_grid([Side::BLACK, Side::RED], GRID, Shape::Square), "Move a piece along a rank or file")
    }
}

#[cfg(test)]
mod tests;
