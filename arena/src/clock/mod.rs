//! A player's clock for a whole game, and how it is spent. Nothing here reads the time.

mod control;
mod horizon;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use control::TimeControl;
pub(crate) use horizon::Horizon;

/// What a step may cost beyond its search.
const OVERHEAD: Duration = Duration::from_millis(1);
/// Kept back for a stall of the machine, with a fiftieth of the starting time for a slow controller.
const RESERVE: Duration = Duration::from_millis(50);
/// Most games are decided well before they end, so a step gets more than an even share.
const FRONT_LOADING: f64 = 1.5;
/// Time is spread over this many more steps than are expected.
const SPARE_STEPS: f64 = 3.0;
/// The part of an increment that is spent. The rest is saved for hard steps.
const INCREMENT_SPENT: f64 = 0.8;
/// A hard step may take as long as this many usual ones.
const HARD_STEP: u32 = 4;

/// So much time for so many steps, or with no steps for the rest of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Period {
    pub time: Duration,
    pub steps: u32,
}

/// Main time, with an increment after each step or Canadian byo-yomi after it, and perhaps a limit for each step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    left: Period,
    /// The main time at the start.
    full: Duration,
    increment: Duration,
    byo_yomi: Period,
    step_limit: Option<Duration>,
}

/// What a search is to take on average, and at most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allotment {
    pub usual: Duration,
    pub most: Duration,
}

impl Clock {
    /// A year: longer times are cut to this, so that no sum overflows.
    pub(crate) const LONGEST: Duration = Duration::from_secs(32_000_000);

    pub(crate) fn new(main: Duration, increment: Duration) -> Clock {
        Clock { left: Period { time: main, steps: 0 }, full: main, increment, ..Clock::default() }
    }

    pub(crate) fn with_byo_yomi(self, byo_yomi: Period) -> Clock {
        Clock { byo_yomi, ..self }
    }

    pub(crate) fn with_step_limit(self, step_limit: Option<Duration>) -> Clock {
        Clock { step_limit, ..self }
    }

    /// The clock as a controller says that it stands.
    pub(crate) fn with_left(self, left: Period) -> Clock {
        Clock { left, ..self }
    }

    pub fn left(&self) -> Duration {
        self.left.time
    }

    pub fn increment(&self) -> Duration {
        self.increment
    }

    /// The time for the next step. Taking `most` at every step still leaves the reserve.
    pub(crate) fn allot(&self, horizon: &Horizon) -> Allotment {
        let Allotment { usual, most } = match self.left {
            Period { time, steps: 0 } => {
                let overhead = OVERHEAD.saturating_sub(self.increment) * horizon.longest;
                let spendable = time.saturating_sub(RESERVE + self.full / 50 + overhead);
                let share = spendable.mul_f64(FRONT_LOADING / (horizon.expected + SPARE_STEPS));
                let usual = (share + self.increment.mul_f64(INCREMENT_SPENT)).min(spendable / 3);
                let most = (usual * HARD_STEP).min(spendable / 2);
                Allotment { usual: usual + self.byo_yomi.per_step(), most: most + self.byo_yomi.per_step() }
            }
            period => Allotment { usual: period.per_step(), most: period.per_step() },
        };
        let limit = self.step_limit.map_or(Duration::MAX, |time| Period { time, steps: 1 }.per_step());
        Allotment { usual: usual.min(limit), most: most.min(limit) }
    }

    /// Takes off a step's time, and says whether there was enough.
    pub(crate) fn spend(&mut self, mut time: Duration) -> bool {
        let is_in_limit = self.step_limit.is_none_or(|limit| time <= limit);
        if self.left.steps == 0 && self.byo_yomi.steps > 0 && time > self.left.time {
            time -= std::mem::replace(&mut self.left, self.byo_yomi).time;
        }
        let was_enough = is_in_limit && time <= self.left.time;
        self.left.time = self.left.time.saturating_sub(time);
        match self.left.steps {
            0 => self.left.time = (self.left.time + self.increment).min(Clock::LONGEST),
            1 => self.left = self.byo_yomi,
            _ => self.left.steps -= 1,
        }
        was_enough
    }
}

impl Period {
    /// An even share. Time that a period leaves over is lost, so its reserve is small.
    fn per_step(self) -> Duration {
        let reserve = (RESERVE / 2 + self.time / 20).min(self.time / 2);
        (self.time - reserve).checked_div(self.steps).unwrap_or_default().saturating_sub(OVERHEAD)
    }
}

/// A time as controllers send it: with fractions, and less than nothing once time is up.
pub(crate) fn seconds(text: &str) -> Option<Duration> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite())?;
    Some(Duration::from_secs_f64(seconds.clamp(0.0, Clock::LONGEST.as_secs_f64())))
}
