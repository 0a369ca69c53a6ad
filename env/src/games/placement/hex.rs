//! Hex: join your two sides of a rhombus of hexagons.

use crate::geometry::{Cell, CellSet, Grid, HEXAGONAL};
use crate::scene::{Line, Scene, Shape, Side};
use crate::{Action, Actor, AnyGame, Entry, Features, Flow, Game, Layout, Opt, Options, Player, Step, Symmetry};

pub static HEX: Entry = Entry {
    name: "hex",
    title: "Hex",
    aliases: &["Nash", "Polygon", "Con-tac-tix"],
    rules: include_str!("../../../../docs/games/hex.md"),
    options: &[
        Opt::number("size", 11, 2, 19, "cells along a side"),
        Opt::flag("swap", "player 1 may take over the first stone"),
    ],
    build: |options| {
        Ok(match options.number("size") {
            ..=11 => AnyGame::new(Hex::<2>::new(options)),
            _ => AnyGame::new(Hex::<6>::new(options)),
        })
    },
};

struct Hex<const WORDS: usize> {
    grid: Grid,
    swap: bool,
    board: CellSet<WORDS>,
    neighbours: Vec<CellSet<WORDS>>,
    /// Each player's two sides.
    sides: [[CellSet<WORDS>; 2]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State<const WORDS: usize> {
    stones: [CellSet<WORDS>; 2],
    /// The stones that are joined to their owner's first side.
    rooted: [CellSet<WORDS>; 2],
    mover: Player,
}

impl<const WORDS: usize> Hex<WORDS> {
    fn new(options: &Options) -> Self {
        let grid = Grid::square(options.number("size"));
        let ends = [0, grid.files - 1];
        Hex {
            grid,
            swap: options.flag("swap"),
            board: grid.cells().collect(),
            neighbours: grid.neighbours(&HEXAGONAL),
            sides: [
                ends.map(|end| grid.select(|_, rank| rank == end)),
                ends.map(|end| grid.select(|file, _| file == end)),
            ],
        }
    }

    fn swap_action(&self) -> Action {
        self.grid.len() as Action
    }

    fn may_swap(&self, state: &State<WORDS>) -> bool {
        self.swap && state.mover == Player::One && state.stones[1].is_empty()
    }

    fn place(&self, state: &mut State<WORDS>, player: Player, cell: Cell) {
        let (stones, rooted) = (&mut state.stones[player.index()], &mut state.rooted[player.index()]);
        stones.insert(cell);
        if self.sides[player.index()][0].contains(cell) || self.neighbours[cell].meets(*rooted) {
            let mut frontier = CellSet::of(cell);
            while !frontier.is_empty() {
                *rooted |= frontier;
                let around = frontier.into_iter().fold(CellSet::EMPTY, |all, cell| all | self.neighbours[cell]);
                frontier = (around & *stones) - *rooted;
            }
        }
    }
}

impl<const WORDS: usize> Game for Hex<WORDS> {
    type State = State<WORDS>;

    fn start(&self) -> Self::State {
        State { stones: [CellSet::EMPTY; 2], rooted: [CellSet::EMPTY; 2], mover: Player::Zero }
    }

    fn actor(&self, state: &Self::State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>) {
        actions.extend((self.board - state.stones[0] - state.stones[1]).into_iter().map(|cell| cell as Action));
        if self.may_swap(state) {
            actions.push(self.swap_action());
        }
    }

    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        let (mover, mut cell) = (state.mover, Cell::from(action));
        if action == self.swap_action() {
            let first = state.stones[0].first().expect("a swap follows a stone");
            cell = self.grid.cell(self.grid.rank(first), self.grid.file(first));
            *state = self.start();
        }
        self.place(state, mover, cell);
        state.mover = mover.other();
        if state.rooted[mover.index()].meets(self.sides[mover.index()][1]) { Flow::win(mover) } else { Flow::NextTurn }
    }

    fn steps(&self) -> Vec<Step> {
        let placements = self.grid.cells().map(|cell| Step::on(0, cell, self.grid.name(cell)));
        placements.chain(self.swap.then(|| Step::word(1, "swap"))).collect()
    }

    fn layout(&self) -> Layout {
        Layout::new(self.grid, &["own stones", "enemy stones"], &["swap is open", "swap will be open"])
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        features.mark_all(0, state.stones[viewer.index()]);
        features.mark_all(1, state.stones[viewer.other().index()]);
        features.flag(0, self.may_swap(state));
        features.flag(1, self.swap && *state == self.start());
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(self.grid), Symmetry::half_turn(self.grid)]
    }

    fn transform(&self, state: &Self::State, symmetry: &Symmetry) -> Self::State {
        let mut image = State { mover: state.mover, ..self.start() };
        for player in Player::BOTH {
            symmetry.set(state.stones[player.index()]).into_iter().for_each(|c| self.place(&mut image, player, c));
        }
        image
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::transpose(self.grid))
    }

    fn scene(&self, state: &Self::State) -> Scene {
        let place = |file: f32, rank: f32| [file + rank / 2.0, rank * 0.75_f32.sqrt()];
        let mut scene = Scene::of_placed_grid([Side::RED, Side::BLUE], self.grid, Shape::Hexagon, place);
        let (low, high) = (-0.72, self.grid.files as f32 - 0.28);
        for end in [low, high] {
            scene.lines.push(Line { points: vec![place(low, end), place(high, end)], owner: Some(Player::Zero) });
            scene.lines.push(Line { points: vec![place(end, low), place(end, high)], owner: Some(Player::One) });
        }
        scene.put_all(state.stones);
        scene.notes.push("Red joins the bottom to the top, and Blue the left to the right".into());
        scene
    }
}
