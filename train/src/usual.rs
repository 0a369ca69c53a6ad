//! What the command and Python both do where the user has not said.

use std::time::Duration;

use crate::Allowance;

impl Allowance {
    /// Five minutes, if it has no limit.
    pub fn or_usual(self) -> Allowance {
        Allowance { time: self.time.or(self.games.is_none().then_some(Duration::from_secs(5 * 60))), ..self }
    }
}
