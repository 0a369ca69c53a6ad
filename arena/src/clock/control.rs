//! The clock that a match gives each player.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::Serialize;
use tavola_env::InputError;

use super::Clock;

/// Each player's time for a whole game, and what it gains after each step that it is asked for. It is written `60` or
/// `10+0.1`, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TimeControl {
    seconds: f64,
    increment: f64,
}

impl TimeControl {
    pub fn new(seconds: f64, increment: f64) -> Result<TimeControl, InputError> {
        const A_DAY: f64 = 86_400.0;
        if (0.001..=A_DAY).contains(&seconds) && (0.0..=A_DAY).contains(&increment) {
            return Ok(TimeControl { seconds, increment: increment.abs() });
        }
        Err(InputError::new(format!("a clock has from 0.001 to {A_DAY} seconds, and an increment from 0 to {A_DAY}")))
    }

    pub(crate) fn clock(self) -> Clock {
        Clock::new(Duration::from_secs_f64(self.seconds), Duration::from_secs_f64(self.increment))
    }
}

impl FromStr for TimeControl {
    type Err = InputError;

    fn from_str(text: &str) -> Result<TimeControl, InputError> {
        let (seconds, increment) = text.split_once('+').unwrap_or((text, "0"));
        match [seconds, increment].map(|number| number.trim().parse()) {
            [Ok(seconds), Ok(increment)] => TimeControl::new(seconds, increment),
            _ => Err(InputError::new("a clock is seconds for the game, then perhaps an increment, as in 60 or 10+0.1")),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.seconds, self.increment)
    }
}
