//! When a run or a ladder has played enough.

use std::time::Duration;

/// The first limit that is reached ends it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StopCondition {
    pub games: Option<u64>,
    pub time: Option<Duration>,
}

impl StopCondition {
    /// For work that is given no limit.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(5 * 60);
    /// A year. A longer time counts as this.
    pub const MOST_TIME: Duration = Duration::from_secs(365 * 86_400);
    pub const MOST_RATED_GAMES: u64 = 100_000_000;

    pub fn games(games: u64) -> StopCondition {
        StopCondition { games: Some(games), time: None }
    }

    /// Itself if it has a limit, and otherwise so many games within the default time.
    pub fn or_default(self, games: Option<u64>) -> StopCondition {
        if self == StopCondition::default() {
            return StopCondition { games, time: Some(Self::DEFAULT_TIME) };
        }
        StopCondition { time: self.time.map(|time| time.min(Self::MOST_TIME)), ..self }
    }

    pub(crate) fn pairs(self) -> u64 {
        self.games.unwrap_or(u64::MAX).div_ceil(2)
    }
}
