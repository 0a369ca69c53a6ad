//! Errors: what a user supplied wrongly, and everything else.

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The command exits with 2.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A failure that is not the user's doing, such as a full disk. The command exits with 1.
    #[error("{0}")]
    Failure(String),
}

impl Error {
    pub fn input(message: impl Into<String>) -> Error {
        Error::Input(InputError::new(message))
    }
}

impl From<tavola_store::Error> for Error {
    fn from(error: tavola_store::Error) -> Error {
        if error.is_bad_input() { Error::input(error.to_string()) } else { Error::Failure(error.to_string()) }
    }
}

/// Bad input. The message names the cause and what would be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    pub fn new(message: impl Into<String>) -> InputError {
        InputError(message.into())
    }

    /// Says where the fault is, such as a file and a line.
    #[doc(hidden)]
    pub fn at(self, place: impl std::fmt::Display) -> InputError {
        InputError(format!("{place}: {}", self.0))
    }

    /// A user's text made fit to repeat in a message: short, and with no control characters.
    #[doc(hidden)]
    pub fn quote(text: &str) -> String {
        const LONGEST: usize = 60;
        let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
        format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
    }
}

/// " (did you mean `x`?)" if one of `known` is close to `typed`, or else nothing.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.chars().take(64).collect();
    let nearest = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness > 0.8 => format!(" (did you mean `{name}`?)"),
        _ => String::new(),
    }
}
