//! Games won by leaving the opponent no move.

pub const ENTRIES: &[&crate::Entry] = &[];
