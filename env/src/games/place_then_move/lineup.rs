//! The state of a game without captures, in which each side places all its pieces and then slides them into a figure.

use super::board::{Board, Move};
use super::figures::Figures;
use super::reserves::show_reserves;
use crate::diagram::require;
use crate::geometry::{CellSet, Grid};
use crate::scene::Scene;
use crate::{Action, Diagram, Features, InputError, Layout, Player, Symmetry};

pub const PLANES: [&str; 6] = [
    "own pieces",
    "enemy pieces",
    "last cells of own figures",
    "last cells of enemy figures",
    "enemy pieces that block a figure",
    "own pieces that block a figure",
];
pub const GLOBALS: [&str; 3] = ["placing", "own pieces in hand", "enemy lead in hand"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lineup<const PIECES: usize> {
    pub pieces: [CellSet; 2],
    pub mover: Player,
}

impl<const PIECES: usize> Lineup<PIECES> {
    pub const START: Self = Lineup { pieces: [CellSet::EMPTY; 2], mover: Player::Zero };

    #[inline]
    fn placing(&self) -> bool {
        self.pieces[1].len() < PIECES
    }

    fn in_hand(&self) -> [usize; 2] {
        self.pieces.map(|pieces| PIECES - pieces.len())
    }

    #[inline]
    pub fn legal(&self, board: &Board, actions: &mut Vec<Action>) {
        let empty = board.empty(self.pieces);
        if self.placing() {
            board.placements(empty, actions);
        } else {
            board.slides(self.pieces[self.mover.index()], empty, actions);
        }
    }

    /// Makes a whole turn, and gives what it was and the pieces of the player who made it.
    #[inline]
    pub fn play(&mut self, board: &Board, action: Action) -> (Move, CellSet) {
        let own = &mut self.pieces[self.mover.index()];
        self.mover = self.mover.other();
        (board.play(own, action), *own)
    }

    pub fn layout(grid: Grid) -> Layout {
        Layout::new(grid, &PLANES, &GLOBALS)
    }

    pub fn observe(&self, figures: &Figures, viewer: Player, features: &mut Features) {
        let players = [viewer, viewer.other()].map(Player::index);
        let occupied = self.pieces[0] | self.pieces[1];
        for (plane, pieces) in players.map(|player| self.pieces[player]).into_iter().enumerate() {
            let last_cells = figures.last_cells(pieces);
            features.mark_all(plane, pieces);
            features.mark_all(plane + 2, last_cells - occupied);
            features.mark_all(plane + 4, last_cells & occupied);
        }
        let [own, enemy] = players.map(|player| self.in_hand()[player] as f32);
        features.flag(0, self.placing());
        features.global(1, own / PIECES as f32);
        features.global(2, enemy - own);
    }

    pub fn read(diagram: &mut Diagram) -> Result<Self, InputError> {
        let lineup = Lineup { pieces: diagram.sides(), mover: diagram.mover() };
        let [first, second] = lineup.pieces.map(|pieces| pieces.len());
        require(first.max(second) <= PIECES, format_args!("each side has {PIECES} pieces"))?;
        let ahead = if lineup.placing() { lineup.mover.index() } else { 0 };
        require(first == second + ahead, "the sides place their pieces by turns, and none is ever taken")?;
        diagram.turns_at_least(first + second);
        Ok(lineup)
    }

    pub fn image(&self, symmetry: &Symmetry) -> Self {
        Lineup { pieces: self.pieces.map(|pieces| symmetry.set(pieces)), ..*self }
    }

    /// Puts the pieces on the picture of an empty board. `moving` is the prompt once all are placed.
    pub fn show(&self, mut scene: Scene, moving: &str) -> Scene {
        scene.put_all(self.pieces);
        show_reserves(&mut scene, self.in_hand());
        scene.prompt = Some(if self.placing() { "Place a piece" } else { moving }.into());
        scene
    }
}
