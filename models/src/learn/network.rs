//! The network and its loss, as a graph on burn.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Device, Tensor, TensorData};

use super::Batch;
use super::custom::{self, binary, quinary, unary};
use super::operations::{Context, EmbedFeatures, LogShares, Logits, Pool};
use super::tower::Climb;
use crate::floats::Floats;
use crate::plan::{LEAD, Part, Plan};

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

    /// Runs one part of a batch of `samples` forward and back.
    pub fn differentiate(&mut self, context: Context, weights: &[f32], loss_weights: [f32; 2], samples: usize) {
        let (context, mut parameters) = (Arc::new(context), Parameters::new(weights));
        let (heads, logits) = forward(&context, &self.boards, &mut parameters);
        let (total, losses) = loss(&context.batch, heads, policy_loss(&context, logits), loss_weights, samples);
        parameters.differentiate(&total, &mut self.gradient);
        self.losses = losses;
    }

    pub fn add(&mut self, Share { losses, gradient, .. }: &Share) {
        self.gradient.iter_mut().zip(gradient.iter()).for_each(|(sum, more)| *sum += more);
        self.losses.policy += losses.policy;
        self.losses.outcome += losses.outcome;
        self.losses.lead += losses.lead;
    }
}

/// The weights as leaves of one step's graph.
pub struct Parameters<'a> {
    weights: &'a [f32],
    leaves: Vec<(Range<usize>, Tensor<2>)>,
}

impl Parameters<'_> {
    pub fn new(weights: &[f32]) -> Parameters<'_> {
        Parameters { weights, leaves: Vec::new() }
    }

    pub fn matrix(&mut self, part: &Part) -> Tensor<2> {
        self.leaf(part.range(), part.columns)
    }

    /// A part's weights, and its last row as their bias.
    pub fn with_bias(&mut self, part: &Part) -> (Tensor<2>, Tensor<2>) {
        let [weights, bias] = part.weights_and_bias();
        (self.leaf(weights, part.columns), self.leaf(bias, part.columns))
    }

    pub fn linear(&mut self, part: &Part, input: Tensor<2>) -> Tensor<2> {
        let (weights, bias) = self.with_bias(part);
        input.matmul(weights) + bias
    }

    fn leaf(&mut self, range: Range<usize>, columns: usize) -> Tensor<2> {
        let leaf = custom::parameter(&self.weights[range.clone()], [range.len() / columns, columns]);
        self.leaves.push((range, leaf.clone()));
        leaf
    }

    /// Writes the gradient of `loss`, laid out as the weights are.
    pub fn differentiate(self, loss: &Tensor<1>, gradient: &mut [f32]) {
        let mut gradients = loss.backward();
        for (range, leaf) in self.leaves {
            let data = leaf.grad_remove(&mut gradients).expect("every weight feeds the loss").into_data();
            gradient[range].copy_from_slice(data.as_slice().expect("gradients are f32"));
        }
    }
}

/// The heads of each sample, and the logits of all the legal actions end to end.
fn forward(context: &Arc<Context>, boards: &Arc<Mutex<Floats>>, parameters: &mut Parameters) -> (Tensor<2>, Tensor<2>) {
    let (layers, shared) = (&context.plan.layers, || Arc::clone(context));
    let mut hidden = unary(EmbedFeatures(shared()), parameters.matrix(&layers.features));
    let (mut cells, mut readers) = (constant(vec![0.0], 1), constant(vec![0.0], 1));
    if let Some(tower) = &layers.tower {
        let weights =
            parameters.leaf(tower.embeddings.range().start..context.plan.weight_count, tower.embeddings.columns);
        cells = unary(Climb { context: shared(), boards: Arc::clone(boards) }, weights);
        readers = parameters.matrix(&tower.readers);
        let pooled = binary(Pool(shared()), parameters.matrix(&tower.pools), cells.clone());
        hidden = hidden + pooled.matmul(parameters.matrix(&tower.pooled));
    }
    let dense = relu(parameters.linear(&layers.dense, relu(hidden)));
    let heads = parameters.linear(&layers.heads, dense.clone());
    (heads.clone(), quinary(Logits(shared()), [dense, parameters.matrix(&layers.keys), heads, cells, readers]))
}

/// The policy's cross-entropy, summed over the batch.
fn policy_loss(context: &Arc<Context>, logits: Tensor<2>) -> Tensor<1> {
    -(unary(LogShares(Arc::clone(context)), logits) * constant(context.batch.shares.clone(), 1)).sum()
}

/// The loss to minimise, in which the outcome and the lead have these weights, and its terms. They are
/// divided by the `whole` number of samples, of which `batch` may be a part.
pub fn loss(
    batch: &Batch,
    heads: Tensor<2>,
    policy: Tensor<1>,
    [outcome_weight, lead_weight]: [f32; 2],
    whole: usize,
) -> (Tensor<1>, Losses) {
    let (samples, targets) = (batch.samples.len(), || batch.samples.iter().map(|sample| sample.targets));
    let outcomes = constant(targets().flat_map(|targets| targets.outcome).collect(), samples);
    let leads = constant(targets().map(|targets| targets.lead).collect(), samples);
    let heads = heads.narrow(1, 0, LEAD + 1);
    let outcome = -(log_softmax(heads.clone().narrow(1, 0, LEAD), 1) * outcomes).sum();
    let lead = (heads.narrow(1, LEAD, 1) - leads).square().sum();
    let mean = |sum: &Tensor<1>| sum.clone().into_scalar::<f32>() / whole as f32;
    let losses = Losses { policy: mean(&policy), outcome: mean(&outcome), lead: mean(&lead) };
    ((policy + outcome * outcome_weight + lead * lead_weight) / whole as f32, losses)
}

pub fn constant(values: Vec<f32>, rows: usize) -> Tensor<2> {
    let columns = values.len() / rows;
    Tensor::from_data(TensorData::new(values, [rows, columns]), &Device::flex().autodiff())
}
