//! Files of records, read one line at a time.

use std::path::Path;

use tavola_env::{Error, Record, RecordParser};
use tavola_store::Lines;

/// Hands each record of a file, or of stdin for `-`, to `answer` before the next is read. Bad input, whether a line's
/// or what `answer` makes of it, stops there and is reported with the line's number.
pub fn for_each(path: &Path, mut answer: impl FnMut(Record) -> Result<(), Error>) -> Result<(), Error> {
    let mut lines = Lines::open(path)?;
    let mut parser = RecordParser::default();
    let mut any = false;
    while let Some(line) = lines.next() {
        let Some(record) = parser.parse(&line?).map_err(|error| error.at(lines.place()))? else { continue };
        any = true;
        answer(record).map_err(|error| match error {
            Error::Input(error) => error.at(lines.place()).into(),
            failure => failure,
        })?;
    }
    if !any {
        super::output::tell("there are no records; a record is a line such as `hex:size=7 d4 c5`");
    }
    Ok(())
}

/// The same for arguments that are one record, or name such a file.
pub fn for_each_of(words: &[String], mut answer: impl FnMut(Record) -> Result<(), Error>) -> Result<(), Error> {
    let text = words.join(" ");
    let path = Path::new(&text);
    // No game's name looks like a path, so a file that is missing is reported as one.
    let is_path = || path.exists() || text == "-" || words.len() == 1 && text.contains(['.', '/', '\\']);
    match Record::parse(&text) {
        Ok(record) if !path.is_file() => answer(record),
        Err(error) if !is_path() => Err(error.into()),
        _ => for_each(path, answer),
    }
}
