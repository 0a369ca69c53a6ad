//! The server behind `tavola serve`.

mod assets;
mod connections;
mod guard;
mod host;
mod json;
mod refusal;
mod routes;
mod runs;
mod searches;

use std::path::PathBuf;

pub use connections::Server;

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
