//! A buffer of floats that starts on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

use crate::kernels::LANES;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Line([f32; LANES]);

#[derive(Clone, Default)]
pub struct Floats {
    lines: Vec<Line>,
    length: usize,
}

impl Floats {
    pub fn zeros(length: usize) -> Floats {
        Floats { lines: vec![Line([0.0; LANES]); length.div_ceil(LANES)], length }
    }

    #[cfg(feature = "learn")]
    pub fn transposed(matrix: &[f32], columns: usize) -> Floats {
        let mut transposed = Floats::zeros(matrix.len());
        for (column, entries) in transposed.chunks_exact_mut(matrix.len() / columns).enumerate() {
            entries.iter_mut().zip(matrix.chunks_exact(columns)).for_each(|(entry, row)| *entry = row[column]);
        }
        transposed
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[..self.length]
    }
}

impl DerefMut for Floats {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.length]
    }
}

#[cfg(feature = "learn")]
#[inline]
pub fn add_to(sums: &mut [f32], more: &[f32]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
