//! How far a long command has come: a line that is redrawn on a terminal, and a line now and then in a log.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;

pub struct Progress {
    bar: Option<ProgressBar>,
    shown: Instant,
}

impl Progress {
    pub fn new() -> Progress {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        let bar = std::io::stderr().is_terminal().then(|| ProgressBar::no_length().with_style(style));
        Progress { bar, shown: Instant::now() }
    }

    /// Calls `text` only when it is time to show it.
    pub fn show(&mut self, text: impl FnOnce() -> String) {
        let every = Duration::from_millis(if self.bar.is_some() { 100 } else { 5000 });
        if self.shown.elapsed() >= every {
            self.shown = Instant::now();
            match &self.bar {
                Some(bar) => bar.set_message(text()),
                None => output::tell(text()),
            }
        }
    }

    /// Prints a line that stays.
    pub fn tell(&self, text: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| output::tell(text)),
            None => output::tell(text),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
