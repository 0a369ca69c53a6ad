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
