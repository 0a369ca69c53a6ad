//! The constants of the search for play, which an agent's name can set.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PuctSettings {
    /// The weight of exploration, for values from −1 to 1, and how it grows with the logarithm of the visits.
    pub cpuct: f32,
    pub growth: f32,
    /// First-play urgency: how far an untried step is thought to lag.
    pub fpu: f32,
    /// The temperature of the prior, and the part of it that is spread evenly.
    pub temperature: f32,
    pub uniform: f32,
    /// The weight of the most visited step in a node's value, beside the mean: 1 is close to minimax.
    pub greed: f32,
    /// The step to play has the highest value less this, over the root of its visits.
    pub lcb: f32,
    /// The time that a solver may take over a position, as a multiple of that spent on searching it.
    pub solve: f32,
    /// The most megabytes that the graph may take.
    pub mb: f32,
}

impl Default for PuctSettings {
    /// `benches/tune_search.py` tunes them.
    fn default() -> PuctSettings {
        PuctSettings {
            cpuct: 0.85,
            growth: 0.3,
            fpu: 0.15,
            temperature: 1.7,
            uniform: 0.1,
            greed: 0.15,
            lcb: 0.75,
            solve: 2.0,
            mb: 1024.0,
        }
    }
}

impl PuctSettings {
    /// Each setting with its name and its range.
    pub fn fields(&mut self) -> impl Iterator<Item = (&'static str, &mut f32, RangeInclusive<f32>)> {
        [
            ("cpuct", &mut self.cpuct, 0.01..=100.0),
            ("growth", &mut self.growth, 0.0..=10.0),
            ("fpu", &mut self.fpu, -2.0..=2.0),
            ("temperature", &mut self.temperature, 0.5..=100.0),
            ("uniform", &mut self.uniform, 0.0..=1.0),
            ("greed", &mut self.greed, 0.0..=1.0),
            ("lcb", &mut self.lcb, 0.0..=100.0),
            ("solve", &mut self.solve, 0.0..=1000.0),
            ("mb", &mut self.mb, 1.0..=1_000_000.0),
        ]
        .into_iter()
    }
}
