//! A residual block of one separable convolution: `ReLU(input + pointwise(depthwise(input)))`.

use std::ops::Range;
use std::sync::Arc;

use crate::Kernels;
#[cfg(feature = "learn")]
use crate::floats::{Floats, add_to};
use crate::kernels::{Left, Neighbours, TAPS};
use crate::network::{Depthwise, Growth, Init, Matrices, Matrix, Ops, Optimiser, Sites, Span};

#[derive(Clone)]
pub struct ResidualBlock {
    sites: Arc<Sites>,
    pub dilation: usize,
    /// All its weights. The kernels are given just these.
    pub span: Span,
    depthwise: Span,
    pointwise: Span,
    bias: Span,
}

impl ResidualBlock {
    pub fn new(matrices: &mut Matrices, sites: &Arc<Sites>, channels: usize, number: usize) -> ResidualBlock {
        let depthwise = Matrix::new(format!("taps{number}"), &[TAPS], &[channels], Init { mean: 0.0, deviation: 0.4 });
        let depthwise = matrices.add(depthwise.growing(Growth::Random)).span;
        // A new block changes nothing until this has learnt.
        let pointwise =
            Matrix::new(format!("mix{number}"), &[channels], &[channels], Init { mean: 0.0, deviation: 0.0 });
        let [pointwise, bias] = matrices.add(pointwise.with_bias().trained_by(Optimiser::Muon)).weights_and_bias();
        // Every second block reaches twice as far, at no cost.
        let dilation = 1 + number % 2;
        ResidualBlock { sites: Arc::clone(sites), dilation, span: depthwise.through(bias), depthwise, pointwise, bias }
    }

    pub fn forward<O: Ops>(&self, ops: &O, input: O::Tensor) -> O::Tensor {
        let channels = self.span.columns;
        let shape =
            Depthwise { grid: self.sites.grid, inputs: channels, outputs: channels, side: 3, dilation: self.dilation };
        let filtered = ops.convolve(input.clone(), ops.weights(self.depthwise), shape);
        ops.relu(input + (ops.matmul(filtered, ops.weights(self.pointwise)) + ops.weights(self.bias)))
    }

    /// The last row of `output` is left alone.
    #[inline]
    pub fn evaluate(&self, kernels: Kernels, weights: &[f32], input: &[f32], filtered: &mut [f32], output: &mut [f32]) {
        let channels = self.span.columns;
        let [depthwise, pointwise, bias] = self.ranges().map(|range| &weights[range]);
        kernels.depthwise(depthwise, bias, self.neighbours(), input, filtered, output);
        kernels.multiply(Left::new(&filtered[..input.len() - channels], channels), pointwise, 0.0, output);
    }

    #[inline]
    fn neighbours(&self) -> &Neighbours {
        self.sites.neighbours(self.dilation)
    }

    /// Where its depthwise weights, its pointwise weights and its bias lie in its span.
    #[inline]
    pub fn ranges(&self) -> [Range<usize>; 3] {
        [self.depthwise, self.pointwise, self.bias].map(|span| span.range_in(self.span))
    }

    #[cfg(feature = "learn")]
    pub fn reverse<'a>(&'a self, weights: &'a [f32]) -> Reversed<'a> {
        let [depthwise, pointwise, bias] = self.ranges().map(|range| &weights[range]);
        Reversed { block: self, depthwise, transposed: Floats::transposed(pointwise, self.span.columns), bias }
    }
}

/// A block's weights, as the backward pass of every sample wants them.
#[cfg(feature = "learn")]
pub struct Reversed<'a> {
    block: &'a ResidualBlock,
    depthwise: &'a [f32],
    transposed: Floats,
    bias: &'a [f32],
}

#[cfg(feature = "learn")]
impl Reversed<'_> {
    /// Turns the `gradient` of the sum before the ReLU into the input's, and adds to `to_weights`.
    pub fn backward(
        &self,
        kernels: Kernels,
        input: &[f32],
        scratch: [&mut [f32]; 2],
        to_weights: &mut [f32],
        gradient: &mut [f32],
    ) {
        let [filtered, to_filtered] = scratch;
        let channels = self.block.span.columns;
        let around = self.block.neighbours();
        let [to_depthwise, to_pointwise, to_bias] =
            to_weights.get_disjoint_mut(self.block.ranges()).expect("matrices do not overlap");
        let (of_sites, summed) = gradient.split_at(input.len() - channels);
        add_to(to_bias, summed);
        // Convolving again costs less than storing the result would.
        kernels.depthwise(self.depthwise, self.bias, around, input, filtered, to_filtered);
        let filtered = Left::new(&filtered[..of_sites.len()], channels);
        kernels.multiply(filtered.transposed(), of_sites, f32::NEG_INFINITY, to_pointwise);
        to_filtered.fill(0.0);
        kernels.multiply(Left::new(of_sites, channels), &self.transposed, f32::NEG_INFINITY, to_filtered);
        kernels.depthwise_back(self.depthwise, around, input, to_filtered, [to_depthwise, gradient]);
    }
}
