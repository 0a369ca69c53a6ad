//! What each kind of agent implements.

use std::fmt;

use tavola_env::{Action, Error, Position, Rng};
use tavola_search::{Budget, SearchResult, Stop};

use crate::Clock;

/// What a strategy is asked.
pub struct Query<'a> {
    /// A player is to move in it.
    pub position: &'a Position,
    /// The [tokens](tavola_env::Record::tokens) that led to it, chance's too. They need not continue those of the query
    /// before: a strategy is not asked about forced steps, and it goes on to other games.
    pub steps: &'a [String],
    pub budget: Budget,
    /// Its time for the rest of the game, for a strategy that takes no budget and spends that time itself.
    pub clock: Option<Clock>,
    /// Whether a strategy that would always play alike should pick at random among the steps that it finds good.
    pub varies: bool,
    /// Above 0, a network draws its step by its policy, to the power of one over this. So it errs most where a step
    /// looks nearly as good as the best.
    pub noise: f32,
    pub rng: &'a mut Rng,
    pub stop: Stop<'a>,
}

/// An agent at work on one thread, with its buffers or its process.
pub trait Strategy: Send {
    /// Comes before each `think` or `choose`, with the same position, for work that is not charged to a clock.
    fn prepare(&mut self, _query: &Query) -> Result<(), Forfeit> {
        Ok(())
    }

    /// Judges a position. Once told to stop, it gives its judgement so far, or else [`Forfeit::Stopped`].
    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit>;

    /// A forfeit as an error, for a command that needs an answer.
    fn error(&self, forfeit: Forfeit) -> Error {
        Error::Failure(format!("the agent gave no judgement: {forfeit}"))
    }

    /// The step alone. A strategy overrides this if it can make continuous steps of its own.
    fn choose(&mut self, query: Query) -> Result<Choice, Forfeit> {
        self.think(query).map(|result| Choice::Action(result.best))
    }

    /// Allows it this many threads for a step.
    fn use_threads(&mut self, _threads: usize) {}
}

/// A step that is not yet known to be legal.
pub enum Choice {
    Action(Action),
    Token(String),
}

/// Why an agent gave no step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Forfeit {
    /// An ordinary loss.
    Resigned,
    /// It was told to stop, and is not at fault.
    Stopped,
    /// It crashed, hung or broke the rules, as the text says. That tells nothing of its strength.
    Fault(String),
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Forfeit::Resigned => "it resigned",
            Forfeit::Stopped => "it was stopped",
            Forfeit::Fault(reason) => reason,
        })
    }
}
