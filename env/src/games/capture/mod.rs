//! Games of capture by jump, approach or replacement.

mod konane;

pub const ENTRIES: &[&crate::Entry] = &[&konane::KONANE];
