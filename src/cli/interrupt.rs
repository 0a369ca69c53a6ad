//! Ctrl-C as a request to finish cleanly.

use std::sync::atomic::{AtomicBool, Ordering};

static STOP: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C or a request to terminate sets this flag in place of ending the process.
pub fn flag() -> &'static AtomicBool {
    STOP.store(false, Ordering::Relaxed);
    // This fails only if a handler is set already: ours, or that of a program which embeds the command.
    let _ = ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed));
    &STOP
}
