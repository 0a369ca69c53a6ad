//! Sets of cells that win when they are held whole.

use crate::geometry::{Cell, CellSet, Grid, LINES};

pub struct Figures {
    all: Vec<CellSet>,
    through: Vec<Vec<CellSet>>,
}

impl Figures {
    pub fn new(grid: Grid, figures: impl IntoIterator<Item = CellSet>) -> Figures {
        let all: Vec<CellSet> = figures.into_iter().collect();
        let through = |cell| all.iter().copied().filter(|figure| figure.contains(cell)).collect();
        Figures { through: grid.cells().map(through).collect(), all }
    }

    /// Whether `held` has the whole of a figure that passes through `cell`.
    #[inline]
    pub fn made_at(&self, cell: Cell, held: CellSet) -> bool {
        self.through[cell].iter().any(|&figure| held.covers(figure))
    }

    pub fn made(&self, held: CellSet) -> bool {
        self.find(held).is_some()
    }

    pub fn find(&self, held: CellSet) -> Option<CellSet> {
        self.all.iter().copied().find(|&figure| held.covers(figure))
    }

    /// Each cell that is all that `held` lacks of some figure.
    #[inline]
    pub fn last_cells(&self, held: CellSet) -> CellSet {
        let lacking = self.all.iter().map(|&figure| (figure - held).0[0]);
        CellSet([lacking.fold(0, |cells, lack| cells | if lack & lack.wrapping_sub(1) == 0 { lack } else { 0 })])
    }

    /// The gaps in each figure of which `held` lacks two cells, and `enemy` has neither.
    pub fn last_pairs(&self, held: CellSet, enemy: CellSet) -> CellSet {
        let gaps = self.all.iter().map(|&figure| figure - held).filter(|gaps| gaps.len() == 2 && !gaps.meets(enemy));
        gaps.fold(CellSet::EMPTY, |all, gaps| all | gaps)
    }
}

/// Every unbroken line of four cells, in any direction.
pub fn lines_of_four(grid: Grid) -> impl Iterator<Item = CellSet> {
    let from = move |cell| LINES.map(|way| grid.ray(cell, way).take(3).chain([cell]).collect::<CellSet>());
    grid.cells().flat_map(from).filter(|line| line.len() == 4)
}
