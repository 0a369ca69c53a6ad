//! Rook moves on a square board.

use crate::geometry::{Cell, CellSet, Grid, ORTHOGONAL, Routes};
use crate::{Action, Rng};

/// The most cells along a side.
const MAX_SIZE: usize = 17;
/// The most pieces that a side can have: the border of the largest board.
const MAX_PIECES: usize = 4 * (MAX_SIZE - 1);

/// An index into [`ORTHOGONAL`].
pub type Way = usize;
pub const WAYS: [Way; 4] = [0, 1, 2, 3];

pub const fn opposite(way: Way) -> Way {
    way ^ 2
}

/// Every cell has the same number of routes, numbered way by way from the nearest cell outward.
pub struct Rooks<const WORDS: usize> {
    pub grid: Grid,
    pub routes: Routes,
    pub board: CellSet<WORDS>,
    /// For each way, the cells that have a neighbour there.
    inside: [CellSet<WORDS>; 4],
    /// For each cell, its file and rank.
    places: Vec<(u8, u8)>,
    /// For each route, the cells that it enters.
    paths: Vec<CellSet<WORDS>>,
}

impl<const WORDS: usize> Rooks<WORDS> {
    pub fn new(size: usize) -> Self {
        assert!(size <= MAX_SIZE && size * size <= 64 * WORDS, "the board is too large");
        let grid = Grid::square(size);
        let rays = |from| ORTHOGONAL.into_iter().map(move |way| grid.ray(from, way));
        let paths = grid.cells().flat_map(rays).flat_map(|ray| {
            ray.scan(CellSet::EMPTY, |path, cell| {
                path.insert(cell);
                Some(*path)
            })
        });
        Rooks {
            grid,
            routes: Routes::new(grid, |from| rays(from).flatten()),
            board: grid.cells().collect(),
            inside: ORTHOGONAL.map(|way| grid.cells().filter(|&cell| grid.neighbour(cell, way).is_some()).collect()),
            places: grid.cells().map(|cell| (grid.file(cell) as u8, grid.rank(cell) as u8)).collect(),
            paths: paths.collect(),
        }
    }

    #[inline]
    pub fn routes_per_cell(&self) -> usize {
        2 * (self.grid.files - 1)
    }

    /// The next cell along `way`, if it is on the board.
    #[inline]
    pub fn next(&self, cell: Cell, way: Way) -> Option<Cell> {
        let size = self.grid.files as isize;
        self.inside[way].contains(cell).then(|| cell.wrapping_add_signed([size, 1, -size, -1][way]))
    }

    /// `cells`, each moved one along `way`. Those that leave the board are dropped.
    #[inline(always)]
    pub fn shifted(&self, cells: CellSet<WORDS>, way: Way) -> CellSet<WORDS> {
        let cells = cells & self.inside[way];
        match way {
            0 => cells << self.grid.files,
            1 => cells << 1,
            2 => cells >> self.grid.files,
            _ => cells >> 1,
        }
    }

    /// The orthogonal neighbours of `cells`.
    #[inline]
    pub fn around(&self, cells: CellSet<WORDS>) -> CellSet<WORDS> {
        self.shifted(cells, 0) | self.shifted(cells, 1) | self.shifted(cells, 2) | self.shifted(cells, 3)
    }

    /// The unbroken runs of `through` that start next to `seeds` and go along `way`.
    #[inline(always)]
    pub fn runs(&self, seeds: CellSet<WORDS>, through: CellSet<WORDS>, way: Way) -> CellSet<WORDS> {
        let mut runs = CellSet::EMPTY;
        let mut heads = seeds;
        while !heads.is_empty() {
            heads = self.shifted(heads, way) & through;
            runs |= heads;
        }
        runs
    }

    /// The cells that some piece of `pieces` can slide to.
    #[inline]
    pub fn reach(&self, pieces: CellSet<WORDS>, empty: CellSet<WORDS>) -> CellSet<WORDS> {
        let vertical = self.runs(pieces, empty, 0) | self.runs(pieces, empty, 2);
        vertical | self.runs(pieces, empty, 1) | self.runs(pieces, empty, 3)
    }

    /// The route with this number among those of `from`, if nothing stands in its way.
    #[inline]
    pub fn slide(&self, from: Cell, route: usize, occupied: CellSet<WORDS>) -> Option<Action> {
        let action = from * self.routes_per_cell() + route;
        (!self.paths[action].meets(occupied)).then_some(action as Action)
    }

    /// Appends every slide of `pieces`, which must be among the `occupied`.
    pub fn slides(&self, pieces: CellSet<WORDS>, occupied: CellSet<WORDS>, actions: &mut Vec<Action>) {
        let size = self.grid.files;
        // Each line as a word, with a wall at both ends, so that a free run is a count of zeros.
        let [mut files, mut ranks] = [[1u32 | 2 << size; MAX_SIZE]; 2];
        for (file, rank) in occupied.into_iter().map(|cell| self.places[cell]) {
            files[usize::from(file)] |= 2 << rank;
            ranks[usize::from(rank)] |= 2 << file;
        }
        for from in pieces {
            let file = usize::from(self.places[from].0);
            let rank = usize::from(self.places[from].1);
            let mut first = (from * self.routes_per_cell()) as Action;
            for (free, length) in [
                ((files[file] >> (rank + 2)).trailing_zeros(), size - 1 - rank),
                ((ranks[rank] >> (file + 2)).trailing_zeros(), size - 1 - file),
                ((files[file] << (31 - rank)).leading_zeros(), rank),
                ((ranks[rank] << (31 - file)).leading_zeros(), file),
            ] {
                // Writing the longest possible run and cutting it back needs no branch on its length.
                let end = actions.len() + free as usize;
                actions.extend_from_slice(&std::array::from_fn::<_, { MAX_SIZE - 1 }, _>(|i| first + i as Action));
                actions.truncate(end);
                first += length as Action;
            }
        }
    }
}

/// A uniformly random move, found by drawing a piece and one of its `slots` until `legal` accepts the pair. There must
/// be such a pair. On an open board a few draws do, which is far cheaper than listing the moves.
#[inline]
pub fn draw_move<const WORDS: usize>(
    pieces: CellSet<WORDS>,
    slots: usize,
    rng: &mut Rng,
    legal: impl Fn(Cell, usize) -> Option<Action>,
) -> Action {
    let mut cells = [0u16; MAX_PIECES];
    let mut count = 0;
    for cell in pieces {
        cells[count] = cell as u16;
        count += 1;
    }
    loop {
        let from = cells[rng.u32(..count as u32) as usize];
        if let Some(action) = legal(from.into(), rng.u32(..slots as u32) as usize) {
            return action;
        }
    }
}
