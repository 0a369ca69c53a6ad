//! Kolowis Awithlaknannai: forced jumps on a long board of three rows, like a serpent's back.

use super::lattice::Lattice;
use super::leaping::{Capture, Leaping, Variant};
use crate::geometry::{Cell, Grid};
use crate::scene::{Scene, Shape, Side, Spot};
use crate::{AnyGame, Entry, Limits, Opt, Options, Symmetry};

pub static KOLOWIS: Entry =
    Entry::new("kolowis", "Kolowis Awithlaknannai", include_str!("../../../../docs/games/kolowis.md"), |options| {
        Ok(AnyGame::new(kolowis(options)))
    })
    .with_aliases(&["Fighting serpents"])
    .with_options(&[Opt::max_turns(200), Opt::AT_LIMIT_DRAW]);

const GRID: Grid = Grid::new(17, 3);
/// The points in each row. The outer rows lie half a step to the right.
const LENGTHS: [usize; 3] = [16, 17, 16];

fn point(file: i32, rank: usize) -> Option<Cell> {
    usize::try_from(file).ok().filter(|&file| file < LENGTHS[rank]).map(|file| GRID.cell(file, rank))
}

fn lattice() -> Lattice {
    let rows = (0..3).map(|rank| (0..17).filter_map(|file| point(file, rank)).collect());
    let slants = (-1..=16).flat_map(|i| [[i, i, i - 1], [i, i + 1, i + 1]]);
    let slants = slants.map(|files| (0..3).filter_map(|rank| point(files[rank], rank)).collect());
    Lattice { grid: GRID, lines: rows.chain(slants).collect() }
}

fn points() -> Scene {
    let mut scene = Scene::new([Side::WHITE, Side::BLACK]);
    for (rank, length) in LENGTHS.into_iter().enumerate() {
        let indent = if rank == 1 { 0.0 } else { 0.5 };
        let y = rank as f32;
        scene.label([-1.0, y], rank + 1);
        for file in 0..length {
            let cell = GRID.cell(file, rank);
            let x = file as f32 + indent;
            scene.spots.push(Spot::new(cell, GRID.name(cell), [x, y], Shape::Point));
            // The middle row's letters go above the board, and the outer rows' below it.
            if rank < 2 {
                scene.label([x, if rank == 1 { 3.0 } else { -1.0 }], Grid::file_name(file));
            }
        }
    }
    scene.notes.push("The letters beside row 1 name rows 1 and 3, and those beside row 3 name row 2".into());
    scene
}

fn kolowis(options: &Options) -> Leaping {
    // The two cells of the grid that are no points stay where they are.
    let mirror = Symmetry::of(GRID, |file, rank| (LENGTHS[rank].checked_sub(file + 1).unwrap_or(file), rank));
    let half_turn = mirror.then(&Symmetry::mirror_ranks(GRID));
    let white = GRID.select(|file, rank| file < 16 && (rank == 0 || (rank == 1 && file > 8)));
    Leaping::new(Variant {
        lattice: lattice(),
        start: [white, half_turn.set(white)],
        capture: Capture::Forced,
        forward_only: false,
        symmetries: Symmetry::group(GRID, &[mirror, Symmetry::mirror_ranks(GRID)]),
        half_turn,
        points: points(),
        limits: Limits::from_options(options),
    })
}

#[cfg(test)]
mod tests;
