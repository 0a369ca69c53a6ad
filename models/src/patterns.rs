//! Numbers the local shapes of a board, so that a cell can look up what a convolution would have to compute.

use tavola_env::geometry::{Direction, Grid, LINES};
use tavola_env::{Cell, Feature};

use crate::network::{Depthwise, Ops, Sites};

/// Each cell has four lines of five through it, and four 2×2 blocks around it.
pub const SHAPES: usize = 8;
/// Only the first planes make patterns.
pub const PLANES: usize = 2;
/// A cell is empty (0), on plane 0 alone (1), on plane 1 alone (2), or out of play or on both (3).
const STATES: usize = 4;
const OFF_BOARD: u16 = 3;
const MARGIN: usize = 2;
/// The rows of the table that the codes index.
pub const ROWS: usize = 4 * STATES.pow(5) + 4 * STATES.pow(4);

/// The cells of each shape, relative to the cell that owns it, least significant digit first.
fn shapes() -> [Vec<Direction>; SHAPES] {
    std::array::from_fn(|shape| match shape.checked_sub(4) {
        None => (-2..=2).map(|step| (LINES[shape].0 * step, LINES[shape].1 * step)).collect(),
        Some(block) => {
            let (file, rank) = [(1, 1), (1, -1), (-1, 1), (-1, -1)][block];
            vec![(0, 0), (file, 0), (0, rank), (file, rank)]
        }
    })
}

/// The table row of each shape of each cell, in plain operations. A game with planes gives a column for each, and
/// their number.
pub fn rows<O: Ops>(ops: &O, sites: &Sites, planes: Option<(O::Tensor, usize)>) -> O::Tensor {
    const SIDE: usize = 2 * MARGIN + 1;
    // A convolution works out the codes. Its padding is zeros, so states are counted from that of being off the board.
    let mut states = ops.constant(1, vec![-f32::from(OFF_BOARD)]);
    if let Some((planes, count)) = planes {
        let signs = ops.sign(planes);
        let bits = [1.0, 2.0].into_iter().chain(std::iter::repeat(0.0)).take(count).collect();
        states = states + ops.matmul(signs.clone() * signs, ops.constant(count, bits));
    }
    let shapes = shapes();
    let mut digits = vec![0.0; SIDE * SIDE * SHAPES];
    for (shape, cells) in shapes.iter().enumerate() {
        for (digit, &(file, rank)) in (0..).zip(cells) {
            let tap = (rank + MARGIN as i32) as usize * SIDE + (file + MARGIN as i32) as usize;
            digits[tap * SHAPES + shape] = STATES.pow(digit) as f32;
        }
    }
    let convolution = Depthwise { grid: sites.grid, inputs: 1, outputs: SHAPES, side: SIDE, dilation: 1 };
    let codes = ops.convolve(states * sites.mask(ops), ops.constant(SIDE * SIDE, digits), convolution);
    // All off the board is a shape's last row. Aiming at the middle of a row allows for an inexact convolution.
    let end = |shape: usize| shapes[..=shape].iter().map(|cells| STATES.pow(cells.len() as u32)).sum::<usize>();
    codes + ops.constant(1, (0..SHAPES).map(|shape| end(shape) as f32 - 0.5).collect())
}

/// How many codes are worked out at once.
const CHUNK: usize = 32;

/// Works out the codes of one board after another.
pub struct PatternCoder {
    /// Where each feature of the first two planes lies in the board with its margin, and the state that it sets.
    marks: Vec<(usize, u16)>,
    /// Each shape's first row, and the places of the first cell's shape, most significant digit first.
    shapes: [(u16, Vec<usize>); SHAPES],
    empty: Vec<u16>,
    board: Vec<u16>,
    /// How far each site's place lies after the first cell's.
    offsets: Vec<usize>,
    /// The code of each shape at every place from the first cell to the last.
    chunks: Vec<[[u16; CHUNK]; SHAPES]>,
}

impl PatternCoder {
    pub fn new(grid: Grid, planes: usize, sites: &[Cell]) -> PatternCoder {
        // Neighbouring ranks share the margin between them.
        let stride = grid.files + MARGIN;
        let place = |cell| (grid.rank(cell) + MARGIN) * stride + grid.file(cell) + MARGIN;
        let span = (place(grid.len() - 1) - place(0) + 1).next_multiple_of(CHUNK);
        let mut empty = vec![OFF_BOARD; 2 * place(0) + span];
        sites.iter().for_each(|&cell| empty[place(cell)] = 0);
        let mut next_row = 0;
        let shapes = shapes().map(|cells| {
            let first_row = next_row;
            next_row += STATES.pow(cells.len() as u32) as u16;
            let place = |&(file, rank): &Direction| (place(0) as i32 + rank * stride as i32 + file) as usize;
            (first_row, cells.iter().rev().map(place).collect())
        });
        let planes = 0..planes.min(PLANES);
        PatternCoder {
            marks: planes.flat_map(|plane| grid.cells().map(move |cell| (place(cell), 1 << plane))).collect(),
            shapes,
            board: empty.clone(),
            empty,
            offsets: sites.iter().map(|&cell| place(cell) - place(0)).collect(),
            chunks: vec![[[0; CHUNK]; SHAPES]; span / CHUNK],
        }
    }

    /// This is inlined into a kernel, and has plain loops so that they get the kernel's instructions.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "a loop over a constant count becomes one vector instruction")]
    pub fn encode(&mut self, features: &[Feature]) {
        self.board.copy_from_slice(&self.empty);
        for feature in features {
            if let Some(&(place, state)) = self.marks.get(feature.index as usize) {
                self.board[place] |= state;
            }
        }
        for (number, chunk) in self.chunks.iter_mut().enumerate() {
            for (codes, (first_row, places)) in chunk.iter_mut().zip(&self.shapes) {
                // A shape's first row is a multiple of its count of codes, so it is just one more digit.
                *codes = [first_row >> (2 * places.len()); CHUNK];
                for &place in places {
                    let states: [u16; CHUNK] = *self.board[place + number * CHUNK..].first_chunk().expect("a margin");
                    for i in 0..CHUNK {
                        codes[i] = codes[i] * STATES as u16 + states[i];
                    }
                }
            }
        }
    }

    /// The table rows of a site's shapes, on the board that was encoded last.
    #[inline(always)]
    pub fn rows(&self, site: usize) -> [usize; SHAPES] {
        let offset = self.offsets[site];
        let chunk = &self.chunks[offset / CHUNK];
        let mut rows = [0; SHAPES];
        for (row, codes) in rows.iter_mut().zip(chunk) {
            *row = codes[offset % CHUNK].into();
        }
        rows
    }
}
