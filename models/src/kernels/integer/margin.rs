//! A board with a margin of zeros, in which every site has its neighbours at the same distances.

use tavola_env::Cell;
use tavola_env::geometry::Grid;

use super::vector::{Ints, NARROWED, Shorts};
use crate::kernels::{LANES, TAPS};

/// The furthest that a filter reaches.
const MARGIN: usize = 2;

pub struct Margined {
    /// The row of each site, and then a spare one.
    rows: Vec<u32>,
    /// The distance from one rank to the next. Neighbouring ranks share the margin between them.
    stride: usize,
}

impl Margined {
    pub fn new(grid: Grid, sites: &[Cell]) -> Margined {
        assert!(sites.iter().all(|&cell| cell < grid.len()), "every site has a whole margin");
        let stride = grid.files + MARGIN;
        let row = |&cell: &Cell| (grid.rank(cell) + MARGIN) * stride + grid.file(cell) + MARGIN;
        let spare = (grid.ranks + 2 * MARGIN) * stride + MARGIN;
        Margined { rows: sites.iter().map(row).chain([spare]).map(|row| row as u32).collect(), stride }
    }

    /// The row of a site. The number after the last site has the spare row, which no filter reads.
    #[inline(always)]
    pub fn row(&self, site: usize) -> usize {
        self.rows[site] as usize
    }

    #[inline(always)]
    pub fn sites(&self) -> &[u32] {
        &self.rows[..self.rows.len() - 1]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.row(self.sites().len()) + 1
    }

    /// Filters each channel over 3×3 cells that lie `DILATION` apart, into a row of bytes for each site.
    #[inline(always)]
    pub(super) fn filter<I: Ints, const DILATION: usize>(
        &self,
        width: usize,
        taps: &[Shorts],
        cells: &[Shorts],
        filtered: &mut [[u8; LANES]],
    ) {
        assert!(DILATION <= MARGIN && cells.len() >= self.len() * width);
        let step = DILATION * self.stride * width;
        // Hiding how these are related makes the compiler keep three pointers, and not work out nine.
        let ranks = std::hint::black_box([cells, &cells[step..], &cells[2 * step..]]);
        for column in 0..width {
            let mut weights = [I::splat(0); TAPS];
            for tap in 0..TAPS {
                weights[tap] = I::load(&taps[tap * width + column]);
            }
            for (&row, filtered) in self.sites().iter().zip(filtered.chunks_exact_mut(width)) {
                let corner = (row as usize - DILATION * (self.stride + 1)) * width + column;
                // Half of what narrowing drops, so that it rounds. The sum has room for sixteen times what a byte holds.
                let mut total = I::splat(1 << (NARROWED - 1));
                for rank in 0..3 {
                    // SAFETY: `new` leaves a margin around every site, and by the assertion `cells` has all its rows.
                    let sources = unsafe { ranks[rank].get_unchecked(corner..) };
                    for file in 0..3 {
                        // SAFETY: as above.
                        let source = unsafe { sources.get_unchecked(file * DILATION * width) };
                        total = total.wrapping_add(I::load(source).scale(weights[3 * rank + file]));
                    }
                }
                filtered[column] = total.narrow();
            }
        }
    }
}
