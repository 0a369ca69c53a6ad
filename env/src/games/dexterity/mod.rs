//! Games of physics.

pub const ENTRIES: &[&crate::Entry] = &[];
