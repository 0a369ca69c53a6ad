//! What a guided search asks of a network.

use tavola_env::{Action, Player, Position, Value};

pub trait Evaluator {
    /// Gives the value for `mover`, and writes one logit for each of `legal`. Illegal actions get no logit, so no
    /// weight can be lost to them.
    fn evaluate(&mut self, position: &Position, mover: Player, legal: &[Action], logits: &mut [f32]) -> Value;
}

/// A position that a search needs evaluated.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub position: &'a Position,
    pub mover: Player,
    pub legal: &'a [Action],
}

/// What a network says of some leaves.
#[derive(Default)]
pub struct Evaluations {
    /// One for each, for its mover.
    pub values: Vec<f32>,
    /// Those of their legal actions, end to end.
    pub logits: Vec<f32>,
}

/// Keeps a broken network's infinities and NaNs out of a search.
pub(crate) fn bounded(number: f32, bound: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(-bound, bound) }
}

/// Turns logits into probabilities, none of which is zero.
pub(crate) fn softmax(logits: &mut [f32]) {
    const WIDEST_GAP: f32 = 30.0;
    let greatest = logits.iter().fold(f32::MIN, |greatest, &logit| greatest.max(bounded(logit, 1e30)));
    logits.iter_mut().for_each(|logit| *logit = (bounded(*logit, 1e30) - greatest).max(-WIDEST_GAP).exp());
    let sum: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|logit| *logit /= sum);
}
