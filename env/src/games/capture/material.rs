//! The count of pieces, as a score and as a learner sees it.

use crate::diagram::require;
use crate::geometry::CellSet;
use crate::{Features, InputError, Player, Reason};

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

/// Refuses a position with more than a side starts with, or with nothing.
pub fn check(pieces: [CellSet; 2], most: usize) -> Result<(), InputError> {
    require(pieces.iter().all(|pieces| pieces.len() <= most), format_args!("each side has at most {most} pieces"))?;
    require(!(pieces[0] | pieces[1]).is_empty(), "some piece is on the board")
}

/// Why the loser has lost.
pub fn defeat(pieces: [CellSet; 2]) -> Reason {
    Reason::loser(if pieces.contains(&CellSet::EMPTY) { "had no piece left" } else { "had no move" })
}
