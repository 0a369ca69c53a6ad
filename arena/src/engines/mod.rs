//! Other programs' protocols, from both ends.

pub mod gtp;

use tavola_env::{InputError, Rules};

use crate::agent::Kind;

/// Whether an agent's name is the command of an outside engine.
pub(crate) fn is_named(name: &str) -> bool {
    command_of(name).is_some()
}

/// The outside engine that [is named](is_named).
pub(crate) fn kind(name: &str, rules: &Rules) -> Result<Kind, InputError> {
    gtp::controller::kind(command_of(name).unwrap_or(name), rules)
}

/// What follows `gtp:`.
fn command_of(name: &str) -> Option<&str> {
    name.split_at_checked(4).filter(|(start, _)| start.eq_ignore_ascii_case("gtp:")).map(|(_, command)| command)
}
