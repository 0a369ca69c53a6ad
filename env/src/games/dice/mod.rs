//! Games with stick dice.

mod puluc;
mod sticks;
mod tablan;

pub const ENTRIES: &[&crate::Entry] = &[&puluc::PULUC, &tablan::TABLAN];
