//! Games between agents. They come in pairs: the same opening and the same dice, with the sides swapped.

mod matches;
mod openings;
mod pair;
mod parallel;
mod record;
mod summary;

pub use matches::Match;
pub(crate) use openings::Openings;
pub use pair::{Pair, PlayedGame};
pub(crate) use pair::{Pairing, Thinking, half_points};
pub(crate) use parallel::play_in_order;
pub use record::GameRecord;
pub use summary::MatchSummary;

/// Asked before each step. Once it answers `true` it must keep to that, and unfinished pairs are dropped.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);
