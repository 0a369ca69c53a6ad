//! A board on which pieces are placed, and then slide to neighbouring points.

use crate::geometry::{Cell, CellSet, Grid, ORTHOGONAL, Routes};
use crate::{Action, Step};

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Slide(Cell, Cell),
    Place(Cell),
    Pass,
}

/// Its actions are the slides, then the placements, then the pass.
pub struct Board {
    points: CellSet,
    neighbours: Vec<CellSet>,
    slides: Routes,
    /// The action that places a piece on each point.
    placements: Vec<Action>,
    moves: Vec<Move>,
}

impl Board {
    /// The kinds of step that [`Board::steps`] uses are those below this.
    pub const KINDS: u8 = 3;

    /// A cell of `grid` without neighbours is no part of the board.
    pub fn new(grid: Grid, neighbours: Vec<CellSet>) -> Board {
        let points: CellSet = grid.cells().filter(|&cell| !neighbours[cell].is_empty()).collect();
        let slides = Routes::new(grid, |from| neighbours[from]);
        let ends = (0..slides.count()).map(|action| slides.ends(action));
        let mut moves: Vec<Move> = ends.map(|(from, to)| Move::Slide(from, to)).collect();
        let mut placements = vec![Action::MAX; grid.len()];
        for point in points {
            placements[point] = moves.len() as Action;
            moves.push(Move::Place(point));
        }
        moves.push(Move::Pass);
        Board { points, neighbours, slides, placements, moves }
    }

    pub fn orthogonal(grid: Grid) -> Board {
        Board::new(grid, grid.neighbours(&ORTHOGONAL))
    }

    /// The first action number that is free for a game's other steps.
    #[inline]
    pub fn action_count(&self) -> Action {
        self.moves.len() as Action
    }

    #[inline]
    pub fn empty(&self, pieces: [CellSet; 2]) -> CellSet {
        self.points - pieces[0] - pieces[1]
    }

    /// Appends a placement on each of `points`, or the pass if there is none.
    #[inline]
    pub fn placements(&self, points: CellSet, actions: &mut Vec<Action>) {
        actions.extend(points.into_iter().map(|point| self.placements[point]));
        self.pass_if(points.is_empty(), actions);
    }

    /// Appends every slide of `pieces`, or the pass if there is none.
    #[inline]
    pub fn slides(&self, pieces: CellSet, empty: CellSet, actions: &mut Vec<Action>) {
        let before = actions.len();
        for from in pieces {
            actions.extend((self.neighbours[from] & empty).into_iter().map(|to| self.slides.action(from, to)));
        }
        self.pass_if(actions.len() == before, actions);
    }

    #[inline]
    fn pass_if(&self, stuck: bool, actions: &mut Vec<Action>) {
        if stuck {
            actions.push(self.action_count() - 1);
        }
    }

    /// Does `action` to the mover's pieces, and says what it was.
    #[inline]
    pub fn play(&self, pieces: &mut CellSet, action: Action) -> Move {
        let made = self.moves[usize::from(action)];
        match made {
            Move::Slide(from, to) => pieces.shift(from, to),
            Move::Place(point) => pieces.insert(point),
            Move::Pass => {}
        }
        made
    }

    pub fn steps(&self, name: impl Fn(Cell) -> String) -> Vec<Step> {
        let step = |&made: &Move| match made {
            Move::Slide(from, to) => Step::between(0, from, to, format!("{}-{}", name(from), name(to))),
            Move::Place(point) => Step::on(1, point, name(point)),
            Move::Pass => Step::word(2, "pass"),
        };
        self.moves.iter().map(step).collect()
    }
}
