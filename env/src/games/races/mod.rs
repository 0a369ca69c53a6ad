//! Races without dice.

pub const ENTRIES: &[&crate::Entry] = &[];
