//! Games with stick dice.

mod puluc;
mod sticks;

pub const ENTRIES: &[&crate::Entry] = &[&puluc::PULUC];
