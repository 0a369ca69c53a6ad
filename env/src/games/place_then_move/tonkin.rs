//! Tonkin: hold every point of one of 24 lines.

use super::board::{Board, Move};
use super::figures::Figures;
use super::lineup::{Lineup, PLANES};
use crate::geometry::{Cell, CellSet, Grid};
use crate::reason::listed;
use crate::scene::{Scene, Shape, Side, Spot};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Step, Symmetry,
};

pub static TONKIN: Entry =
    Entry::new("tonkin", "Tonkin", include_str!("../../../../docs/games/tonkin.md"), |options| {
        Ok(AnyGame::new(Tonkin::new(options)))
    })
    .with_aliases(&["Tonchino"])
    .with_options(&[Opt::max_turns(100)]);

const PIECES: usize = 10;

/// The grid that names the points, and where its files and ranks stand in the drawing.
const NAMING: Grid = Grid::square(13);
const COORDINATES: [f32; 13] = [-12.0, -9.0, -8.0, -6.0, -4.0, -3.0, 0.0, 3.0, 4.0, 6.0, 8.0, 9.0, 12.0];

/// The other lines are these, turned and mirrored.
const LINES: [&str; 7] = [
    "j13 l12 m10",
    "a13 d13 g13 j13 m13",
    "d10 f10 g10 h10 j10",
    "g13 i11 j10 k9 m7",
    "a7 d7 g7 j7 m7",
    "a1 b2 d4 g7 j10 l12 m13",
    "a4 c5 d6 g7 j8 k9 m10",
];

/// The 45 points are packed into this grid, which keeps their symmetries and fits one word.
const GRID: Grid = Grid::square(7);
/// The points of one eighth of the board, each with its cell in the packed grid.
const PACKING: [(&str, &str); 9] = [
    ("g7", "d4"),
    ("g10", "d5"),
    ("g13", "d7"),
    ("j10", "e5"),
    ("l12", "f6"),
    ("m13", "g7"),
    ("h10", "e6"),
    ("i11", "e7"),
    ("j13", "f7"),
];

struct Tonkin {
    /// The point of the naming grid that each packed cell stands for.
    points: Vec<Option<Cell>>,
    /// The cells of each line, from one end to the other.
    lines: Vec<Vec<Cell>>,
    board: Board,
    figures: Figures,
    limits: Limits,
}

type State = Lineup<PIECES>;

fn unpacked_points() -> Vec<Option<Cell>> {
    let mut points = vec![None; GRID.len()];
    for (of_naming, of_packed) in Symmetry::all_of(NAMING).iter().zip(Symmetry::all_of(GRID)) {
        for (point, cell) in PACKING {
            points[of_packed.cell(GRID.at(cell))] = Some(of_naming.cell(NAMING.at(point)));
        }
    }
    points
}

fn every_line(points: &[Option<Cell>]) -> Vec<Vec<Cell>> {
    let packed = |point| points.iter().position(|&at| at == Some(point)).expect("a point of the board");
    let symmetries = Symmetry::all_of(GRID);
    let mut lines = Vec::new();
    for names in LINES {
        let line: Vec<Cell> = names.split(' ').map(|name| packed(NAMING.at(name))).collect();
        for symmetry in &symmetries {
            let image: Vec<Cell> = line.iter().map(|&cell| symmetry.cell(cell)).collect();
            lines.push(image.iter().rev().copied().collect::<Vec<Cell>>().min(image));
        }
    }
    lines.sort();
    lines.dedup();
    lines
}

impl Tonkin {
    fn new(options: &Options) -> Tonkin {
        let points = unpacked_points();
        let lines = every_line(&points);
        let mut neighbours = vec![CellSet::EMPTY; GRID.len()];
        for pair in lines.iter().flat_map(|line| line.windows(2)) {
            neighbours[pair[0]].insert(pair[1]);
            neighbours[pair[1]].insert(pair[0]);
        }
        Tonkin {
            board: Board::new(GRID, neighbours),
            figures: Figures::new(GRID, lines.iter().map(|line| line.iter().copied().collect())),
            limits: Limits::from_options(options).with_repetition(),
            points,
            lines,
        }
    }

    fn name(&self, cell: Cell) -> String {
        NAMING.name(self.points[cell].expect("a point of the board"))
    }
}

impl Game for Tonkin {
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
            (Move::Place(to) | Move::Slide(_, to), own) if self.figures.made_at(to, own) => Flow::win(mover),
            _ => Flow::NextTurn,
        }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn steps(&self) -> Vec<Step> {
        self.board.steps(|cell| self.name(cell))
    }

    fn layout(&self) -> Layout {
        let mut layout = State::layout(GRID);
        layout.planes.extend(["own", "enemy"].map(|side| format!("last pairs of {side} open figures")));
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        state.observe(&self.figures, viewer, features);
        let [own, enemy] = [viewer, viewer.other()].map(|player| state.pieces[player.index()]);
        features.mark_all(PLANES.len(), self.figures.last_pairs(own, enemy));
        features.mark_all(PLANES.len() + 1, self.figures.last_pairs(enemy, own));
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        state.image(symmetry)
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let line = self.figures.find(state.pieces[state.mover.other().index()])?;
        Some(
            Reason::winner(format!("filled the line of {}", listed(line.into_iter().map(|cell| self.name(cell)))))
                .marking(line),
        )
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let state = State::read(diagram)?;
        let won = diagram.won(state.pieces.map(|pieces| self.figures.made(pieces)), "a line")?;
        Ok((state, won.unwrap_or(Flow::NextTurn)))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::new([Side::WHITE, Side::BLACK]);
        for (cell, point) in GRID.cells().filter_map(|cell| Some((cell, self.points[cell]?))) {
            // At half scale, the closest points are about a cell apart.
            let at = [NAMING.file(point), NAMING.rank(point)].map(|line| (COORDINATES[line] - COORDINATES[0]) / 2.0);
            scene.spots.push(Spot { named: true, ..Spot::new(cell, self.name(cell), at, Shape::Point) });
        }
        self.lines.iter().flat_map(|line| line.windows(2)).for_each(|pair| scene.join(pair[0], pair[1]));
        state.show(scene, "Move a piece along a line")
    }
}

#[cfg(test)]
mod tests;
