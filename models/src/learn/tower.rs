//! The whole tower as one custom operation, so that each sample's boards stay in the fastest cache.

use std::sync::{Arc, Mutex, PoisonError};

use super::custom::Operation;
use super::operations::Context;
use crate::floats::Floats;
use crate::kernels::{Left, TAPS};
use crate::tower::{Tower, block_size, split};

/// Takes the embeddings followed by the blocks, and gives each sample's last board.
pub struct Climb {
    pub context: Arc<Context>,
    /// The input of every block, for the way back. It outlives the step, since it is large.
    pub boards: Arc<Mutex<Floats>>,
}

impl Climb {
    /// The number of weights that are embeddings.
    fn embeddings(&self, weights: &[f32]) -> usize {
        let sizes = self.context.plan.architecture;
        weights.len() - sizes.blocks * block_size(sizes.channels)
    }
}

impl Operation<1> for Climb {
    fn shape(&self) -> [usize; 2] {
        [self.context.samples().len(), self.context.plan.board_size()]
    }

    fn forward(&self, [weights]: [&[f32]; 1], output: &mut [f32]) {
        let (context, plan, kernels) = (&*self.context, &*self.context.plan, self.context.kernels);
        let (embeddings, blocks) = weights.split_at(self.embeddings(weights));
        let (mut tower, mut boards) = (Tower::new(plan), self.boards.lock().unwrap_or_else(PoisonError::into_inner));
        let needed = output.len() * plan.architecture.blocks;
        if boards.len() < needed {
            // The old boards go first, so that the two are never in memory together.
            *boards = Floats::default();
            *boards = Floats::zeros(needed);
        }
        for sample in context.samples() {
            let inner = context.row_mut(&mut boards[..needed], sample).chunks_exact_mut(plan.board_size());
            let mut boards = inner.chain([context.row_mut(output, sample)]);
            let mut input = boards.next().expect("the output is a board");
            kernels.embed(embeddings, tower.board(plan, context.features(sample)), input);
            for (number, (weights, output)) in
                blocks.chunks(block_size(plan.architecture.channels)).zip(boards).enumerate()
            {
                tower.block(plan, kernels, number, weights, input, output);
                input = output;
            }
        }
    }

    fn backward(&self, [weights]: [&[f32]; 1], output: &[f32], gradient: &[f32], [to_weights]: [&mut [f32]; 1]) {
        let (context, plan, kernels) = (&*self.context, &*self.context.plan, self.context.kernels);
        let (channels, size) = (plan.architecture.channels, plan.board_size());
        let (blocks, sites) = (&weights[self.embeddings(weights)..], size - channels);
        let (to_embeddings, to_blocks) = to_weights.split_at_mut(self.embeddings(weights));
        let blocks: Vec<_> = blocks.chunks(block_size(channels)).map(|block| split(block, channels)).collect();
        let unmixers: Vec<_> = blocks.iter().map(|[_, mix, _]| transposed(mix, channels)).collect();
        let (mut tower, boards) = (Tower::new(plan), self.boards.lock().unwrap_or_else(PoisonError::into_inner));
        let boards = &boards[..output.len() * plan.architecture.blocks];
        let [mut slope, mut to_filtered] = [size; 2].map(Floats::zeros);
        for sample in context.samples() {
            slope.copy_from_slice(context.row(gradient, sample));
            kernels.gate(context.row(output, sample), channels, &mut slope);
            let inputs = context.row(boards, sample).chunks_exact(size);
            for (number, (input, to_block)) in inputs.zip(to_blocks.chunks_mut(block_size(channels))).enumerate().rev()
            {
                let ([taps, _, bias], around) = (blocks[number], plan.sites.neighbours(number));
                let (to_taps, rest) = to_block.split_at_mut(TAPS * channels);
                let (to_mix, to_bias) = rest.split_at_mut(channels * channels);
                to_bias.iter_mut().zip(&slope[sites..]).for_each(|(to_bias, sum)| *to_bias += sum);
                // Filtering again costs less than storing it would.
                kernels.filter(taps, bias, around, input, &mut tower.filtered, &mut to_filtered);
                let filtered = Left::new(&tower.filtered[..sites], channels).transposed();
                kernels.multiply(filtered, &slope[..sites], f32::NEG_INFINITY, to_mix);
                to_filtered.fill(0.0);
                kernels.multiply(
                    Left::new(&slope[..sites], channels),
                    &unmixers[number],
                    f32::NEG_INFINITY,
                    &mut to_filtered,
                );
                kernels.filter_back(taps, around, input, &to_filtered, [to_taps, &mut slope]);
                kernels.gate(input, channels, &mut slope);
            }
            kernels.embed_back(to_embeddings, tower.board(plan, context.features(sample)), &slope);
        }
    }
}

fn transposed(square: &[f32], side: usize) -> Floats {
    let mut turned = Floats::zeros(square.len());
    turned.iter_mut().enumerate().for_each(|(index, entry)| *entry = square[index % side * side + index / side]);
    turned
}
