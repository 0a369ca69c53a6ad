//! Games in which pieces are placed and stay.

mod bridg_it;
mod columns_and_rows;
mod connection;
mod gomoku;
mod hex;
mod othello;
mod pylos;
mod quarto;
#[cfg(test)]
mod worked;

pub const ENTRIES: &[&crate::Entry] = &[
    &columns_and_rows::COLUMNS_AND_ROWS,
    &gomoku::GOMOKU,
    &hex::HEX,
    &bridg_it::BRIDG_IT,
    &quarto::QUARTO,
    &othello::OTHELLO,
    &othello::REVERSI,
    &pylos::PYLOS,
];
