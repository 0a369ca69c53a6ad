//! Games of physics.

mod carrom;

pub const ENTRIES: &[&crate::Entry] = &[&carrom::CARROM];
