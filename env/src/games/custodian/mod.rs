//! Games of rook moves and capture by enclosure.

mod ming_mang;
mod rooks;
mod tafl;

pub const ENTRIES: &[&crate::Entry] = &[&ming_mang::MING_MANG, &tafl::HNEFATAFL, &tafl::TABLUT];
