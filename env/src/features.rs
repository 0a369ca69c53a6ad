//! An observation, as the list of its features that are not zero.

use crate::Cell;

/// One entry of an observation: `plane * cells + cell`, or a global's number after all the planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    pub index: u32,
    pub value: f32,
}

/// The active features of one observation. Each may be written once, with a value from −1 to 1.
#[derive(Clone, Debug, Default)]
pub struct Features {
    cells: u32,
    first_global: u32,
    active: Vec<Feature>,
}

impl Features {
    pub(crate) fn begin(&mut self, cells: usize, planes: usize) {
        self.cells = cells as u32;
        self.first_global = (cells * planes) as u32;
        self.active.clear();
    }

    #[inline]
    pub fn mark(&mut self, plane: usize, cell: Cell) {
        self.amount(plane, cell, 1.0);
    }

    #[inline]
    pub fn mark_all(&mut self, plane: usize, cells: impl IntoIterator<Item = Cell>) {
        cells.into_iter().for_each(|cell| self.mark(plane, cell));
    }

    #[inline]
    pub fn amount(&mut self, plane: usize, cell: Cell, value: f32) {
        self.push(plane as u32 * self.cells + cell as u32, value);
    }

    #[inline]
    pub fn flag(&mut self, global: usize, on: bool) {
        self.global(global, f32::from(on));
    }

    #[inline]
    pub fn global(&mut self, global: usize, value: f32) {
        self.push(self.first_global + global as u32, value);
    }

    #[inline]
    fn push(&mut self, index: u32, value: f32) {
        if value != 0.0 {
            self.active.push(Feature { index, value });
        }
    }

    #[inline]
    pub fn active(&self) -> &[Feature] {
        &self.active
    }

    pub(crate) fn relabel(&mut self, indices: &[u32]) {
        self.active.iter_mut().for_each(|feature| feature.index = indices[feature.index as usize]);
    }
}
