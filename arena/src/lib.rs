//! Agents by name, matches between them, and ratings. This crate knows nothing of training, and of games only how
//! outside engines spell their moves.
//!
//! ```
//! use tavola_arena::{Agent, Match};
//!
//! let rules = tavola_env::Rules::parse("hex:size=4")?;
//! let first = Agent::load("mcts:sims=200", &rules, None)?;
//! let second = Agent::load("random", &rules, None)?;
//! let tally = Match::new(&first, &second, 20, 1).play(&|| false, |_, _| {})?;
//! assert!(tally.elo().low > 0.0);
//! # Ok::<(), tavola_env::Error>(())
//! ```

mod agent;
mod analysis;
mod clock;
pub mod engines;
mod ladder;
mod outputs;
mod play;
pub mod report;
mod review;
mod run_folder;
mod statistics;
mod stop_condition;
mod threads;
mod truth;

pub use agent::{Agent, AgentPlayer, Choice, Forfeit, Level, Query, Strategy};
pub use analysis::{AnalysedStep, Analysis, as_map};
pub use clock::{Clock, TimeControl};
pub use ladder::{Comparison, Encounter, Fixture, Ladder, LadderOptions, Rating, Stage, Standings};
pub use outputs::check_outputs;
pub use play::{Book, Forfeited, GameRecord, Match, MatchSummary, Openings, Pair, PlayedGame, SprtResult};
pub use review::{Judge, Judgement, Mark, Review, ReviewedStep};
pub use run_folder::{CheckpointFile, RunFolder};
pub use statistics::{Estimate, Sprt, Tally, Verdict};
pub use stop_condition::StopCondition;
pub use tavola_search::Stop;
pub use threads::{least_share, playing_threads};
pub use truth::{MistakeRate, Sample, Truth};
