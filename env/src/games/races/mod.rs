//! Races without dice.

mod chinese_checkers;
mod progress;
mod trippples;

pub const ENTRIES: &[&crate::Entry] = &[&chinese_checkers::CHINESE_CHECKERS, &trippples::TRIPPPLES];
