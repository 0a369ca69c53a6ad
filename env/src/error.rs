//! Errors: what a user supplied wrongly, and everything else.

use std::fmt::Display;
use std::ops::RangeInclusive;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The caller can mend it by asking differently.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A failure that is not the user's doing, such as a full disk.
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
#[error("{message}")]
pub struct InputError {
    message: String,
    /// The options that the message names.
    options: Vec<OptionName>,
}

/// An option of a job, perhaps with a value. It shows as in Rust or Python, and the command spells it as a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionName {
    pub name: &'static str,
    pub value: Option<String>,
}

impl OptionName {
    pub fn new(name: &'static str) -> OptionName {
        OptionName { name, value: None }
    }

    pub fn with(name: &'static str, value: impl Display) -> OptionName {
        OptionName { name, value: Some(value.to_string()) }
    }

    /// Refuses a value outside `range`.
    pub fn check<T: PartialOrd + Display>(self, value: Option<T>, range: RangeInclusive<T>) -> Result<(), InputError> {
        let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
        let (least, most) = range.into_inner();
        Err(InputError::naming(self, |name| format!("{name} must be from {least} to {most}, not {value}")))
    }
}

impl Display for OptionName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.value {
            Some(value) => write!(f, "`{}={value:?}`", self.name),
            None => write!(f, "`{}`", self.name),
        }
    }
}

impl InputError {
    pub fn new(message: impl Into<String>) -> InputError {
        InputError { message: message.into(), options: Vec::new() }
    }

    /// An error whose fix names an option, which `message` is given to show.
    #[doc(hidden)]
    pub fn naming(option: OptionName, message: impl FnOnce(&OptionName) -> String) -> InputError {
        InputError { message: message(&option), options: vec![option] }
    }

    /// Adds one more sentence, and the options that it names.
    #[doc(hidden)]
    pub fn and(self, more: InputError) -> InputError {
        InputError { message: format!("{} {more}", self.message), options: [self.options, more.options].concat() }
    }

    /// The message, with each option as `spell` writes it.
    #[doc(hidden)]
    pub fn spelt(&self, spell: impl Fn(&OptionName) -> String) -> String {
        self.options.iter().fold(self.message.clone(), |text, option| text.replace(&option.to_string(), &spell(option)))
    }

    /// Says where the fault is, such as a file and a line.
    #[doc(hidden)]
    pub fn at(self, place: impl Display) -> InputError {
        InputError { message: format!("{place}: {}", self.message), ..self }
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
