//! The limit on searches at once. None waits for another: they share the cores, and each ends by its own clock.

use std::thread;

use hyper::StatusCode;
use tavola_arena::Forfeit;
use tokio::sync::Semaphore;

use crate::refusal::Refusal;

pub struct Searches {
    places: Semaphore,
    most: usize,
    cores: usize,
}

impl Searches {
    pub fn new(most: usize) -> Searches {
        Searches { places: Semaphore::new(most), most, cores: thread::available_parallelism().map_or(1, usize::from) }
    }

    pub fn run<T: Send>(&self, search: impl FnOnce() -> Result<T, Forfeit> + Send) -> Result<T, Refusal> {
        let busy = |_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "too many agents are thinking; try again shortly");
        let _place = self.places.try_acquire().map_err(busy)?;
        // A crowd of searches gives way to people's moves. A few do not, or they would starve beside a training run.
        let is_crowded = self.most - self.places.available_permits() > self.cores;
        let found = if is_crowded { in_background(search)? } else { search() };
        found.map_err(|forfeit| Refusal::new(StatusCode::BAD_GATEWAY, format!("the agent cannot go on: {forfeit}")))
    }
}

/// Works on a new thread, since one that has lowered its priority may not raise it again.
fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Refusal> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, || {
            // Elsewhere this would lower the whole process.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(19);
            work()
        });
        let thread = thread.map_err(|error| Refusal::failure(format!("cannot start a search: {error}")))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
