//! Training on burn.
//!
//! On the CPU the layers run in the same kernels as inference, as custom operations in burn's graph. On a GPU the plain
//! forward pass runs in burn's stock operations.

mod batch;
mod batched;
mod device;
pub(crate) mod graph;
mod loss;
mod memory;
mod muon;
mod optimiser;
mod ownership;
mod resident;
mod shard;
mod stock;

pub use batch::{Batch, Targets};
pub use batched::BatchInference;
pub use device::Device;
pub use loss::{Losses, Objective};
pub use optimiser::{Learner, LearningSettings, Setback, Unrestorable};

#[cfg(test)]
mod tests;
