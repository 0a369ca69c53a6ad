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
