//! Races without dice.

mod chinese_checkers;
mod progress;

pub const ENTRIES: &[&crate::Entry] = &[&chinese_checkers::CHINESE_CHECKERS];
