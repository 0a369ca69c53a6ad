//! An observation, as the list of its features that are not zero.

use crate::Cell;
use crate::geometry::CellSet;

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
    /// On the way to a dense tensor, sets of cells stay as bits, in so many words for each plane. Otherwise it is empty.
    packed: Vec<u64>,
}

/// A [`CellSet`], or an iterator of cells.
pub trait Cells {
    fn mark_in(self, features: &mut Features, plane: usize);
}

impl<I: Iterator<Item = Cell>> Cells for I {
    #[inline]
    fn mark_in(self, features: &mut Features, plane: usize) {
        self.for_each(|cell| features.mark(plane, cell));
    }
}

impl<const WORDS: usize> Cells for CellSet<WORDS> {
    #[inline]
    fn mark_in(self, features: &mut Features, plane: usize) {
        if features.packed.is_empty() {
            return self.into_iter().mark_in(features, plane);
        }
        let words = (features.cells as usize).div_ceil(64);
        features.packed[plane * words..][..words].iter_mut().zip(self.0).for_each(|(word, bits)| *word |= bits);
    }
}

/// Each byte's bits, the lowest first.
static UNPACKED: [[f32; 8]; 256] = {
    let mut table = [[0.0; 8]; 256];
    let mut index = 0;
    while index < 8 * 256 {
        table[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as f32;
        index += 1;
    }
    table
};

impl Features {
    pub(crate) fn begin(&mut self, cells: usize, planes: usize) {
        self.cells = cells as u32;
        self.first_global = (cells * planes) as u32;
        self.active.clear();
        self.packed.clear();
    }

    /// From now until the next `begin`, [`Features::active`] leaves out what [`Features::unpack`] writes.
    pub(crate) fn pack(&mut self, planes: usize) {
        self.packed.resize(planes * (self.cells as usize).div_ceil(64), 0);
    }

    /// Writes the sets of cells into `tensor`, and zeros in the rest of it.
    pub(crate) fn unpack(&self, tensor: &mut [f32]) {
        let cells = self.cells as usize;
        let words = (self.cells as usize).div_ceil(64);
        let mut rest = tensor;
        let mut packed = &self.packed[..];
        while let Some((bits, later)) = packed.split_at_checked(words) {
            let plane = rest.split_off_mut(..cells).expect("the tensor has every plane");
            let row = |byte: usize| &UNPACKED[usize::from((bits[byte / 8] >> (byte % 8 * 8)) as u8)];
            let (eights, last) = plane.as_chunks_mut::<8>();
            eights.iter_mut().enumerate().for_each(|(byte, eight)| *eight = *row(byte));
            if !last.is_empty() {
                last.copy_from_slice(&row(cells / 8)[..last.len()]);
            }
            packed = later;
        }
        rest.fill(0.0);
    }

    #[inline]
    pub fn mark(&mut self, plane: usize, cell: Cell) {
        self.amount(plane, cell, 1.0);
    }

    #[inline]
    pub fn mark_all(&mut self, plane: usize, cells: impl Cells) {
        cells.mark_in(self, plane);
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
    pub(crate) fn push(&mut self, index: u32, value: f32) {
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
