//! The count of pieces, as a score and as a learner sees it.

use crate::geometry::CellSet;
use crate::{Features, Player};

pub const GLOBALS: [&str; 3] = ["lead in pieces", "narrow lead in pieces", "share of the pieces left"];

#[inline]
pub fn score(pieces: [CellSet; 2]) -> [i32; 2] {
    pieces.map(|pieces| pieces.len() as i32)
}

/// Writes [`GLOBALS`], as the first globals. `points` is the size of the board.
pub fn observe(pieces: [CellSet; 2], points: usize, viewer: Player, features: &mut Features) {
    let [own, enemy] = [viewer, viewer.other()].map(|player| pieces[player.index()].len() as f32);
    // A piece more counts for more as the board empties.
    features.global(0, (own - enemy) / (own + enemy).max(1.0));
    features.global(1, ((own - enemy) / 3.0).clamp(-1.0, 1.0));
    features.global(2, (own + enemy) / points as f32);
}
