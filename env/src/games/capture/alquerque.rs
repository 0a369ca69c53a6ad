//! Alquerque: the forerunner of draughts, on 25 points.

use super::lattice::Lattice;
use super::leaping::{Capture, Leaping, Variant};
use crate::geometry::Grid;
use crate::scene::{Scene, Shape, Side};
use crate::{AnyGame, Entry, Limits, Opt, Options, Symmetry};

pub static ALQUERQUE: Entry =
    Entry::new("alquerque", "Alquerque", include_str!("../../../../docs/games/alquerque.md"), |options| {
        Ok(AnyGame::new(alquerque(options)))
    })
    .with_aliases(&["Qirkat", "El-Quirkat", "Alquerque de doce"])
    .with_options(&[
        Opt::choice("capture", &["optional", "forced", "huff"], "whether a player who can jump has to"),
        Opt::choice("movement", &["forward", "free"], "whether a plain move may go backward"),
        Opt::max_turns(200),
        Opt::AT_LIMIT_DRAW,
    ]);

const GRID: Grid = Grid::square(5);

fn alquerque(options: &Options) -> Leaping {
    let half_turn = Symmetry::half_turn(GRID);
    let white = GRID.select(|_, rank| rank < 2) | GRID.named("d3 e3");
    let forward_only = options.is("movement", "forward");
    Leaping::new(Variant {
        lattice: Lattice::with_alternate_diagonals(GRID),
        start: [white, half_turn.set(white)],
        capture: match options.text("capture").as_str() {
            "forced" => Capture::Forced,
            "huff" => Capture::Huff,
            _ => Capture::Optional,
        },
        forward_only,
        symmetries: if forward_only {
            Symmetry::group(GRID, &[Symmetry::mirror_files(GRID)])
        } else {
            Symmetry::all_of(GRID)
        },
        half_turn,
        points: Scene::of_grid([Side::WHITE, Side::BLACK], GRID, Shape::Point),
        limits: Limits::from_options(options),
    })
}

#[cfg(test)]
mod tests;
