//! Agents by name, matches between them, and ratings. This crate knows no game, and nothing of training.
//!
//! ```
//! use tavola_arena::{Agent, Match};
//!
//! let rules = tavola_env::Rules::parse("hex:size=4")?;
//! let (first, second) = (Agent::load("mcts:sims=200", &rules)?, Agent::load("random", &rules)?);
//! let tally = Match::new(&first, &second, 20, 1).play(&|| false, |_, _| {})?;
//! assert!(tally.elo().low > 0.0);
//! # Ok::<(), tavola_env::Error>(())
//! ```

mod agent;
mod analysis;
mod export;
pub mod gtp;
mod ladder;
mod outputs;
mod play;
pub mod report;
mod statistics;
mod truth;

pub use agent::{Advisor, Agent, AgentPlayer, Choice, Forfeit, Query};
pub use analysis::Analysis;
pub use export::{Exported, export};
pub use ladder::{Comparison, Effort, Encounter, Ladder, Rating, Sitting, Stage, Standings, checkpoint_files};
pub use outputs::check_outputs;
pub use play::{GameRecord, Match, MatchSummary, Pair, PlayedGame};
pub use statistics::{Estimate, Sprt, Tally, Verdict};
pub use tavola_models::Precision;
pub use tavola_search::Stop;
pub use truth::{MistakeRate, Sample, Truth};
