//! Text files as editors save them: with or without a byte order mark, in UTF-8, UTF-16 or Latin-1, with any line ends.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use tavola_env::{Error, InputError};

use crate::failure;

/// The whole text of a file of at most `most` bytes, with each line ended by `\n`.
pub fn read_text(path: &Path, most: u64) -> Result<String, Error> {
    let lines = Lines::new(Cursor::new(crate::read(path, most)?), path);
    lines.map(|line| line.map(|line| line + "\n")).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Bytes,
    Utf16 { big_endian: bool },
}

/// The lines of a file, without their ends. Each is given as soon as it is complete, so a program on the other end of
/// a pipe can wait for its answer. After an error there are no more.
pub struct Lines {
    source: Box<dyn BufRead + Send>,
    path: PathBuf,
    encoding: Option<Encoding>,
    number: u64,
    after_carriage_return: bool,
    ended: bool,
}

impl Lines {
    /// The most bytes that a line may have; in UTF-16, twice as many.
    pub const LONGEST: usize = 4 << 20;

    /// Opens a file, or stdin for `-`.
    pub fn open(path: &Path) -> Result<Lines, Error> {
        if path == Path::new("-") {
            return Ok(Lines::new(io::stdin(), Path::new("stdin")));
        }
        Ok(Lines::new(File::open(path).map_err(|error| failure("read", path, &error))?, path))
    }

    /// `path` is what messages call the source.
    pub fn new(source: impl Read + Send + 'static, path: &Path) -> Lines {
        let source = Box::new(BufReader::new(source));
        Lines { source, path: path.into(), encoding: None, number: 0, after_carriage_return: false, ended: false }
    }

    /// The file and the number of the line last given, for [`InputError::at`].
    pub fn place(&self) -> String {
        format!("{}, line {}", self.path.display(), self.number)
    }

    fn byte(&mut self) -> Result<Option<u8>, Error> {
        self.source.by_ref().bytes().next().transpose().map_err(|error| failure("read", &self.path, &error))
    }

    /// Tells the encoding by the first two bytes, and puts them back.
    fn detect(&mut self) -> Result<Encoding, Error> {
        let mut head = Vec::from_iter(self.byte()?);
        // A lone line end is a whole line, and must not wait for more.
        if head.first().is_some_and(|&first| first != b'\n') {
            head.extend(self.byte()?);
        }
        let encoding = match head[..] {
            [0xfe, 0xff] | [0, _] => Encoding::Utf16 { big_endian: true },
            [0xff, 0xfe] | [_, 0] => Encoding::Utf16 { big_endian: false },
            _ => Encoding::Bytes,
        };
        let rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
        self.source = Box::new(Cursor::new(head).chain(rest));
        Ok(*self.encoding.insert(encoding))
    }

    fn unit(&mut self, encoding: Encoding) -> Result<Option<u16>, Error> {
        let Some(first) = self.byte()? else { return Ok(None) };
        let Encoding::Utf16 { big_endian } = encoding else { return Ok(Some(first.into())) };
        let pair = [first, self.byte()?.ok_or_else(|| self.refusal(NOT_TEXT))?];
        Ok(Some(if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }))
    }

    fn line(&mut self) -> Result<Option<String>, Error> {
        let encoding = self.encoding.map_or_else(|| self.detect(), Ok)?;
        self.number += 1;
        let mut units = Vec::new();
        loop {
            let unit = self.unit(encoding)?;
            match (unit, std::mem::replace(&mut self.after_carriage_return, unit == Some(0x0d))) {
                (Some(0x0a), true) => {}
                (Some(0x0a | 0x0d), _) => break,
                (Some(0), _) => return Err(self.refusal(NOT_TEXT)),
                (Some(_), _) if units.len() == Lines::LONGEST => {
                    let most = Lines::LONGEST >> 20;
                    return Err(self.refusal(&format!("the line is longer than {most} MiB; is it the right file?")));
                }
                (Some(unit), _) => units.push(unit),
                (None, _) if units.is_empty() => return Ok(None),
                (None, _) => {
                    self.ended = true;
                    break;
                }
            }
        }
        let line = match encoding {
            Encoding::Utf16 { .. } => String::from_utf16(&units).map_err(|_| self.refusal(NOT_TEXT))?,
            Encoding::Bytes => String::from_utf8(units.iter().map(|&unit| unit as u8).collect())
                .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect()),
        };
        // Files that were joined have a mark in the middle.
        Ok(Some(line.trim_start_matches('\u{feff}').into()))
    }

    fn refusal(&self, cause: &str) -> Error {
        InputError::new(cause).at(self.place()).into()
    }
}

const NOT_TEXT: &str = "this is not text; save the file as UTF-8";

impl Iterator for Lines {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Result<String, Error>> {
        if self.ended {
            return None;
        }
        let line = self.line().transpose();
        self.ended |= !matches!(line, Some(Ok(_)));
        line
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
        let expected = ["perché", "", "c3"];
        for text in ["perché\n\nc3", "perché\r\n\r\nc3\r\n", "perché\r\rc3\r"] {
            let mut files = vec![text.chars().map(|c| c as u8).collect::<Vec<u8>>()];
            for text in [text.to_string(), format!("\u{feff}{text}")] {
                files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
                files.push(text.into_bytes());
            }
            for file in files {
                assert_eq!(lines(Cursor::new(file.clone())).unwrap(), expected, "{file:?}");
            }
        }
    }

    #[test]
    fn an_endless_line_is_refused_by_its_number() {
        let error = lines(b"short\n".chain(io::repeat(b'a'))).unwrap_err();
        assert!(error.starts_with("games.txt, line 2: the line is longer than 4 MiB"), "{error}");
    }

    #[test]
    fn binary_files_and_broken_utf16_are_refused() {
        for file in [&b"PK\x03\x04\0\0"[..], b"\xff\xfea\0b", b"\xff\xfe\0\xd8a\0", b"\xff\xfe\0\0a\0\0\0"] {
            assert_eq!(lines(file), Err(format!("games.txt, line 1: {NOT_TEXT}")));
        }
    }

    #[test]
    fn a_line_is_given_without_reading_past_its_end() {
        struct Silent;
        impl Read for Silent {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("this read would block")
            }
        }
        for (sent, line) in [(&b"\n"[..], ""), (b"a\n", "a"), (b"hex\r", "hex"), (b"\xff\xfea\0\n\0", "a")] {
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
