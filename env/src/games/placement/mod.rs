//! Games in which pieces are placed and stay.

mod hex;
mod othello;

pub const ENTRIES: &[&crate::Entry] = &[&hex::HEX, &othello::OTHELLO, &othello::REVERSI];
