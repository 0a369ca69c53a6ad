//! A rectangle of cells, and the directions between them.

use super::CellSet;

/// A cell's number: `rank * files + file`, so `a1` is 0.
pub type Cell = usize;

/// A change of file and of rank.
pub type Direction = (i32, i32);

pub const ORTHOGONAL: [Direction; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
/// Clockwise from north. Opposite directions are four places apart.
pub const ADJACENT: [Direction; 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
/// Opposite directions are three places apart.
pub const HEXAGONAL: [Direction; 6] = [(0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)];
/// One direction for each of the four lines through a cell.
pub const LINES: [Direction; 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub files: usize,
    pub ranks: usize,
}

#[allow(clippy::len_without_is_empty, reason = "a grid is never empty")]
impl Grid {
    pub const fn new(files: usize, ranks: usize) -> Grid {
        Grid { files, ranks }
    }

    pub const fn square(size: usize) -> Grid {
        Grid::new(size, size)
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.files * self.ranks
    }

    pub fn cells(self) -> std::ops::Range<Cell> {
        0..self.len()
    }

    #[inline]
    pub const fn cell(self, file: usize, rank: usize) -> Cell {
        rank * self.files + file
    }

    #[inline]
    pub const fn file(self, cell: Cell) -> usize {
        cell % self.files
    }

    #[inline]
    pub const fn rank(self, cell: Cell) -> usize {
        cell / self.files
    }

    pub(crate) fn file_name(file: usize) -> char {
        char::from(b'a' + file as u8)
    }

    pub fn name(self, cell: Cell) -> String {
        format!("{}{}", Grid::file_name(self.file(cell)), self.rank(cell) + 1)
    }

    /// The cell with this name. For a game's own tables: it panics if there is none.
    pub fn at(self, name: &str) -> Cell {
        self.find(name).unwrap_or_else(|| panic!("there is no cell `{name}`"))
    }

    /// The cell with this name, in lower case.
    pub fn find(self, name: &str) -> Option<Cell> {
        let file = usize::from(name.bytes().next()?.checked_sub(b'a')?);
        let rank = name.get(1..)?.parse::<usize>().ok()?.checked_sub(1)?;
        (file < self.files && rank < self.ranks).then(|| self.cell(file, rank)).filter(|&cell| self.name(cell) == name)
    }

    /// The cells with these names, which are separated by spaces.
    pub fn named<const WORDS: usize>(self, names: &str) -> CellSet<WORDS> {
        names.split_whitespace().map(|name| self.at(name)).collect()
    }

    /// The cells for which `test(file, rank)` holds.
    pub fn select<const WORDS: usize>(self, test: impl Fn(usize, usize) -> bool) -> CellSet<WORDS> {
        self.cells().filter(|&cell| test(self.file(cell), self.rank(cell))).collect()
    }

    /// The cell one step away, if it is on the grid. It divides, so hot loops use tables built from it.
    pub fn neighbour(self, cell: Cell, (files, ranks): Direction) -> Option<Cell> {
        let file = self.file(cell).checked_add_signed(files as isize).filter(|&file| file < self.files)?;
        let rank = self.rank(cell).checked_add_signed(ranks as isize).filter(|&rank| rank < self.ranks)?;
        Some(self.cell(file, rank))
    }

    /// The cells beyond `cell` in one direction, up to the edge.
    pub fn ray(self, cell: Cell, direction: Direction) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.neighbour(cell, direction), move |&cell| self.neighbour(cell, direction))
    }

    /// For each cell, its neighbours in `directions`.
    pub fn neighbours<const WORDS: usize>(self, directions: &[Direction]) -> Vec<CellSet<WORDS>> {
        self.cells().map(|cell| directions.iter().filter_map(|&way| self.neighbour(cell, way)).collect()).collect()
    }
}
