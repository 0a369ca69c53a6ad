//! The operations that the plain forward pass is written in. burn's stock tensors supply them, and so does ONNX.

use std::ops::{Add, Mul, Range};

use tavola_env::geometry::Grid;

use super::Span;

#[derive(Clone, Copy)]
pub enum Axis {
    Rows = 1,
    Columns = 2,
}

/// A square convolution in which each input channel has outputs of its own. Beyond the grid are zeros.
#[derive(Clone, Copy)]
pub struct Depthwise {
    pub grid: Grid,
    pub inputs: usize,
    pub outputs: usize,
    pub side: usize,
    pub dilation: usize,
}

impl Depthwise {
    pub fn padding(self) -> usize {
        self.side / 2 * self.dilation
    }
}

pub trait Ops {
    /// A matrix for each position of a batch, or one for them all. An axis of size 1 broadcasts.
    type Tensor: Clone + Add<Output = Self::Tensor> + Mul<Output = Self::Tensor>;

    fn weights(&self, span: Span) -> Self::Tensor;
    fn constant(&self, rows: usize, values: Vec<f32>) -> Self::Tensor;
    fn matmul(&self, left: Self::Tensor, right: Self::Tensor) -> Self::Tensor;
    fn relu(&self, tensor: Self::Tensor) -> Self::Tensor;
    fn sign(&self, tensor: Self::Tensor) -> Self::Tensor;
    /// The axis stays, with size 1.
    fn sum(&self, tensor: Self::Tensor, axis: Axis) -> Self::Tensor;
    fn reshape(&self, tensor: Self::Tensor, rows: usize, columns: usize) -> Self::Tensor;
    fn transpose(&self, tensor: Self::Tensor) -> Self::Tensor;
    fn gather(&self, tensor: Self::Tensor, axis: Axis, indices: impl IntoIterator<Item = usize>) -> Self::Tensor;
    /// For each row of numbers, the sum of the rows of a table of weights that they name, rounded down.
    fn look_up(&self, table: Self::Tensor, rows: Self::Tensor) -> Self::Tensor;
    /// `board` has a row for each cell, and `kernel` one for each tap.
    fn convolve(&self, board: Self::Tensor, kernel: Self::Tensor, shape: Depthwise) -> Self::Tensor;
    /// For each action whose logit is wanted, the row of `table` that its number leads to. The result combines only
    /// with others of its kind, as burn takes just the legal actions, end to end.
    fn per_action(&self, table: Self::Tensor, row: impl Fn(usize) -> usize) -> Self::Tensor;
}

/// Consecutive indices can be sliced, which is quicker than gathering them.
pub fn as_range(indices: &[usize]) -> Option<Range<usize>> {
    let range = *indices.first()?..indices[0] + indices.len();
    indices.iter().copied().eq(range.clone()).then_some(range)
}
