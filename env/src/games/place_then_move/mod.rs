//! Games with a phase of placing, then one of moving.

pub const ENTRIES: &[&crate::Entry] = &[];
