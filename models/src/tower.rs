//! One position through the tower of per-cell vectors: the same code for play and for training.

use tavola_env::Feature;

use crate::Kernels;
use crate::floats::Floats;
use crate::kernels::{Board, Left};
use crate::patterns::Coder;
use crate::plan::Plan;

/// The memory that the tower works in.
pub struct Tower {
    coder: Option<Coder>,
    pub filtered: Floats,
}

impl Tower {
    pub fn new(plan: &Plan) -> Tower {
        let coder = plan.architecture.patterns.then(|| Coder::new(plan.rules.encoding().layout(), &plan.sites.cells));
        Tower { coder, filtered: Floats::zeros(plan.board_size()) }
    }

    #[inline]
    pub fn board<'a>(&'a mut self, plan: &'a Plan, features: &'a [Feature]) -> Board<'a> {
        Board { features, places: &plan.sites.places, sites: plan.sites.len(), coder: self.coder.as_mut() }
    }

    /// The block with this number, whose taps and mix are in `weights`. The last row of `output` is left alone.
    #[inline]
    pub fn block(
        &mut self,
        plan: &Plan,
        kernels: Kernels,
        block: usize,
        weights: &[f32],
        input: &[f32],
        output: &mut [f32],
    ) {
        let channels = plan.architecture.channels;
        let [taps, mix, bias] = split(weights, channels);
        kernels.filter(taps, bias, plan.sites.neighbours(block), input, &mut self.filtered, output);
        kernels.multiply(Left::new(&self.filtered[..input.len() - channels], channels), mix, 0.0, output);
    }
}

/// The number of weights in a block.
#[inline]
pub fn block_size(channels: usize) -> usize {
    (crate::kernels::TAPS + channels + 1) * channels
}

/// A block's taps, mix and bias.
#[inline]
pub fn split(block: &[f32], channels: usize) -> [&[f32]; 3] {
    let (taps, rest) = block.split_at(crate::kernels::TAPS * channels);
    let (mix, bias) = rest.split_at(channels * channels);
    [taps, mix, bias]
}
