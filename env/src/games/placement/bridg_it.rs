//! Bridg-it: bridge the gaps between your fixed pieces, from one side of the board to the other.

#[cfg(test)]
mod tests;

use super::connection::{Chains, Connection, PLANES};
use crate::geometry::{Cell, Grid, ORTHOGONAL};
use crate::scene::{Form, Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Opt, Outcome, Player, Reason,
    Rng, Step, Symmetry,
};

pub static BRIDG_IT: Entry =
    Entry::new("bridg-it", "Bridg-it", include_str!("../../../../docs/games/bridg-it.md"), |options| {
        Ok(match options.number("size") {
            size @ ..=5 => AnyGame::new(BridgIt::<2>::new(size)),
            size => AnyGame::new(BridgIt::<6>::new(size)),
        })
    })
    .with_aliases(&["Gale", "Game of Gale"])
    .with_options(&[Opt::number("size", 5, 2, 9, "a player's fixed pieces along each of their sides")]);

/// The grid's side is odd, so the gaps between the fixed pieces are the even cells. Action `n` fills cell `2 * n`.
struct BridgIt<const WORDS: usize> {
    board: Connection<WORDS>,
}

impl<const WORDS: usize> BridgIt<WORDS> {
    fn new(size: usize) -> Self {
        let grid = Grid::square(2 * size + 1);
        let fixed = [(1, 0), (0, 1)].map(|parity| grid.select(|file, rank| (file % 2, rank % 2) == parity));
        BridgIt { board: Connection::new(grid, &ORTHOGONAL, fixed) }
    }
}

impl<const WORDS: usize> Game for BridgIt<WORDS> {
    type State = Chains<WORDS>;

    fn start(&self) -> Self::State {
        self.board.start
    }

    fn actor(&self, state: &Self::State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>) {
        actions.extend(self.board.empty(state).into_iter().map(|cell| cell as Action / 2));
    }

    #[inline]
    fn random_action(&self, state: &Self::State, rng: &mut Rng, _: &mut Vec<Action>) -> Action {
        self.board.empty(state).random(rng) as Action / 2
    }

    #[inline]
    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        self.board.place(state, 2 * Cell::from(action))
    }

    fn steps(&self) -> Vec<Step> {
        self.board.grid.cells().step_by(2).map(|cell| Step::on(0, cell, self.board.grid.name(cell))).collect()
    }

    fn layout(&self) -> Layout {
        Layout::new(self.board.grid, &PLANES, &[])
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        self.board.observe(state, viewer, features);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let grid = self.board.grid;
        Symmetry::group(grid, &[Symmetry::mirror_files(grid), Symmetry::mirror_ranks(grid)])
    }

    fn transform(&self, state: &Self::State, symmetry: &Symmetry) -> Self::State {
        self.board.transform(state, symmetry)
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::transpose(self.board.grid))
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

    fn scene(&self, state: &Self::State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], self.board.grid, Shape::Point);
        self.board.draw(state, &mut scene, 0.58, |file, rank| [file, rank]);
        for bridge in scene.pieces.iter_mut().filter(|piece| piece.spot.is_some_and(|cell| cell % 2 == 0)) {
            bridge.form = Form::Tile;
            bridge.size = 1.0;
        }
        scene
    }
}
