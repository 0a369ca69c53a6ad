//! Results go to stdout, and everything else to stderr. Neither panics on a closed pipe, as `println!` would.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use serde::Serialize;
use tavola_env::scene::Scene;
use tavola_env::{Error, OptionName};

pub struct Output {
    pub json: bool,
    closed: bool,
}

impl Output {
    pub fn new(json: bool) -> Output {
        Output { json, closed: false }
    }

    /// Prints one line at once. A closed pipe is an error, so that the command stops, but it is not reported.
    pub fn line(&mut self, text: impl Display) -> Result<(), Error> {
        let mut stdout = std::io::stdout().lock();
        stdout.write_all(format!("{text}\n").as_bytes()).and_then(|()| stdout.flush()).map_err(|error| {
            self.closed = error.kind() == ErrorKind::BrokenPipe;
            Error::Failure(format!("cannot write the output: {error}"))
        })
    }

    /// Prints `data` under `--json`, and otherwise `text()`.
    pub fn result<T: Display>(&mut self, data: &impl Serialize, text: impl FnOnce() -> T) -> Result<(), Error> {
        if !self.json {
            return self.line(text());
        }
        self.line(serde_json::to_string(data).map_err(|error| Error::Failure(error.to_string()))?)
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }
}

/// Prints a line of progress or advice on stderr.
pub fn tell(text: impl Display) {
    // The work goes on even if nobody is listening.
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// A scene as text: in colour if stdout is a terminal, unless `NO_COLOR` is set.
pub fn drawing(scene: &Scene) -> String {
    if shows_colour() { scene.coloured() } else { scene.to_string() }
}

fn shows_colour() -> bool {
    if anstyle_query::no_color() || !std::io::stdout().is_terminal() || !anstyle_query::term_supports_color() {
        return false;
    }
    // A Windows console sets no `TERM`, and obeys colour codes only once it has been asked to.
    anstyle_query::windows::enable_ansi_colors() == Some(true) || anstyle_query::term_supports_ansi_color()
}

/// Prints a prompt on stderr, and stays on its line.
pub fn prompt(text: &str) {
    let _ = write!(std::io::stderr(), "{text}");
}

pub fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

/// From now on, what Tavola's crates log is told on stderr, unless the program has a logger of its own.
pub fn log_to_stderr() {
    struct StderrLogger;
    impl log::Log for StderrLogger {
        fn enabled(&self, metadata: &log::Metadata) -> bool {
            metadata.target().starts_with("tavola")
        }

        fn log(&self, record: &log::Record) {
            match record.level() {
                _ if !self.enabled(record.metadata()) => {}
                log::Level::Info => tell(record.args()),
                _ => warn(record.args()),
            }
        }

        fn flush(&self) {}
    }
    if log::set_logger(&StderrLogger).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
}

/// An option as it is typed after the command.
pub fn flag(option: &OptionName) -> String {
    let value = option.value.as_deref().map_or(String::new(), |value| format!(" {}", shell_word(value)));
    format!("`--{}{value}`", option.name.replace('_', "-"))
}

/// Quoted, if a shell would read it as anything but text.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "-_./:=,".contains(c) || c == std::path::MAIN_SEPARATOR);
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
