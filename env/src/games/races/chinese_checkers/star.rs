//! The star of 121 holes, as bitboards made for hops.
//!
//! A hop changes file and rank by even amounts, so it never leaves its *class*: the holes whose file and rank have the
//! same parities. Each of the four classes fits in one word, as a half-size board with rows 8 bits apart. All the hops
//! from a set of holes are then six shifts of one word.

use crate::geometry::{Cell, CellSet, Grid};

pub const GRID: Grid = Grid::square(17);

/// A hole's number: 64 times its class, plus its bit in that class's word.
pub type Hole = usize;
pub type Holes = CellSet<4>;

pub const fn is_hole(file: usize, rank: usize) -> bool {
    (file >= 4 && rank >= 4 && file + rank <= 20) || (file <= 12 && rank <= 12 && file + rank >= 12)
}

pub const fn hole_at(cell: Cell) -> Option<Hole> {
    let (file, rank) = (GRID.file(cell), GRID.rank(cell));
    // The star's bits would otherwise run from 5 to 66.
    if is_hole(file, rank) { Some((file % 2 + rank % 2 * 2) * 64 + rank / 2 * 8 + file / 2 - 4) } else { None }
}

const CELLS: [u16; 256] = {
    let mut cells = [0; 256];
    let mut cell = 0;
    while cell < GRID.len() {
        if let Some(hole) = hole_at(cell) {
            cells[hole] = cell as u16;
        }
        cell += 1;
    }
    cells
};

#[inline]
pub fn cell_of(hole: Hole) -> Cell {
    CELLS[hole].into()
}

pub fn cells_of(holes: Holes) -> impl Iterator<Item = Cell> {
    holes.into_iter().map(cell_of)
}

/// The hops that are open within one class. The hopping piece is of that class, so it is never among those hopped over.
#[derive(Clone, Copy)]
pub struct Hops {
    /// For each of the three lines, the holes that have a piece next to them on the side of the higher bits.
    bridges: [u64; 3],
    landings: u64,
}

impl Hops {
    /// How many bits a hop moves: to the right, up and to the left, and up.
    const STRIDES: [u32; 3] = [1, 7, 8];

    #[inline(always)]
    pub fn new(class: usize, occupied: Holes, empty: Holes) -> Hops {
        let odd_file = class % 2;
        let odd_rank = class / 2;
        let bridges = [
            occupied.0[class ^ 1] >> odd_file,
            occupied.0[class ^ 3] << (1 - odd_file) >> (8 * odd_rank),
            occupied.0[class ^ 2] >> (8 * odd_rank),
        ];
        Hops { bridges, landings: empty.0[class] }
    }

    /// Where one hop from any of `starts` lands.
    #[inline(always)]
    pub fn once(&self, starts: u64) -> u64 {
        let mut ends = 0;
        for (stride, bridges) in Hops::STRIDES.into_iter().zip(self.bridges) {
            ends |= (starts & bridges) << stride | starts >> stride & bridges;
        }
        ends & self.landings
    }

    /// Where a chain of hops from any of `starts` can end.
    #[inline(always)]
    pub fn chained(&self, starts: u64) -> u64 {
        Hops::chained_in_each(&[*self], [starts])[0]
    }

    /// [`Hops::chained`] in several classes. One loop serves them all, as its exit costs more than its rounds.
    #[inline(always)]
    pub fn chained_in_each<const N: usize>(classes: &[Hops; N], starts: [u64; N]) -> [u64; N] {
        let spread = |ends: [u64; N]| std::array::from_fn(|class| ends[class] | classes[class].once(ends[class]));
        // Few chains have more than two hops, so the first test mostly ends the loop.
        let mut ends = spread(std::array::from_fn(|class| classes[class].once(starts[class])));
        loop {
            let further = spread(ends);
            if (0..N).fold(0, |new, class| new | further[class] ^ ends[class]) == 0 {
                return ends;
            }
            ends = further;
        }
    }
}

/// The holes that `bits` stands for in `class`.
#[inline]
pub fn in_class(class: usize, bits: u64) -> impl Iterator<Item = Hole> {
    CellSet([bits]).into_iter().map(move |bit| class * 64 + bit)
}
