//! The network and its loss, as a graph on burn.

use std::ops::Range;
use std::sync::Arc;

use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Device, Tensor, TensorData};

use super::Batch;
use super::custom::{self, binary, quaternary, unary};
use super::operations::{Context, Convolve, EmbedCells, EmbedFeatures, FoldKeys, LogShares, Logits, Pool};
use crate::plan::{LEAD, Part};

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
        let (Range { start, end }, columns) = (part.range(), part.columns);
        (self.leaf(start..end - columns, columns), self.leaf(end - columns..end, columns))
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
pub fn forward(context: &Arc<Context>, parameters: &mut Parameters) -> (Tensor<2>, Tensor<2>) {
    let (layers, shared) = (&context.plan.layers, || Arc::clone(context));
    let mut hidden = unary(EmbedFeatures(shared()), parameters.matrix(&layers.features));
    let mut cells = constant(vec![0.0], 1);
    if let Some(branch) = &layers.cells {
        cells = unary(EmbedCells(shared()), parameters.matrix(&branch.embeddings));
        for layer in &branch.convolutions {
            cells = binary(Convolve(shared()), parameters.matrix(layer), cells);
        }
        let pooled = binary(Pool(shared()), parameters.matrix(&branch.pools), cells.clone());
        hidden = hidden + pooled.matmul(parameters.matrix(&branch.pooled));
    }
    let dense = relu(parameters.linear(&layers.dense, relu(hidden)));
    let heads = parameters.linear(&layers.heads, dense.clone());
    let keys = unary(FoldKeys(shared()), parameters.matrix(&layers.keys));
    (heads.clone(), quaternary(Logits(shared()), [dense, keys, heads, cells]))
}

/// The policy's cross-entropy, summed over the batch.
pub fn policy_loss(context: &Arc<Context>, logits: Tensor<2>) -> Tensor<1> {
    -(unary(LogShares(Arc::clone(context)), logits) * constant(context.batch.shares.clone(), 1)).sum()
}

/// The loss to minimise, in which the outcome and the lead have these weights, and its parts.
pub fn loss(
    batch: &Batch,
    heads: Tensor<2>,
    policy: Tensor<1>,
    [outcome_weight, lead_weight]: [f32; 2],
) -> (Tensor<1>, Losses) {
    let (samples, targets) = (batch.samples.len(), || batch.samples.iter().map(|sample| sample.targets));
    let outcomes = constant(targets().flat_map(|targets| targets.outcome).collect(), samples);
    let leads = constant(targets().map(|targets| targets.lead).collect(), samples);
    let heads = heads.narrow(1, 0, LEAD + 1);
    let outcome = -(log_softmax(heads.clone().narrow(1, 0, LEAD), 1) * outcomes).sum();
    let lead = (heads.narrow(1, LEAD, 1) - leads).square().sum();
    let mean = |sum: &Tensor<1>| sum.clone().into_scalar::<f32>() / samples as f32;
    let losses = Losses { policy: mean(&policy), outcome: mean(&outcome), lead: mean(&lead) };
    ((policy + outcome * outcome_weight + lead * lead_weight) / samples as f32, losses)
}

pub fn constant(values: Vec<f32>, rows: usize) -> Tensor<2> {
    let columns = values.len() / rows;
    Tensor::from_data(TensorData::new(values, [rows, columns]), &Device::flex().autodiff())
}
