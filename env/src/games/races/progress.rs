//! How far each side has come, in a race from the first ranks to the last.

use crate::geometry::{Cell, Grid};
use crate::{Features, Player};

/// The measure of a race in which player 0 goes up the board and player 1 down it, each to the other's camp.
pub struct Progress {
    /// Each cell's rank, looked up to spare a division.
    ranks: Vec<i32>,
    /// The sum of each camp's ranks.
    camps: [i32; 2],
}

impl Progress {
    pub const GLOBALS: [&str; 4] = ["own progress", "enemy progress", "lead", "narrow lead"];

    pub fn new(grid: Grid, camps: [impl IntoIterator<Item = Cell>; 2]) -> Progress {
        let rank = |cell| grid.rank(cell) as i32;
        Progress { ranks: grid.cells().map(rank).collect(), camps: camps.map(|camp| camp.into_iter().map(rank).sum()) }
    }

    /// The ranks that each player's pieces have advanced, summed.
    #[inline]
    pub fn score(&self, pieces: [impl IntoIterator<Item = Cell>; 2]) -> [i32; 2] {
        let [zero, one] = pieces.map(|cells| cells.into_iter().map(|cell| self.ranks[cell]).sum::<i32>());
        [zero - self.camps[0], self.camps[1] - one]
    }

    /// Writes [`Progress::GLOBALS`], as the first globals.
    pub fn observe(&self, score: [i32; 2], viewer: Player, features: &mut Features) {
        let course = (self.camps[1] - self.camps[0]) as f32;
        let [own, enemy] = [viewer, viewer.other()].map(|player| score[player.index()] as f32);
        features.global(0, own / course);
        features.global(1, enemy / course);
        // A few ranks decide a close race, and would be lost on the scale of the whole course.
        features.global(2, ((own - enemy) / 32.0).clamp(-1.0, 1.0));
        features.global(3, ((own - enemy) / 4.0).clamp(-1.0, 1.0));
    }
}
