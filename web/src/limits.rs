//! What a client may ask of the server. `docs/web.md` states each of these.

use std::time::Duration;

/// The bytes of a request's body, and of its head.
pub const BODY: usize = 1 << 20;
pub const HEAD: usize = 64 << 10;
/// The steps of a game.
pub const STEPS: usize = 50_000;
/// The games of a file that are listed.
pub const GAMES: usize = 12_000;
/// Connections at once. Further ones wait their turn.
pub const CONNECTIONS: usize = 512;
/// Searches that wait for a thread. Further ones are told to try again.
pub const WAITING: usize = 128;
/// The time for one search.
pub const SEARCH_TIME: Duration = Duration::from_secs(3);
/// The time for going through a request's steps.
pub const REPLAY_TIME: Duration = Duration::from_secs(10);
/// The time that a client has for sending a head, and then a body.
pub const SENDING_TIME: Duration = Duration::from_secs(30);
/// The time after which a request is given up. Only an agent that brings its own budget can take so long.
pub const ANSWER_TIME: Duration = Duration::from_secs(120);
