//! The winding path, and the pieces on it. A *place* counts cells along one player's own path, so a move is a shift.

use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Grid};
use crate::{InputError, Player};

const ROW: usize = 12;
pub const GRID: Grid = Grid::new(ROW, 4);
const HOME: CellSet = CellSet([(1 << ROW) - 1]);
pub const GOAL: CellSet = CellSet([HOME.0[0] << (3 * ROW)]);
const BEFORE_GOAL: CellSet = CellSet([(1 << (3 * ROW)) - 1]);

/// Reverses every other rank. This turns player 0's places into cells, and back.
const fn wound(index: usize) -> usize {
    let rank = index / ROW;
    let along = index % ROW;
    if rank.is_multiple_of(2) { index } else { rank * ROW + ROW - 1 - along }
}

/// Player 1's path is player 0's, turned half round.
const fn turned(player: Player, cell: Cell) -> Cell {
    match player {
        Player::Zero => cell,
        Player::One => GRID.len() - 1 - cell,
    }
}

pub const fn cell(player: Player, place: usize) -> Cell {
    turned(player, wound(place))
}

pub const fn place(player: Player, cell: Cell) -> usize {
    wound(turned(player, cell))
}

pub fn cells(player: Player, places: CellSet) -> impl Iterator<Item = Cell> {
    places.into_iter().map(move |place| cell(player, place))
}

/// The same cells as places of the other player, who runs each rank the same way but takes them in the opposite order.
fn for_opponent(places: CellSet) -> CellSet {
    let row = |row: usize| (places.0[0] >> (row * ROW) & HOME.0[0]) << ((3 - row) * ROW);
    CellSet([row(0) | row(1) | row(2) | row(3)])
}

/// Both sides' pieces, each in its owner's places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Race {
    pub(super) pieces: [CellSet; 2],
    pub(super) unmoved: [CellSet; 2],
}

impl Race {
    pub const START: Race = Race { pieces: [HOME; 2], unmoved: [HOME; 2] };

    pub fn of_cells(moved: [CellSet; 2], unmoved: [CellSet; 2]) -> Result<Race, InputError> {
        let [moved, unmoved] = [moved, unmoved].map(|cells| {
            Player::BOTH.map(|player| cells[player.index()].into_iter().map(|cell| place(player, cell)).collect())
        });
        let race = Race { pieces: [0, 1].map(|side| moved[side] | unmoved[side]), unmoved };
        for player in Player::BOTH {
            require(race.pieces(player).len() <= ROW, format_args!("each side has at most {ROW} pieces"))?;
            require(HOME.covers(race.unmoved(player)), "a piece that has never moved is in its home row")?;
            let settled = race.in_goal(player).0[0] >> (3 * ROW);
            require((settled + 1).is_power_of_two(), "a goal fills in order, with no gaps")?;
        }
        Ok(race)
    }

    pub fn pieces(&self, player: Player) -> CellSet {
        self.pieces[player.index()]
    }

    pub fn unmoved(&self, player: Player) -> CellSet {
        self.unmoved[player.index()]
    }

    /// The opponent's pieces, in `player`'s places.
    pub fn enemies(&self, player: Player) -> CellSet {
        for_opponent(self.pieces(player.other()))
    }

    pub fn in_goal(&self, player: Player) -> CellSet {
        self.pieces(player) & GOAL
    }

    pub fn outside_goal(&self, player: Player) -> CellSet {
        self.pieces(player) - GOAL
    }

    /// The first goal place that `player` does not hold. The goal fills in order, so a carry finds it.
    pub fn next_goal(&self, player: Player) -> CellSet {
        CellSet([self.in_goal(player).0[0] + (1 << (3 * ROW))]) & GOAL
    }

    pub fn is_over(&self) -> bool {
        Player::BOTH.into_iter().any(|player| self.outside_goal(player).is_empty())
    }

    /// The pieces that can go `length` places. Of those that have never moved only the foremost can, if `may_start`.
    pub fn movers(&self, player: Player, length: usize, may_start: bool) -> CellSet {
        let settled_enemies = self.in_goal(player.other()) >> (3 * ROW);
        let landings = (BEFORE_GOAL - self.pieces(player) - settled_enemies) | self.next_goal(player);
        let mut waiting = self.unmoved(player);
        if may_start && let Some(foremost) = waiting.0[0].checked_ilog2() {
            waiting.remove(foremost as usize);
        }
        (self.outside_goal(player) - waiting) & (landings >> length)
    }

    /// Moves a piece, and removes the enemy that it lands on.
    pub fn advance(&mut self, player: Player, from: usize, length: usize) {
        self.pieces[player.index()].shift(from, from + length);
        self.unmoved[player.index()].remove(from);
        let landing = for_opponent(CellSet::of(from + length));
        self.pieces[player.other().index()] -= landing;
        self.unmoved[player.other().index()] -= landing;
    }
}
