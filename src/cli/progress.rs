//! What a long job has to tell: a line that is redrawn on a terminal, and a line now and then in a log.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{interrupt, output};
use crate::{Event, GameRecord, Monitor};

/// Runs a job until it ends or the user stops it. Gives its result, and the games that it reported.
pub fn follow<T>(job: impl FnOnce(Monitor) -> T) -> (T, Vec<GameRecord>) {
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style);
    let is_live = std::io::stderr().is_terminal();
    let every = Duration::from_millis(if is_live { 100 } else { 5000 });
    let state = Mutex::new((Instant::now(), Vec::new()));
    let on_event = |event: Event| {
        let (shown, games) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Notice(text) => bar.suspend(|| output::tell(text)),
            Event::Warning(text) => bar.suspend(|| output::warn(text)),
            Event::Game(game) => games.push(game),
            Event::Progress(line) if shown.elapsed() >= every => {
                *shown = Instant::now();
                if is_live { bar.set_message(line.to_string()) } else { output::tell(line) }
            }
            _ => {}
        }
    };
    let result = job(Monitor { stop: interrupt::stop(), on_event: &on_event });
    bar.finish_and_clear();
    (result, state.into_inner().unwrap_or_else(PoisonError::into_inner).1)
}
