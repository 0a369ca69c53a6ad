//! Kōnane: jump and capture on a full board, until one side cannot.

use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Grid, ORTHOGONAL, Routes};
use crate::scene::{Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Opt, Outcome, Player, Reason,
    Step, Symmetry,
};

pub static KONANE: Entry =
    Entry::new("konane", "Kōnane", include_str!("../../../../docs/games/konane.md"), |options| {
        let grid = Grid::new(options.number("files"), options.number("ranks"));
        match grid.len() {
            cells if cells % 2 == 1 => Err(InputError::new(format!(
                "{cells} cells cannot be shared equally between the players; make `files` or `ranks` even"
            ))),
            ..=64 => Ok(AnyGame::new(Konane::<1>::new(grid))),
            65..=128 => Ok(AnyGame::new(Konane::<2>::new(grid))),
            _ => Ok(AnyGame::new(Konane::<7>::new(grid))),
        }
    })
    .with_aliases(&["Hawaiian checkers", "Dama hawaiana"])
    .with_options(&[
        Opt::number("files", 8, 4, 20, "cells from left to right"),
        Opt::number("ranks", 8, 4, 20, "cells from bottom to top"),
    ]);

struct Konane<const WORDS: usize> {
    grid: Grid,
    board: CellSet<WORDS>,
    /// The cells that each player starts on. No jump changes the colour of a piece's cell.
    colours: [CellSet<WORDS>; 2],
    centre: CellSet<WORDS>,
    beside_centre: CellSet<WORDS>,
    corners: CellSet<WORDS>,
    /// The cells with two more to their right.
    room_to_right: CellSet<WORDS>,
    jumps: Routes,
    /// The cells that the opening can empty. Their actions follow the jumps'.
    removable: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    FirstRemoval,
    SecondRemoval,
    Jumping,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State<const WORDS: usize> {
    pieces: [CellSet<WORDS>; 2],
    mover: Player,
    phase: Phase,
}

fn beside<const WORDS: usize>(grid: Grid, cells: CellSet<WORDS>) -> CellSet<WORDS> {
    let around = |cell| ORTHOGONAL.into_iter().filter_map(move |way| grid.neighbour(cell, way));
    cells.into_iter().flat_map(around).collect::<CellSet<WORDS>>() - cells
}

impl<const WORDS: usize> Konane<WORDS> {
    fn new(grid: Grid) -> Self {
        let middle = |index: usize, length: usize| index == length / 2 || index == (length - 1) / 2;
        let end = |index: usize, length: usize| index == 0 || index == length - 1;
        let centre = grid.select(|file, rank| middle(file, grid.files) && middle(rank, grid.ranks));
        let corners = grid.select(|file, rank| end(file, grid.files) && end(rank, grid.ranks));
        let landings = |from| ORTHOGONAL.into_iter().flat_map(move |way| grid.ray(from, way).skip(1).step_by(2));
        Konane {
            grid,
            board: grid.cells().collect(),
            colours: [0, 1].map(|colour| grid.select(|file, rank| (file + grid.ranks - 1 - rank) % 2 == colour)),
            centre,
            beside_centre: beside(grid, centre),
            corners,
            room_to_right: grid.select(|file, _| file + 2 < grid.files),
            jumps: Routes::new(grid, landings),
            removable: (centre | corners | beside(grid, centre | corners)).into_iter().collect(),
        }
    }

    fn empty(&self, state: &State<WORDS>) -> CellSet<WORDS> {
        self.board - state.pieces[0] - state.pieces[1]
    }

    /// The pieces that the mover may lift in the opening.
    fn removals(&self, state: &State<WORDS>) -> CellSet<WORDS> {
        let gap = self.empty(state);
        let allowed = match state.phase {
            Phase::FirstRemoval => self.centre | self.beside_centre | self.corners,
            _ if gap.meets(self.beside_centre) => beside(self.grid, gap) & self.centre,
            _ => beside(self.grid, gap),
        };
        allowed & state.pieces[state.mover.index()]
    }

    /// For each direction, a jump's change of cell number, and the cells from which `player` could make it.
    #[inline]
    fn takeoffs(&self, state: &State<WORDS>, player: Player) -> [(isize, CellSet<WORDS>); 4] {
        let enemy = state.pieces[player.other().index()];
        let empty = self.empty(state);
        let up = self.grid.files;
        [
            (2, enemy >> 1 & empty >> 2 & self.room_to_right),
            (-2, enemy << 1 & (empty & self.room_to_right) << 2),
            (2 * up as isize, enemy >> up & empty >> (2 * up)),
            (-2 * up as isize, enemy << up & empty << (2 * up)),
        ]
    }

    #[inline]
    fn jumpers(&self, state: &State<WORDS>, player: Player) -> CellSet<WORDS> {
        let takeoffs = self.takeoffs(state, player).into_iter().fold(CellSet::EMPTY, |all, (_, cells)| all | cells);
        takeoffs & state.pieces[player.index()]
    }

    fn keeps_colours(&self, symmetry: &Symmetry) -> bool {
        symmetry.set(self.colours[0]) == self.colours[0]
    }
}

impl<const WORDS: usize> Game for Konane<WORDS> {
    type State = State<WORDS>;

    fn start(&self) -> Self::State {
        State { pieces: self.colours, mover: Player::Zero, phase: Phase::FirstRemoval }
    }

    fn actor(&self, state: &Self::State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>) {
        if state.phase != Phase::Jumping {
            let numbered = (self.jumps.count()..).zip(&self.removable);
            let removals = self.removals(state);
            actions.extend(numbered.filter(|&(_, &cell)| removals.contains(cell)).map(|(action, _)| action));
            return;
        }
        for (jump, takeoffs) in self.takeoffs(state, state.mover) {
            for from in takeoffs & state.pieces[state.mover.index()] {
                let mut to = from;
                while takeoffs.contains(to) {
                    to = to.wrapping_add_signed(jump);
                    actions.push(self.jumps.action(from, to));
                }
            }
        }
    }

    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        let mover = state.mover;
        let next = state.mover.other();
        state.mover = next;
        if let Some(removal) = action.checked_sub(self.jumps.count()) {
            state.pieces[mover.index()].remove(self.removable[usize::from(removal)]);
            if state.phase == Phase::FirstRemoval {
                state.phase = Phase::SecondRemoval;
                return Flow::NextTurn;
            }
            state.phase = Phase::Jumping;
        } else {
            let (from, to) = self.jumps.ends(action);
            let stride = if from.abs_diff(to) < self.grid.files { 1 } else { self.grid.files };
            state.pieces[mover.index()].shift(from, to);
            let mut jumped = from.min(to) + stride;
            while jumped < from.max(to) {
                state.pieces[next.index()].remove(jumped);
                jumped += 2 * stride;
            }
        }
        if self.jumpers(state, next).is_empty() { Flow::win(mover) } else { Flow::NextTurn }
    }

    fn steps(&self) -> Vec<Step> {
        let removals = self.removable.iter().map(|&cell| Step::on(1, cell, format!("x{}", self.grid.name(cell))));
        self.jumps.steps().into_iter().chain(removals).collect()
    }

    fn layout(&self) -> Layout {
        Layout::new(
            self.grid,
            &["own pieces", "enemy pieces", "own pieces that can jump", "enemy pieces that can jump"],
            &["first removal", "second removal"],
        )
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        for (plane, player) in [viewer, viewer.other()].into_iter().enumerate() {
            features.mark_all(plane, state.pieces[player.index()]);
            features.mark_all(plane + 2, self.jumpers(state, player));
        }
        features.flag(0, state.phase == Phase::FirstRemoval);
        features.flag(1, state.phase == Phase::SecondRemoval);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(self.grid).into_iter().filter(|symmetry| self.keeps_colours(symmetry)).collect()
    }

    fn transform(&self, state: &Self::State, symmetry: &Symmetry) -> Self::State {
        State { pieces: state.pieces.map(|pieces| symmetry.set(pieces)), ..*state }
    }

    fn second_view(&self) -> Option<Symmetry> {
        let mirrors = [Symmetry::mirror_files(self.grid), Symmetry::mirror_ranks(self.grid)];
        mirrors.into_iter().find(|mirror| !self.keeps_colours(mirror))
    }

    fn reason(&self, _: &Self::State, _: Outcome) -> Option<Reason> {
        Some(Reason::loser("had no jump"))
    }

    fn write_position(&self, state: &Self::State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(Self::State, Flow), InputError> {
        let (pieces, mover) = (diagram.sides(), diagram.mover());
        let on_colours = [0, 1].iter().all(|&owner| self.colours[owner].covers(pieces[owner]));
        require(on_colours, "a piece stays on the colour of cell that it starts on")?;
        let gaps = self.board - pieces[0] - pieces[1];
        let phase = [Phase::FirstRemoval, Phase::SecondRemoval, Phase::Jumping][gaps.len().min(2)];
        let state = State { pieces, mover, phase };
        let is_opening = gaps.len() == mover.index() && self.removals(&self.start()).covers(gaps);
        require(
            phase == Phase::Jumping || is_opening,
            "Black removes the first piece, near the centre or in a corner, and White the second",
        )?;
        let is_stuck = phase == Phase::Jumping && self.jumpers(&state, mover).is_empty();
        Ok((state, if is_stuck { Flow::win(mover.other()) } else { Flow::NextTurn }))
    }

    fn scene(&self, state: &Self::State) -> Scene {
        let mut scene = Scene::of_grid([Side::BLACK, Side::WHITE], self.grid, Shape::Hole);
        scene.put_all(state.pieces);
        scene.prompt = match state.phase {
            Phase::FirstRemoval => Some("Remove one of your pieces from the centre, beside it, or a corner".into()),
            Phase::SecondRemoval => Some("Remove one of your pieces next to the gap".into()),
            Phase::Jumping => None,
        };
        scene
    }
}

#[cfg(test)]
mod tests;
