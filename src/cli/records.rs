//! Files of records, read one game at a time, and the file that they are saved to.

use std::path::{Path, PathBuf};

use clap::Args;
use tavola_arena::check_outputs;
use tavola_env::{Error, Format, InputError, Record, RecordParser, RecordReader, Rules};

use super::output;

#[derive(Args)]
pub struct Game {
    /// The game of the records that name none, such as a bare transcript
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

impl Game {
    fn rules(&self) -> Result<Option<Rules>, InputError> {
        self.game.as_deref().map(Rules::parse).transpose()
    }

    /// Hands each record of the files, or of stdin for `-`, to `answer` before the next is read. A bad game in another
    /// program's format is named and passed over, and the whole is refused in the end. Any other bad input, whether a
    /// line's or what `answer` makes of it, stops there.
    pub fn for_each(
        &self,
        paths: &[PathBuf],
        mut answer: impl FnMut(Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let game = self.rules()?;
        let (mut read, mut unread) = (0u64, 0u64);
        let mut last_error = None;
        let mut tell_of = |error: Option<InputError>| {
            if let Some(earlier) = std::mem::replace(&mut last_error, error) {
                output::tell(format_args!("error: {}", earlier.spelt(output::flag)));
            }
        };
        for path in paths {
            let mut reader = RecordReader::open(path, game.clone()).inspect_err(|_| tell_of(None))?;
            while let Some(record) = reader.next() {
                tell_of(None);
                match record {
                    Ok(record) => {
                        read += 1;
                        record
                            .dispute()
                            .iter()
                            .for_each(|text| output::warn(format_args!("{}: {text}", reader.place())));
                        answer(record).map_err(|error| match error {
                            Error::Input(error) => error.at(reader.place()).into(),
                            failure => failure,
                        })?;
                    }
                    Err(Error::Input(error)) if !reader.has_failed() => {
                        unread += 1;
                        tell_of(Some(error));
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        match (read, unread) {
            (0, 0) => output::tell("there are no records; a record is a line such as `hex:size=7 d4 c5`"),
            (_, 0) => {}
            (0, 1) => return Err(last_error.expect("it is the only one").into()),
            _ => {
                tell_of(None);
                return Err(Error::input(format!(
                    "{unread} of {} games could not be read, as said above",
                    read + unread
                )));
            }
        }
        Ok(())
    }

    /// The same for arguments that are one record, or name such files.
    pub fn for_each_of(
        &self,
        words: &[String],
        mut answer: impl FnMut(Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.typed(words)? {
            Some(record) => answer(record),
            None => self.for_each(&files_in(words), answer),
        }
    }

    /// The record that the arguments are, or `None` if they name files.
    pub fn typed(&self, words: &[String]) -> Result<Option<Record>, InputError> {
        if files_in(words).iter().all(|path| path.is_file()) || words == ["-"] {
            return Ok(None);
        }
        // No game's name looks like a path, so a file that is missing is reported as one.
        let is_path = |word: &String| {
            let is_text = word.contains(['@', '[', '{', '#']) || word.trim().contains(' ');
            let ending = Path::new(word).extension().and_then(|ending| ending.to_str());
            let has_ending = ending.is_some_and(|ending| ending.len() > 2 && ending.chars().all(char::is_alphabetic));
            Path::new(word).exists() || has_ending || (word.contains(['.', '/', '\\']) && !is_text)
        };
        match RecordParser::for_game(self.rules()?).only(&words.join(" ")) {
            Err(_) if is_path(&words[0]) => Ok(None),
            record => record.map(Some),
        }
    }
}

/// A name with spaces may have come as several words.
pub fn files_in(words: &[String]) -> Vec<PathBuf> {
    let joined = PathBuf::from(words.join(" "));
    if joined.exists() { vec![joined] } else { words.iter().map(PathBuf::from).collect() }
}

/// The text of a file of records, which is written once it is whole.
pub struct Saved {
    path: PathBuf,
    pub format: Format,
    pub text: String,
}

impl Saved {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Saved, Error> {
        // The shell may have made stdin of the same file.
        let inputs =
            inputs.iter().map(|input| if input == Path::new("-") { "/dev/stdin".into() } else { input.clone() });
        check_outputs(&[path.into()], &inputs.collect::<Vec<_>>(), None)?;
        Ok(Saved { path: path.into(), format: Format::of_path(path)?, text: String::new() })
    }

    /// What was read is kept even if the rest was not. Where that is nothing, an earlier file stays.
    pub fn write(self) -> Result<(), Error> {
        if self.text.is_empty() { Ok(()) } else { Ok(tavola_store::write(&self.path, self.text.as_bytes())?) }
    }
}
