//! Moving a network's weights into a wider or deeper one, which computes just what it did.

use tavola_env::Rng;

use crate::floats::Floats;
use crate::kernels::LANES;
use crate::plan::Plan;

/// First weights for a grown network. New channels and taps are random, and all that reads them is zero.
pub fn seeds(plan: &Plan, rng: &mut Rng) -> Floats {
    let mut weights = Floats::zeros(plan.weight_count);
    if let Some(tower) = &plan.layers.tower {
        let taps = tower.blocks.iter().map(|block| &block.taps);
        taps.chain([&tower.pools, &tower.embeddings]).for_each(|part| part.initialise(&mut weights, rng));
    }
    weights
}

/// Copies a number for each weight of `old` to its place in `new`.
pub fn transplant(old: &Plan, numbers: &[f32], new: &Plan, mut grown: Floats) -> Floats {
    let (had, has) = (old.architecture.channels, new.architecture.channels);
    let spread = |column: usize| column / had * has + column % had;
    for (part, target) in old.layers.iter().zip(new.layers.iter()) {
        for (index, &number) in numbers[part.range()].iter().enumerate() {
            let (row, column) = (index / part.columns, index % part.columns);
            let (row, column) = match part.name.as_str() {
                "heads" if column >= LANES => (row, LANES + spread(column - LANES)),
                "readers" => (row, spread(column)),
                name if name.starts_with("mix") && row == had => (has, column),
                _ => (row, column),
            };
            grown[target.range()][row * target.columns + column] = number;
        }
    }
    grown
}
