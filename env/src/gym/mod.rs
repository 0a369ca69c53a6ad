//! Environments in the manner of Gym, for one game at a time or many. Both players are the caller's to move.

mod batch;
mod episode;
mod single;

pub use batch::{TimeSteps, VecEnv};
pub use single::{Env, TimeStep};

#[cfg(test)]
mod tests;
