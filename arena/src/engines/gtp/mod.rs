//! The Go Text Protocol, version 2, from both ends: [`Engine`] answers it, and the agent `gtp:COMMAND` asks.
//!
//! A move is one step. Black is player 0, white is player 1, and the dice have the colour `chance`. Whatever else a
//! game's own programs expect is its dialect.

mod dialect;
mod engine;
mod session;

use tavola_env::{Actor, Player, Rules};

use dialect::Dialect;
pub use engine::Engine;

/// Tavola's own command that starts a game from a position.
const SET_UP: &str = "tavola-setup";
pub(super) use session::GtpSession;

fn colour(actor: Actor) -> &'static str {
    match actor {
        Actor::Player(Player::Zero) => "black",
        Actor::Player(Player::One) => "white",
        Actor::Chance => "chance",
        Actor::Nobody => "nobody",
    }
}

/// The name that `set_game` takes.
fn game_name(rules: &Rules) -> String {
    Dialect::of(rules).game.map_or_else(|| rules.spec().to_string(), String::from)
}
