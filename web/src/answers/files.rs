//! Games as files: reading what a person brings, and writing what they save.

use std::io::Cursor;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tavola_env::{Cause, Error, Format, InputError, Outcome, Record, RecordParser, RecordReader, Rules};
use web_time::Instant;

use super::positions::Positions;
use crate::limits;

/// What is to be opened.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    #[serde(default)]
    text: String,
    /// A file in base 64, in place of the text.
    #[serde(default)]
    bytes: Option<String>,
    /// The spec of the records that name none.
    #[serde(default)]
    pub game: Option<String>,
    /// Which record, from 0. Without it the first one is opened, and the others are listed.
    #[serde(default)]
    number: Option<usize>,
}

#[derive(Serialize)]
pub struct Opened {
    spec: String,
    /// A position that was set up comes first.
    steps: Vec<String>,
    pub seed: u32,
    players: Option<[String; 2]>,
    /// A result that the rules did not give.
    result: Option<Outcome>,
    resigned: bool,
    /// A line on each record, if there are several.
    games: Vec<String>,
}

impl Source {
    pub fn open(&self, game: Option<Rules>) -> Result<Opened, Error> {
        let started = Instant::now();
        let mut reader = self.reader(game)?.take(limits::GAMES).take_while(|_| started.elapsed() < limits::REPLAY_TIME);
        let empty = || Error::input("there is no record here; write a game and then its steps, such as `hex d4 c5`");
        let first = reader.nth(self.number.unwrap_or(0)).ok_or_else(empty)?;
        let mut games = vec![summary(&first)];
        let mut record = first;
        for other in reader.take_while(|_| self.number.is_none()) {
            games.push(summary(&other));
            record = record.or_else(|error| other.map_err(|_| error));
        }
        let record = record?;
        Positions::check_length(record.steps())?;
        Ok(Opened {
            spec: record.rules().spec().to_string(),
            steps: record.tokens().to_vec(),
            seed: 0,
            players: record.players().cloned(),
            result: record.result().filter(|_| record.end().outcome().is_none()),
            resigned: record.cause() == Some(Cause::Resignation),
            games: if games.len() > 1 { games } else { Vec::new() },
        })
    }

    fn reader(&self, game: Option<Rules>) -> Result<RecordReader, Error> {
        let Some(bytes) = &self.bytes else {
            return Ok(RecordReader::of_text(&self.text, RecordParser::for_game(game)));
        };
        let bytes = BASE64_STANDARD.decode(bytes).map_err(|_| InputError::new("`bytes` is not in base 64"))?;
        RecordReader::new(Box::new(Cursor::new(bytes)), Path::new("the file"), game)
    }

    /// Its record in each format that can hold it.
    pub fn saved(&self) -> Result<Value, InputError> {
        let record = Record::parse(&self.text)?;
        let file = |format: Format| Some(json!({"format": format.name(), "text": format.write(&record).ok()?}));
        Ok(Format::all_for(record.rules()).filter_map(file).collect())
    }
}

fn summary(record: &Result<Record, Error>) -> String {
    const STEPS_SHOWN: usize = 6;
    let Ok(record) = record else { return "cannot be read".into() };
    let steps = record.steps();
    let first_steps = || format!("{} {}", record.rules().spec(), steps[..steps.len().min(STEPS_SHOWN)].join(" "));
    let result = record.result().map_or("not over", |outcome| match outcome {
        Outcome::Win(winner) => ["1–0", "0–1"][winner.index()],
        Outcome::Draw => "½–½",
    });
    format!("{}, {result}", record.players().map_or_else(first_steps, |players| players.join(" – ")).trim_end())
}
