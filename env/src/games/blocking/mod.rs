//! Games won by leaving the opponent no move.

mod knight_chase;
mod l_game;

pub const ENTRIES: &[&crate::Entry] = &[&knight_chase::KNIGHT_CHASE, &l_game::L_GAME];
