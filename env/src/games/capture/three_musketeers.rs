//! Three Musketeers: three pieces that must capture, against 22 guards who lure them into a line.

use super::lattice::{Lattice, Segments};
use crate::geometry::{CellSet, Grid, Routes};
use crate::scene::{Scene, Shape, Side};
use crate::{Action, Actor, AnyGame, Entry, Features, Flow, Game, Layout, Player, Step, Symmetry};

pub static THREE_MUSKETEERS: Entry = Entry {
    name: "three-musketeers",
    title: "Three Musketeers",
    aliases: &["3 Moschettieri", "Tre moschettieri", "I tre moschettieri", "3 Musketeers"],
    rules: include_str!("../../../../docs/games/three-musketeers.md"),
    options: &[],
    build: |_| Ok(AnyGame::new(ThreeMusketeers::new())),
};

const GRID: Grid = Grid::square(5);
const MUSKETEERS: Player = Player::Zero;
const GUARDS: Player = Player::One;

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

    /// The cells onto which some musketeer's move would put all three in line.
    fn traps(&self, musketeers: CellSet) -> CellSet {
        let mut traps = CellSet::EMPTY;
        for &line in &self.lines {
            let mut outside = (musketeers - line).into_iter();
            if let (Some(third), None) = (outside.next(), outside.next()) {
                traps |= self.neighbours.firsts([line - musketeers, CellSet::of(third)]);
            }
        }
        traps
    }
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
        let planes = ["own pieces", "enemy pieces", "musketeers", "guards within reach", "cells that complete a line"];
        Layout::new(GRID, &planes, &["playing the musketeers", "playing the guards"])
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let pieces = [state.musketeers, state.guards];
        features.mark_all(0, pieces[viewer.index()]);
        features.mark_all(1, pieces[viewer.other().index()]);
        features.mark_all(2, state.musketeers);
        features.mark_all(3, self.neighbours.firsts([state.guards, state.musketeers]));
        features.mark_all(4, self.traps(state.musketeers));
        features.flag(viewer.index(), true);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { musketeers: symmetry.set(state.musketeers), guards: symmetry.set(state.guards), ..*state }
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
