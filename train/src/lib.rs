//! Training: self-play, the replay store, the learner's schedule, the run folder and its metrics. This crate knows no
//! game, and prints nothing: it reports to a callback.
//!
//! ```
//! use tavola_arena::StopCondition;
//! use tavola_train::{Request, train};
//!
//! let folder = tempfile::tempdir()?;
//! let request = Request::of_spec("hex:size=3")?;
//! let summary = train(&request, folder.path(), StopCondition::games(20), &|| false, &|_| {})?;
//! assert_eq!(summary.games, 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod config;
mod episode;
mod play;
mod replay;
mod report;
mod round;
mod run;
mod schedule;
mod strength;
mod targets;
mod timetable;
mod trainer;

use config::Config;
pub use config::{Request, TrainOptions};
pub use play::{WorkerPool, play_order};
pub use report::{Assessment, Checkpoint, Gain, Metrics, Report, Strength, Summary};
pub use tavola_models::learn::Device;
pub use trainer::train;
