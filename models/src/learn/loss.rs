//! What training minimises.

use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
use tavola_env::Error;

use super::Batch;
use super::graph::{Backend, Graph, Operation, Pass};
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
        self.complete(parameters, batch, heads, policy, |total| parameters.backward(&total, gradient))
    }

    /// The same in our own kernels.
    pub fn differentiate(self, network: &Network, graph: &Graph, gradient: &mut [f32]) -> Result<Losses, Error> {
        let Outputs { heads, logits } = network.record(graph);
        let [heads, log_policy, targets] =
            [heads, graph.apply(LogSoftmax, [logits]), Graph::constant(&graph.pass.batch.policy)]
                .map(Tensor::<2>::from_primitive::<Backend>);
        let parameters = Parameters::new(&[], heads.device());
        self.complete(&parameters, &graph.pass.batch, heads, -(log_policy * targets).sum(), |total| {
            graph.backward(total.try_into_primitive::<Backend>().expect("it is on the CPU"), gradient);
            Ok(())
        })
    }

    /// Adds the value losses to the policy's summed cross-entropy, and runs the total `backward`.
    fn complete(
        self,
        parameters: &Parameters,
        batch: &Batch,
        heads: Tensor<2>,
        policy: Tensor<1>,
        backward: impl FnOnce(Tensor<1>) -> Result<(), Error>,
    ) -> Result<Losses, Error> {
        let samples = batch.samples.len();
        let targets = batch.samples.iter().map(|sample| sample.targets);
        let outcomes = parameters.matrix(samples, targets.clone().flat_map(|targets| targets.outcome).collect());
        let leads = parameters.matrix(samples, targets.map(|targets| targets.lead).collect());
        let heads = heads.narrow(1, 0, LEAD + 1);
        let outcome = -(log_softmax(heads.clone().narrow(1, 0, LEAD), 1) * outcomes).sum();
        let lead = (heads.narrow(1, LEAD, 1) - leads).square().sum();
        let total = policy.clone() + outcome.clone() * self.outcome_weight + lead.clone() * self.lead_weight;
        backward(total / self.samples as f32)?;
        let mean = |sum| read(sum).map(|sum| sum[0] / self.samples as f32);
        Ok(Losses { policy: mean(policy)?, outcome: mean(outcome)?, lead: mean(lead)? })
    }
}

/// Over each sample's legal actions.
struct LogSoftmax;

impl Operation<1> for LogSoftmax {
    fn shape(&self, pass: &Pass) -> [usize; 2] {
        [1, pass.legal_count()]
    }

    fn forward(&self, pass: &Pass, [logits]: [&[f32]; 1], output: &mut [f32]) {
        let ranges = || pass.samples().map(|sample| pass.legal(sample).1);
        for range in ranges() {
            let greatest = logits[range.clone()].iter().fold(f32::MIN, |greatest, &logit| greatest.max(logit));
            output[range.clone()].iter_mut().zip(&logits[range]).for_each(|(out, logit)| *out = logit - greatest);
        }
        let mut weights = output.to_vec();
        pass.kernels.exponentiate(&mut weights);
        for range in ranges() {
            let log_sum = weights[range.clone()].iter().sum::<f32>().ln();
            output[range].iter_mut().for_each(|out| *out -= log_sum);
        }
    }

    fn backward(&self, pass: &Pass, _: [&[f32]; 1], output: &[f32], gradient: &[f32], [logits]: [&mut [f32]; 1]) {
        logits.copy_from_slice(output);
        pass.kernels.exponentiate(logits);
        for range in pass.samples().map(|sample| pass.legal(sample).1) {
            let sum: f32 = gradient[range.clone()].iter().sum();
            logits[range.clone()].iter_mut().zip(&gradient[range]).for_each(|(p, g)| *p = g - *p * sum);
        }
    }
}
