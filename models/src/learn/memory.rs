//! How many samples go through the network at once. A larger batch is worked through in chunks.
//!
//! The counts of floats are upper bounds. Those for stock operations leave room for a GPU's own buffers.

use super::Batch;
use crate::network::Network;

/// For all the threads of a step together. It takes the default batch whole, with any network on any board.
const KERNEL_BYTES: usize = 1 << 30;
/// Each chunk copies all the weights, so a thread gets this much however many there are.
const LEAST_BYTES: usize = 64 << 20;
/// Stock operations need several times as much for a sample, and a GPU is idle without many.
const STOCK_BYTES: usize = 2 << 30;

/// The most samples in a chunk, when `batch` is what one of so many threads learns from.
pub fn kernel_chunk(network: &Network, batch: &Batch, threads: usize) -> usize {
    fitting((KERNEL_BYTES / threads).max(LEAST_BYTES), kernel_floats(network, batch.most_legal()))
}

/// The same on one of burn's devices.
pub fn stock_chunk(network: &Network, batch: &Batch) -> usize {
    fitting(STOCK_BYTES, stock_floats(network, batch.most_legal(), network.architecture.blocks))
}

/// The same for predictions, which keep nothing of a block once they are past it.
pub fn inference_chunk(network: &Network, batch: &Batch) -> usize {
    fitting(STOCK_BYTES, stock_floats(network, batch.most_legal(), 0))
}

fn fitting(bytes: usize, floats_per_sample: usize) -> usize {
    (bytes / size_of::<f32>() / floats_per_sample).max(1)
}

/// The tower keeps the input of each block. Its output has gradients from the pools and the logits, and their sum.
fn kernel_floats(network: &Network, legal: usize) -> usize {
    let board = network.tower.as_ref().map_or(0, |(tower, _)| tower.board_size());
    (network.architecture.blocks + 4) * board + trunk_floats(network) + 8 * legal
}

/// Stock operations work on the whole grid, score every key and query, and gather cells for each legal action.
fn stock_floats(network: &Network, legal: usize, blocks: usize) -> usize {
    let grid = network.mix.encoding().cell_count() * network.architecture.channels;
    let scores = 4 * network.policy.score_count();
    let gathered = 24 * network.architecture.channels + 64;
    (6 * blocks + 20) * grid + trunk_floats(network) + 4 * network.features.weights.rows + scores + gathered * legal
}

fn trunk_floats(network: &Network) -> usize {
    8 * (network.architecture.hidden + network.architecture.dense + network.heads.outputs())
}
