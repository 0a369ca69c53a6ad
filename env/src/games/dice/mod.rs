//! Games with stick dice.

pub const ENTRIES: &[&crate::Entry] = &[];
