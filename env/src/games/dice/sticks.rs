//! A throw of four two-sided sticks.

use crate::Player;
use crate::scene::Throw;

/// The probability that this many marked faces come up.
pub const fn odds(marked: usize) -> f64 {
    [1.0, 4.0, 6.0, 4.0, 1.0][marked] / 16.0
}

/// The sticks as a scene shows them.
pub fn lying(marked: usize) -> Vec<bool> {
    (0..4).map(|stick| stick < marked).collect()
}

pub fn throw(thrower: Player, marked: usize, worth: usize) -> Throw {
    Throw { token: format!("roll{worth}"), thrower, sticks: lying(marked), worth }
}
