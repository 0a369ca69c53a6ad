//! Training on burn's CPU backend.
//!
//! The dense layers and the value losses are burn's own operations. Whatever is sparse or ragged is a custom
//! operation in burn's graph, which runs the same kernels as inference.

mod batch;
mod custom;
mod growth;
mod muon;
mod network;
mod operations;
mod optimiser;
pub mod reference;
mod tower;

pub use batch::{Batch, Targets};
pub use network::Losses;
pub use optimiser::{Learner, LearningSettings, Unrestorable};

#[cfg(test)]
mod tests;
