//! Training: self-play, the replay store, the learner's schedule, the run folder and its metrics. This crate knows no
//! game, and prints nothing: it reports to a callback.
//!
//! ```
//! use tavola_train::{Request, TrainOptions, train};
//!
//! let folder = tempfile::tempdir()?;
//! let options = TrainOptions { out: Some(folder.path().into()), games: Some(20), ..Default::default() };
//! let summary = train(&Request::new("hex:size=3", &options)?, &|| false, &|_| {})?;
//! assert_eq!(summary.games, 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod balance;
mod clock;
mod config;
mod episode;
mod experiment;
mod incumbent;
mod play;
mod replay;
mod report;
mod round;
mod run;
mod samples;
mod schedule;
mod stage;
mod strength;
mod targets;
mod timetable;
mod trainer;

pub use balance::{Balance, BalanceNews, BalanceOptions, BalanceStage, Fairness, FirstStep, SideResults, balance};
use config::Config;
pub use config::{Request, TrainOptions};
pub use experiment::{CompareOptions, CurvePoint, Experiment, Findings, News, VariantResult};
pub use play::{SelfPlayOptions, WorkerPool, play_order, self_play};
pub use report::{Assessment, Checkpoint, Gain, Metrics, Report, Strength, Summary};
pub use samples::{SampleArrays, Samples};
pub use tavola_models::learn::Device;
pub use trainer::train;
