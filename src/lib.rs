//! A self-play reinforcement-learning lab for traditional board games.
//!
//! What this crate documents is the whole supported API. The crates behind it are internal, and may change in any
//! release. [`Rng`] is that of `fastrand` 2, and [`ndarray`] is version 0.17.
//!
//! - [`train`], [`compare`], [`balance`], [`play_match`], [`ladder`], [`solve`], [`review`] and [`export`] are the jobs. A [`Monitor`] follows and
//!   stops them. [`load_agent`] gives an [`Agent`] that plays and analyses. `examples/own_program.rs` uses these alone.
//! - [`Env`] and [`VecEnv`] are environments in the manner of Gym, with observations and masks as [`ndarray`] arrays.
//! - [`Rules`] and [`Position`] are the games themselves, for a search of your own. A [`Record`] is a game or a position
//!   as text. [`RecordReader`] reads files of them, and [`Format`] writes them.
//! - [`game`] is what a game of your own needs, and [`cli::run`] then gives it every command.
//!
//! ```
//! let mut env = tavola::Env::new("hex:size=5")?;
//! let mut rng = tavola::Rng::with_seed(1);
//! let mut now = env.reset(1);
//! while !now.is_over() {
//!     let legal: Vec<usize> = now.legal().collect();
//!     now = env.step(legal[rng.usize(..legal.len())])?;
//! }
//! assert!(now.rewards == [1.0, -1.0] || now.rewards == [-1.0, 1.0]);
//! println!("{}\n{}", env.record(), env.position().scene());
//! # Ok::<(), tavola::InputError>(())
//! ```

pub mod cli;
mod jobs;

pub use jobs::{
    Entrant, Event, ExportOptions, Exported, MatchOptions, Monitor, ReviewOptions, Solution, SolveOptions, export,
    export_agent, in_wrapper, ladder, load_agent, on_threads, play_match, review, solve, wrap_threads,
};
#[cfg(feature = "train")]
pub use jobs::{balance, compare, train};
pub use tavola_arena::{
    Agent, AgentPlayer, AnalysedStep, Analysis, Comparison, Encounter, Estimate, Forfeited, GameRecord, LadderOptions,
    Level, Mark, MatchSummary, Openings, Rating, Review, ReviewedStep, Sprt, SprtResult, Standings, Stop, TimeControl,
    Verdict,
};
pub use tavola_models::Card;
pub use tavola_search::Budget;
#[cfg(feature = "train")]
pub use tavola_train::{
    Assessment, Balance, BalanceOptions, BalanceStage, Checkpoint, CompareOptions, CurvePoint, Fairness, Findings,
    FirstStep, Gain, Metrics, SideResults, Strength, Summary, TrainOptions, VariantResult,
};

pub use tavola_env::{
    Action, Actor, Cause, Encoding, Env, Error, Format, InputError, Outcome, Player, Position, Record, RecordReader,
    Relabelling, Rng, Rules, Spec, TimeStep, TimeSteps, Value, VecEnv, entries, ndarray,
};

/// A position's picture, as data. Lengths are in cells, `x` grows to the right, and `y` upward.
pub mod scene {
    pub use tavola_env::scene::{
        Choice, Colour, Form, Label, Line, Piece, Point, Scene, Shape, Side, Spot, SpotId, Tone,
    };
}

/// What a game of one's own needs: implement [`Game`](game::Game), describe it in an [`Entry`](game::Entry), check it
/// with the [`harness`](game::harness), and [`register`](game::register) it. `examples/connect_four.rs` does all four.
pub mod game {
    pub use tavola_env::diagram::{impossible, require};
    pub use tavola_env::{
        AnyGame, Cell, Control, Diagram, EndgameBudget, Entry, Feature, Features, Flow, Game, Goal, Layout, Limits,
        Opt, Options, PieceKind, Reason, Step, Symmetry, geometry, harness, register,
    };
}

/// The manual's examples are compiled and run with the tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/environments.md")]
#[cfg_attr(feature = "train", doc = include_str!("../docs/rust.md"))]
struct Manual;
