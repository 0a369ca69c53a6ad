//! Numbers the local shapes of a board, so that a cell can look up what a convolution would have to compute.

use tavola_env::Feature;
use tavola_env::geometry::{Direction, Grid, LINES};

/// Each cell has four lines of five through it, and four 2×2 blocks around it.
pub const SHAPES: usize = 8;
/// A cell is empty (0), on plane 0 alone (1), on plane 1 alone (2), or off the board or on both (3).
const STATES: usize = 4;
const OFF_BOARD: u16 = 3;
const MARGIN: usize = 2;
/// The rows of the table that the codes index.
pub const ROWS: usize = 4 * STATES.pow(5) + 4 * STATES.pow(4);

/// The cells of each shape, relative to the cell that owns it, least significant digit first.
pub fn shapes() -> [Vec<Direction>; SHAPES] {
    std::array::from_fn(|shape| match shape.checked_sub(4) {
        None => (-2..=2).map(|step| (LINES[shape].0 * step, LINES[shape].1 * step)).collect(),
        Some(block) => {
            let (file, rank) = [(1, 1), (1, -1), (-1, 1), (-1, -1)][block];
            vec![(0, 0), (file, 0), (0, rank), (file, rank)]
        }
    })
}

/// Works out the codes of one board after another.
#[derive(Clone)]
pub struct Coder {
    cells: usize,
    /// Where each cell lies in the board with its margin.
    places: Vec<usize>,
    /// Each shape's first row, and the places of the first cell's shape.
    shapes: [(u16, Vec<usize>); SHAPES],
    empty: Vec<u16>,
    board: Vec<u16>,
    /// For each shape, its code at every place from the first cell to the last.
    spans: Vec<u16>,
}

impl Coder {
    pub fn new(grid: Grid) -> Coder {
        // Neighbouring ranks share the margin between them.
        let stride = grid.files + MARGIN;
        let places: Vec<usize> =
            grid.cells().map(|c| (grid.rank(c) + MARGIN) * stride + grid.file(c) + MARGIN).collect();
        let span = (places[grid.len() - 1] - places[0] + 1).next_multiple_of(32);
        let mut empty = vec![OFF_BOARD; 2 * places[0] + span];
        places.iter().for_each(|&place| empty[place] = 0);
        let mut next_row = 0;
        let shapes = shapes().map(|cells| {
            let first_row = next_row;
            next_row += STATES.pow(cells.len() as u32) as u16;
            let place = |&(file, rank): &Direction| (places[0] as i32 + rank * stride as i32 + file) as usize;
            (first_row, cells.iter().map(place).collect())
        });
        Coder { cells: grid.len(), places, shapes, board: empty.clone(), empty, spans: vec![0; SHAPES * span] }
    }

    /// Appends the table rows of each cell's shapes.
    #[inline(always)]
    pub fn encode(&mut self, features: &[Feature], planes: usize, codes: &mut Vec<[u16; SHAPES]>) {
        self.board.copy_from_slice(&self.empty);
        for feature in features {
            let index = feature.index as usize;
            if index < planes.min(2) * self.cells {
                let plane = usize::from(index >= self.cells);
                self.board[self.places[index - plane * self.cells]] |= 1 << plane;
            }
        }
        let span = self.spans.len() / SHAPES;
        for ((first_row, places), codes) in self.shapes.iter().zip(self.spans.chunks_exact_mut(span)) {
            for (chunk, codes) in codes.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                let mut sum = [0; 32];
                for &place in places.iter().rev() {
                    let states = &self.board[place + chunk * 32..][..32];
                    (0..32).for_each(|i| sum[i] = sum[i] * STATES as u16 + states[i]);
                }
                *codes = sum.map(|code| code + first_row);
            }
        }
        let spans: [&[u16]; SHAPES] = std::array::from_fn(|shape| &self.spans[shape * span..][..span]);
        codes.extend(self.places.iter().map(|place| spans.map(|span| span[place - self.places[0]])));
    }
}
