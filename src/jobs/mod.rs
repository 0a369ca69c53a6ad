//! The jobs. Each is written once: the command and Python parse, call and print.

mod agents;
#[cfg(feature = "train")]
mod balance;
#[cfg(feature = "train")]
mod compare;
mod export;
mod ladder;
mod matches;
mod review;
mod solve;
mod threads;
#[cfg(feature = "train")]
mod train;

use std::fmt::Display;
use std::path::PathBuf;

use tavola_arena::{GameRecord, Stop};
use tavola_env::Rng;

pub use agents::{Entrant, load_agent};
#[cfg(feature = "train")]
pub use balance::balance;
#[cfg(feature = "train")]
pub use compare::compare;
pub use export::{ExportOptions, Exported, export, export_agent};
pub use ladder::ladder;
pub use matches::{MatchOptions, play_match};
pub use review::{ReviewOptions, review};
pub use solve::{Solution, SolveOptions, solve};
pub use threads::{in_wrapper, on_threads, wrap_threads};
#[cfg(feature = "train")]
pub use train::train;

/// How a caller follows a job, and ends it early. The default does neither.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    /// It is asked often, from any thread. Once it answers `true` it must keep to that, and the job saves what it has
    /// and returns within about a second.
    pub stop: Stop<'a>,
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

impl Default for Monitor<'_> {
    fn default() -> Self {
        Monitor { stop: &|| false, on_event: &|_| {} }
    }
}

impl Monitor<'_> {
    fn warn(&self, text: impl Display) {
        (self.on_event)(Event::Warning(text.to_string()));
    }
}

/// What a job has to tell while it works.
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that the user should know, such as that a run goes on.
    Notice(String),
    /// Something that casts doubt on the result, such as a forfeit.
    Warning(String),
    /// How far a match, a ladder or an experiment has come, as a line of text.
    Progress(&'a dyn Display),
    /// A game of a match or a ladder, if `records` asks for them.
    Game(GameRecord),
    /// A round of training is done. Both figures count from the call.
    #[cfg(feature = "train")]
    Round { elapsed: std::time::Duration, games: u64 },
    #[cfg(feature = "train")]
    Checkpoint(tavola_train::Checkpoint),
}

/// A new seed is short enough to type again.
pub(crate) fn seed_or_new(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| Rng::new().u32(..).into())
}

/// Where the solver keeps its tables: in `$TAVOLA_CACHE`, or else in the user's cache folder.
pub(crate) fn tables() -> Option<PathBuf> {
    let named = std::env::var_os("TAVOLA_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(named.or_else(|| Some(dirs::cache_dir()?.join("tavola")))?.join("tables"))
}
