//! The policy head. An action's logit is `dense · key` for each of its keys, plus `query · cell` for each cell that it
//! touches. A step between two cells adds `reader · cell` for each of them and for their product.

use std::sync::Arc;

use tavola_env::Action;

use super::policy_map::PolicyMap;
use super::{Axis, Init, Matrices, Matrix, Ops, Span};
use crate::Kernels;
use crate::kernels::{LANES, Policy, PolicyEntry, READERS};
#[cfg(feature = "learn")]
use crate::{
    kernels::PolicyGradients,
    learn::graph::{Graph, Node, Operation, Pass},
};

#[derive(Clone)]
pub struct PolicyHead {
    pub map: Arc<PolicyMap>,
    pub keys: Span,
    /// A row for each shape of step. Without a tower this is empty, and there are no sites or channels.
    pub readers: Span,
    sites: usize,
    channels: usize,
}

impl PolicyHead {
    pub fn new(matrices: &mut Matrices, map: PolicyMap, dense: usize) -> PolicyHead {
        let keys = matrices.add(Matrix::new("keys", &[map.keys], &[dense], Init::fan_in(dense, 0.05))).span;
        PolicyHead { map: Arc::new(map), keys, readers: Span::default(), sites: 0, channels: 0 }
    }

    /// Gives it the weights that read a tower.
    pub fn read_cells(&mut self, matrices: &mut Matrices, sites: usize, channels: usize) {
        let init = Init { mean: 0.0, deviation: 0.01 };
        self.readers = matrices.add(Matrix::new("readers", &[self.map.shapes.max(1)], &[channels; READERS], init)).span;
        self.sites = sites;
        self.channels = channels;
    }

    pub fn forward<O: Ops>(&self, ops: &O, dense: O::Tensor, heads: O::Tensor, cells: Option<O::Tensor>) -> O::Tensor {
        let PolicyMap { entries, keys, queries, shapes } = &*self.map;
        let by_key = ops.reshape(ops.matmul(dense, ops.transpose(ops.weights(self.keys))), *keys, 1);
        let mut logits = ops.per_action(by_key.clone(), |action| entries[action].keys[0].into());
        for nth in 1..3 {
            logits = self.add_rows(ops, logits, &by_key, |entry| entry.keys().get(nth).map(|&key| key.into()));
        }
        let Some(cells) = cells.filter(|_| *queries > 0) else { return logits };

        let asked = ops.gather(heads, Axis::Columns, LANES..LANES + queries * self.channels);
        let by_query = ops.matmul(cells.clone(), ops.transpose(ops.reshape(asked, *queries, self.channels)));
        let by_query = ops.reshape(by_query, self.sites * queries, 1);
        for end in 0..2 {
            logits = self.add_rows(ops, logits, &by_query, |entry| {
                let row = usize::from(entry.sites[end]) * queries + usize::from(entry.queries[end]);
                (usize::from(entry.ends) + end >= 2).then_some(row)
            });
        }
        if *shapes == 0 {
            return logits;
        }

        let [from, to] = [0, 1].map(|end| ops.per_action(cells.clone(), |action| entries[action].sites[end].into()));
        let readers = ops.reshape(ops.weights(self.readers), shapes * READERS, self.channels);
        let [of_from, of_to, of_both] = std::array::from_fn(|nth| {
            ops.per_action(readers.clone(), |action| usize::from(entries[action].shape) * READERS + nth)
        });
        let read = from * (of_from + to.clone() * of_both) + to * of_to;
        logits + ops.sum(read, Axis::Columns) * self.mask(ops, |entry| entry.ends == 2)
    }

    /// Adds to each logit its row of `table`, if it has one.
    fn add_rows<O: Ops>(
        &self,
        ops: &O,
        logits: O::Tensor,
        table: &O::Tensor,
        row: impl Fn(&PolicyEntry) -> Option<usize>,
    ) -> O::Tensor {
        if self.map.entries.iter().all(|entry| row(entry).is_none()) {
            return logits;
        }
        let rows = ops.per_action(table.clone(), |action| row(&self.map.entries[action]).unwrap_or(0));
        logits + rows * self.mask(ops, |entry| row(entry).is_some())
    }

    fn mask<O: Ops>(&self, ops: &O, is_on: impl Fn(&PolicyEntry) -> bool) -> O::Tensor {
        ops.per_action(ops.constant(2, vec![0.0, 1.0]), |action| is_on(&self.map.entries[action]).into())
    }

    #[inline]
    pub fn evaluate(
        &self,
        kernels: Kernels,
        weights: &[f32],
        inputs: [&[f32]; 3],
        legal: &[Action],
        logits: &mut [f32],
    ) {
        let [dense, heads, cells] = inputs;
        let inputs = [dense, heads, cells, &weights[self.keys.range()], &weights[self.readers.range()]];
        kernels.logits(self.kernel_inputs(inputs), legal, logits);
    }

    #[inline]
    fn kernel_inputs<'a>(&'a self, [dense, heads, cells, keys, readers]: [&'a [f32]; 5]) -> Policy<'a> {
        let queries = &heads[LANES..];
        Policy { dense, keys, queries, cells, readers, channels: self.channels, entries: &self.map.entries }
    }
}

#[cfg(feature = "learn")]
impl PolicyHead {
    pub fn record(&self, graph: &Graph, dense: Node, heads: Node, cells: Option<Node>) -> Node {
        let [cells, readers] = match cells {
            Some(cells) => [cells, graph.weights(self.readers)],
            None => [Graph::constant(&[]), Graph::constant(&[])],
        };
        graph.apply(self.clone(), [dense, heads, cells, graph.weights(self.keys), readers])
    }

    /// How many products of keys and queries `forward` works out for a position.
    pub fn score_count(&self) -> usize {
        self.map.keys + self.map.queries * self.sites
    }

    fn inputs_of<'a>(&'a self, pass: &Pass, inputs: [&'a [f32]; 5], sample: usize) -> Policy<'a> {
        let [dense, heads, cells, keys, readers] = inputs;
        self.kernel_inputs([pass.row(dense, sample), pass.row(heads, sample), pass.row(cells, sample), keys, readers])
    }
}

#[cfg(feature = "learn")]
impl Operation<5> for PolicyHead {
    fn shape(&self, pass: &Pass) -> [usize; 2] {
        [1, pass.legal_count()]
    }

    fn forward(&self, pass: &Pass, inputs: [&[f32]; 5], output: &mut [f32]) {
        for sample in pass.samples() {
            let (legal, range) = pass.legal(sample);
            pass.kernels.logits(self.inputs_of(pass, inputs, sample), legal, &mut output[range]);
        }
    }

    fn backward(&self, pass: &Pass, inputs: [&[f32]; 5], _: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; 5]) {
        let [dense, heads, cells, keys, readers] = to_inputs;
        for sample in pass.samples() {
            let (legal, range) = pass.legal(sample);
            let gradients = PolicyGradients {
                dense: pass.row_mut(dense, sample),
                keys,
                queries: &mut pass.row_mut(heads, sample)[LANES..],
                cells: pass.row_mut(cells, sample),
                readers,
            };
            pass.kernels.logits_back(self.inputs_of(pass, inputs, sample), legal, &gradient[range], gradients);
        }
    }
}
