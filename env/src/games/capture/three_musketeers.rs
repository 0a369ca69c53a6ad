//! Three Musketeers: three pieces that must capture, against 22 guards who lure them into a line.

use super::lattice::{Lattice, Segments};
use crate::diagram::require;
use crate::geometry::{CellSet, Grid, Routes};
use crate::scene::{Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Outcome, Player, Reason, Step,
    Symmetry,
};

pub static THREE_MUSKETEERS: Entry = Entry::new(
    "three-musketeers",
    "Three Musketeers",
    include_str!("../../../../docs/games/three-musketeers.md"),
    |_| Ok(AnyGame::new(ThreeMusketeers::new())),
)
.with_aliases(&["3 Moschettieri", "Tre moschettieri", "I tre moschettieri", "3 Musketeers"]);

const GRID: Grid = Grid::square(5);
const MUSKETEERS: Player = Player::Zero;
const GUARDS: Player = Player::One;
/// The observation counts the musketeers' captures while there are fewer than this.
const COUNTED: usize = 4;
// Where each run of globals begins.
const COUNT_GLOBALS: usize = 2;
const LINE_GLOBALS: usize = COUNT_GLOBALS + 3 * COUNTED;

struct ThreeMusketeers {
    board: CellSet,
    neighbours: Segments<2>,
    moves: Routes,
    /// The files and the ranks.
    lines: Vec<CellSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    musketeers: CellSet,
    guards: CellSet,
    mover: Player,
}

impl ThreeMusketeers {
    fn new() -> Self {
        let lattice = Lattice::orthogonal(GRID);
        let neighbours: Segments<2> = lattice.segments().collect();
        ThreeMusketeers {
            board: lattice.points(),
            moves: Routes::new(GRID, |from| neighbours.ends(from)),
            neighbours,
            lines: lattice.lines.into_iter().map(CellSet::from_iter).collect(),
        }
    }

    fn pass(&self) -> Action {
        self.moves.count()
    }

    fn in_line(&self, musketeers: CellSet) -> bool {
        self.lines.iter().any(|line| line.covers(musketeers))
    }

    /// Marks the steps that would put the musketeers in line. Gives the cells to which they can step: all of them,
    /// those that leave the three out of line, and those that bring them no nearer to one.
    fn observe_steps(&self, musketeers: CellSet, features: &mut Features) -> [CellSet; 3] {
        let mut cells = [CellSet::EMPTY; 3];
        let mut fatal = [<CellSet>::EMPTY; 2];
        let now = steps_to_a_line(musketeers)[0];
        self.neighbours.for_each([musketeers, self.board - musketeers], |[from, to]| {
            let [then, _] = steps_to_a_line((musketeers - CellSet::of(from)) | CellSet::of(to));
            let kinds = cells.iter_mut().zip([true, then > 0, then >= now]);
            kinds.filter(|(_, fits)| *fits).for_each(|(cells, _)| cells.insert(to));
            if then == 0 {
                fatal = [fatal[0] | CellSet::of(from), fatal[1] | CellSet::of(to)];
            }
        });
        features.mark_all(3, fatal[0]);
        features.mark_all(4, fatal[1]);
        cells
    }
}

/// How many steps would put the three on one file, and on one rank, the smaller first.
fn steps_to_a_line(musketeers: CellSet) -> [usize; 2] {
    let [files, ranks] = [Grid::file, Grid::rank].map(|place| {
        let places = musketeers.into_iter().fold(0_u32, |places, cell| places | 1 << place(GRID, cell));
        (places.ilog2() - places.trailing_zeros()) as usize
    });
    [files.min(ranks), files.max(ranks)]
}

impl Game for ThreeMusketeers {
    type State = State;

    fn start(&self) -> State {
        let musketeers = GRID.named("a1 c3 e5");
        State { musketeers, guards: self.board - musketeers, mover: MUSKETEERS }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let pattern = match state.mover {
            MUSKETEERS => [state.musketeers, state.guards],
            GUARDS => [state.guards, self.board - state.guards - state.musketeers],
        };
        let before = actions.len();
        self.neighbours.for_each(pattern, |[from, to]| actions.push(self.moves.action(from, to)));
        if actions.len() == before {
            actions.push(self.pass());
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        state.mover = mover.other();
        if mover == MUSKETEERS {
            let (from, to) = self.moves.ends(action);
            state.musketeers.shift(from, to);
            state.guards.remove(to);
            if self.in_line(state.musketeers) {
                return Flow::win(GUARDS);
            }
            return if state.guards.is_empty() { Flow::win(MUSKETEERS) } else { Flow::NextTurn };
        }
        if action != self.pass() {
            let (from, to) = self.moves.ends(action);
            state.guards.shift(from, to);
        }
        if self.neighbours.any([state.musketeers, state.guards]) { Flow::NextTurn } else { Flow::win(MUSKETEERS) }
    }

    fn steps(&self) -> Vec<Step> {
        self.moves.steps().into_iter().chain([Step::word(1, "pass")]).collect()
    }

    fn layout(&self) -> Layout {
        let sides = ["playing the musketeers", "playing the guards"];
        let mut layout = Layout::new(GRID, &["own pieces", "enemy pieces", "musketeers"], &sides);
        layout.planes.extend(["musketeers a step from a line", "cells that complete a line"].map(String::from));
        for kind in ["within reach", "safe to take", "no nearer to a line"] {
            layout.planes.extend([format!("guards {kind}"), format!("cells where a guard would be {kind}")]);
            layout.globals.extend((0..COUNTED).map(|count| format!("guards {kind}: {count}")));
        }
        for line in ["nearest line", "nearest line across it"] {
            layout.globals.extend((0..GRID.files).map(|steps| format!("steps to the {line}: {steps}")));
        }
        layout.globals.push("share of the guards left".into());
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let pieces = [state.musketeers, state.guards];
        features.mark_all(0, pieces[viewer.index()]);
        features.mark_all(1, pieces[viewer.other().index()]);
        features.mark_all(2, state.musketeers);
        features.flag(viewer.index(), true);
        for (kind, cells) in self.observe_steps(state.musketeers, features).into_iter().enumerate() {
            let guards = cells & state.guards;
            features.mark_all(5 + 2 * kind, guards);
            features.mark_all(6 + 2 * kind, cells - guards);
            if guards.len() < COUNTED {
                features.flag(COUNT_GLOBALS + COUNTED * kind + guards.len(), true);
            }
        }
        let [nearest, across] = steps_to_a_line(state.musketeers);
        features.flag(LINE_GLOBALS + nearest, true);
        features.flag(LINE_GLOBALS + GRID.files + across, true);
        features.global(LINE_GLOBALS + 2 * GRID.files, state.guards.len() as f32 / (GRID.len() - 3) as f32);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { musketeers: symmetry.set(state.musketeers), guards: symmetry.set(state.guards), ..*state }
    }

    fn reason(&self, state: &State, outcome: Outcome) -> Option<Reason> {
        Some(match outcome {
            Outcome::Win(GUARDS) => Reason::new("the three musketeers stood").on(GRID, state.musketeers),
            _ => Reason::new("no guard was left within the musketeers' reach"),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides([state.musketeers, state.guards], state.mover);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let ([musketeers, guards], mover) = (diagram.sides(), diagram.mover());
        require(musketeers.len() == 3, "there are three musketeers")?;
        let flow = if self.in_line(musketeers) {
            Flow::win(GUARDS)
        } else if guards.is_empty() || (mover == MUSKETEERS && !self.neighbours.any([musketeers, guards])) {
            Flow::win(MUSKETEERS)
        } else {
            Flow::NextTurn
        };
        Ok((State { musketeers, guards, mover }, flow))
    }

    fn scene(&self, state: &State) -> Scene {
        let sides = [Side { name: "Musketeers", ..Side::BLUE }, Side { name: "Guards", ..Side::RED }];
        let mut scene = Scene::of_grid(sides, GRID, Shape::Square);
        scene.put_all([state.musketeers, state.guards]);
        scene.notes.push("The guards win if the three musketeers share a file or a rank".into());
        scene
    }
}

#[cfg(test)]
mod tests;
