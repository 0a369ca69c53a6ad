//! The limit on searches at once. None waits for another: they share the cores, and each ends by its own clock.

use hyper::StatusCode;
use tavola_arena::Forfeit;
use tokio::sync::Semaphore;

use crate::refusal::Refusal;

pub struct Searches {
    places: Semaphore,
}

impl Searches {
    pub fn new(most: usize) -> Searches {
        Searches { places: Semaphore::new(most) }
    }

    pub fn run<T>(&self, search: impl FnOnce() -> Result<T, Forfeit>) -> Result<T, Refusal> {
        let busy = |_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "too many agents are thinking; try again shortly");
        let _place = self.places.try_acquire().map_err(busy)?;
        search().map_err(|forfeit| Refusal::new(StatusCode::BAD_GATEWAY, format!("the agent cannot go on: {forfeit}")))
    }
}
