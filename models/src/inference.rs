//! One position at a time through a model, with no allocation.

use std::sync::Arc;

use tavola_env::{Action, Feature, Features, Player, Position, Value};
use tavola_search::{Evaluator, Leaf};

use crate::cache::Cache;
use crate::network::{Activations, LEAD};
use crate::{Kernels, Model, Quantised};

/// What the network expects for the mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prediction {
    /// The probabilities of a win, a draw and a loss.
    pub outcome: [f32; 3],
    /// The final lead in score, squashed into −1 to 1.
    pub lead: f32,
}

impl Prediction {
    pub fn value(self) -> Value {
        Value(self.outcome[0] - self.outcome[2])
    }
}

/// A model and the memory to evaluate it. Keep one for each thread: no two share a cache line.
#[repr(align(128))]
pub struct Inference {
    model: Arc<Model>,
    kernels: Kernels,
    cache: Option<Cache>,
    observation: Features,
    actions: Vec<Action>,
    activations: Activations,
}

impl Inference {
    pub fn new(model: Arc<Model>) -> Inference {
        Inference::with_kernels(model, Kernels::best())
    }

    pub fn with_kernels(model: Arc<Model>, kernels: Kernels) -> Inference {
        let activations = model.network.activations();
        Inference { model, kernels, cache: None, observation: Features::default(), actions: Vec::new(), activations }
    }

    /// Keeps about the last so many evaluations, and answers from those where it can. No answer changes.
    pub fn remembering(self, evaluations: usize) -> Inference {
        Inference { cache: Some(Cache::new(evaluations.next_power_of_two())), ..self }
    }

    /// Runs the tower as `quantised`, which was made of the same model. Answers change by its rounding.
    pub fn in_integers(mut self, quantised: &Quantised) -> Inference {
        let tower = self.model.network.tower.as_ref();
        self.activations.tower = tower.map(|(tower, _)| tower.activations_in_integers(quantised));
        self
    }

    /// Writes a logit for each of `legal`. Both lists are in the encoding of the model's mix.
    pub fn predict(&mut self, features: &[Feature], legal: &[Action], logits: &mut [f32]) -> Prediction {
        let Model { network, weights, .. } = &*self.model;
        network.evaluate(self.kernels, weights, features, legal, &mut self.activations, logits);
        let heads = &self.activations.heads;
        let top = heads[0].max(heads[1]).max(heads[2]);
        let odds = [0, 1, 2].map(|outcome| (heads[outcome] - top).exp());
        let sum: f32 = odds.iter().sum();
        Prediction { outcome: odds.map(|odds| odds / sum), lead: heads[LEAD] }
    }

    /// The same for a position, from the cache if that has it.
    pub fn judge(&mut self, Leaf { position, mover, legal }: Leaf, logits: &mut [f32]) -> Prediction {
        let mut observation = std::mem::take(&mut self.observation);
        let mut actions = std::mem::take(&mut self.actions);
        let legal = self.model.mix().observe(position, mover, legal, &mut observation, &mut actions);
        let key = if self.cache.is_some() { Cache::key(observation.active(), legal) } else { 0 };
        let prediction = self.cache.as_ref().and_then(|cache| cache.get(key, logits)).unwrap_or_else(|| {
            let prediction = self.predict(observation.active(), legal, logits);
            self.cache.iter_mut().for_each(|cache| cache.put(key, logits, prediction));
            prediction
        });
        (self.observation, self.actions) = (observation, actions);
        prediction
    }
}

impl Evaluator for Inference {
    fn evaluate(&mut self, position: &Position, mover: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        self.judge(Leaf { position, mover, legal }, logits).value()
    }
}
