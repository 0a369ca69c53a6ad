//! Ctrl-C as a request to finish cleanly.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Stop;

static STOP: AtomicBool = AtomicBool::new(false);

/// Whether the user has asked to stop.
pub fn was_asked() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// From now on, Ctrl-C, a request to terminate or a closed terminal makes this say to stop, in place of ending the
/// process. Call it before any thread is started.
pub fn stop() -> Stop<'static> {
    static HANDLER: Once = Once::new();
    STOP.store(false, Ordering::Relaxed);
    HANDLER.call_once(|| {
        let raise = || STOP.store(true, Ordering::Relaxed);
        // This fails if one of the signals is being ignored, as under `nohup`. A hang-up must then not stop the work.
        if ctrlc::try_set_handler(raise).is_err() {
            #[cfg(unix)]
            let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGHUP).thread_block();
            let _ = ctrlc::set_handler(raise);
        }
    });
    &was_asked
}
