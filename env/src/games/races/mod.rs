//! Races without dice.

mod chinese_checkers;
mod jumpin;
mod progress;
mod trippples;

pub const ENTRIES: &[&crate::Entry] = &[&chinese_checkers::CHINESE_CHECKERS, &jumpin::JUMPIN, &trippples::TRIPPPLES];
