//! What a search may spend, and what it gives back.

use std::time::Duration;

use tavola_env::{Action, Position, Value};

/// What a search may spend on one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    Sims(u32),
    Time(Duration),
    /// Time from a clock for the whole game. A search may take less than `usual` over a plain step, and up to `most`
    /// over a hard one.
    Clock {
        usual: Duration,
        most: Duration,
    },
}

/// Asked often while long work goes on, to learn whether it should end. Once it answers `true` it must keep to that.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// A judgement of a position in which a player is to move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchResult {
    /// The step to play.
    pub best: Action,
    /// The other steps that the search cannot tell from `best`.
    pub rivals: Vec<Action>,
    /// For the player to move.
    pub value: Value,
    /// Every legal action, in the order of [`tavola_env::Position::legal`], with its probability.
    pub policy: Vec<(Action, f32)>,
    /// The steps that it has an opinion of, the best first. An agent that does not search has none.
    pub moves: Vec<Move>,
    /// Those that this search made. The visits of `moves` include what was kept from earlier ones.
    pub simulations: u64,
    /// Whether `value` is the result of best play, which `best` attains.
    pub is_proven: bool,
}

/// What a search has found of one step.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub action: Action,
    /// For the player who makes it.
    pub value: Value,
    pub visits: u64,
    pub prior: f32,
    pub is_proven: bool,
    /// The tokens of the step and of the best play after it, where they have been asked for.
    pub line: Vec<String>,
}

impl Move {
    /// A step with the value of the position before it.
    pub fn unsearched(action: Action, value: Value, prior: f32) -> Move {
        Move { action, value, visits: 0, prior, is_proven: false, line: Vec::new() }
    }
}

impl SearchResult {
    /// For an agent that gives a step, and no judgement.
    pub fn of_step(position: &Position, best: Action) -> SearchResult {
        let policy = position.legal().into_iter().map(|action| (action, f32::from(action == best))).collect();
        SearchResult { best, policy, ..SearchResult::default() }
    }
}
