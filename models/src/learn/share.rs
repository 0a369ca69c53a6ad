//! One thread's part of a training step.

use std::sync::{Arc, Mutex};

use tavola_env::Error;

use super::loss::{Losses, Objective};
use super::operations::Context;
use super::parameters::Parameters;
use super::{Device, network, stock};
use crate::floats::Floats;
use crate::plan::Plan;

/// What one thread adds to a batch's losses and gradient, and the memory that it keeps from step to step.
pub struct Share {
    pub losses: Losses,
    pub gradient: Floats,
    boards: Arc<Mutex<Floats>>,
}

impl Share {
    pub fn new(plan: &Plan) -> Share {
        Share { losses: Losses::default(), gradient: Floats::zeros(plan.weight_count), boards: Arc::default() }
    }

    /// Takes at most `chunk` samples through the network at once.
    pub fn differentiate(
        &mut self,
        context: Context,
        chunk: usize,
        device: &Device,
        weights: &[f32],
        objective: Objective,
    ) -> Result<(), Error> {
        if context.batch.samples.len() <= chunk {
            return self.differentiate_whole(context, device, weights, objective);
        }
        self.losses = Losses::default();
        self.gradient.fill(0.0);
        let mut of_chunk = Share { boards: Arc::clone(&self.boards), ..Share::new(&context.plan) };
        for batch in context.batch.chunks(chunk) {
            let context = Context { plan: Arc::clone(&context.plan), batch, kernels: context.kernels };
            of_chunk.differentiate_whole(context, device, weights, objective)?;
            self.add(&of_chunk);
        }
        Ok(())
    }

    fn differentiate_whole(
        &mut self,
        context: Context,
        device: &Device,
        weights: &[f32],
        objective: Objective,
    ) -> Result<(), Error> {
        self.losses = match &device.0 {
            None => network::differentiate(context, &self.boards, weights, objective, &mut self.gradient)?,
            Some(device) => {
                let parameters = Parameters::new(weights, device.clone().autodiff());
                stock::differentiate(&context.plan, &context.batch, parameters, objective, &mut self.gradient)?
            }
        };
        Ok(())
    }

    pub fn add(&mut self, Share { losses, gradient, .. }: &Share) {
        self.gradient.iter_mut().zip(gradient.iter()).for_each(|(sum, more)| *sum += more);
        self.losses.policy += losses.policy;
        self.losses.outcome += losses.outcome;
        self.losses.lead += losses.lead;
    }
}
