//! A training step on one of burn's devices. The weights and the optimiser's state stay there from step to step: only
//! the batch goes in, and only the losses come out.

use burn::tensor::{Device, Tensor};
use tavola_env::Error;

use super::loss::{LOSSES, Objective};
use super::stock::read;
use super::{Batch, memory, muon};
use crate::floats::Floats;
use crate::kernels::AdamStep;
use crate::network::{Network, Optimiser};

/// The weights, their two moments and their average.
pub struct Resident([Tensor<1>; 4]);

impl Resident {
    pub fn new(state: &[Floats; 4], device: &Device) -> Resident {
        Resident(state.each_ref().map(|floats| Tensor::from_floats(&floats[..], device)))
    }

    pub fn fetch(&self) -> Result<Vec<Vec<f32>>, Error> {
        self.0.iter().cloned().map(read).collect()
    }

    /// The losses, and the gradient if it is sound.
    pub fn differentiate(
        &self,
        network: &Network,
        objective: Objective,
        parts: &[Batch],
    ) -> Result<([f32; LOSSES], Option<Tensor<1>>), Error> {
        let chunks = parts.iter().flat_map(|part| part.chunks(memory::stock_chunk(network, part)));
        self.differentiate_chunks(network, objective, chunks.collect())
    }

    pub fn differentiate_chunks(
        &self,
        network: &Network,
        objective: Objective,
        chunks: Vec<Batch>,
    ) -> Result<([f32; LOSSES], Option<Tensor<1>>), Error> {
        let samples = chunks.iter().map(|chunk| chunk.samples.len()).sum();
        let of_chunks = chunks.iter().map(|chunk| objective.differentiate_stock(network, &self.0[0], chunk, samples));
        let [losses, gradient] = of_chunks.reduce(|[a, b], [c, d]| [a + c, b + d]).expect("a batch has a sample");
        // One copy from the device, as each is a wait.
        let read = read(Tensor::cat(vec![losses, gradient.clone().square().sum()], 0))?;
        Ok((std::array::from_fn(|loss| read[loss]), read[LOSSES].is_finite().then_some(gradient)))
    }

    pub fn update(&mut self, network: &Network, step: AdamStep, gradient: Tensor<1>) {
        let AdamStep { betas, corrections, epsilon, rate, decay_factor, blend } = step;
        let [weights, old_first, second, average] = self.0.clone();
        let mut first = old_first.clone() * betas[0] + gradient.clone() * (1.0 - betas[0]);
        let second = second * betas[1] + gradient.clone().square() * (1.0 - betas[1]);
        let mut direction = first.clone() * corrections[0] / ((second.clone() * corrections[1]).sqrt() + epsilon);
        for matrix in network.matrices.iter().filter(|matrix| matrix.optimiser == Optimiser::Muon) {
            let [span, _] = matrix.weights_and_bias();
            let cut = |all: &Tensor<1>| all.clone().slice(span.range()).reshape([span.rows, span.columns]);
            let [momentum, orthogonal] = muon::stock_step(cut(&old_first), cut(&gradient));
            first = first.slice_assign(span.range(), momentum.flatten(0, 1));
            direction = direction.slice_assign(span.range(), orthogonal.flatten(0, 1));
        }
        let weights = weights * decay_factor - direction * rate;
        let average = average.clone() + (weights.clone() - average) * blend;
        self.0 = [weights, first, second, average];
    }
}
