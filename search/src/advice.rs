//! What a search may spend, and what it gives back.

use std::time::Duration;

use tavola_env::{Action, Value};

/// The effort for one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    Sims(u32),
    Time(Duration),
}

/// A judgement of a position in which a player is to move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Advice {
    pub best: Action,
    /// For the player to move.
    pub value: Value,
    /// Every legal action, in the order of [`tavola_env::Position::legal`], with its share. The shares sum to 1.
    pub policy: Vec<(Action, f32)>,
}
