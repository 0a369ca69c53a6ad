//! How far a hunt has got. Many moves lie between a won ending and its last capture, and these numbers show the way.

use super::lattice::Segments;
use crate::geometry::CellSet;
use crate::{Features, Player};

pub const GLOBALS: [&str; 8] = [
    "own pieces' distance from the enemy",
    "own room",
    "own want of free points",
    "own want of pieces",
    "enemy pieces' distance from ours",
    "enemy room",
    "enemy want of free points",
    "enemy want of pieces",
];

/// A mean distance of this many steps, or more, is written as 1.
const FAR: f32 = 10.0;

/// Writes [`GLOBALS`], from the global `first`. A side's room is the points to which it is nearer than the other.
pub fn observe(
    (board, neighbours): (CellSet, &Segments<2>),
    pieces: [CellSet; 2],
    viewer: Player,
    first: usize,
    features: &mut Features,
) {
    let pieces = [viewer, viewer.other()].map(|player| pieces[player.index()]);
    let widened = |cells: CellSet| cells | neighbours.firsts([board, cells]);
    let mut reached = pieces;
    let mut room = pieces;
    let mut steps = [0; 2];
    while reached.iter().all(|&cells| !cells.is_empty()) && reached != [board; 2] {
        steps = [0, 1].map(|side| steps[side] + (pieces[side] - reached[1 - side]).len());
        reached = reached.map(widened);
        room = [0, 1].map(|side| room[side] | (reached[side] - reached[1 - side]));
    }
    for (side, first) in [first, first + GLOBALS.len() / 2].into_iter().enumerate() {
        let count = pieces[side].len().max(1) as f32;
        let free = widened(pieces[side]) - pieces[0] - pieces[1];
        features.global(first, (steps[side] as f32 / count / FAR).min(1.0));
        features.global(first + 1, (room[side].len() as f32 / board.len() as f32).sqrt());
        features.global(first + 2, 1.0 / (1 + free.len()) as f32);
        features.global(first + 3, 1.0 / count);
    }
}

#[cfg(test)]
mod tests {
    use super::super::lattice::Lattice;
    use super::*;
    use crate::geometry::Grid;

    #[test]
    fn a_piece_in_a_corner_has_the_room_and_the_distances_that_counting_gives() {
        let (grid, mut features) = (Grid::square(4), Features::default());
        let lattice = Lattice::orthogonal(grid);
        let pieces = [grid.named("c1 a3 d4"), grid.named("a1")];
        observe((lattice.points(), &lattice.segments().collect()), pieces, Player::Zero, 0, &mut features);
        let values: Vec<f32> = features.active().iter().map(|feature| feature.value).collect();
        // The hunters are 2, 2 and 6 steps away. Nobody is nearer to b1, a2 or b2.
        let hunters = [10.0 / 3.0 / FAR, 0.75_f32.sqrt(), 1.0 / 9.0, 1.0 / 3.0];
        assert_eq!(values, [hunters, [2.0 / FAR, 0.25, 1.0 / 3.0, 1.0]].concat());
    }
}
