//! One thread's part of a training step.

use std::sync::{Arc, Mutex};

use tavola_env::Error;

use super::graph::{Graph, Pass};
use super::loss::{Losses, Objective};
use super::stock::Parameters;
use super::{Batch, Device};
use crate::Kernels;
use crate::floats::{Floats, add_to};
use crate::network::Network;

/// What all the threads of a step work with.
#[derive(Clone, Copy)]
pub struct StepInputs<'a> {
    pub network: &'a Network,
    pub weights: &'a [f32],
    pub kernels: Kernels,
    pub device: &'a Device,
    pub objective: Objective,
}

/// What one thread adds to a batch's losses and gradient, and the memory that it keeps from step to step.
pub struct Shard {
    pub losses: Losses,
    pub gradient: Floats,
    saved: Arc<Mutex<Floats>>,
}

impl Shard {
    pub fn new(weight_count: usize) -> Shard {
        Shard { losses: Losses::default(), gradient: Floats::zeros(weight_count), saved: Arc::default() }
    }

    /// Takes at most `chunk` samples through the network at once.
    pub fn differentiate(&mut self, inputs: StepInputs, batch: Batch, chunk: usize) -> Result<(), Error> {
        if batch.samples.len() <= chunk {
            return self.differentiate_whole(inputs, batch);
        }
        self.losses = Losses::default();
        self.gradient.fill(0.0);
        let mut of_chunk = Shard { saved: Arc::clone(&self.saved), ..Shard::new(self.gradient.len()) };
        for batch in batch.chunks(chunk) {
            of_chunk.differentiate_whole(inputs, batch)?;
            self.add(&of_chunk);
        }
        Ok(())
    }

    fn differentiate_whole(&mut self, inputs: StepInputs, batch: Batch) -> Result<(), Error> {
        let StepInputs { network, weights, kernels, device, objective } = inputs;
        self.losses = match &device.0 {
            None => {
                let graph = Graph::new(Pass { batch, kernels, saved: Arc::clone(&self.saved) }, weights);
                objective.differentiate(network, &graph, &mut self.gradient)
            }
            Some(device) => {
                let parameters = Parameters::new(weights, device.clone().autodiff());
                objective.differentiate_stock(network, &parameters, &batch, &mut self.gradient)?
            }
        };
        Ok(())
    }

    pub fn add(&mut self, Shard { losses, gradient, .. }: &Shard) {
        add_to(&mut self.gradient, gradient);
        self.losses.policy += losses.policy;
        self.losses.outcome += losses.outcome;
        self.losses.lead += losses.lead;
    }
}
