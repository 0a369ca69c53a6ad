//! Games of rook moves and capture by enclosure.

mod rooks;
mod tafl;

pub const ENTRIES: &[&crate::Entry] = &[&tafl::HNEFATAFL, &tafl::TABLUT];
