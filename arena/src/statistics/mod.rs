//! From results to ratings. Nothing here plays a game.

mod elo;
mod sprt;
mod tally;

pub use elo::Estimate;
pub use sprt::{Sprt, Verdict};
pub use tally::Tally;
