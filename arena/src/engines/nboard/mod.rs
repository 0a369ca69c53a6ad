//! The protocol of the NBoard GUI, version 2, for Othello.

mod engine;
mod ggf;
mod session;

use tavola_env::Spec;

pub use engine::converse;
pub use session::NBoardSession;

pub fn carries(spec: &Spec) -> bool {
    spec.entry().name == "othello" && spec.options().number("size") == 8
}

/// A token as the protocol writes it.
fn word(token: &str) -> String {
    if token == "pass" { "PA".into() } else { token.to_ascii_uppercase() }
}

/// The token of a move, which may be followed by its evaluation and its time.
fn token(item: &str) -> String {
    let word = item.trim().split(['/', ' ']).next().unwrap_or_default().to_ascii_lowercase();
    if word == "pa" { "pass".into() } else { word }
}
