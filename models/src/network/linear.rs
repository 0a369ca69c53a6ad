//! A fully connected layer. The kernels take its input as a list of the units that are not zero.

use tavola_env::Feature;

use super::{Matrices, Matrix, Ops, Span};
use crate::Kernels;
#[cfg(feature = "learn")]
use crate::{
    floats::{Floats, add_to},
    kernels::Left,
    learn::graph::{Graph, Node, Operation, Pass},
};

#[derive(Clone, Copy)]
pub struct Linear {
    pub weights: Span,
    bias: Option<Span>,
}

impl Linear {
    pub fn new(matrices: &mut Matrices, matrix: Matrix) -> Linear {
        let [weights, bias] = matrices.add(matrix).weights_and_bias();
        Linear { weights, bias: (bias.rows > 0).then_some(bias) }
    }

    pub fn outputs(&self) -> usize {
        self.weights.columns
    }

    pub fn with_bias(&self) -> Span {
        self.weights.through(self.bias.unwrap_or(self.weights))
    }

    pub fn forward<O: Ops>(&self, ops: &O, input: O::Tensor) -> O::Tensor {
        let product = ops.matmul(input, ops.weights(self.weights));
        match self.bias {
            Some(bias) => product + ops.weights(bias),
            None => product,
        }
    }

    /// A layer without a bias adds to what `output` holds.
    #[inline]
    pub fn evaluate(&self, kernels: Kernels, weights: &[f32], input: &[Feature], output: &mut [f32]) {
        if let Some(bias) = self.bias {
            output.copy_from_slice(&weights[bias.range()]);
        }
        kernels.add_rows(&weights[self.weights.range()], input, output);
    }
}

/// Lists the units that a layer must read. Most are off after a ReLU, so it skips most of its rows.
pub struct Sparsifier(Vec<Feature>);

impl Sparsifier {
    pub fn new(most_units: usize) -> Sparsifier {
        Sparsifier(vec![Feature { index: 0, value: 0.0 }; most_units])
    }

    #[inline]
    pub fn relu(&mut self, units: &[f32]) -> &[Feature] {
        self.filter(units, |unit| unit > 0.0)
    }

    #[inline]
    pub fn filter(&mut self, units: &[f32], keep: impl Fn(f32) -> bool) -> &[Feature] {
        let mut count = 0;
        for (index, &value) in (0..).zip(units) {
            self.0[count] = Feature { index, value };
            count += usize::from(keep(value));
        }
        &self.0[..count]
    }
}

#[cfg(feature = "learn")]
impl Linear {
    pub fn record(&self, graph: &Graph, input: Node) -> Node {
        graph.apply(*self, [graph.weights(self.with_bias()), input])
    }

    /// With each sample's features as the input.
    pub fn record_sparse(&self, graph: &Graph) -> Node {
        graph.apply(SparseLinearOp(*self), [graph.weights(self.with_bias())])
    }

    /// The bias, as the row of a feature that is always on.
    fn bias_feature(&self) -> Option<Feature> {
        self.bias.map(|_| Feature { index: self.weights.rows as u32, value: 1.0 })
    }
}

#[cfg(feature = "learn")]
impl Operation<2> for Linear {
    fn shape(&self, pass: &Pass) -> [usize; 2] {
        [pass.samples().len(), self.outputs()]
    }

    fn forward(&self, pass: &Pass, [table, input]: [&[f32]; 2], output: &mut [f32]) {
        let (weights, bias) = table.split_at(self.weights.range().len());
        output.chunks_exact_mut(self.outputs()).for_each(|row| add_to(row, bias));
        pass.kernels.multiply(Left::new(input, self.weights.rows), weights, f32::NEG_INFINITY, output);
    }

    fn backward(&self, pass: &Pass, inputs: [&[f32]; 2], _: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; 2]) {
        let [table, input] = inputs;
        let [to_table, to_input] = to_inputs;
        let (to_weights, to_bias) = to_table.split_at_mut(self.weights.range().len());
        gradient.chunks_exact(self.outputs()).for_each(|row| add_to(to_bias, row));
        let input = Left::new(input, self.weights.rows);
        pass.kernels.multiply(input.transposed(), gradient, f32::NEG_INFINITY, to_weights);
        let transposed = Floats::transposed(&table[..to_weights.len()], self.outputs());
        pass.kernels.multiply(Left::new(gradient, self.outputs()), &transposed, f32::NEG_INFINITY, to_input);
    }
}

#[cfg(feature = "learn")]
struct SparseLinearOp(Linear);

#[cfg(feature = "learn")]
impl Operation<1> for SparseLinearOp {
    fn shape(&self, pass: &Pass) -> [usize; 2] {
        [pass.samples().len(), self.0.outputs()]
    }

    fn forward(&self, pass: &Pass, [table]: [&[f32]; 1], output: &mut [f32]) {
        for sample in pass.samples() {
            for rows in [pass.features(sample), self.0.bias_feature().as_slice()] {
                pass.kernels.add_rows(table, rows, pass.row_mut(output, sample));
            }
        }
    }

    fn backward(&self, pass: &Pass, _: [&[f32]; 1], _: &[f32], gradient: &[f32], [to_table]: [&mut [f32]; 1]) {
        for sample in pass.samples() {
            for rows in [pass.features(sample), self.0.bias_feature().as_slice()] {
                pass.kernels.add_rows_back(to_table, rows, pass.row(gradient, sample));
            }
        }
    }
}
