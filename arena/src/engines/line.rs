//! Lines of a protocol, of which no more is kept than any command or response needs.

use std::io::{self, BufRead};

use tavola_env::Error;

use super::Protocol;

/// The most bytes that a command or a response may have.
pub const LONGEST: usize = 64 << 10;

/// A line, or the first [`LONGEST`] bytes of one.
pub struct Line {
    /// Without control characters, and with spaces for tabs.
    pub text: String,
    pub bytes: usize,
    pub is_whole: bool,
}

/// `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead, protocol: Protocol) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    let mut has_ended = false;
    for byte in io::Read::bytes(input).take(LONGEST) {
        let byte = byte?;
        line.push(byte);
        has_ended = byte == b'\n' || (byte == b'\r' && protocol == Protocol::Gomocup);
        if has_ended {
            break;
        }
    }
    let bytes = line.len();
    let text = String::from_utf8_lossy(&line).replace('\t', " ").replace(char::is_control, "");
    Ok((bytes > 0).then_some(Line { text, bytes, is_whole: has_ended || bytes < LONGEST }))
}

/// A controller's next line. The rest of one that is too long is dropped.
pub fn read_command(input: &mut impl BufRead, protocol: Protocol) -> Result<Option<Line>, Error> {
    let unreadable = |error| Error::Failure(format!("cannot read the commands: {error}"));
    let line = read_line(input, protocol).map_err(unreadable)?;
    if line.as_ref().is_some_and(|line| !line.is_whole) {
        input.skip_until(b'\n').map_err(unreadable)?;
    }
    Ok(line)
}

/// The first word, and what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
