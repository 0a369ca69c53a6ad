//! Global pooling: weighted sums over the cells, which a linear layer adds to the trunk.

use super::linear::{Linear, Sparsifier};
use super::{Axis, Growth, Init, Matrices, Matrix, Ops, Optimiser, Span};
use crate::Kernels;
use crate::kernels::{LANES, POOLS};
#[cfg(feature = "learn")]
use crate::learn::graph::{Graph, Node, Operation, Pass};

#[derive(Clone, Copy)]
pub struct Pool {
    /// A row for each site. The pools of each vector of channels lie together, so new channels come last.
    pub weights: Span,
    /// Keeps the sums of one size on any board.
    pub scale: f32,
    projection: Linear,
}

impl Pool {
    pub fn new(matrices: &mut Matrices, sites: usize, channels: usize, outputs: usize) -> Pool {
        let width = POOLS * channels;
        let weights = Matrix::new("pools", &[sites], &[width], Init { mean: 0.3, deviation: 0.1 });
        let projection = Matrix::new("pooled", &[width], &[outputs], Init::fan_in(width, 0.5));
        Pool {
            weights: matrices.add(weights.growing(Growth::Random)).span,
            scale: (sites as f32).sqrt().recip(),
            projection: Linear::new(matrices, projection.trained_by(Optimiser::Muon)),
        }
    }

    pub fn width(&self) -> usize {
        self.weights.columns
    }

    pub fn forward<O: Ops>(&self, ops: &O, cells: O::Tensor) -> O::Tensor {
        let channels = (0..self.width()).map(|sum| sum / (POOLS * LANES) * LANES + sum % LANES);
        let repeat = (0..self.width() / POOLS).flat_map(|input| channels.clone().map(move |c| f32::from(c == input)));
        // A product is quicker than gathering single columns.
        let cells = ops.matmul(cells, ops.constant(self.width() / POOLS, repeat.collect()));
        let sums = ops.sum(cells * ops.weights(self.weights), Axis::Rows);
        self.projection.forward(ops, sums * ops.constant(1, vec![self.scale]))
    }

    /// Adds to `output`.
    #[inline]
    pub fn evaluate(
        &self,
        kernels: Kernels,
        weights: &[f32],
        cells: &[f32],
        sums: &mut [f32],
        sparse: &mut Sparsifier,
        output: &mut [f32],
    ) {
        kernels.pool(&weights[self.weights.range()], cells, self.scale, sums);
        self.projection.evaluate(kernels, weights, sparse.filter(sums, |sum| sum != 0.0), output);
    }

    #[cfg(feature = "learn")]
    pub fn record(&self, graph: &Graph, cells: Node) -> Node {
        self.projection.record(graph, graph.apply(*self, [graph.weights(self.weights), cells]))
    }
}

#[cfg(feature = "learn")]
impl Operation<2> for Pool {
    fn shape(&self, pass: &Pass) -> [usize; 2] {
        [pass.samples().len(), self.width()]
    }

    fn forward(&self, pass: &Pass, [weights, cells]: [&[f32]; 2], output: &mut [f32]) {
        for sample in pass.samples() {
            pass.kernels.pool(weights, pass.row(cells, sample), self.scale, pass.row_mut(output, sample));
        }
    }

    fn backward(&self, pass: &Pass, inputs: [&[f32]; 2], _: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; 2]) {
        let [weights, cells] = inputs;
        let [to_weights, to_cells] = to_inputs;
        let scaled: Vec<f32> = gradient.iter().map(|gradient| gradient * self.scale).collect();
        for sample in pass.samples() {
            let to_cells = pass.row_mut(to_cells, sample);
            pass.kernels.pool_back(weights, pass.row(cells, sample), pass.row(&scaled, sample), to_weights, to_cells);
        }
    }
}
