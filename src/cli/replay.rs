//! `tavola replay`

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tavola_env::{Actor, Cause, Error, Outcome, Record};

use super::{Output, output, records};

#[derive(Args)]
pub struct Arguments {
    /// A file with a record on each line, such as `hex:size=7 d4 c5`, or `-` for stdin
    file: PathBuf,
}

#[derive(Serialize)]
struct Replay<'a> {
    #[serde(flatten)]
    record: &'a Record,
    actors: Vec<Actor>,
    legal: Vec<Vec<String>>,
    result: Option<Outcome>,
    cause: Option<Cause>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    records::for_each(&arguments.file, |record| {
        let end = record.end();
        if !output.json {
            let (drawing, standing) = (output::drawing(&end.scene()), end.standing());
            return output.line(format_args!("{record}\n\n{drawing}\n {standing}\n"));
        }
        let (mut position, mut actors, mut legal) = (record.rules().start(), Vec::new(), Vec::new());
        for token in record.steps() {
            actors.push(position.actor());
            legal.push(position.legal_tokens());
            position.step(token)?;
        }
        output.result(&Replay { record: &record, actors, legal, result: end.outcome(), cause: end.cause() }, || "")
    })
}
