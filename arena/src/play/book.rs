//! Openings that the user supplies.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use tavola_env::{Error, InputError, OptionName, Position, Record, RecordParser, RecordReader, Rules, derive_seed};

/// Records at whose ends games are to start.
#[derive(Clone, Debug)]
pub enum Openings {
    /// In any format that Tavola reads. Its records need not name their game.
    File(PathBuf),
    /// Each is the text of a record or of a position, with or without its spec.
    Records(Vec<String>),
}

/// Openings that have been read. No two end in the same position, as they would only play the same games again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    /// Each one's [`key`], and its tokens with spaces between them.
    openings: Vec<(u64, Box<str>)>,
}

/// Tells apart the positions at which openings end.
pub fn key(position: &Position) -> u64 {
    derive_seed(position.key(), position.turns().into())
}

impl Openings {
    pub(crate) const MOST: usize = 1_000_000;

    #[doc(hidden)]
    pub fn file(&self) -> Option<PathBuf> {
        if let Openings::File(path) = self { Some(path.clone()) } else { None }
    }

    #[doc(hidden)]
    pub fn read(&self, rules: &Rules) -> Result<Book, Error> {
        let mut book = Book { openings: Vec::new() };
        let mut keys = HashSet::new();
        let mut add = |record: Record| {
            let record = record.of_game(rules)?;
            check(&record, book.len())?;
            let key = key(record.end());
            book.openings.extend(keys.insert(key).then(|| (key, record.tokens().join(" ").into())));
            Ok::<_, InputError>(())
        };
        match self {
            Openings::File(path) => {
                let mut reader = RecordReader::open(path, Some(rules.clone()))?.line_by_line();
                while let Some(record) = reader.next() {
                    add(record?).map_err(|error| error.at(reader.place()))?;
                }
            }
            Openings::Records(texts) => {
                let mut parser = RecordParser::default();
                for (number, text) in (1..).zip(texts) {
                    parser
                        .start(rules, text)
                        .and_then(&mut add)
                        .map_err(|error| error.at(format_args!("opening {number}")))?;
                }
            }
        }
        if book.openings.is_empty() {
            let problem = InputError::new("there are no openings; write one on each line, such as `f5 d6`");
            return Err(self.file().iter().fold(problem, |problem, path| problem.at(path.display())).into());
        }
        Ok(book)
    }
}

fn check(record: &Record, earlier: usize) -> Result<(), InputError> {
    if record.end().outcome().is_some() {
        let problem =
            |first: &_| format!("this game is over, so it is no opening; `replay` cuts games short, with {first}");
        return Err(InputError::naming(OptionName::with("first", 8), problem));
    }
    if earlier == Openings::MOST {
        return Err(InputError::new(format!("there may be at most {} openings; leave some out", Openings::MOST)));
    }
    Ok(())
}

#[allow(clippy::len_without_is_empty, reason = "a book is never empty")]
impl Book {
    pub fn len(&self) -> usize {
        self.openings.len()
    }

    /// The [tokens](Record::tokens) of one of them.
    pub fn tokens(&self, index: usize) -> Vec<String> {
        self.openings[index].1.split_whitespace().map(String::from).collect()
    }

    pub(super) fn key(&self, index: usize) -> u64 {
        self.openings[index].0
    }

    /// A file of records that reads back as this book.
    pub fn file_text(&self, rules: &Rules) -> impl fmt::Display {
        fmt::from_fn(|f| self.openings.iter().try_for_each(|(_, tokens)| writeln!(f, "{} {tokens}", rules.spec())))
    }
}
