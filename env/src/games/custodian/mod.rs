//! Games of rook moves and capture by enclosure.

pub const ENTRIES: &[&crate::Entry] = &[];
