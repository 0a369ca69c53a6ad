//! How many samples go through the network at once. A larger batch is worked through in chunks.
//!
//! The counts of floats are upper bounds. Those for stock operations leave room for a GPU's own buffers.

use super::{Batch, Device};
use crate::plan::Plan;

/// For all the threads of a step together. It takes the default batch whole, with any network on any board.
const KERNEL_BYTES: usize = 1 << 30;
/// Each chunk copies all the weights, so a thread gets this much however many there are.
const LEAST_BYTES: usize = 64 << 20;
/// Stock operations need several times as much for a sample, and a GPU is idle without many.
const STOCK_BYTES: usize = 2 << 30;

/// The most samples in a chunk, when `batch` is what one of so many threads learns from.
pub fn learning_chunk(plan: &Plan, device: &Device, batch: &Batch, threads: usize) -> usize {
    let legal = batch.most_legal();
    if device.has_kernels() {
        fitting((KERNEL_BYTES / threads).max(LEAST_BYTES), kernel_floats(plan, legal))
    } else {
        fitting(STOCK_BYTES / threads, stock_floats(plan, legal, plan.architecture.blocks))
    }
}

/// The same for predictions, which keep nothing of a block once they are past it.
pub fn inference_chunk(plan: &Plan, batch: &Batch) -> usize {
    fitting(STOCK_BYTES, stock_floats(plan, batch.most_legal(), 0))
}

fn fitting(bytes: usize, floats_per_sample: usize) -> usize {
    (bytes / size_of::<f32>() / floats_per_sample).max(1)
}

/// The tower keeps the input of each block. Its output has gradients from the pools and the logits, and their sum.
fn kernel_floats(plan: &Plan, legal: usize) -> usize {
    (plan.architecture.blocks + 4) * plan.board_size() + trunk_floats(plan) + 8 * legal
}

/// Stock operations work on the whole grid, and gather rows of the dense layer and of cells for each legal action.
fn stock_floats(plan: &Plan, legal: usize, blocks: usize) -> usize {
    let grid = plan.rules.encoding().cell_count() * plan.architecture.channels;
    let gathered = 8 * plan.architecture.dense + 24 * plan.architecture.channels + 32;
    (6 * blocks + 16) * grid + trunk_floats(plan) + 4 * plan.layers.features.rows + gathered * legal
}

fn trunk_floats(plan: &Plan) -> usize {
    8 * (plan.architecture.hidden + plan.architecture.dense + plan.layers.heads.columns)
}
