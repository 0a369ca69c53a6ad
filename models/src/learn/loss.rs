//! What training minimises.

use std::ops::Range;

use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;

use super::Batch;
use super::graph::{Graph, Operation, Pass, values};
use super::ownership::Ownership;
use super::stock::Parameters;
use crate::network::{LEAD, Network, Outputs};

pub const LOSSES: usize = 4;

/// Means over a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    /// The cross-entropy of the policy.
    pub policy: f32,
    /// The cross-entropy of win, draw and loss.
    pub outcome: f32,
    /// The squared errors of the lead, and of who holds each cell at the end.
    pub lead: f32,
    pub ownership: f32,
}

impl From<[f32; LOSSES]> for Losses {
    fn from([policy, outcome, lead, ownership]: [f32; LOSSES]) -> Losses {
        Losses { policy, outcome, lead, ownership }
    }
}

/// The weights of the other losses, beside the policy's 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Objective {
    pub outcome_weight: f32,
    pub lead_weight: f32,
    pub ownership_weight: f32,
    /// The plane of the cells that the mover holds. The next is the opponent's.
    pub ownership_plane: usize,
}

impl Objective {
    fn weights(self) -> [f32; LOSSES] {
        [1.0, self.outcome_weight, self.lead_weight, self.ownership_weight]
    }

    fn ownership(self, network: &Network, batch: &Batch) -> Option<Ownership> {
        (self.ownership_weight > 0.0).then(|| Ownership::new(network, batch, self.ownership_plane))
    }

    /// Runs part of a batch of so many samples forward and back in burn's stock operations. Gives what it adds to the
    /// losses and to the gradient, which both stay on the device.
    pub(super) fn differentiate_stock(
        self,
        network: &Network,
        weights: &Tensor<1>,
        batch: &Batch,
        of_samples: usize,
    ) -> [Tensor<1>; 2] {
        let parameters = Parameters::trainable(weights.clone());
        let Outputs { heads, logits, cells } = parameters.forward(network, batch);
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
        let ownership = match self.ownership(network, batch).zip(cells) {
            Some((ownership, cells)) => ownership.stock_loss(&parameters, cells),
            None => lead.zeros_like(),
        };
        let losses = Tensor::cat(vec![policy, outcome, lead, ownership], 0) / of_samples as f32;
        let total = (losses.clone() * parameters.matrix(1, self.weights().into()).flatten(0, 1)).sum();
        [losses.without_autodiff(), parameters.backward(&total)]
    }

    /// The same in our own kernels.
    pub(super) fn differentiate(
        self,
        network: &Network,
        graph: &Graph,
        of_samples: usize,
        gradient: &mut [f32],
    ) -> [f32; LOSSES] {
        let Outputs { heads, logits, cells } = network.record(graph);
        let ownership = match self.ownership(network, &graph.pass.batch).zip(cells) {
            Some((ownership, cells)) => graph.apply(ownership, [cells]),
            None => Graph::constant(&[0.0]),
        };
        let sums = graph.apply(LossOp, [heads, logits, ownership]);
        let losses = std::array::from_fn(|loss| values(&sums)[loss] / of_samples as f32);
        graph.backward(sums, &self.weights().map(|weight| weight / of_samples as f32), gradient);
        losses
    }
}

/// Takes the heads, the logits and the last of the [`Losses`], and gives the sums of them all.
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

impl Operation<3> for LossOp {
    fn shape(&self, _: &Pass) -> [usize; 2] {
        [1, LOSSES]
    }

    fn forward(&self, pass: &Pass, [heads, logits, ownership]: [&[f32]; 3], output: &mut [f32]) {
        let lead = pass.samples().map(|sample| LossOp::lead_error(pass, heads, sample).powi(2)).sum();
        output.copy_from_slice(&[
            LossOp::policy(pass, logits).loss,
            LossOp::outcome(pass, heads).loss,
            lead,
            ownership[0],
        ]);
    }

    fn backward(&self, pass: &Pass, inputs: [&[f32]; 3], _: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; 3]) {
        let [heads, logits, _] = inputs;
        let [to_heads, to_logits, to_ownership] = to_inputs;
        let [of_policy, of_outcome, of_lead, of_ownership] = std::array::from_fn(|loss| gradient[loss]);
        to_ownership[0] += of_ownership;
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
