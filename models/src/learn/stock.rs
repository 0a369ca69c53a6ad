//! The plain forward pass in burn's stock operations. It is what runs on a GPU, and the truth that our own kernels are
//! tested against.

use std::cell::RefCell;

use burn::tensor::activation::relu;
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Device, Int, Tensor, TensorData};
use tavola_env::Error;

use super::{Batch, device};
use crate::network::{Axis, Depthwise, Network, Ops, Outputs, Span, as_range};

/// The weights on one of burn's devices, cut into matrices as they are first used.
pub struct Parameters {
    weights: Tensor<1>,
    device: Device,
    leaves: RefCell<Vec<(Span, Tensor<3>)>>,
}

impl Parameters {
    pub fn fixed(weights: Tensor<1>) -> Parameters {
        Parameters { device: weights.device(), weights, leaves: RefCell::default() }
    }

    /// For one pass forward and [back](Parameters::backward).
    pub fn trainable(weights: Tensor<1>) -> Parameters {
        Parameters { device: weights.device().autodiff(), weights, leaves: RefCell::default() }
    }

    /// The heads have a row for each sample. The logits of all the legal actions are a column. The cells have a
    /// row for each site of each sample.
    pub fn forward(&self, network: &Network, batch: &Batch) -> Outputs<Tensor<2>> {
        let width = network.mix.encoding().feature_count();
        let mut features = vec![0.0; batch.samples.len() * width];
        for (row, (active, _)) in features.chunks_exact_mut(width).zip(batch.positions()) {
            active.iter().for_each(|feature| row[feature.index as usize] = feature.value);
        }
        let features = self.matrix(batch.samples.len(), features).unsqueeze_dim(1);
        let Outputs { heads, logits, cells } = network.forward(&Stock { parameters: self, batch }, features);
        Outputs {
            heads: heads.flatten(0, 1),
            logits: logits.flatten(0, 1),
            cells: cells.map(|cells| cells.flatten(0, 1)),
        }
    }

    /// The gradient of `loss`, laid out as the weights are.
    pub fn backward(self, loss: &Tensor<1>) -> Tensor<1> {
        let mut gradients = loss.backward();
        self.leaves.take().into_iter().fold(self.weights.zeros_like(), |gradient, (span, leaf)| {
            match leaf.grad_remove(&mut gradients) {
                Some(of_leaf) => gradient.slice_assign(span.range(), of_leaf.flatten(0, 2)),
                None => gradient,
            }
        })
    }

    pub fn matrix(&self, rows: usize, values: Vec<f32>) -> Tensor<2> {
        let columns = values.len() / rows;
        Tensor::from_data(TensorData::new(values, [rows, columns]), &self.device)
    }

    pub fn indices(&self, indices: impl IntoIterator<Item = usize>) -> Tensor<1, Int> {
        let indices: Vec<_> = indices.into_iter().map(|index| index as i32).collect();
        let count = indices.len();
        Tensor::from_data(TensorData::new(indices, [count]), &self.device)
    }
}

/// Waits for the device, and copies a tensor from it.
pub fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, Error> {
    Ok(tensor.try_into_data().map_err(device::failed)?.try_into_vec().expect("the network is f32"))
}

struct Stock<'a> {
    parameters: &'a Parameters,
    batch: &'a Batch,
}

impl Ops for Stock<'_> {
    type Tensor = Tensor<3>;

    fn weights(&self, span: Span) -> Tensor<3> {
        let Parameters { weights, device, leaves } = self.parameters;
        if let Some((_, leaf)) = leaves.borrow().iter().find(|(known, _)| *known == span) {
            return leaf.clone();
        }
        let leaf = weights.clone().slice(span.range()).reshape([1, span.rows, span.columns]);
        let leaf = if device.is_autodiff() { leaf.autodiff().require_grad() } else { leaf };
        leaves.borrow_mut().push((span, leaf.clone()));
        leaf
    }

    fn constant(&self, rows: usize, values: Vec<f32>) -> Tensor<3> {
        self.parameters.matrix(rows, values).unsqueeze()
    }

    fn matmul(&self, left: Tensor<3>, right: Tensor<3>) -> Tensor<3> {
        let [samples, rows, _] = left.dims();
        match right.dims() {
            // As one product, so that the gradient of `right` is not made once for each sample.
            [1, _, columns] => left.flatten::<2>(0, 1).matmul(right.flatten(0, 1)).reshape([samples, rows, columns]),
            _ => left.matmul(right),
        }
    }

    fn relu(&self, tensor: Tensor<3>) -> Tensor<3> {
        relu(tensor)
    }

    fn sign(&self, tensor: Tensor<3>) -> Tensor<3> {
        tensor.sign()
    }

    fn sum(&self, tensor: Tensor<3>, axis: Axis) -> Tensor<3> {
        tensor.sum_dim(axis as usize)
    }

    fn reshape(&self, tensor: Tensor<3>, rows: usize, columns: usize) -> Tensor<3> {
        let [samples, ..] = tensor.dims();
        tensor.reshape([samples, rows, columns])
    }

    fn transpose(&self, tensor: Tensor<3>) -> Tensor<3> {
        tensor.transpose()
    }

    fn gather(&self, tensor: Tensor<3>, axis: Axis, indices: impl IntoIterator<Item = usize>) -> Tensor<3> {
        let indices: Vec<_> = indices.into_iter().collect();
        match as_range(&indices) {
            Some(range) => tensor.narrow(axis as usize, range.start, range.len()),
            None => tensor.select(axis as usize, self.parameters.indices(indices)),
        }
    }

    fn look_up(&self, table: Tensor<3>, rows: Tensor<3>) -> Tensor<3> {
        let [samples, count, terms] = rows.dims();
        let [.., columns] = table.dims();
        let table = table.flatten::<2>(0, 1);
        // One term at a time, as all at once would take that many times the memory.
        let term = |term| table.clone().select(0, rows.clone().narrow(2, term, 1).flatten::<1>(0, 2).int());
        (1..terms).map(term).fold(term(0), |sum, term| sum + term).reshape([samples, count, columns])
    }

    fn convolve(&self, board: Tensor<3>, kernel: Tensor<3>, shape: Depthwise) -> Tensor<3> {
        let Depthwise { grid, inputs, outputs, side, dilation } = shape;
        let [samples, ..] = board.dims();
        let image = board.transpose().reshape([samples, inputs, grid.ranks, grid.files]);
        let kernel = kernel.transpose().reshape([outputs, 1, side, side]);
        let options = ConvOptions::new([1, 1], [shape.padding(); 2], [dilation; 2], inputs);
        conv2d(image, kernel, None, options).reshape([samples, outputs, grid.len()]).transpose()
    }

    fn per_action(&self, table: Tensor<3>, row: impl Fn(usize) -> usize) -> Tensor<3> {
        let [samples, rows, _] = table.dims();
        let stride = if samples == 1 { 0 } else { rows };
        let row = &row;
        let indices = self
            .batch
            .positions()
            .enumerate()
            .flat_map(|(sample, (_, policy))| policy.map(move |(action, _)| sample * stride + row(action.into())));
        table.flatten::<2>(0, 1).select(0, self.parameters.indices(indices)).unsqueeze()
    }
}
