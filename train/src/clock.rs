//! A clock that stands still while the process does: when the laptop sleeps, or after Ctrl-Z.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A thread reads the clock this often, so a far longer gap between two readings is a sleep.
const TICK: Duration = Duration::from_millis(250);
const LONGEST_GAP: Duration = Duration::from_secs(2);

pub struct Clock {
    started: Instant,
    /// In nanoseconds: the latest reading of the system's clock, and how much of that was spent awake.
    seen: AtomicU64,
    awake: AtomicU64,
}

impl Clock {
    pub fn start() -> Arc<Clock> {
        let clock = Arc::new(Clock { started: Instant::now(), seen: 0.into(), awake: 0.into() });
        let watched = Arc::downgrade(&clock);
        std::thread::spawn(move || {
            while watched.upgrade().map(|clock| clock.now()).is_some() {
                std::thread::sleep(TICK);
            }
        });
        clock
    }

    /// The time spent awake since the start. It never goes back.
    pub fn now(&self) -> Duration {
        let reading = self.started.elapsed().as_nanos() as u64;
        let gap = reading.saturating_sub(self.seen.fetch_max(reading, Relaxed)).min(LONGEST_GAP.as_nanos() as u64);
        Duration::from_nanos(self.awake.fetch_add(gap, Relaxed) + gap)
    }
}
