//! A throw of four two-sided sticks.

/// The probability that this many marked faces come up.
pub const fn odds(marked: usize) -> f64 {
    [1.0, 4.0, 6.0, 4.0, 1.0][marked] / 16.0
}

/// The sticks as a scene shows them.
pub fn lying(marked: usize) -> Vec<bool> {
    (0..4).map(|stick| stick < marked).collect()
}
