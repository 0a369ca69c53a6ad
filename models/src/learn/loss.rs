//! What training minimises.

use std::ops::Range;

use burn::tensor::activation::log_softmax;
use tavola_env::Error;

use super::Batch;
use super::graph::{Graph, Operation, Pass, values};
use super::stock::{Parameters, read};
use crate::network::{LEAD, Network, Outputs};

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
    /// Runs a batch forward and back in burn's stock operations.
    pub fn differentiate_stock(
        self,
        network: &Network,
        parameters: &Parameters,
        batch: &Batch,
        gradient: &mut [f32],
    ) -> Result<Losses, Error> {
        let Outputs { heads, logits } = parameters.forward(network, batch);
        let samples = batch.samples.len();
        // Each sample's legal actions fill the start of a row.
        let width = batch.most_legal();
        let places = batch.samples.iter().flat_map(|sample| (0..width).map(|nth| sample.legal.clone().nth(nth)));
        let mask = parameters.matrix(samples, places.clone().map(|place| place.map_or(-1e9, |_| 0.0)).collect());
        let targets = places.clone().map(|place| place.map_or(0.0, |place| batch.policy[place])).collect();
        let logits = logits.select(0, parameters.indices(places.map(|place| place.unwrap_or(0))));
        let policy =
            -(log_softmax(logits.reshape([samples, width]) + mask, 1) * parameters.matrix(samples, targets)).sum();

        let targets = batch.samples.iter().map(|sample| sample.targets);
        let outcomes = parameters.matrix(samples, targets.clone().flat_map(|targets| targets.outcome).collect());
        let leads = parameters.matrix(samples, targets.map(|targets| targets.lead).collect());
        let outcome = -(log_softmax(heads.clone().narrow(1, 0, LEAD), 1) * outcomes).sum();
        let lead = (heads.narrow(1, LEAD, 1) - leads).square().sum();
        let total = policy.clone() + outcome.clone() * self.outcome_weight + lead.clone() * self.lead_weight;
        parameters.backward(&(total / self.samples as f32), gradient)?;
        let mean = |sum| read(sum).map(|sum| sum[0] / self.samples as f32);
        Ok(Losses { policy: mean(policy)?, outcome: mean(outcome)?, lead: mean(lead)? })
    }

    /// The same in our own kernels.
    pub fn differentiate(self, network: &Network, graph: &Graph, gradient: &mut [f32]) -> Losses {
        let Outputs { heads, logits } = network.record(graph);
        let sums = graph.apply(LossOp, [heads, logits]);
        let [policy, outcome, lead] = std::array::from_fn(|loss| values(&sums)[loss] / self.samples as f32);
        let factors = [1.0, self.outcome_weight, self.lead_weight].map(|weight| weight / self.samples as f32);
        graph.backward(sums, &factors, gradient);
        Losses { policy, outcome, lead }
    }
}

/// Takes the heads and the logits, and gives the sums of the three [`Losses`].
struct LossOp;

impl LossOp {
    fn policy(pass: &Pass, logits: &[f32]) -> CrossEntropy {
        CrossEntropy::new(pass, logits.to_vec(), &pass.batch.policy, |sample| pass.legal(sample).1)
    }

    fn outcome(pass: &Pass, heads: &[f32]) -> CrossEntropy {
        let logits = pass.samples().flat_map(|sample| &pass.row(heads, sample)[..LEAD]).copied().collect();
        let targets: Vec<_> = pass.batch.samples.iter().flat_map(|sample| sample.targets.outcome).collect();
        CrossEntropy::new(pass, logits, &targets, |sample| sample * LEAD..(sample + 1) * LEAD)
    }

    fn lead_error(pass: &Pass, heads: &[f32], sample: usize) -> f32 {
        pass.row(heads, sample)[LEAD] - pass.batch.samples[sample].targets.lead
    }
}

impl Operation<2> for LossOp {
    fn shape(&self, _: &Pass) -> [usize; 2] {
        [1, 3]
    }

    fn forward(&self, pass: &Pass, [heads, logits]: [&[f32]; 2], output: &mut [f32]) {
        let lead = pass.samples().map(|sample| LossOp::lead_error(pass, heads, sample).powi(2)).sum();
        output.copy_from_slice(&[LossOp::policy(pass, logits).loss, LossOp::outcome(pass, heads).loss, lead]);
    }

    fn backward(&self, pass: &Pass, inputs: [&[f32]; 2], _: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; 2]) {
        let [heads, logits] = inputs;
        let [to_heads, to_logits] = to_inputs;
        let [of_policy, of_outcome, of_lead] = std::array::from_fn(|loss| gradient[loss]);
        let policy = LossOp::policy(pass, logits).gradient;
        to_logits.iter_mut().zip(policy).for_each(|(to_logit, gradient)| *to_logit += of_policy * gradient);
        let outcome = LossOp::outcome(pass, heads).gradient;
        for sample in pass.samples() {
            let to_heads = pass.row_mut(to_heads, sample);
            to_heads.iter_mut().zip(pass.row(&outcome, sample)).for_each(|(to, gradient)| *to += of_outcome * gradient);
            to_heads[LEAD] += of_lead * 2.0 * LossOp::lead_error(pass, heads, sample);
        }
    }
}

/// Of a softmax over each sample's range of logits, summed over the batch.
struct CrossEntropy {
    loss: f32,
    gradient: Vec<f32>,
}

impl CrossEntropy {
    fn new(pass: &Pass, mut logits: Vec<f32>, targets: &[f32], range: impl Fn(usize) -> Range<usize>) -> CrossEntropy {
        let mut loss = 0.0;
        for range in pass.samples().map(&range) {
            let logits = &mut logits[range.clone()];
            let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
            logits.iter_mut().for_each(|logit| *logit -= greatest);
            loss -= logits.iter().zip(&targets[range]).map(|(logit, target)| logit * target).sum::<f32>();
        }
        let mut gradient = logits;
        pass.kernels.exponentiate(&mut gradient);
        for range in pass.samples().map(&range).filter(|range| !range.is_empty()) {
            let sum: f32 = gradient[range.clone()].iter().sum();
            let mass: f32 = targets[range.clone()].iter().sum();
            loss += mass * sum.ln();
            let scale = mass / sum;
            gradient[range.clone()]
                .iter_mut()
                .zip(&targets[range])
                .for_each(|(odds, target)| *odds = *odds * scale - target);
        }
        CrossEntropy { loss, gradient }
    }
}
