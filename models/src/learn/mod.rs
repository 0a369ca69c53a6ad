//! Training on burn.
//!
//! On the CPU, the dense layers and the value losses are burn's own operations, and whatever is sparse or ragged is a
//! custom operation in burn's graph, which runs the same kernels as inference. On a GPU all are burn's own.

mod batch;
mod batched;
mod custom;
mod device;
mod growth;
mod loss;
mod memory;
mod muon;
mod network;
mod operations;
mod optimiser;
mod parameters;
mod share;
mod stock;
mod tower;

pub use batch::{Batch, Targets};
pub use batched::BatchInference;
pub use device::Device;
pub use loss::Losses;
pub use optimiser::{Learner, LearningSettings, Setback, Unrestorable};

#[cfg(test)]
mod tests;
