//! A game's name and options, such as `hex:size=7,swap=true`.

use std::fmt;

use crate::diagram::is_position;
use crate::{Entry, InputError, Options, catalog};

/// A checked spec. It prints in one canonical form, without the options that have their default values.
#[derive(Clone)]
pub struct Spec {
    entry: &'static Entry,
    options: Options,
}

impl Spec {
    /// The most bytes that a spec may have.
    pub(crate) const LONGEST: usize = 1024;

    /// Letter case and spacing are free, and the game may go by any of its names: `Dama cinese: pieces = 15`.
    pub fn parse(text: &str) -> Result<Spec, InputError> {
        if text.len() > Spec::LONGEST {
            return Err(InputError::new(format!("a spec may have at most {} bytes; shorten it", Spec::LONGEST)));
        }
        let (spec, rest) = Spec::parse_start(text)?;
        match first_word(rest, is_separator).0 {
            "" => Ok(spec),
            stray if looks_like_play(stray) && !text.contains(&format!(":{stray}")) => {
                let stray = InputError::quote(stray);
                let problem =
                    format!("there is no option {stray}, and this takes a game alone, with no steps or position");
                Err(InputError::new(problem).at(spec.entry.name))
            }
            stray => Err(spec.options.refuse_bare(stray).at(spec.entry.name)),
        }
    }

    /// The spec that `text` starts with, and what follows it. A spec ends before the first word that has no `=`.
    pub(crate) fn parse_start(text: &str) -> Result<(Spec, &str), InputError> {
        let (entry, rest) = named_game(text)?;
        let mut spec = Spec::default_of(entry);
        let mut rest = rest.trim_start();
        rest = rest.strip_prefix(':').unwrap_or(rest);
        loop {
            let (name, after) = first_word(rest, |c| is_separator(c) || c == '=');
            let Some(after) = after.trim_start().strip_prefix('=').filter(|_| !name.is_empty() && !is_position(name))
            else {
                return Ok((spec, rest));
            };
            let after = after.trim_start();
            let (value, after) = if after.starts_with(',') { ("", after) } else { first_word(after, is_separator) };
            spec.set(&name.to_lowercase().replace('-', "_"), &value.to_lowercase())?;
            rest = after;
        }
    }

    /// Another spec, or this one with the options that `text` gives, as in `swap=true`.
    pub(crate) fn variant(&self, text: &str) -> Result<Spec, InputError> {
        if Spec::is_named_in(text) {
            return Spec::parse(text);
        }
        let changes = Spec::parse(&format!("{}:{text}", self.entry.name))?;
        Ok(Spec { entry: self.entry, options: self.options.changed_by(&changes.options) })
    }

    /// Whether `text` starts with a game's name.
    pub(crate) fn is_named_in(text: &str) -> bool {
        longest_name(text).0.is_some()
    }

    /// Whether a word of a list of records belongs to the one before it, as an option, a position or a step does.
    #[doc(hidden)]
    pub fn is_continued_by(word: &str) -> bool {
        let is_option = word.contains('=') && !word.contains([':', ' ']);
        let is_play = word.split_whitespace().next().is_some_and(looks_like_play) && !word.starts_with(['{', '[', '(']);
        !Spec::is_named_in(word) && (is_option || is_play)
    }

    pub fn default_of(entry: &'static Entry) -> Spec {
        Spec { entry, options: Options::defaults(entry.options) }
    }

    pub(crate) fn set(&mut self, option: &str, value: &str) -> Result<(), InputError> {
        self.options.set(option, value).map_err(|error| error.at(self.entry.name))
    }

    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    pub fn options(&self) -> &Options {
        &self.options
    }
}

/// What may stand between a game's name, its options and a record's steps. Spreadsheets add the quotes.
pub(crate) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{200b}')
}

/// Whether a word is more like a step or a position than like a name.
pub(crate) fn looks_like_play(word: &str) -> bool {
    is_position(word) || word.as_bytes().array_windows().any(|[a, b]| a.is_ascii_alphabetic() && b.is_ascii_digit())
}

/// The first word of `text`, and all that follows it.
fn first_word(text: &str, separates: impl Fn(char) -> bool) -> (&str, &str) {
    let text = text.trim_start_matches(is_separator);
    text.split_at(text.find(separates).unwrap_or(text.len()))
}

/// The game that the most words at the start of `text` name, and what follows them.
fn named_game(text: &str) -> Result<(&'static Entry, &str), InputError> {
    let (found, name) = longest_name(text);
    found.ok_or_else(|| catalog::unknown(name))
}

/// The same, and the words that were meant as a name.
fn longest_name(text: &str) -> (Option<(&'static Entry, &str)>, &str) {
    const MOST_WORDS: usize = 6;
    let text = text.trim_start_matches(is_separator);
    let mut found = None;
    let mut rest = text;
    let mut ends = Vec::new();
    for _ in 0..MOST_WORDS {
        let (word, after) = first_word(rest, |c| is_separator(c) || c == ':');
        let end = text.len() - after.len();
        if is_position(word) {
            break;
        }
        // Names ignore punctuation, so a word of nothing else would be swallowed unseen.
        if end <= Spec::LONGEST && word.contains(char::is_alphanumeric) {
            found = catalog::lookup(&text[..end]).map(|entry| (entry, after)).or(found);
            ends.push((end, word.contains(|c: char| c.is_ascii_digit())));
        }
        rest = after;
    }
    // The message quotes the words before the first that looks like a step or an option.
    let words = 1 + ends.iter().skip(1).take_while(|(_, has_digit)| !has_digit).count();
    (found, ends.get(words - 1).map_or(text, |&(end, _)| &text[..end]))
}

impl std::str::FromStr for Spec {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Spec, InputError> {
        Spec::parse(text)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.options.changed().join(",") {
            changed if changed.is_empty() => f.pad(self.entry.name),
            changed => f.pad(&format!("{}:{changed}", self.entry.name)),
        }
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Spec) -> bool {
        let game = |spec: &Spec| (spec.entry.name, spec.entry.revision());
        game(self) == game(other) && self.options.changed() == other.options.changed()
    }
}

impl Eq for Spec {}
