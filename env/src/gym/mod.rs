//! Environments in the manner of Gym, for one game at a time or many. Both players are the caller's to move.

mod batch;
mod episode;
mod episodes;
mod single;

pub use batch::{TimeSteps, VecEnv};
pub use episode::Episode;
pub use episodes::{Episodes, Sheet};
pub use single::{Env, TimeStep};

fn flat<T, D: ndarray::Dimension>(view: ndarray::ArrayViewMut<'_, T, D>) -> &mut [T] {
    view.into_slice().expect("an environment's arrays are contiguous")
}

#[cfg(test)]
mod tests;
