//! What training minimises.

use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
use tavola_env::Error;

use super::Batch;
use super::parameters::{Parameters, constant, read};
use crate::plan::LEAD;

/// Means over a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    /// The cross-entropy of the policy.
    pub policy: f32,
    /// The cross-entropy of win, draw and loss.
    pub outcome: f32,
    /// The squared error of the lead.
    pub lead: f32,
}

#[derive(Clone, Copy)]
pub struct Objective {
    /// The weights of these losses, beside the policy's 1.
    pub outcome_weight: f32,
    pub lead_weight: f32,
    /// The samples of the whole batch, of which one graph may have a part.
    pub samples: usize,
}

impl Objective {
    /// Completes a graph that has got as far as the heads and the policy's summed cross-entropy, and runs it back.
    pub fn differentiate(
        self,
        batch: &Batch,
        (heads, policy): (Tensor<2>, Tensor<1>),
        parameters: Parameters,
        gradient: &mut [f32],
    ) -> Result<Losses, Error> {
        let (samples, targets) = (batch.samples.len(), || batch.samples.iter().map(|sample| sample.targets));
        let outcomes = constant(targets().flat_map(|targets| targets.outcome).collect(), samples, &parameters.device);
        let leads = constant(targets().map(|targets| targets.lead).collect(), samples, &parameters.device);
        let heads = heads.narrow(1, 0, LEAD + 1);
        let outcome = -(log_softmax(heads.clone().narrow(1, 0, LEAD), 1) * outcomes).sum();
        let lead = (heads.narrow(1, LEAD, 1) - leads).square().sum();
        let total = policy.clone() + outcome.clone() * self.outcome_weight + lead.clone() * self.lead_weight;
        parameters.differentiate(&(total / self.samples as f32), gradient)?;
        let mean = |sum| read(sum).map(|sum| sum[0] / self.samples as f32);
        Ok(Losses { policy: mean(policy)?, outcome: mean(outcome)?, lead: mean(lead)? })
    }
}
