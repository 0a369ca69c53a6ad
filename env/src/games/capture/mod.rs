//! Games of capture by jump, approach or replacement.

pub const ENTRIES: &[&crate::Entry] = &[];
