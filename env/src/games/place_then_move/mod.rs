//! Games with a phase of placing, then one of moving.

mod board;
mod figures;
mod reserves;
mod tiko;

pub const ENTRIES: &[&crate::Entry] = &[&tiko::TIKO];
