//! Other programs' formats: a file for each. They know how a game's programs spell it, and none of its rules.

pub(super) mod foreign;
pub mod ggf;
pub(super) mod hexworld;
pub(super) mod obf;
pub(super) mod pgn;
pub(super) mod psq;
pub(super) mod sgf;
pub(super) mod wthor;

use std::path::Path;

use super::{Record, typed};
use crate::scene::Colour;
use crate::{InputError, Rules};

/// A format that records can be saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Tavola's own line.
    Text,
    Json,
    /// For any game, with the steps as its players spell them.
    Pgn,
    /// For Othello.
    Ggf,
    /// Othello's last position, as a board string.
    Obf,
    /// For Hex and Gomoku.
    Sgf,
    /// For Hex, as a link.
    HexWorld,
    /// For Gomoku.
    Psq,
}

/// A remark on a step.
#[doc(hidden)]
pub struct Note {
    /// `?!`, `?`, `??` or nothing.
    pub sign: &'static str,
    /// It has no braces.
    pub text: String,
}

impl Note {
    /// A step with its note, as PGN and Tavola's own line write it.
    pub(super) fn after(step: &str, notes: &[Option<Note>], index: usize) -> String {
        match notes.get(index) {
            Some(Some(Note { sign, text })) => format!("{step}{sign} {{{text}}}"),
            _ => step.into(),
        }
    }
}

impl Format {
    const ALL: [Format; 8] =
        [Format::Text, Format::Json, Format::Pgn, Format::Ggf, Format::Obf, Format::Sgf, Format::HexWorld, Format::Psq];

    /// It is the ending of its files too.
    pub fn name(self) -> &'static str {
        match self {
            Format::Text => "txt",
            Format::Json => "jsonl",
            Format::Pgn => "pgn",
            Format::Ggf => "ggf",
            Format::Obf => "obf",
            Format::Sgf => "sgf",
            Format::HexWorld => "hexworld",
            Format::Psq => "psq",
        }
    }

    /// By a file's ending.
    pub fn of_path(path: &Path) -> Result<Format, InputError> {
        path.extension()
            .unwrap_or_default()
            .to_string_lossy()
            .parse()
            .map_err(|error: InputError| error.at(path.display()))
    }

    /// Those that can hold a game of these rules.
    pub fn all_for(rules: &Rules) -> impl Iterator<Item = Format> {
        let game = rules.spec().entry().name;
        Format::ALL.into_iter().filter(move |format| match format {
            Format::Text | Format::Json | Format::Pgn => true,
            Format::Ggf => game == "othello",
            Format::Obf => game == "othello" && rules.encoding().cell_count() == obf::CELLS,
            Format::Sgf => game == "hex" || game == "gomoku",
            Format::HexWorld => game == "hex",
            Format::Psq => game == "gomoku",
        })
    }

    #[doc(hidden)]
    pub fn takes_notes(self) -> bool {
        matches!(self, Format::Text | Format::Pgn | Format::Sgf)
    }

    /// One game, with its last line break. A file may hold any number of them in a row.
    pub fn write(self, record: &Record) -> Result<String, InputError> {
        self.write_with(record, &[])
    }

    /// The same, with a note on any of its steps.
    #[doc(hidden)]
    pub fn write_with(self, record: &Record, notes: &[Option<Note>]) -> Result<String, InputError> {
        let rules = record.rules();
        if !Format::all_for(rules).any(|format| format == self) {
            let names = names(Format::all_for(rules));
            return Err(InputError::new(format!(
                "{} cannot be saved as {}; choose {names}",
                rules.spec(),
                self.name()
            )));
        }
        if record.set_up_word().is_some() && matches!(self, Format::HexWorld | Format::Psq) {
            return Err(InputError::new(format!("{} cannot hold a position that was set up; choose sgf", self.name())));
        }
        let text = match self {
            Format::Text => typed::write(record, notes),
            Format::Json => serde_json::to_string(record).expect("a record is plain data"),
            Format::Pgn => pgn::write(record, notes),
            Format::Ggf => ggf::write(record)?,
            Format::Obf => obf::write(record.end())?,
            Format::Sgf => sgf::write(record, notes)?,
            Format::HexWorld => hexworld::write(record),
            Format::Psq => psq::write(record),
        };
        Ok(text + "\n")
    }
}

impl std::str::FromStr for Format {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Format, InputError> {
        let name = name.trim().trim_start_matches('.').to_lowercase();
        let format =
            Format::ALL.into_iter().find(|format| format.name() == name).or((name == "json").then_some(Format::Json));
        format.ok_or_else(|| {
            let name = if name.is_empty() { "a file with no ending".into() } else { InputError::quote(&name) };
            InputError::new(format!(
                "records are not saved as {name}; the formats and endings are {}",
                names(Format::ALL)
            ))
        })
    }
}

fn names(formats: impl IntoIterator<Item = Format>) -> String {
    formats.into_iter().map(Format::name).collect::<Vec<_>>().join(", ")
}

/// The name of the cell with file and rank exchanged. Hex's programs see the board so once the players have changed colours.
pub fn mirrored(rules: &Rules, name: &str) -> Option<String> {
    let grid = rules.encoding().layout().grid;
    let cell = grid.find(name)?;
    Some(grid.name(grid.cell(grid.rank(cell), grid.file(cell))))
}

/// What other programs call player 0 and player 1.
pub(super) fn colours(rules: &Rules) -> [&'static str; 2] {
    let black_begins = rules.spec().entry().name == "hex" || rules.start().scene().sides[0].colour == Colour::Black;
    if black_begins { ["Black", "White"] } else { ["White", "Black"] }
}

/// Refuses the next step of a record, which is written `word`.
fn bad_step(record: &Record, word: &str, problem: &str) -> InputError {
    InputError::new(format!("step {}: {} {problem}", record.steps().len() + 1, InputError::quote(word)))
}
