//! Text files: UTF-8, or UTF-16 with a byte order mark, with any line ends. Other bytes read as U+FFFD.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

/// `source` without its byte order mark, and as UTF-8 if that mark is UTF-16's. Other bytes pass unchanged.
pub fn decode(source: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(source))
}

/// A file, or stdin for `-`, and what messages call it.
pub fn open(path: &Path) -> Result<(Box<dyn Read + Send>, &Path), Error> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), Path::new("stdin")));
    }
    Ok((Box::new(File::open(path).map_err(|cause| Error::io("read", path, cause))?), path))
}

/// The whole text of a file of at most `limit` bytes, with each line ended by `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let lines = Lines::new(io::Cursor::new(crate::read(path, limit)?), path);
    lines.map(|line| line.map(|line| line + "\n")).collect()
}

/// The lines of a file, without their ends. Each is given as soon as it is complete, so a program on the other end of
/// a pipe can wait for its answer. After an error there are no more.
pub struct Lines {
    source: Box<dyn BufRead + Send>,
    path: PathBuf,
    number: u64,
    after_carriage_return: bool,
    ended: bool,
}

impl Lines {
    /// The most bytes that a line may have, as UTF-8.
    pub const LONGEST: usize = 4 << 20;

    /// Opens a file, or stdin for `-`.
    pub fn open(path: &Path) -> Result<Lines, Error> {
        open(path).map(|(source, name)| Lines::new(source, name))
    }

    /// `path` is what messages call the source.
    pub fn new(source: impl Read + Send + 'static, path: &Path) -> Lines {
        let source = Box::new(decode(source));
        Lines { source, path: path.into(), number: 0, after_carriage_return: false, ended: false }
    }

    /// What is typed at the terminal. It is not decoded, as the decoder would hold back a first line of one letter.
    pub fn typed() -> Lines {
        Lines { source: Box::new(BufReader::new(io::stdin())), ..Lines::new(io::empty(), Path::new("stdin")) }
    }

    /// The file and the number of the line last given, for messages.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.path.display(), self.number)
    }

    fn read_line(&mut self) -> Result<Option<String>, Error> {
        self.number += 1;
        let mut line = Vec::new();
        for byte in self.source.by_ref().bytes() {
            let byte = byte.map_err(|cause| Error::io("read", &self.path, cause))?;
            let after_carriage_return = std::mem::replace(&mut self.after_carriage_return, byte == b'\r');
            match byte {
                b'\n' if after_carriage_return => {}
                b'\n' | b'\r' => return Ok(Some(String::from_utf8_lossy(&line).into())),
                _ if line.len() < Lines::LONGEST => line.push(byte),
                _ => return Err(Error::LineTooLong { path: self.path.clone(), line: self.number }),
            }
        }
        self.ended = true;
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into()))
    }
}

impl Iterator for Lines {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Result<String, Error>> {
        if self.ended {
            return None;
        }
        let line = self.read_line();
        self.ended |= line.is_err();
        line.transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(source: impl Read + Send + 'static) -> Result<Vec<String>, String> {
        Lines::new(source, Path::new("games.txt")).collect::<Result<_, _>>().map_err(|error| error.to_string())
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        for text in ["perché\n\nc3", "perché\r\n\r\nc3\r\n", "perché\r\rc3\r"] {
            let marked = format!("\u{feff}{text}");
            let little_endian = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big_endian = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for file in [text.into(), marked.into_bytes(), little_endian, big_endian] {
                assert_eq!(lines(io::Cursor::new(file.clone())).unwrap(), ["perché", "", "c3"], "{file:?}");
            }
        }
    }

    #[test]
    fn a_latin_1_letter_spoils_only_itself() {
        assert_eq!(lines(&b"# perch\xe9\nc3"[..]).unwrap(), ["# perch\u{fffd}", "c3"]);
    }

    #[test]
    fn an_endless_line_is_refused_by_its_number() {
        let error = lines(b"short\n".chain(io::repeat(b'a'))).unwrap_err();
        assert!(error.starts_with("games.txt, line 2: the line is longer than 4 MiB"), "{error}");
    }

    #[test]
    fn a_line_is_given_without_reading_past_its_end() {
        struct Silent;
        impl Read for Silent {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("this read would block")
            }
        }
        for (sent, line) in [(&b"c3\n"[..], "c3"), (b"hex\r", "hex"), (b"\xff\xfea\0\n\0", "a")] {
            assert_eq!(Lines::new(sent.chain(Silent), Path::new("pipe")).next().unwrap().unwrap(), line);
        }
    }

    #[test]
    fn a_whole_file_is_read_with_plain_line_ends() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.toml");
        crate::write(&path, "\u{feff}a = 1\r\nb = 2".as_bytes()).unwrap();
        assert_eq!(read_text(&path, 100).unwrap(), "a = 1\nb = 2\n");
        assert!(read_text(&path, 5).is_err());
    }
}
