//! The network's custom operations: each runs a kernel over every sample of a batch.

use std::sync::Arc;

use tavola_env::{Action, Feature};

use super::Batch;
use super::custom::Operation;
use crate::Kernels;
use crate::kernels::{LANES, POOLS, Policy, PolicyGradients};
use crate::plan::Plan;

/// What the operations of one step share.
pub struct Context {
    pub plan: Arc<Plan>,
    pub batch: Batch,
    pub kernels: Kernels,
}

impl Context {
    pub fn samples(&self) -> std::ops::Range<usize> {
        0..self.batch.samples.len()
    }

    pub fn features(&self, sample: usize) -> &[Feature] {
        &self.batch.features[self.batch.samples[sample].features.clone()]
    }

    fn legal(&self, sample: usize) -> (&[Action], std::ops::Range<usize>) {
        let range = self.batch.samples[sample].legal.clone();
        (&self.batch.legal[range.clone()], range)
    }

    /// One sample's share of a matrix with a row for each.
    pub fn row<'a, T>(&self, matrix: &'a [T], sample: usize) -> &'a [T] {
        let width = matrix.len() / self.samples().len();
        &matrix[sample * width..][..width]
    }

    pub fn row_mut<'a>(&self, matrix: &'a mut [f32], sample: usize) -> &'a mut [f32] {
        let width = matrix.len() / self.samples().len();
        &mut matrix[sample * width..][..width]
    }
}

/// The sum of the embeddings of each sample's features.
pub struct EmbedFeatures(pub Arc<Context>);

impl Operation<1> for EmbedFeatures {
    fn shape(&self) -> [usize; 2] {
        [self.0.samples().len(), self.0.plan.architecture.hidden]
    }

    fn forward(&self, [table]: [&[f32]; 1], output: &mut [f32]) {
        let context = &*self.0;
        for sample in context.samples() {
            for rows in [context.features(sample), &[context.plan.bias_feature()]] {
                context.kernels.add_rows(table, rows, context.row_mut(output, sample));
            }
        }
    }

    fn backward(&self, _: [&[f32]; 1], _: &[f32], gradient: &[f32], [table]: [&mut [f32]; 1]) {
        let context = &*self.0;
        for sample in context.samples() {
            for rows in [context.features(sample), &[context.plan.bias_feature()]] {
                context.kernels.add_rows_back(table, rows, context.row(gradient, sample));
            }
        }
    }
}

/// The weighted sums over the cells, of weights and cells.
pub struct Pool(pub Arc<Context>);

impl Operation<2> for Pool {
    fn shape(&self) -> [usize; 2] {
        [self.0.samples().len(), POOLS * self.0.plan.architecture.channels]
    }

    fn forward(&self, [weights, cells]: [&[f32]; 2], output: &mut [f32]) {
        let (context, scale) = (&*self.0, self.0.plan.pool_scale());
        for sample in context.samples() {
            context.kernels.pool(weights, context.row(cells, sample), scale, context.row_mut(output, sample));
        }
    }

    fn backward(
        &self,
        [weights, cells]: [&[f32]; 2],
        _: &[f32],
        gradient: &[f32],
        [to_weights, to_cells]: [&mut [f32]; 2],
    ) {
        let (context, scale) = (&*self.0, self.0.plan.pool_scale());
        let scaled: Vec<f32> = gradient.iter().map(|gradient| gradient * scale).collect();
        for sample in context.samples() {
            let (cells, pooled) = (context.row(cells, sample), context.row(&scaled, sample));
            context.kernels.pool_back(weights, cells, pooled, to_weights, context.row_mut(to_cells, sample));
        }
    }
}

/// The logits of the batch's legal actions, end to end, of the dense layer, the keys, the heads, the cells and
/// the readers.
pub struct Logits(pub Arc<Context>);

impl Logits {
    fn policy<'a>(&'a self, [dense, keys, heads, cells, readers]: [&'a [f32]; 5], sample: usize) -> Policy<'a> {
        let (context, plan) = (&*self.0, &*self.0.plan);
        Policy {
            dense: context.row(dense, sample),
            keys,
            queries: &context.row(heads, sample)[LANES..],
            cells: context.row(cells, sample),
            readers,
            channels: plan.architecture.channels,
            readings: &plan.readings.of_action,
        }
    }
}

impl Operation<5> for Logits {
    fn shape(&self) -> [usize; 2] {
        [1, self.0.batch.legal.len()]
    }

    fn forward(&self, inputs: [&[f32]; 5], output: &mut [f32]) {
        for sample in self.0.samples() {
            let (legal, range) = self.0.legal(sample);
            self.0.kernels.logits(self.policy(inputs, sample), legal, &mut output[range]);
        }
    }

    fn backward(
        &self,
        inputs: [&[f32]; 5],
        _: &[f32],
        gradient: &[f32],
        [dense, keys, heads, cells, readers]: [&mut [f32]; 5],
    ) {
        let context = &*self.0;
        for sample in context.samples() {
            let (legal, range) = context.legal(sample);
            let gradients = PolicyGradients {
                dense: context.row_mut(dense, sample),
                keys,
                queries: &mut context.row_mut(heads, sample)[LANES..],
                cells: context.row_mut(cells, sample),
                readers,
            };
            context.kernels.logits_back(self.policy(inputs, sample), legal, &gradient[range], gradients);
        }
    }
}

/// The logarithm of the softmax over each sample's legal actions.
pub struct LogShares(pub Arc<Context>);

impl Operation<1> for LogShares {
    fn shape(&self) -> [usize; 2] {
        [1, self.0.batch.legal.len()]
    }

    fn forward(&self, [logits]: [&[f32]; 1], output: &mut [f32]) {
        let ranges = || self.0.samples().map(|sample| self.0.legal(sample).1);
        for range in ranges() {
            let greatest = logits[range.clone()].iter().fold(f32::MIN, |greatest, &logit| greatest.max(logit));
            output[range.clone()].iter_mut().zip(&logits[range]).for_each(|(out, logit)| *out = logit - greatest);
        }
        let mut weights = output.to_vec();
        self.0.kernels.exponentiate(&mut weights);
        for range in ranges() {
            let log_sum = weights[range.clone()].iter().sum::<f32>().ln();
            output[range].iter_mut().for_each(|out| *out -= log_sum);
        }
    }

    fn backward(&self, _: [&[f32]; 1], output: &[f32], gradient: &[f32], [logits]: [&mut [f32]; 1]) {
        logits.copy_from_slice(output);
        self.0.kernels.exponentiate(logits);
        for range in self.0.samples().map(|sample| self.0.legal(sample).1) {
            let sum: f32 = gradient[range.clone()].iter().sum();
            logits[range.clone()].iter_mut().zip(&gradient[range]).for_each(|(share, g)| *share = g - *share * sum);
        }
    }
}
