//! One position at a time through a model, with no allocation.

use std::sync::Arc;

use tavola_env::{Action, Feature, Features, Player, Position, Value};
use tavola_search::Evaluator;

use crate::floats::Floats;
use crate::kernels::{Board, LANES, Policy};
use crate::patterns::{Coder, SHAPES};
use crate::plan::{LEAD, POOLS, Part};
use crate::{Kernels, Model};

/// What the network expects for the mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The chances of a win, a draw and a loss.
    pub outcome: [f32; 3],
    /// The final lead in score, squashed into −1 to 1.
    pub lead: f32,
}

/// A model and the memory to evaluate it. Keep one for each thread.
pub struct Inference {
    model: Arc<Model>,
    kernels: Kernels,
    observation: Features,
    coder: Coder,
    codes: Vec<[u16; SHAPES]>,
    cells: Floats,
    spare_cells: Floats,
    pooled: Floats,
    hidden: Floats,
    dense: Floats,
    heads: Floats,
    active: Vec<Feature>,
}

impl Inference {
    pub fn new(model: Arc<Model>) -> Inference {
        Inference::with_kernels(model, Kernels::best())
    }

    pub fn with_kernels(model: Arc<Model>, kernels: Kernels) -> Inference {
        let (plan, sizes) = (&model.plan, model.architecture());
        Inference {
            kernels,
            observation: Features::default(),
            coder: Coder::new(plan.rules.encoding().layout().grid),
            codes: Vec::new(),
            cells: Floats::zeros(plan.cell_count() * sizes.channels),
            spare_cells: Floats::zeros(plan.cell_count() * sizes.channels),
            pooled: Floats::zeros(POOLS * sizes.channels),
            hidden: Floats::zeros(sizes.hidden),
            dense: Floats::zeros(sizes.dense),
            heads: Floats::zeros(plan.layers.heads.columns),
            active: vec![plan.bias_feature(); sizes.hidden.max(sizes.dense).max(POOLS * sizes.channels)],
            model,
        }
    }

    /// Writes a logit for each of `legal`.
    pub fn predict(&mut self, features: &[Feature], legal: &[Action], logits: &mut [f32]) -> Prediction {
        let (model, kernels) = (&*self.model, self.kernels);
        let (plan, layers) = (&*model.plan, &model.plan.layers);
        let bias = |part: &Part| &model.part(part)[(part.rows - 1) * part.columns..];

        self.hidden.copy_from_slice(bias(&layers.features));
        kernels.add_rows(model.part(&layers.features), features, &mut self.hidden);
        if let Some(branch) = &layers.cells {
            self.codes.clear();
            if plan.architecture.patterns {
                kernels.encode(&mut self.coder, features, plan.places.len() / plan.cell_count(), &mut self.codes);
            }
            let board = Board { features, codes: &self.codes, places: &plan.places, cells: plan.cell_count() };
            kernels.embed_cells(model.part(&branch.embeddings), board, &mut self.cells);
            for layer in &branch.convolutions {
                kernels.convolve(model.part(layer), &plan.neighbours, &self.cells, &mut self.spare_cells);
                std::mem::swap(&mut self.cells, &mut self.spare_cells);
            }
            kernels.pool(model.part(&branch.pools), &self.cells, plan.pool_scale(), &mut self.pooled);
            (0..)
                .zip(self.pooled.iter())
                .for_each(|(index, &value)| self.active[index] = Feature { index: index as u32, value });
            kernels.add_rows(model.part(&branch.pooled), &self.active[..self.pooled.len()], &mut self.hidden);
        }

        self.dense.copy_from_slice(bias(&layers.dense));
        kernels.add_rows(model.part(&layers.dense), positive(&self.hidden, &mut self.active), &mut self.dense);
        self.dense.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        self.heads.copy_from_slice(bias(&layers.heads));
        kernels.add_rows(model.part(&layers.heads), positive(&self.dense, &mut self.active), &mut self.heads);

        let policy = Policy {
            dense: &self.dense,
            keys: &model.keys,
            queries: &self.heads[LANES..],
            cells: &self.cells,
            channels: plan.architecture.channels,
            readings: &plan.readings,
        };
        kernels.logits(policy, legal, logits);
        let top = self.heads[0].max(self.heads[1]).max(self.heads[2]);
        let weights = [0, 1, 2].map(|outcome| (self.heads[outcome] - top).exp());
        let sum: f32 = weights.iter().sum();
        Prediction { outcome: weights.map(|weight| weight / sum), lead: self.heads[LEAD] }
    }
}

/// The units that a ReLU lets through. Most are off, so the next layer skips most of its rows.
#[inline]
fn positive<'a>(units: &[f32], active: &'a mut [Feature]) -> &'a [Feature] {
    let mut count = 0;
    for (index, &value) in (0..).zip(units) {
        active[count] = Feature { index, value };
        count += usize::from(value > 0.0);
    }
    &active[..count]
}

impl Evaluator for Inference {
    fn evaluate(&mut self, position: &Position, mover: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        let mut observation = std::mem::take(&mut self.observation);
        position.observe(mover, &mut observation);
        let [win, _, loss] = self.predict(observation.active(), legal, logits).outcome;
        self.observation = observation;
        Value(win - loss)
    }
}
