//! Many positions at a time through a model, on one of burn's devices.

use burn::tensor::Tensor;
use burn::tensor::activation::softmax;
use tavola_env::Error;

use super::stock::{Parameters, read};
use super::{Batch, Device, memory};
use crate::network::{LEAD, Outputs};
use crate::{Model, Prediction};

/// A model whose weights stay on the device from one batch to the next.
pub struct BatchInference<'a> {
    model: &'a Model,
    parameters: Parameters,
}

impl<'a> BatchInference<'a> {
    pub fn new(model: &'a Model, device: &Device) -> BatchInference<'a> {
        let device = device.0.clone().unwrap_or_else(burn::tensor::Device::flex);
        BatchInference { model, parameters: Parameters::fixed(Tensor::from_floats(&model.weights[..], &device)) }
    }

    /// A prediction for each position, and the logits of all their legal actions end to end. Targets are not read.
    pub fn predict(&mut self, batch: &Batch) -> Result<(Vec<Prediction>, Vec<f32>), Error> {
        self.predict_in_chunks(batch, memory::inference_chunk(&self.model.network, batch))
    }

    pub(super) fn predict_in_chunks(
        &mut self,
        batch: &Batch,
        chunk: usize,
    ) -> Result<(Vec<Prediction>, Vec<f32>), Error> {
        if batch.samples.len() <= chunk {
            return self.predict_whole(batch);
        }
        let mut predictions = Vec::with_capacity(batch.samples.len());
        let mut logits = Vec::with_capacity(batch.legal.len());
        for batch in batch.chunks(chunk) {
            let (more_predictions, more_logits) = self.predict_whole(&batch)?;
            predictions.extend(more_predictions);
            logits.extend(more_logits);
        }
        Ok((predictions, logits))
    }

    fn predict_whole(&mut self, batch: &Batch) -> Result<(Vec<Prediction>, Vec<f32>), Error> {
        let Outputs { heads, logits, .. } = self.parameters.forward(&self.model.network, batch);
        let values = Tensor::cat(vec![softmax(heads.clone().narrow(1, 0, LEAD), 1), heads.narrow(1, LEAD, 1)], 1);
        // One copy from the device, as each is a wait.
        let mut values = read(Tensor::<1>::cat(vec![values.flatten(0, 1), logits.flatten(0, 1)], 0))?;
        let logits = values.split_off(values.len() - batch.legal.len());
        let prediction = |&[win, draw, loss, lead]: &[f32; LEAD + 1]| Prediction { outcome: [win, draw, loss], lead };
        Ok((values.as_chunks().0.iter().map(prediction).collect(), logits))
    }
}
