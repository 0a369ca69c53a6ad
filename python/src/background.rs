//! Long work on other threads, while the calling one answers Ctrl-C and runs the user's functions.
//!
//! An agent or a network therefore never runs twice at once, sees its own thread's state, and can be interrupted. A worker
//! takes the GIL only for the methods of a game in Python, which are too many and too brief to be sent here.

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use tavola::{Error, Event, Monitor, Rng};

use crate::convert::exception;
use crate::raised::exception_in;

const POLL: Duration = Duration::from_millis(50);

/// How long stopped work is waited for. After that it is left to end by itself, as it is after a second Ctrl-C.
#[derive(Clone, Copy, PartialEq)]
pub struct GracePeriod(Duration);

impl GracePeriod {
    /// For work that leaves nothing behind.
    pub const BRIEF: GracePeriod = GracePeriod(Duration::from_millis(200));
    /// For work that saves what it has.
    pub const WHILE_SAVING: GracePeriod = GracePeriod(Duration::from_secs(30));
}

type Callback = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The work's line to the calling thread. `None` on it says that the work is done.
#[derive(Clone)]
pub struct Caller {
    line: Sender<Option<Callback>>,
    /// Set once Python has raised an exception.
    stop: Arc<AtomicBool>,
    /// Drawn at random for each piece of work.
    id: u64,
}

impl Caller {
    /// Runs `callback` on the calling thread. If it or an earlier one raises, the answer is `None` and the work must stop.
    pub fn ask<T: Send + 'static>(
        &self,
        callback: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = channel();
        // A callback that is not run is dropped, and `reply` with it.
        let _ = self.line.send(Some(Box::new(move |py| callback(py).map(|value| drop(reply.send(value))))));
        answer.recv().inspect_err(|_| self.stop()).ok()
    }

    pub fn warn(&self, text: String) {
        // The warning points past the package's own function, at its caller.
        const LEVEL: i32 = 2;
        self.ask(move |py| {
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(text.replace('\0', " "))?, LEVEL)
        });
    }

    /// What hands each notice of a job to `listen`.
    #[cfg(feature = "train")]
    pub fn notices_to(&self, listen: Py<PyAny>) -> impl Fn(Event) + Sync {
        let listen = Arc::new(listen);
        move |event| {
            if let Event::Notice(notice) = event {
                let listen = Arc::clone(&listen);
                self.ask(move |py| listen.call1(py, (notice,)).map(drop));
            }
        }
    }

    /// Runs a job whose warnings become Python's. `on_event` gets its other events.
    pub fn monitor<T>(&self, on_event: &(dyn Fn(Event) + Sync), job: impl FnOnce(Monitor) -> T) -> T {
        let on_event = |event: Event| match event {
            Event::Warning(text) => self.warn(text),
            event => on_event(event),
        };
        job(Monitor { stop: &|| self.is_stopped(), on_event: &on_event })
    }

    /// Nothing tells whether a function still plays as it did, so without a `lasting` identity it is known only within one call.
    pub fn identity_of(&self, function: &Py<PyAny>, lasting: Option<&str>) -> String {
        let passing = || format!("function {:016x}", self.id ^ function.as_ptr().addr() as u64);
        lasting.map_or_else(passing, |identity| format!("named {identity}"))
    }

    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }
}

/// Ctrl-C, for work on the calling thread that was expected to be quick, and may not be.
pub struct Signals {
    started: Instant,
    /// How often it has taken the GIL to look.
    looks: AtomicU32,
    raised: OnceLock<PyErr>,
}

impl Signals {
    pub fn new() -> Signals {
        Signals { started: Instant::now(), looks: AtomicU32::new(0), raised: OnceLock::new() }
    }

    pub fn is_raised(&self) -> bool {
        if self.started.elapsed() > POLL * (self.looks.load(Relaxed) + 1) {
            self.looks.fetch_add(1, Relaxed);
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                self.raised.get_or_init(|| error);
            }
        }
        self.raised.get().is_some()
    }

    pub fn into_result(self) -> PyResult<()> {
        self.raised.into_inner().map_or(Ok(()), Err)
    }
}

/// Gives the thread one Python state for all of `life`. Otherwise each call of a game's method would make and free one.
pub fn with_thread_state(life: Box<dyn FnOnce() + Send>) {
    Python::attach(|py| py.detach(life));
}

/// Runs `work` on a thread of its own.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    grace: GracePeriod,
    work: impl FnOnce(&Caller) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (line, mut callbacks) = channel();
    let (finish, finished) = channel();
    let stop = Arc::new(AtomicBool::new(false));
    let mut raised = None::<(PyErr, Instant)>;
    let caller = Caller { line, stop: Arc::clone(&stop), id: Rng::new().u64(..) };
    let life = move || {
        let _ = finish.send(catch_unwind(AssertUnwindSafe(|| work(&caller))));
        let _ = caller.line.send(None);
    };
    std::thread::Builder::new().spawn(|| tavola::in_wrapper(Box::new(life)))?;
    while raised.as_ref().is_none_or(|(_, since)| since.elapsed() < grace.0) {
        let callbacks = &mut callbacks;
        let served = match py.detach(move || callbacks.recv_timeout(POLL)) {
            Ok(None) => break,
            Ok(Some(callback)) if raised.is_none() => callback(py),
            _ => Ok(()),
        };
        if let Err(error) = served.and_then(|()| py.check_signals()) {
            stop.store(true, Relaxed);
            if raised.is_some() {
                return Err(error);
            }
            raised = Some((error, Instant::now()));
        }
    }
    let result = finished.try_recv().ok().map(|result| result.map_err(exception_in)).transpose()?;
    match (raised, result) {
        // A failure to save must not hide behind the interruption.
        (Some((error, _)), Some(Err(failure))) if grace == GracePeriod::WHILE_SAVING => {
            error.set_cause(py, Some(exception(failure)));
            Err(error)
        }
        (Some((error, _)), _) => Err(error),
        (None, result) => result.expect("the result is sent before the work says that it is done").map_err(exception),
    }
}
