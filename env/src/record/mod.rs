//! A game as one line of text: its spec and its steps.

mod typed;

use std::collections::HashMap;
use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::{InputError, Position, Rules, Spec};

/// A spec and legal steps from its start. It prints as `hex:size=7 d4 c5`, and serialises as
/// `{"spec": "hex:size=7", "steps": ["d4", "c5"]}`; both forms parse.
#[derive(Clone, Debug)]
pub struct Record {
    steps: Vec<String>,
    end: Position,
}

impl Record {
    /// A game with no steps yet.
    pub fn new(rules: &Rules) -> Record {
        Record { steps: Vec::new(), end: rules.start() }
    }

    pub fn of<T: AsRef<str>>(rules: &Rules, steps: impl IntoIterator<Item = T>) -> Result<Record, InputError> {
        let mut record = Record::new(rules);
        steps.into_iter().try_for_each(|token| record.push_numbered(token.as_ref()))?;
        Ok(record)
    }

    /// Reads one record in either form. For many, a [`RecordParser`] is quicker.
    pub fn parse(line: &str) -> Result<Record, InputError> {
        let blank = || InputError::new("the record is empty; write a game and then its steps, such as `hex d4 c5`");
        RecordParser::default().parse(line)?.ok_or_else(blank)
    }

    /// Adds a step. An illegal one changes nothing.
    pub fn push(&mut self, token: &str) -> Result<(), InputError> {
        // Word processors turn hyphens into dashes.
        let token = token.trim().replace(['\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}'], "-");
        self.end.step(&token)?;
        // A continuous step may end in a bare decimal point, which the typed form would take for a full stop.
        self.steps.push(token.trim_end_matches('.').to_lowercase());
        Ok(())
    }

    fn push_numbered(&mut self, token: &str) -> Result<(), InputError> {
        self.push(token).map_err(|error| error.at(format_args!("step {}", self.steps.len() + 1)))
    }

    /// The same game, up to its first `steps` steps.
    #[doc(hidden)]
    pub fn truncated(&self, steps: usize) -> Record {
        Record::of(self.rules(), self.steps.iter().take(steps)).expect("a record's steps are legal")
    }

    pub fn rules(&self) -> &Rules {
        self.end.rules()
    }

    /// The tokens, chance's too.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// The position after the last step.
    pub fn end(&self) -> &Position {
        &self.end
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rules().spec())?;
        self.steps.iter().try_for_each(|token| write!(f, " {token}"))
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_struct("Record", 2)?;
        record.serialize_field("spec", &self.rules().spec().to_string())?;
        record.serialize_field("steps", &self.steps)?;
        record.end()
    }
}

impl std::str::FromStr for Record {
    type Err = InputError;

    fn from_str(line: &str) -> Result<Record, InputError> {
        Record::parse(line)
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        self.rules().spec() == other.rules().spec() && self.steps == other.steps
    }
}

/// Reads records line by line, and builds each spec's tables once.
#[derive(Default)]
pub struct RecordParser {
    rules: HashMap<String, Rules>,
}

#[derive(serde::Deserialize)]
struct Json {
    #[serde(alias = "Spec", alias = "SPEC")]
    spec: String,
    #[serde(alias = "Steps", alias = "STEPS")]
    steps: Vec<String>,
}

impl RecordParser {
    /// How many specs' tables are kept.
    const KEPT: usize = 64;

    /// The record on a line, or `None` if the line is blank or a comment.
    pub fn parse(&mut self, line: &str) -> Result<Option<Record>, InputError> {
        let line = line.trim_start();
        if line.starts_with(['{', '[']) {
            let Json { spec, steps } = parse_json(line)?;
            return Record::of(&self.rules(Spec::parse(&spec)?)?, steps).map(Some);
        }
        let line = typed::without_comment(line);
        if line.chars().all(crate::spec::is_separator) {
            return Ok(None);
        }
        let (spec, steps) = Spec::parse_start(line)?;
        typed::read_steps(Record::new(&self.rules(spec)?), steps).map(Some)
    }

    fn rules(&mut self, spec: Spec) -> Result<Rules, InputError> {
        let name = spec.to_string();
        if let Some(rules) = self.rules.get(&name) {
            return Ok(rules.clone());
        }
        if self.rules.len() == RecordParser::KEPT {
            self.rules.clear();
        }
        let rules = Rules::new(spec)?;
        self.rules.insert(name, rules.clone());
        Ok(rules)
    }
}

fn parse_json(line: &str) -> Result<Json, InputError> {
    let refusal = |cause: &str| {
        let form = r#"a record is one line, such as {"spec": "hex", "steps": ["d4", "c5"]}"#;
        InputError::new(format!("this is no JSON record ({cause}); {form}"))
    };
    let mut values = serde_json::Deserializer::from_str(line).into_iter();
    match values.next().filter(|_| line.starts_with('{')) {
        None => Err(refusal("it is a list")),
        Some(Ok(json)) => match typed::without_comment(&line[values.byte_offset()..]).trim() {
            "" | "," => Ok(json),
            more => Err(refusal(&format!("{} follows it", InputError::quote(more)))),
        },
        Some(Err(error)) => {
            let cause: String = error.to_string().replace(" at line 1 ", " at ").chars().take(120).collect();
            Err(refusal(&cause))
        }
    }
}

#[cfg(test)]
mod tests;
