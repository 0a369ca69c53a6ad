//! The records of a file, one at a time. Each one's first line tells its format, so a file may mix them.

use std::io::{self, Read};
use std::path::Path;

use tavola_store::Lines;

use super::formats::{foreign, ggf, hexworld, obf, pgn, psq, sgf, wthor};
use super::parser::no_game;
use super::typed::{self, Draft};
use super::{Record, RecordParser};
use crate::spec::looks_like_play;
use crate::{Error, InputError, Rules, Spec};

/// The most bytes that one game may take, over all its lines.
const LONGEST_GAME: usize = Lines::LONGEST;

type Source = Box<dyn Read + Send>;

/// Reads the records of a file in any format that Tavola knows, and holds only one at a time.
///
/// A bad game in another program's format is an error, and the next game follows it. After any other error, such as a
/// bad line of Tavola's own, there are no more.
pub struct RecordReader {
    pub(super) parser: RecordParser,
    /// What messages call the source. A text has no name.
    name: Option<String>,
    lines: Box<dyn Iterator<Item = Result<String, Error>> + Send>,
    wthor: Option<wthor::Games<Source>>,
    /// Whether it may wait for the next line to see if a game goes on there. A program at a pipe may wait for an answer.
    looks_ahead: bool,
    /// A line, or the rest of one, that is still to be read.
    held: Option<String>,
    line: u64,
    /// The line on which the last record began, or its number in a binary file.
    first_line: u64,
    has_failed: bool,
}

impl RecordReader {
    /// Opens a file, or stdin for `-`. `game` is that of the records that name none.
    pub fn open(path: &Path, game: Option<Rules>) -> Result<RecordReader, Error> {
        let (source, name) = tavola_store::open(path)?;
        let reader = RecordReader::new(source, name, game)?;
        Ok(RecordReader { looks_ahead: path.is_file(), ..reader })
    }

    /// `name` is what messages call the source.
    pub fn new(mut source: Source, name: &Path, game: Option<Rules>) -> Result<RecordReader, Error> {
        // One read takes what is there, and so never waits for more than a first line.
        let mut head = vec![0; 512];
        let length = source.read(&mut head).map_err(|cause| tavola_store::Error::io("read", name, cause))?;
        head.truncate(length);
        foreign::check_bytes(&head).map_err(|error| error.at(name.display()))?;
        let is_wthor = wthor::is_header(&head);
        let source: Source = Box::new(io::Cursor::new(head).chain(source));
        let mut reader = RecordReader::of_text("", RecordParser::for_game(game));
        reader.name = Some(name.display().to_string());
        if is_wthor {
            reader.wthor = Some(wthor::Games::new(source).map_err(|error| error.at(name.display()))?);
        } else {
            reader.lines = Box::new(Lines::new(source, name).map(|line| Ok(line?)));
        }
        Ok(reader)
    }

    pub fn of_text(text: &str, parser: RecordParser) -> RecordReader {
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let lines: Vec<String> = lines.map(String::from).collect();
        RecordReader {
            parser,
            name: None,
            lines: Box::new(lines.into_iter().map(Ok)),
            wthor: None,
            looks_ahead: true,
            held: None,
            line: 0,
            first_line: 0,
            has_failed: false,
        }
    }

    /// Takes each line of steps for a record of its own, so that a bad one is never read as the rest of the one before.
    #[doc(hidden)]
    pub fn line_by_line(self) -> RecordReader {
        RecordReader { looks_ahead: false, ..self }
    }

    /// Where the last record began, for messages.
    pub fn place(&self) -> String {
        let unit = if self.wthor.is_some() { "game" } else { "line" };
        let name = self.name.as_ref().map_or(String::new(), |name| format!("{name}, "));
        format!("{name}{unit} {}", self.first_line)
    }

    /// Whether the last error has ended the reading.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    fn placed(&self, error: InputError) -> Error {
        if self.name.is_none() && self.first_line == 1 { error.into() } else { error.at(self.place()).into() }
    }

    fn next_line(&mut self) -> Result<Option<String>, Error> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        self.line += 1;
        self.lines.next().transpose()
    }

    /// The next game, or why it cannot be read. The outer error ends the reading.
    fn read(&mut self) -> Result<Option<Result<Record, InputError>>, Error> {
        if let Some(games) = &mut self.wthor {
            self.first_line += 1;
            return games.next_game(&mut self.parser).map_err(|error| self.placed(error));
        }
        while let Some(line) = self.next_line()? {
            self.first_line = self.line;
            // Files that were joined keep their byte order marks.
            let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let game = if let Some(start) = sgf::start_of(line) {
                self.gather_tree(start)?.and_then(|tree| match ggf::is_game(&tree) {
                    true => ggf::read(&mut self.parser, &tree),
                    false => sgf::read(&mut self.parser, &tree),
                })
            } else if pgn::is_tag(line) {
                let mut extent = pgn::Extent::default();
                extent.goes_on(line, begins_record);
                let text = self.gather(line, |line| extent.goes_on(line, begins_record))?;
                pgn::read(&mut self.parser, &text)
            } else if psq::is_header(line) {
                let text = self.gather(line, |line| !begins_record(line))?;
                psq::read(&mut self.parser, &text)
            } else if hexworld::is_link(line) {
                hexworld::read(&mut self.parser, line)
            } else if let Some(board) = Some(typed::without_comments(line)).filter(|plain| obf::is_board(plain)) {
                obf::rules(&mut self.parser).and_then(|rules| obf::read(&rules, &board))
            } else if let Some(record) = self.read_line(line)? {
                Ok(record)
            } else {
                continue;
            };
            return Ok(Some(game));
        }
        Ok(None)
    }

    /// A line and those after it that `belongs` takes.
    fn gather(&mut self, first: &str, mut belongs: impl FnMut(&str) -> bool) -> Result<String, Error> {
        let mut text = format!("{first}\n");
        while let Some(line) = self.next_line()? {
            if !belongs(&line) {
                self.held = Some(line);
                break;
            }
            text.extend([&line, "\n"]);
            self.check_length(&text)?;
        }
        Ok(text)
    }

    /// A game in round brackets.
    fn gather_tree(&mut self, first: &str) -> Result<Result<String, InputError>, Error> {
        let mut extent = sgf::Extent::default();
        let mut text = String::new();
        let mut next = Some(first.to_string());
        while let Some(line) = next {
            if !text.is_empty() && sgf::is_root(&line) {
                self.held = Some(line);
                break;
            }
            if let Some(end) = extent.end_in(&line) {
                self.held = Some(line[end..].into());
                return Ok(Ok(text + &line[..end]));
            }
            text.extend([&line, "\n"]);
            self.check_length(&text)?;
            next = self.next_line()?;
        }
        Ok(Err(InputError::new("this game is cut short: its `(` is never closed; save it again")))
    }

    fn check_length(&self, text: &str) -> Result<(), Error> {
        let problem = || InputError::new(format!("a game may take at most {} MiB; does it end?", LONGEST_GAME >> 20));
        if text.len() > LONGEST_GAME { Err(self.placed(problem())) } else { Ok(()) }
    }

    /// A record that begins on a line of its own, or `None` if the line is blank or a comment.
    fn read_line(&mut self, line: &str) -> Result<Option<Record>, Error> {
        let plain = typed::without_comments(line);
        if is_json(line) {
            self.parser.json(line).map(Some).map_err(|error| self.placed(error))
        } else if typed::words(&plain).next().is_none() || line.starts_with('%') {
            Ok(None)
        } else {
            self.read_typed(plain).map(Some)
        }
    }

    /// Steps that may be wrapped over several lines.
    fn read_typed(&mut self, line: String) -> Result<Record, Error> {
        let line = self.mended(line)?;
        let mut draft = self.begin(&line).map_err(|error| self.placed(error))?;
        while self.looks_ahead
            && let Some(next) = self.next_line()?
        {
            let plain = typed::without_comments(&next);
            if !self.goes_on(&draft, &next, before_cut(&plain).unwrap_or(&plain)) {
                self.held = Some(next);
                break;
            }
            let plain = self.mended(plain)?;
            if let Err(error) = draft.read(&plain) {
                self.first_line = self.line;
                return Err(self.placed(error));
            }
        }
        Ok(draft.record)
    }

    /// Joins the lines of a transcript that was wrapped in the middle of a cell.
    fn mended(&mut self, mut line: String) -> Result<String, Error> {
        while self.looks_ahead
            && before_cut(&line).is_some()
            && let Some(next) = self.next_line()?
        {
            if !next.starts_with(|c: char| c.is_ascii_digit()) {
                self.held = Some(next);
                break;
            }
            line = line.trim_end().to_string() + &typed::without_comments(&next);
            // No board has so many cells, and each check goes over the whole word.
            if line.len() > 4096 {
                break;
            }
        }
        Ok(line)
    }

    fn begin(&mut self, line: &str) -> Result<Draft, InputError> {
        let unknown = match Spec::parse_start(line) {
            Ok((spec, steps)) => return self.parser.rules(spec).and_then(|rules| self.parser.typed(&rules, steps)),
            Err(error) if Spec::is_named_in(line) => return Err(error),
            Err(unknown) => unknown,
        };
        let first = typed::words(line).next().unwrap_or_default();
        let is_play = is_play(first);
        match self.parser.game.clone().map(|game| self.parser.typed(&game, line)) {
            Some(Ok(draft)) => Ok(draft),
            other => {
                foreign::check_line(line)?;
                Err(if is_play { other.and_then(Result::err).unwrap_or_else(|| no_game(first)) } else { unknown })
            }
        }
    }

    /// Whether a line holds more steps of a game, and is no record by itself.
    fn goes_on(&mut self, draft: &Draft, line: &str, plain: &str) -> bool {
        let Some(first) = typed::words(plain).next() else { return false };
        let line = line.trim_start();
        if line.starts_with(['[', '%'])
            || begins_record(line)
            || Spec::is_named_in(plain)
            || crate::diagram::is_position(first)
        {
            return false;
        }
        let fits = || draft.clone().read(plain).is_ok();
        let Some(game) =
            self.parser.game.clone().filter(|_| !typed::begins_late(plain) && !draft.record.tokens.is_empty())
        else {
            return fits() || (is_play(first) && draft.record.result().is_none());
        };
        match self.parser.typed(&game, plain) {
            Ok(own) if !own.record.tokens.is_empty() => false,
            // Of two readings that fail, the one that gets further is the likelier.
            _ => fits() || steps_read(draft.clone(), plain) > steps_read(Draft::new(Record::new(&game)), plain),
        }
    }
}

/// A transcript's line without its last letter, if it was wrapped in the middle of a cell.
fn before_cut(line: &str) -> Option<&str> {
    let whole = line.trim_end().strip_suffix(|c: char| c.is_ascii_alphabetic())?;
    typed::words(whole).last().and_then(typed::run_together).filter(|cells| cells.len() > 2).map(|_| whole)
}

/// A comment may begin with a brace too.
fn is_json(line: &str) -> bool {
    let names_spec = || line.to_lowercase().contains("spec") && line.contains(':');
    let is_object = |rest: &str| rest.trim_start().starts_with(['"', '\'', '}']) || !rest.contains('}') || names_spec();
    line.starts_with('[') || line.strip_prefix('{').is_some_and(is_object)
}

/// Whether a line is the first of a record, whatever comes before it.
fn begins_record(line: &str) -> bool {
    let line = line.trim_start_matches('\u{feff}').trim();
    let is_typed = || line.starts_with(char::is_alphabetic) && line.contains([' ', ':']) && Spec::is_named_in(line);
    let is_json = line.starts_with('{') && line.contains("\"spec\"");
    let is_tree = sgf::start_of(line).is_some_and(|tree| tree.contains(';'));
    is_json
        || is_tree
        || pgn::is_tag(line)
        || psq::is_header(line)
        || hexworld::is_link(line)
        || obf::is_board(line)
        || is_typed()
}

fn is_play(word: &str) -> bool {
    looks_like_play(word) || word.starts_with(|c: char| c.is_ascii_digit())
}

/// How many steps a line adds before it goes wrong.
fn steps_read(mut draft: Draft, line: &str) -> usize {
    let before = draft.record.tokens.len();
    // Where it fails, the steps before the fault stay.
    let _ = draft.read(line);
    draft.record.tokens.len().saturating_sub(before)
}

impl Iterator for RecordReader {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Result<Record, Error>> {
        if self.has_failed {
            return None;
        }
        let game = self.read();
        self.has_failed = game.is_err();
        Some(game.transpose()?.and_then(|game| game.map_err(|error| self.placed(error))))
    }
}
