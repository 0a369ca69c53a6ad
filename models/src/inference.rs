//! One position at a time through a model, with no allocation.

use std::sync::Arc;

use tavola_env::{Action, Feature, Features, Player, Position, Value};
use tavola_search::Evaluator;

use crate::cache::Cache;
use crate::floats::Floats;
use crate::kernels::{LANES, POOLS, Policy};
use crate::plan::{LEAD, Part};
use crate::tower::{self, Tower};
use crate::{Kernels, Model};

/// What the network expects for the mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The chances of a win, a draw and a loss.
    pub outcome: [f32; 3],
    /// The final lead in score, squashed into −1 to 1.
    pub lead: f32,
}

impl Prediction {
    pub fn value(self) -> Value {
        Value(self.outcome[0] - self.outcome[2])
    }
}

/// A model and the memory to evaluate it. Keep one for each thread.
pub struct Inference {
    model: Arc<Model>,
    kernels: Kernels,
    cache: Option<Cache>,
    observation: Features,
    tower: Tower,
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
            cache: None,
            observation: Features::default(),
            tower: Tower::new(plan),
            cells: Floats::zeros(plan.board_size()),
            spare_cells: Floats::zeros(plan.board_size()),
            pooled: Floats::zeros(POOLS * sizes.channels),
            hidden: Floats::zeros(sizes.hidden),
            dense: Floats::zeros(sizes.dense),
            heads: Floats::zeros(plan.layers.heads.columns),
            active: vec![plan.bias_feature(); sizes.hidden.max(sizes.dense).max(POOLS * sizes.channels)],
            model,
        }
    }

    /// Keeps about the last so many evaluations, and answers from those where it can. No answer changes.
    pub fn remembering(self, evaluations: usize) -> Inference {
        Inference { cache: Some(Cache::new(evaluations.next_power_of_two())), ..self }
    }

    /// Writes a logit for each of `legal`.
    pub fn predict(&mut self, features: &[Feature], legal: &[Action], logits: &mut [f32]) -> Prediction {
        let (model, kernels) = (&*self.model, self.kernels);
        let (plan, layers) = (&*model.plan, &model.plan.layers);
        let bias = |part: &Part| &model.part(part)[(part.rows - 1) * part.columns..];

        self.hidden.copy_from_slice(bias(&layers.features));
        kernels.add_rows(model.part(&layers.features), features, &mut self.hidden);
        if let Some(layers) = &layers.tower {
            kernels.embed(model.part(&layers.embeddings), self.tower.board(plan, features), &mut self.cells);
            let blocks =
                model.weights[layers.embeddings.range().end..].chunks(tower::block_size(layers.embeddings.columns));
            for (number, weights) in blocks.enumerate() {
                self.tower.block(plan, kernels, number, weights, &self.cells, &mut self.spare_cells);
                std::mem::swap(&mut self.cells, &mut self.spare_cells);
            }
            kernels.pool(model.part(&layers.pools), &self.cells, plan.pool_scale(), &mut self.pooled);
            let pooled = chosen(&self.pooled, &mut self.active, |unit| unit != 0.0);
            kernels.add_rows(model.part(&layers.pooled), pooled, &mut self.hidden);
        }

        // Most units are off after a ReLU, so the next layer skips most of its rows.
        let positive = |unit: f32| unit > 0.0;
        self.dense.copy_from_slice(bias(&layers.dense));
        kernels.add_rows(model.part(&layers.dense), chosen(&self.hidden, &mut self.active, positive), &mut self.dense);
        self.heads.copy_from_slice(bias(&layers.heads));
        kernels.add_rows(model.part(&layers.heads), chosen(&self.dense, &mut self.active, positive), &mut self.heads);
        self.dense.iter_mut().for_each(|unit| *unit = unit.max(0.0));

        let policy = Policy {
            dense: &self.dense,
            keys: model.part(&layers.keys),
            queries: &self.heads[LANES..],
            cells: &self.cells,
            readers: layers.tower.as_ref().map_or(&[], |tower| model.part(&tower.readers)),
            channels: plan.architecture.channels,
            readings: &plan.readings.of_action,
        };
        kernels.logits(policy, legal, logits);
        let top = self.heads[0].max(self.heads[1]).max(self.heads[2]);
        let weights = [0, 1, 2].map(|outcome| (self.heads[outcome] - top).exp());
        let sum: f32 = weights.iter().sum();
        Prediction { outcome: weights.map(|weight| weight / sum), lead: self.heads[LEAD] }
    }

    fn value(&mut self, features: &[Feature], legal: &[Action], logits: &mut [f32]) -> Value {
        let key = if self.cache.is_some() { Cache::key(features, legal) } else { 0 };
        if let Some(value) = self.cache.as_ref().and_then(|cache| cache.get(key, logits)) {
            return value;
        }
        let value = self.predict(features, legal, logits).value();
        self.cache.iter_mut().for_each(|cache| cache.put(key, logits, value));
        value
    }
}

/// The units that are `wanted`, as the rows for the next layer to add.
#[inline]
fn chosen<'a>(units: &[f32], active: &'a mut [Feature], wanted: impl Fn(f32) -> bool) -> &'a [Feature] {
    let mut count = 0;
    for (index, &value) in (0..).zip(units) {
        active[count] = Feature { index, value };
        count += usize::from(wanted(value));
    }
    &active[..count]
}

impl Evaluator for Inference {
    fn evaluate(&mut self, position: &Position, mover: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        let mut observation = std::mem::take(&mut self.observation);
        position.observe(mover, &mut observation);
        let value = self.value(observation.active(), legal, logits);
        self.observation = observation;
        value
    }
}
