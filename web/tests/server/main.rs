//! The server, as a client on loopback meets it.

mod client;
mod fuzz;
mod guards;
mod play;
mod runs;
