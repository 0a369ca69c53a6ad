//! The Go Text Protocol, version 2, from both ends: [`Engine`] answers it, and the agent `gtp:COMMAND` asks.
//!
//! A move is one step. Black is player 0, white is player 1, and the dice have the colour `chance`. Whatever else a
//! game's own programs expect is its dialect.

mod clock;
mod command;
pub(crate) mod controller;
mod dialect;
mod engine;
mod process;

use std::io::{self, BufRead, Read};

use tavola_env::{Actor, Player, Rules};

use dialect::Dialect;
pub use engine::{Engine, Reply};

/// The most bytes that a command or a response may have.
const LONGEST: usize = 64 << 10;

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

/// A line, or the first [`LONGEST`] bytes of one.
struct Line {
    /// Without control characters, and with spaces for tabs.
    text: String,
    bytes: usize,
    is_whole: bool,
}

/// `None` at the end of the input.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    let bytes = input.take(LONGEST as u64).read_until(b'\n', &mut line)?;
    let text = String::from_utf8_lossy(&line).replace('\t', " ").replace(char::is_control, "");
    Ok((bytes > 0).then(|| Line { text, bytes, is_whole: bytes < LONGEST || line.ends_with(b"\n") }))
}
