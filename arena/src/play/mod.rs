//! Games between agents. They come in pairs: the same opening and the same dice, with the sides swapped.

mod matches;
mod openings;
mod pair;
mod parallel;

pub use matches::Match;
pub(crate) use openings::Openings;
pub(crate) use pair::Pairing;
pub use pair::{Pair, PlayedGame};
pub(crate) use parallel::play_in_order;

/// Asked before each step. Once it answers `true` it must keep to that, and unfinished pairs are dropped.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);
