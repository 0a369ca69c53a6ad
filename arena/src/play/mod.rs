//! Games between agents. They come in pairs: the same opening and the same dice, with the sides swapped.

mod book;
mod matches;
mod openings;
mod pair;
mod parallel;
mod record;
mod summary;

pub use book::{Book, Openings};
pub use matches::Match;
pub(crate) use openings::{Opening, UsedOpenings};
pub(crate) use pair::{Conditions, Pairing, Thinking, half_points};
pub use pair::{Pair, PlayedGame};
pub(crate) use parallel::{pairs_at_once, play_in_order};
pub use record::GameRecord;
pub use summary::{Forfeited, MatchSummary, SprtResult};

/// An agent that spoils this many pairs in a row plays no more.
pub(crate) const MOST_FORFEITS_IN_A_ROW: u32 = 10;
