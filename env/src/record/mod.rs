//! A game as its spec and its steps, in Tavola's own line of text and in other programs' formats.

mod ending;
pub mod formats;
mod parser;
mod reader;
mod typed;

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use ending::Claim;
pub use formats::{Format, Note};
pub use parser::RecordParser;
pub use reader::RecordReader;

use crate::diagram::is_position;
use crate::{InputError, Position, Rules};

/// A spec, perhaps a position to start from, legal steps, and perhaps a result that the rules did not give. It prints as
/// `hex:size=7 d4 c5`, and serialises as `{"spec": "hex:size=7", "steps": ["d4", "c5"]}`; both forms parse.
#[derive(Clone, Debug)]
pub struct Record {
    /// The steps, after the position's word if there is one.
    tokens: Vec<String>,
    end: Position,
    claim: Option<Claim>,
    players: Option<Box<[String; 2]>>,
}

impl Record {
    /// A game with no steps yet.
    pub fn new(rules: &Rules) -> Record {
        Record::of_parts(Vec::new(), rules.start())
    }

    /// The game of these steps. In front of them may stand a position to start from, without its spec.
    pub fn of<T: AsRef<str>>(rules: &Rules, steps: impl IntoIterator<Item = T>) -> Result<Record, InputError> {
        let mut steps = steps.into_iter().peekable();
        let start = steps.next_if(|first| is_position(first.as_ref()));
        let mut record = start.map_or_else(|| Ok(Record::new(rules)), |word| Record::set_up(rules, word.as_ref()))?;
        steps.try_for_each(|token| record.push_written(token.as_ref()))?;
        Ok(record)
    }

    /// From [`Record::tokens`], and the position that they are known to lead to.
    #[doc(hidden)]
    pub fn of_parts(tokens: Vec<String>, end: Position) -> Record {
        Record { tokens, end, claim: None, players: None }
    }

    fn set_up(rules: &Rules, word: &str) -> Result<Record, InputError> {
        let word = rules.after([word])?.word()?;
        // The word that is kept is read again later, so it must be possible too.
        let start = rules.after([&word])?;
        // The usual start needs no set-up, and other programs can then be told the game.
        let tokens = if word == rules.start().word()? { Vec::new() } else { vec![word] };
        Ok(Record::of_parts(tokens, start))
    }

    /// Reads the one record of a text, in any format. For many, a [`RecordReader`] is quicker.
    pub fn parse(text: &str) -> Result<Record, InputError> {
        RecordParser::default().only(text)
    }

    /// Adds a step. An illegal one changes nothing. A game that was resigned goes on.
    pub fn push(&mut self, token: &str) -> Result<(), InputError> {
        let token = with_plain_hyphens(token);
        self.end.step(&token)?;
        // A continuous step may end in a bare decimal point, which the typed form would take for a full stop.
        self.tokens.push(token.trim_end_matches('.').to_lowercase());
        self.claim = None;
        Ok(())
    }

    /// Adds a step as records write it: perhaps in the game's usual spelling, and with forced passes left out before it.
    pub(crate) fn push_written(&mut self, word: &str) -> Result<(), InputError> {
        if self.push(word).is_ok() {
            return Ok(());
        }
        let spelt = with_plain_hyphens(word).to_lowercase();
        let mut longer = self.clone();
        loop {
            let number = longer.steps().len() + 1;
            let numbered = |error: InputError| error.at(format_args!("step {number}"));
            let tokens =
                longer.end.read_spelling(&spelt).map_err(|error| numbered(error.at(InputError::quote(word))))?;
            if !tokens.is_empty() && longer.end.action(&tokens[0]).is_ok() {
                tokens.iter().try_for_each(|token| longer.push(token)).map_err(numbered)?;
                break;
            }
            match longer.push(word) {
                Ok(()) => break,
                Err(_) if longer.must_pass() => longer.push("pass")?,
                Err(refusal) => return Err(numbered(refusal)),
            }
        }
        *self = longer;
        Ok(())
    }

    fn must_pass(&self) -> bool {
        matches!(self.end.legal()[..], [only] if self.end.token(only) == "pass")
    }

    /// The same game, up to its first `steps` steps.
    #[doc(hidden)]
    pub fn truncated(&self, steps: usize) -> Record {
        let tokens = self.tokens.iter().take(steps.saturating_add(self.set_up_word().iter().len()));
        let record = Record::of(self.rules(), tokens).expect("a record's steps are legal");
        Record { players: self.players.clone(), ..record }
    }

    pub fn rules(&self) -> &Rules {
        self.end.rules()
    }

    /// The tokens, chance's too.
    pub fn steps(&self) -> &[String] {
        &self.tokens[self.set_up_word().iter().len()..]
    }

    /// The steps, after the word of the position that they start from if that is not the usual one. [`Record::of`] and
    /// [`Rules::after`] take them.
    pub fn tokens(&self) -> &[String] {
        &self.tokens
    }

    fn set_up_word(&self) -> Option<&str> {
        self.tokens.first().map(String::as_str).filter(|first| is_position(first))
    }

    /// The [text](Position::text) of the position that it starts from, if that is not the usual one.
    pub fn start_text(&self) -> Option<String> {
        self.set_up_word().map(|word| format!("{} {word}", self.rules().spec()))
    }

    /// The position before the first step.
    pub fn start(&self) -> Position {
        self.rules().after(self.set_up_word()).expect("a record's start is possible")
    }

    /// The position after the last step.
    pub fn end(&self) -> &Position {
        &self.end
    }

    /// The position before each step, and that step.
    #[doc(hidden)]
    pub fn course(&self) -> impl Iterator<Item = (Position, &str)> {
        self.steps().iter().scan(self.start(), |position, token| {
            let before = position.clone();
            position.step(token).expect("a record's steps are legal");
            Some((before, token.as_str()))
        })
    }

    /// The names of player 0 and player 1, if its file gave them.
    pub fn players(&self) -> Option<&[String; 2]> {
        self.players.as_deref()
    }

    fn name_players(&mut self, names: [Option<&str>; 2]) {
        let printable = |name: &str| name.trim().replace(char::is_control, " ");
        let names = names.map(|name| name.map(printable).filter(|name| !name.is_empty() && name != "?"));
        self.players = (names != [None, None]).then(|| Box::new(names.map(|name| name.unwrap_or_else(|| "?".into()))));
    }

    /// The keys that say which game this is: `spec`, `start` and `players` where there are such, and `steps`.
    #[doc(hidden)]
    pub fn game_keys(&self) -> serde_json::Map<String, serde_json::Value> {
        let mut keys = serde_json::Map::new();
        keys.insert("spec".into(), self.rules().spec().to_string().into());
        keys.extend(self.start_text().map(|start| ("start".into(), start.into())));
        keys.insert("steps".into(), self.steps().into());
        keys.extend(self.players().map(|players| ("players".into(), players[..].into())));
        keys
    }
}

/// Word processors turn hyphens into dashes.
fn with_plain_hyphens(word: &str) -> String {
    word.trim().replace(['\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}'], "-")
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&typed::write(self, &[]))
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.game_keys().iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        if let Some(Claim { outcome, is_resignation }) = self.open_claim() {
            map.serialize_entry("result", &outcome)?;
            map.serialize_entry("resigned", &is_resignation)?;
        }
        map.end()
    }
}

impl std::str::FromStr for Record {
    type Err = InputError;

    fn from_str(line: &str) -> Result<Record, InputError> {
        Record::parse(line)
    }
}

/// The players' names do not count.
impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        self.rules().spec() == other.rules().spec()
            && self.tokens == other.tokens
            && self.open_claim() == other.open_claim()
    }
}

#[cfg(test)]
mod tests;
