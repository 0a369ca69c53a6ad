//! Games in which pieces are placed and stay.

mod hex;
mod othello;
mod quarto;
#[cfg(test)]
mod worked;

pub const ENTRIES: &[&crate::Entry] = &[&hex::HEX, &quarto::QUARTO, &othello::OTHELLO, &othello::REVERSI];
