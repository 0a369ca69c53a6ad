//! Games won by leaving the opponent no move.

mod l_game;

pub const ENTRIES: &[&crate::Entry] = &[&l_game::L_GAME];
