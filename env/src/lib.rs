//! The games: their rules, encodings, symmetries and pictures. This crate knows no search and no network.
//!
//! A game implements [`Game`] in one file. Everything else plays it through [`Rules`] and [`Position`], which hide
//! its type, enforce the turn limit and repetition, and turn the board to the mover's view.
//!
//! ```
//! let rules = tavola_env::Rules::parse("othello")?;
//! let mut position = rules.start();
//! position.step("f5")?;
//! assert_eq!(position.legal_tokens().len(), 3);
//! # Ok::<(), tavola_env::InputError>(())
//! ```

mod catalog;
mod control;
pub mod diagram;
mod encoding;
mod endgame;
mod error;
mod features;
mod game;
mod games;
pub mod geometry;
mod gym;
pub mod harness;
mod mix;
mod options;
mod player;
mod position;
mod random;
mod reason;
mod record;
mod referee;
mod rules;
pub mod scene;
mod script;
mod spec;
mod symmetry;

pub use catalog::{Entry, entries, register};
pub use control::Control;
pub use diagram::{Diagram, PieceKind};
pub use encoding::{Encoding, FeatureCounts, Relabelling};
pub use endgame::{EndgameBudget, Goal};
pub use error::{Error, InputError, OptionName, suggestion};
pub use features::{Feature, Features};
pub use game::{Action, Flow, Game, Layout, Step};
pub use geometry::Cell;
pub use gym::{Env, Episode, Episodes, Sheet, TimeStep, TimeSteps, VecEnv};
#[doc(hidden)]
pub use mix::{Mix, Variant};
pub use ndarray;
pub use options::{Opt, Options};
pub use player::{Actor, Outcome, Player, Value};
pub use position::{Position, StateKey, States};
pub use random::{Rng, derive_seed, random_by_weight, random_index};
pub use reason::Reason;
pub use record::{Format, Note, Record, RecordParser, RecordReader, formats};
pub use referee::{Cause, Limits};
pub use rules::{AnyGame, Rules};
pub use script::{Script, ScriptError};
pub use spec::Spec;
pub use symmetry::Symmetry;
