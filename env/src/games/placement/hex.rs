//! Hex: join your two sides of a rhombus of hexagons.

#[cfg(test)]
mod tests;

use super::connection::{Chains, Connection, PLANES};
use crate::geometry::{CellSet, Grid, HEXAGONAL};
use crate::scene::{Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Opt, Options, Outcome, Player,
    Reason, Rng, Step, Symmetry,
};

pub static HEX: Entry = Entry::new("hex", "Hex", include_str!("../../../../docs/games/hex.md"), |options| {
    Ok(match options.number("size") {
        ..=11 => AnyGame::new(Hex::<2>::new(options)),
        _ => AnyGame::new(Hex::<6>::new(options)),
    })
})
.with_aliases(&["Nash", "Polygon", "Con-tac-tix"])
.with_options(&[
    Opt::number("size", 11, 2, 19, "cells along a side"),
    Opt::flag("swap", "Blue may take over the first stone"),
]);

struct Hex<const WORDS: usize> {
    board: Connection<WORDS>,
    swap: bool,
}

impl<const WORDS: usize> Hex<WORDS> {
    fn new(options: &Options) -> Self {
        let board = Connection::new(Grid::square(options.number("size")), &HEXAGONAL, [CellSet::EMPTY; 2]);
        Hex { board, swap: options.flag("swap") }
    }

    /// It follows the last cell. No board fills its words exactly, so a set of cells can hold it too.
    fn swap_action(&self) -> usize {
        self.board.grid.len()
    }

    fn may_swap(&self, state: &Chains<WORDS>) -> bool {
        self.swap && state.mover == Player::One && state.stones[1].is_empty() && state.stones[0].len() == 1
    }

    #[inline]
    fn actions(&self, state: &Chains<WORDS>) -> CellSet<WORDS> {
        let empty = self.board.empty(state);
        if self.may_swap(state) { empty | CellSet::of(self.swap_action()) } else { empty }
    }
}

impl<const WORDS: usize> Game for Hex<WORDS> {
    type State = Chains<WORDS>;

    fn start(&self) -> Self::State {
        self.board.start
    }

    fn actor(&self, state: &Self::State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>) {
        actions.extend(self.actions(state).into_iter().map(|action| action as Action));
    }

    #[inline]
    fn random_action(&self, state: &Self::State, rng: &mut Rng, _: &mut Vec<Action>) -> Action {
        self.actions(state).random(rng) as Action
    }

    #[inline]
    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        if usize::from(action) == self.swap_action() {
            let grid = self.board.grid;
            let mirrored = state.stones[0].into_iter().map(|cell| grid.cell(grid.rank(cell), grid.file(cell)));
            *state = self.board.chains([CellSet::EMPTY, mirrored.collect()], Player::Zero);
            return Flow::NextTurn;
        }
        self.board.place(state, action.into())
    }

    fn steps(&self) -> Vec<Step> {
        let placements = self.board.grid.cells().map(|cell| Step::on(0, cell, self.board.grid.name(cell)));
        placements.chain(self.swap.then(|| Step::word(1, "swap"))).collect()
    }

    fn layout(&self) -> Layout {
        Layout::new(self.board.grid, &PLANES, &["swap is open", "swap will be open"])
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        self.board.observe(state, viewer, features);
        features.flag(0, self.may_swap(state));
        features.flag(1, self.swap && *state == self.start());
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(self.board.grid), Symmetry::half_turn(self.board.grid)]
    }

    fn transform(&self, state: &Self::State, symmetry: &Symmetry) -> Self::State {
        self.board.transform(state, symmetry)
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::transpose(self.board.grid))
    }

    fn is_balancing(&self, state: &Self::State) -> bool {
        self.may_swap(state)
    }

    fn reason(&self, state: &Self::State, outcome: Outcome) -> Option<Reason> {
        self.board.reason(state, outcome)
    }

    fn write_position(&self, state: &Self::State, diagram: &mut Diagram) {
        self.board.write(state, diagram);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(Self::State, Flow), InputError> {
        self.board.read(diagram)
    }

    fn read_spelling(&self, state: &Self::State, word: &str) -> Result<Vec<String>, InputError> {
        if !self.swap && word.starts_with("swap") && state.stones[1].is_empty() {
            return Err(InputError::new("this game has no swap; add the option `swap=true`"));
        }
        Ok(["swap-pieces", "swap_pieces", ":s"].contains(&word).then(|| "swap".into()).into_iter().collect())
    }

    fn scene(&self, state: &Self::State) -> Scene {
        let place = |file: f32, rank: f32| [file + rank / 2.0, rank * 0.75_f32.sqrt()];
        let mut scene = Scene::of_placed_grid([Side::RED, Side::BLUE], self.board.grid, Shape::Hexagon, place);
        self.board.draw(state, &mut scene, 0.72, place);
        scene.describe(self.swap_action() as Action, Vec::new(), "Swap: take over the first stone");
        scene
    }
}
