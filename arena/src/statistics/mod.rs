//! From results to ratings. Nothing here plays a game.

mod cholesky;
mod elo;
mod fit;
pub(crate) mod graph;
pub(crate) mod groups;
mod planner;
#[cfg(test)]
mod simulations;
mod sprt;
mod tally;
mod uncertainty;

pub use elo::Estimate;
pub(crate) use elo::{ELO_PER_LOGIT, Z_95};
pub(crate) use fit::{Fit, Results};
pub(crate) use planner::Planner;
pub use sprt::{Sprt, Verdict};
pub use tally::Tally;
pub(crate) use tally::score_of;
pub(crate) use uncertainty::Uncertainty;
