//! The threads that a job works on.

use std::sync::OnceLock;

use tavola_env::{Error, OptionName};

type Wrapper = fn(Box<dyn FnOnce() + Send>);

static WRAPPER: OnceLock<Wrapper> = OnceLock::new();

/// From now on, each thread of a job spends its life inside `wrapper`. An interpreter can so keep its state for the thread,
/// in place of making one for each call of a scripted game.
#[doc(hidden)]
pub fn wrap_threads(wrapper: Wrapper) {
    WRAPPER.get_or_init(|| wrapper);
}

#[doc(hidden)]
pub fn in_wrapper(life: Box<dyn FnOnce() + Send>) {
    WRAPPER.get().copied().unwrap_or(|life| life())(life);
}

/// Runs `work` on a rayon pool of so many threads, or of every core.
#[doc(hidden)]
pub fn on_threads<T: Send>(threads: Option<usize>, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    OptionName::new("threads").check(threads, 1..=1024)?;
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    let done = builder.build_scoped(|thread| in_wrapper(Box::new(|| thread.run())), |pool| pool.install(work));
    done.map_err(|error| Error::Failure(format!("cannot start the threads: {error}")))?
}
