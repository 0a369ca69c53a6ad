//! The cells that the tower works on. A star or a lattice fills only part of its grid, and the rest costs nothing.

use tavola_env::geometry::Grid;
use tavola_env::{Cell, Encoding};

use super::Ops;
use crate::kernels::Neighbours;

/// A site is a cell in play, numbered among those. A board of vectors has a row for each site, then one of zeros that
/// stands for every other place.
pub struct Sites {
    pub grid: Grid,
    /// The cell of each site.
    pub cells: Vec<Cell>,
    /// The site of each cell of the grid.
    pub of_cell: Vec<u16>,
    /// For each feature, its row among the embeddings of planes and globals, and its site. A feature that has no site
    /// is added to every one.
    pub places: Vec<(u16, u16)>,
    /// The 3×3 neighbourhoods, at dilations 1 and 2.
    neighbours: [Neighbours; 2],
}

impl Sites {
    pub fn new(encoding: &Encoding) -> Sites {
        let cells = encoding.cells_in_play();
        let layout = encoding.layout();
        let grid = layout.grid;
        let planes = layout.planes.len();
        let nowhere = cells.len() as u16;
        let mut of_cell = vec![nowhere; grid.len()];
        (0..).zip(&cells).for_each(|(site, &cell)| of_cell[cell] = site);
        let on_board = (0..planes).flat_map(|plane| of_cell.iter().map(move |&site| (plane as u16, site)));
        let globals = (0..layout.globals.len()).map(|global| ((planes + global) as u16, nowhere));
        let neighbours = [1, 2].map(|dilation| {
            let offset = |tap: usize| ((tap as i32 % 3 - 1) * dilation, (tap as i32 / 3 - 1) * dilation);
            let site = |cell, tap| grid.neighbour(cell, offset(tap)).map_or(nowhere, |cell| of_cell[cell]);
            Neighbours::new(cells.iter().map(|&cell| std::array::from_fn(|tap| site(cell, tap))).collect())
        });
        Sites { grid, places: on_board.chain(globals).collect(), cells, of_cell, neighbours }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The site of a cell, if it is in play.
    pub fn at(&self, cell: Cell) -> Option<usize> {
        Some(self.of_cell[cell].into()).filter(|&site| site < self.len())
    }

    /// A column with 1 for each cell in play, and 0 for the others.
    pub fn mask<O: Ops>(&self, ops: &O) -> O::Tensor {
        ops.constant(self.grid.len(), self.grid.cells().map(|cell| f32::from(self.at(cell).is_some())).collect())
    }

    #[inline]
    pub fn neighbours(&self, dilation: usize) -> &Neighbours {
        &self.neighbours[dilation - 1]
    }
}
