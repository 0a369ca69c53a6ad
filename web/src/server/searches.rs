//! The queue of searches. Only a few run at once, so that a person's move always finds a core. In a crowd each gets
//! less time, so that the queue goes round in about the time of one.

use std::pin::pin;
use std::thread;
use std::time::Duration;

use axum::http::StatusCode;
use tavola_arena::{Forfeit, Stop};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::refusal::Refusal;
use crate::limits::WAITING;

/// How often a search that waits looks whether it is still wanted.
const POLL: Duration = Duration::from_millis(100);

pub struct Searches {
    /// For those that run or wait, and for those that run.
    places: Semaphore,
    turns: Semaphore,
    threads: usize,
}

impl Searches {
    /// More than the cores, so that even on one a slow search holds up no other.
    pub fn default_threads() -> usize {
        (2 * thread::available_parallelism().map_or(1, usize::from)).max(4)
    }

    pub fn new(threads: usize) -> Searches {
        Searches { places: Semaphore::new(threads + WAITING), turns: Semaphore::new(threads), threads }
    }

    /// Waits for a turn, on one of the runtime's blocking threads. `search` is told what fraction of its time it has.
    pub fn run<T>(&self, stop: Stop, search: impl FnOnce(f32) -> Result<T, Forfeit>) -> Result<T, Refusal> {
        let busy = |_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "too many agents are thinking; try again shortly");
        let _place = self.places.try_acquire().map_err(busy)?;
        let crowd_on_arrival = self.crowd();
        let failed = |why| Refusal::new(StatusCode::BAD_GATEWAY, format!("the agent cannot go on: {why}"));
        let mut waiting = pin!(self.turns.acquire());
        let _turn = loop {
            if stop() {
                return Err(failed(Forfeit::Stopped));
            }
            if let Ok(turn) = Handle::current().block_on(timeout(POLL, &mut waiting)) {
                break turn;
            }
        };
        let fraction = self.threads as f32 / self.crowd().max(crowd_on_arrival).max(self.threads) as f32;
        search(fraction).map_err(failed)
    }

    fn crowd(&self) -> usize {
        self.threads + WAITING - self.places.available_permits()
    }
}
