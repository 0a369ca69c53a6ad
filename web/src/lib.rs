//! The server behind `tavola serve`, and its page. This crate knows no game, and nothing of training.
//!
//! The server keeps no games: each request carries its record, and the browser stores it.
//!
//! ```
//! let server = tavola_web::Server::bind("127.0.0.1:0".parse()?, tavola_web::Settings::default())?;
//! println!("http://{}", server.address());
//! std::thread::spawn(|| server.run());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod assets;
mod cache;
mod frame;
mod gallery;
mod guard;
mod json;
mod levels;
pub mod limits;
mod positions;
mod refusal;
mod roster;
mod routes;
mod runs;
mod searches;
mod server;

use std::path::PathBuf;

pub use server::Server;

#[derive(Clone, Debug)]
pub struct Settings {
    /// A folder of run folders, or one run folder. It is only ever read.
    pub runs: PathBuf,
    /// Further agents to offer, named as on the command line.
    pub agents: Vec<String>,
    /// Where `perfect` keeps what it solves.
    pub tables: Option<PathBuf>,
    /// The names by which the server may be reached, besides `localhost` and its addresses.
    pub hosts: Vec<String>,
    /// How many searches run at once.
    pub threads: usize,
    /// From which each new game's seed is derived.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        let threads = searches::Searches::default_threads();
        Settings { runs: "runs".into(), agents: Vec::new(), tables: None, hosts: Vec::new(), threads, seed: 0 }
    }
}
