//! When a run saves, rates and stops. All of the training loop's clock arithmetic is here.

use std::sync::Arc;
use std::time::Duration;

use tavola_arena::{Stop, StopCondition};

use crate::clock::Clock;
use crate::run::Progress;

/// The time between checkpoints is half the run's age, within these bounds, so that the curve's steep start shows.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(3);
const LONGEST_INTERVAL: Duration = Duration::from_secs(20);
/// Rating may take this much of the time spent on training, and the last checkpoint's assessment as much again.
const RATING_FRACTION: f64 = 0.03;

pub struct Timetable<'a> {
    clock: Arc<Clock>,
    until: StopCondition,
    stop: Stop<'a>,
    last_save: Duration,
    is_rated: bool,
}

/// The play and learning between two checkpoints. Its times are readings of the timetable's clock.
pub struct Interval<'a> {
    timetable: &'a Timetable<'a>,
    began: Duration,
    checkpoint_due: Duration,
    end_of_play: Duration,
}

impl<'a> Timetable<'a> {
    /// The time counts from now, and the games over the whole run.
    pub fn start(until: StopCondition, stop: Stop<'a>) -> Timetable<'a> {
        Timetable { clock: Clock::start(), until, stop, last_save: Duration::ZERO, is_rated: true }
    }

    /// All of `time` goes to training.
    pub fn unrated(time: Duration, stop: Stop<'a>) -> Timetable<'a> {
        Timetable { is_rated: false, ..Timetable::start(StopCondition { games: None, time: Some(time) }, stop) }
    }

    pub fn elapsed(&self) -> Duration {
        self.clock.now()
    }

    pub fn most_games(&self) -> u64 {
        self.until.games.unwrap_or(u64::MAX)
    }

    /// What went before, such as loading the run, does not count as training.
    pub fn begin_training(&mut self) {
        self.last_save = self.elapsed();
    }

    pub fn next_interval(&self, progress: &Progress) -> Interval<'_> {
        let began = self.elapsed();
        let period = Duration::from_secs_f64(progress.seconds / 2.0).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        // The last interval leaves time for its own rating.
        let play_left = self.until.time.map_or(Duration::MAX, |time| match self.is_rated {
            true => time.saturating_sub(assessment_time(time) + began).div_f64(1.0 + RATING_FRACTION),
            false => time.saturating_sub(began),
        });
        // A last interval that is too short to be worth a checkpoint joins the one before.
        let length = if play_left < period.mul_f64(1.25) { play_left } else { period };
        Interval {
            timetable: self,
            began,
            checkpoint_due: began + length,
            end_of_play: began.saturating_add(play_left),
        }
    }

    /// Adds the time since the last checkpoint to the run's.
    pub fn add_elapsed(&mut self, progress: &mut Progress) {
        let now = self.elapsed();
        progress.seconds += (now - self.last_save).as_secs_f64();
        self.last_save = now;
    }

    pub fn assessment_time(&self) -> Duration {
        assessment_time(self.elapsed())
    }
}

impl Interval<'_> {
    /// Whether it is time for a checkpoint. A slow round is cut short for it, and goes on afterwards.
    pub fn is_over(&self) -> bool {
        (self.timetable.stop)() || self.timetable.elapsed() >= self.checkpoint_due
    }

    /// Whether the run must stop playing altogether.
    pub fn is_final(&self) -> bool {
        (self.timetable.stop)() || self.timetable.elapsed() >= self.end_of_play
    }

    pub fn seconds(&self) -> f64 {
        (self.timetable.elapsed() - self.began).as_secs_f64()
    }
}

/// The time for rating a checkpoint that took so many seconds of play.
pub fn rating_time(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds * RATING_FRACTION)
}

/// The time for a closer look at the last checkpoint, after so long. A short run needs a larger part of its time to
/// get a usable rating.
fn assessment_time(trained: Duration) -> Duration {
    trained.mul_f64(RATING_FRACTION).clamp((trained / 10).min(Duration::from_millis(1500)), Duration::from_secs(60))
}
