//! The weights as tensors on one of burn's devices.

use std::ops::Range;

use burn::tensor::{Device, Tensor, TensorData};
use tavola_env::Error;

use super::{custom, device};
use crate::plan::Part;

/// Each part goes to the device when it is first used. On a device with autodiff they are the leaves of one graph.
pub struct Parameters<'a> {
    weights: &'a [f32],
    pub device: Device,
    leaves: Vec<(Range<usize>, Tensor<2>)>,
}

impl Parameters<'_> {
    pub fn new(weights: &[f32], device: Device) -> Parameters<'_> {
        Parameters { weights, device, leaves: Vec::new() }
    }

    pub fn matrix(&mut self, part: &Part) -> Tensor<2> {
        self.leaf(part.range(), part.columns)
    }

    /// Multiplies by a part's weights, and adds its last row as their bias.
    pub fn linear(&mut self, part: &Part, input: Tensor<2>) -> Tensor<2> {
        let [weights, bias] = part.weights_and_bias().map(|range| self.leaf(range, part.columns));
        input.matmul(weights) + bias
    }

    pub fn leaf(&mut self, range: Range<usize>, columns: usize) -> Tensor<2> {
        if let Some((_, leaf)) = self.leaves.iter().find(|(known, _)| *known == range) {
            return leaf.clone();
        }
        let (values, rows) = (&self.weights[range.clone()], range.len() / columns);
        let leaf = match self.device.is_autodiff() {
            true if self.device.clone().without_autodiff() == Device::flex() => {
                custom::parameter(values, [rows, columns])
            }
            true => constant(values.to_vec(), rows, &self.device).require_grad(),
            false => constant(values.to_vec(), rows, &self.device),
        };
        self.leaves.push((range, leaf.clone()));
        leaf
    }

    /// Writes the gradient of `loss`, laid out as the weights are.
    pub fn differentiate(self, loss: &Tensor<1>, gradient: &mut [f32]) -> Result<(), Error> {
        let mut gradients = loss.backward();
        for (range, leaf) in self.leaves {
            let data = leaf.grad_remove(&mut gradients).expect("every weight feeds the loss").try_into_data();
            gradient[range].copy_from_slice(data.map_err(device::failed)?.as_slice().expect("gradients are f32"));
        }
        Ok(())
    }
}

pub fn constant(values: Vec<f32>, rows: usize, device: &Device) -> Tensor<2> {
    let columns = values.len() / rows;
    Tensor::from_data(TensorData::new(values, [rows, columns]), device)
}

/// Waits for the device, and copies a tensor from it.
pub fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, Error> {
    Ok(tensor.try_into_data().map_err(device::failed)?.try_into_vec().expect("the network is f32"))
}
