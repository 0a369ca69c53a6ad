//! The options that a game declares, and the values that a spec gives them.

use crate::InputError;
use crate::error::suggestion;

/// One option of a game.
#[derive(Clone, Copy, Debug)]
pub struct Opt {
    pub name: &'static str,
    pub about: &'static str,
    kind: Kind,
    default_from: Option<fn(&Options) -> usize>,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Number { default: usize, low: usize, high: usize },
    Choice(&'static [&'static str]),
}

impl Opt {
    pub const AT_LIMIT_DRAW: Opt = Opt::choice("at_limit", &["draw", "score"], "what decides at the turn limit");
    pub const AT_LIMIT_SCORE: Opt = Opt::choice("at_limit", &["score", "draw"], "what decides at the turn limit");

    pub const fn number(name: &'static str, default: usize, low: usize, high: usize, about: &'static str) -> Opt {
        Opt { name, about, kind: Kind::Number { default, low, high }, default_from: None }
    }

    /// The first choice is the default. Choices may be numerals, for [`Options::number`].
    pub const fn choice(name: &'static str, choices: &'static [&'static str], about: &'static str) -> Opt {
        Opt { name, about, kind: Kind::Choice(choices), default_from: None }
    }

    /// A switch that is off by default.
    pub const fn flag(name: &'static str, about: &'static str) -> Opt {
        Opt::choice(name, &["false", "true"], about)
    }

    pub const fn max_turns(default: usize) -> Opt {
        Opt::number("max_turns", default, 1, 10_000, "turns, of both players together, after which the game ends")
    }

    /// Makes a number's default depend on the game's other options.
    pub(crate) const fn default_from(self, default: fn(&Options) -> usize) -> Opt {
        Opt { default_from: Some(default), ..self }
    }

    /// The least and the greatest value of a number.
    #[doc(hidden)]
    pub fn range(&self) -> Option<(usize, usize)> {
        match self.kind {
            Kind::Number { low, high, .. } => Some((low, high)),
            Kind::Choice(_) => None,
        }
    }

    /// The values of an option that is not a number.
    #[doc(hidden)]
    pub fn choices(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::Number { .. } => &[],
            Kind::Choice(choices) => choices,
        }
    }

    /// What it takes, such as `2 to 19` or `false|true`.
    #[doc(hidden)]
    pub fn accepted(&self) -> String {
        self.range().map_or_else(|| self.choices().join("|"), |(low, high)| format!("{low} to {high}"))
    }

    /// A number is held as itself, and a choice as its place in the list.
    fn read(&self, text: &str) -> Result<usize, InputError> {
        let value = match self.kind {
            Kind::Number { low, high, .. } => text.parse().ok().filter(|number| (low..=high).contains(number)),
            Kind::Choice(choices) => choices.iter().position(|&choice| choice == text),
        };
        let name = self.name;
        let text = InputError::quote(text);
        value.ok_or_else(|| InputError::new(format!("`{name}` cannot be {text}; it takes {}", self.accepted())))
    }

    fn write(&self, value: usize) -> String {
        self.choices().get(value).map_or_else(|| value.to_string(), |choice| choice.to_string())
    }
}

/// A value for each option of a game. Asking for an option that the game did not declare is a bug, and panics.
#[derive(Clone, Debug)]
pub struct Options {
    declared: &'static [Opt],
    given: Vec<Option<usize>>,
}

impl Options {
    pub(crate) fn defaults(declared: &'static [Opt]) -> Options {
        Options { declared, given: vec![None; declared.len()] }
    }

    pub(crate) fn set(&mut self, name: &str, text: &str) -> Result<(), InputError> {
        let index = self.declared.iter().position(|opt| opt.name == name).ok_or_else(|| self.unknown(name))?;
        let value = self.declared[index].read(text)?;
        match self.given[index].replace(value) {
            Some(earlier) if earlier != value => Err(InputError::new(format!("`{name}` has two values; keep one"))),
            _ => Ok(()),
        }
    }

    /// These, with the values that `changes` was given in place of their own.
    pub(crate) fn changed_by(&self, changes: &Options) -> Options {
        let given = changes.given.iter().zip(&self.given).map(|(new, old)| new.or(*old));
        Options { declared: self.declared, given: given.collect() }
    }

    /// The error for a word that stands among the options without `=` and a value.
    pub(crate) fn refuse_bare(&self, word: &str) -> InputError {
        let name = word.to_lowercase().replace('-', "_");
        match self.declared.iter().find(|opt| opt.name == name) {
            Some(opt) => InputError::new(format!("`{name}` needs `=` and a value; it takes {}", opt.accepted())),
            None => self.unknown(word),
        }
    }

    fn unknown(&self, name: &str) -> InputError {
        let known: Vec<String> = self.declared.iter().map(|o| format!("{} ({})", o.name, o.accepted())).collect();
        let hint = suggestion(name, self.declared.iter().map(|opt| opt.name));
        let known = if known.is_empty() { "none".to_string() } else { known.join(", ") };
        InputError::new(format!("there is no option {}{hint}; the options are: {known}", InputError::quote(name)))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.declared.iter().any(|opt| opt.name == name)
    }

    pub fn text(&self, name: &str) -> String {
        let index = self.declared.iter().position(|opt| opt.name == name);
        let index = index.unwrap_or_else(|| panic!("the game declares no option `{name}`"));
        self.declared[index].write(self.given[index].unwrap_or_else(|| self.default(index)))
    }

    pub fn number(&self, name: &str) -> usize {
        self.text(name).parse().unwrap_or_else(|_| panic!("the option `{name}` is not a number"))
    }

    pub fn is(&self, name: &str, choice: &str) -> bool {
        self.text(name) == choice
    }

    pub fn flag(&self, name: &str) -> bool {
        self.is(name, "true")
    }

    /// The options that differ from their defaults, as `name=value`, in the order declared.
    pub(crate) fn changed(&self) -> Vec<String> {
        let given = self.given.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?)));
        let changed = given.filter(|&(index, value)| value != self.default(index));
        changed.map(|(i, value)| format!("{}={}", self.declared[i].name, self.declared[i].write(value))).collect()
    }

    fn default(&self, index: usize) -> usize {
        match self.declared[index] {
            Opt { default_from: Some(default), .. } => default(self),
            Opt { kind: Kind::Number { default, .. }, .. } => default,
            Opt { kind: Kind::Choice(_), .. } => 0,
        }
    }
}
