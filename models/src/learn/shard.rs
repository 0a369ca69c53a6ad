//! A training step on the CPU, shared among the threads of the current rayon pool.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::graph::{Graph, Pass};
use super::loss::{LOSSES, Objective};
use super::{Batch, memory, muon};
use crate::Kernels;
use crate::floats::{Floats, add_to};
use crate::kernels::AdamStep;
use crate::network::{Network, Optimiser};

/// A thread sums and updates so many weights at a time.
const PIECE: usize = 1 << 14;

/// What all the threads of a step work with.
#[derive(Clone, Copy)]
pub struct StepInputs<'a> {
    pub network: &'a Network,
    pub weights: &'a [f32],
    pub kernels: Kernels,
    pub objective: Objective,
    /// Of the whole batch.
    pub samples: usize,
}

/// What one thread adds to a batch's losses and gradient, and the memory that it keeps from step to step.
pub struct Shard {
    pub losses: [f32; LOSSES],
    pub gradient: Floats,
    saved: Arc<Mutex<Floats>>,
}

impl Shard {
    pub fn new(weight_count: usize) -> Shard {
        Shard { losses: [0.0; LOSSES], gradient: Floats::zeros(weight_count), saved: Arc::default() }
    }

    /// Takes at most `chunk` samples through the network at once.
    pub fn differentiate(&mut self, inputs: StepInputs, batch: Batch, chunk: usize) {
        if batch.samples.len() <= chunk {
            return self.differentiate_whole(inputs, batch);
        }
        self.losses.fill(0.0);
        self.gradient.fill(0.0);
        let mut of_chunk = Shard { saved: Arc::clone(&self.saved), ..Shard::new(self.gradient.len()) };
        for batch in batch.chunks(chunk) {
            of_chunk.differentiate_whole(inputs, batch);
            add_to(&mut self.losses, &of_chunk.losses);
            add_to(&mut self.gradient, &of_chunk.gradient);
        }
    }

    fn differentiate_whole(&mut self, inputs: StepInputs, batch: Batch) {
        let StepInputs { network, weights, kernels, objective, samples } = inputs;
        let graph = Graph::new(Pass { batch, kernels, saved: Arc::clone(&self.saved) }, weights);
        self.losses = objective.differentiate(network, &graph, samples, &mut self.gradient);
    }
}

/// Leaves the losses and the gradient of the whole batch in the first shard, and tells whether the gradient is sound.
pub fn differentiate(inputs: StepInputs, parts: Vec<Batch>, shards: &mut Vec<Shard>) -> bool {
    let threads = parts.len();
    shards.resize_with(threads, || Shard::new(inputs.weights.len()));
    shards.par_iter_mut().zip(parts).for_each(|(shard, batch)| {
        let chunk = memory::kernel_chunk(inputs.network, &batch, threads);
        shard.differentiate(inputs, batch, chunk);
    });
    let (whole, others) = shards.split_first_mut().expect("a batch has a part");
    others.iter().for_each(|shard| add_to(&mut whole.losses, &shard.losses));
    whole.gradient.par_chunks_mut(PIECE).enumerate().with_min_len(least_share(threads)).all(|(piece, sum)| {
        others.iter().for_each(|shard| add_to(sum, &shard.gradient[piece * PIECE..]));
        inputs.kernels.is_sound(sum)
    })
}

/// Moves the weights, their moments and their average. AdamW is one fused pass, where burn's makes over a dozen.
pub fn update(network: &Network, kernels: Kernels, step: AdamStep, shards: &[Shard], state: &mut [Floats; 4]) {
    let mut gradient = &shards[0].gradient[..];
    let mut state = state.each_mut().map(|floats| &mut floats[..]);
    let mut pieces = Vec::new();
    let mut cut = |length: usize, muon_columns: Option<usize>| {
        let state = state.each_mut().map(|rest| rest.split_off_mut(..length).expect("the matrices lie end to end"));
        pieces.push((muon_columns, gradient.split_off(..length).expect("as the weights do"), state));
    };
    for matrix in network.matrices.iter() {
        let mut for_adam = matrix.span.range();
        if matrix.optimiser == Optimiser::Muon {
            let [weights, bias] = matrix.weights_and_bias();
            cut(weights.range().len(), Some(weights.columns));
            for_adam = bias.range();
        }
        for_adam.clone().step_by(PIECE).for_each(|start| cut(PIECE.min(for_adam.end - start), None));
    }
    let pieces = pieces.into_par_iter().with_min_len(least_share(shards.len()));
    pieces.for_each(|(muon_columns, gradient, state)| match muon_columns {
        Some(columns) => muon::step(kernels, step, columns, gradient, state),
        None => kernels.adam(step, gradient, state),
    });
}

/// A batch in one part stays on one thread.
fn least_share(parts: usize) -> usize {
    if parts == 1 { usize::MAX } else { 1 }
}
