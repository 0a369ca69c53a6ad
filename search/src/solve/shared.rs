//! A value that threads share, and that the first to need it makes.

use std::sync::{Mutex, OnceLock, TryLockError};
use std::time::Duration;

use super::{Refusal, go_on};
use crate::Stop;

/// How often a thread that waits for another looks whether it should stop.
const POLL: Duration = Duration::from_millis(5);

/// Unlike with a bare `OnceLock`, both making the value and waiting for it can be given up.
pub struct Shared<T> {
    value: OnceLock<Result<T, Refusal>>,
    making: Mutex<()>,
}

impl<T: Clone> Shared<T> {
    pub fn new() -> Shared<T> {
        Shared { value: OnceLock::new(), making: Mutex::new(()) }
    }

    pub fn get(&self) -> Option<T> {
        self.value.get()?.clone().ok()
    }

    /// A refusal is remembered like a value, unless it was for a stop.
    pub fn get_or_make(&self, stop: Stop, make: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
        let _making = loop {
            if let Some(value) = self.value.get() {
                return value.clone();
            }
            go_on(stop)?;
            match self.making.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
                guard => break guard,
            }
        };
        match self.value.get().cloned().unwrap_or_else(make) {
            Err(Refusal::Stopped) => Err(Refusal::Stopped),
            made => self.value.get_or_init(|| made).clone(),
        }
    }
}
