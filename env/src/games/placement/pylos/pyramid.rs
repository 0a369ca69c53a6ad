//! Pylos's four levels, laid one after another up a grid four files wide.

use crate::geometry::{Cell, CellSet, Grid};
use crate::scene::{Perch, Scene, Shape, Side, Spot};
use crate::{Action, Symmetry};

pub const GRID: Grid = Grid::new(4, 10);
pub const CELLS: usize = 30;
pub const BASE: CellSet = CellSet([LEVELS[0]]);
pub const TOP: Cell = GRID.cell(0, FIRST_RANKS[3]);

const FIRST_RANKS: [usize; 4] = [0, 4, 7, 9];
/// A hexadecimal digit is a rank of the grid.
const LEVELS: [u64; 4] = [0xffff, 0x777 << 16, 0x33 << 28, 0x1 << 36];

/// How far a cell of `level` lies beyond the same square of the level below. Levels count from 0.
const fn rise(level: usize) -> usize {
    GRID.files * (FIRST_RANKS[level] - FIRST_RANKS[level - 1])
}

/// The level, file and rank of a cell, if it is part of the pyramid.
fn locate(cell: Cell) -> Option<(usize, usize, usize)> {
    let level = LEVELS.iter().position(|level| level >> cell & 1 == 1)?;
    Some((level, GRID.file(cell), GRID.rank(cell) - FIRST_RANKS[level]))
}

pub fn name(cell: Cell) -> String {
    let (level, file, rank) = locate(cell).expect("a cell of the pyramid");
    format!("{}{}", level + 1, GRID.name(GRID.cell(file, rank)))
}

/// The cells that `balls` rest on.
#[inline]
pub fn beneath(balls: CellSet) -> CellSet {
    let corners = (1..4).fold(0, |corners, level| corners | (balls.0[0] & LEVELS[level]) >> rise(level));
    let pairs = corners | corners << 1;
    CellSet([pairs | pairs << GRID.files])
}

/// The empty cells that can take a ball.
#[inline]
pub fn usable(filled: CellSet) -> CellSet {
    let pairs = filled.0[0] & filled.0[0] >> 1;
    let corners = pairs & pairs >> GRID.files;
    CellSet([(1..4).fold(LEVELS[0], |cells, level| cells | corners << rise(level) & LEVELS[level])]) - filled
}

/// The ranks and files of the two lowest levels.
pub fn lines() -> impl Iterator<Item = CellSet> {
    let ranks = (0..FIRST_RANKS[2]).map(|rank| GRID.select(|_, other| other == rank));
    let files = (0..GRID.files).map(|file| GRID.select(|other, _| other == file));
    let parts = ranks.chain(files).flat_map(|line| [0, 1].map(|level| line & CellSet([LEVELS[level]])));
    parts.filter(|line| !line.is_empty())
}

/// The square's eight symmetries, on every level at once.
pub fn symmetries() -> Vec<Symmetry> {
    let on_levels = |image: fn(usize, usize, usize) -> (usize, usize)| {
        Symmetry::of(GRID, |file, rank| match locate(GRID.cell(file, rank)) {
            Some((level, file, rank)) => {
                let (file, rank) = image(3 - level, file, rank);
                (file, FIRST_RANKS[level] + rank)
            }
            None => (file, rank),
        })
    };
    Symmetry::group(GRID, &[on_levels(|last, file, rank| (last - file, rank)), on_levels(|_, file, rank| (rank, file))])
}

pub struct Pyramid {
    cells: Vec<Cell>,
    numbers: [Action; GRID.len()],
    raises: [CellSet; GRID.len()],
}

impl Pyramid {
    pub fn new() -> Pyramid {
        let cells: Vec<Cell> = GRID.cells().filter(|&cell| locate(cell).is_some()).collect();
        let mut numbers = [0; GRID.len()];
        let mut raises = [CellSet::EMPTY; GRID.len()];
        for (number, &to) in (0..).zip(&cells) {
            numbers[to] = number;
            let mut holding = CellSet::of(to);
            for level in LEVELS.into_iter().rev().filter(|&level| level < 1 << to) {
                holding = beneath(holding);
                (CellSet([level]) - holding).into_iter().for_each(|from| raises[from].insert(to));
            }
        }
        Pyramid { cells, numbers, raises }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().copied()
    }

    /// A cell's place among the pyramid's own, from 0.
    #[inline]
    pub fn number(&self, cell: Cell) -> Action {
        self.numbers[cell]
    }

    #[inline]
    pub fn cell(&self, number: Action) -> Cell {
        self.cells[usize::from(number)]
    }

    /// The cells on higher levels that a ball on `from` does not hold up.
    #[inline]
    pub fn raises(&self, from: Cell) -> CellSet {
        self.raises[from]
    }

    /// Every 2×2 block on one level.
    pub fn blocks(&self) -> impl Iterator<Item = CellSet> {
        self.cells().filter(|&cell| !BASE.contains(cell)).map(|cell| beneath(CellSet::of(cell)))
    }

    /// The empty levels, each drawn apart with its own labels.
    pub fn scene(&self, sides: [Side; 2]) -> Scene {
        const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [6.0, 0.0], [11.0, 0.0], [15.0, 0.0]];
        let mut scene = Scene::new(sides);
        for (cell, (level, file, rank)) in GRID.cells().filter_map(|cell| Some((cell, locate(cell)?))) {
            let [left, bottom] = CORNERS[level];
            let x = left + file as f32;
            let y = bottom + rank as f32;
            let perch = Perch { at: [file, rank].map(|line| line as f32 + level as f32 / 2.0), level: level as u8 };
            scene.spots.push(Spot { perch: Some(perch), ..Spot::new(cell, name(cell), [x, y], Shape::Hole) });
            if rank == 0 {
                scene.label([x, bottom - 1.0], Grid::file_name(file));
            }
            if file == 0 {
                scene.label([left - 1.0, y], rank + 1);
            }
        }
        for (level, [left, bottom]) in CORNERS.into_iter().enumerate() {
            let side = (4 - level) as f32;
            scene.label([left + (side - 1.0) / 2.0, bottom + side], format!("Level {}", level + 1));
        }
        scene
    }
}
