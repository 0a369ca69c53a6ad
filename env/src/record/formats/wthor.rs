//! The French federation's binary archive of Othello games: a header of 16 bytes, and 68 for each game.

use std::io::{BufRead, BufReader, Read};

use super::{bad_step, foreign};
use crate::{InputError, Outcome, Record, RecordParser};

const HEADER: usize = 16;
const GAME: usize = 68;
/// Where a game has Black's discs, and its first move.
const SCORE: usize = 6;
const MOVES: usize = 8;

/// It begins with the file's century, year, month and day, and no text begins with such bytes.
pub fn is_header(head: &[u8]) -> bool {
    matches!(head, [19..=21, 0..=99, 1..=12, 1..=31, ..])
}

pub struct Games<R> {
    source: BufReader<R>,
    left: u32,
}

impl<R: Read> Games<R> {
    pub fn new(source: R) -> Result<Games<R>, InputError> {
        let mut games = Games { source: BufReader::new(source), left: 0 };
        games.read_header().map(|()| games)
    }

    fn read_header(&mut self) -> Result<(), InputError> {
        let mut header = [0; HEADER];
        self.source.read_exact(&mut header).map_err(|_| cut_short())?;
        let [_, _, _, _, a, b, c, d, names_low, names_high, _, _, size, kind, _, _] = header;
        self.left = match (size, kind) {
            _ if !is_header(&header) => {
                Err(InputError::new("more follows than this WTHOR file counts; download it again"))
            }
            _ if [names_low, names_high] != [0; 2] && kind == 0 => {
                Err(foreign::refusal("WTHOR's list of players or tournaments; give a .wtb file"))
            }
            (0 | 8, 0) => Ok(u32::from_le_bytes([a, b, c, d])),
            _ => Err(foreign::refusal("a WTHOR file of puzzles, or of another board than 8 by 8")),
        }?;
        Ok(())
    }

    /// The outer error ends the reading.
    pub fn next_game(&mut self, parser: &mut RecordParser) -> Result<Option<Result<Record, InputError>>, InputError> {
        // Files may have been joined.
        while self.left == 0 {
            if self.source.fill_buf().is_ok_and(<[u8]>::is_empty) {
                return Ok(None);
            }
            self.read_header()?;
        }
        self.left -= 1;
        let mut game = [0; GAME];
        self.source.read_exact(&mut game).map_err(|_| cut_short())?;
        Ok(Some(read(parser, &game)))
    }
}

fn cut_short() -> InputError {
    InputError::new("this WTHOR file is cut short; download it again")
}

fn read(parser: &mut RecordParser, game: &[u8; GAME]) -> Result<Record, InputError> {
    let mut record = Record::new(&parser.rules_with("othello", &[("size", "8".into())])?);
    for &cell in game[MOVES..].iter().take_while(|&&cell| cell != 0) {
        let (rank @ 1..=8, file @ 1..=8) = (cell / 10, cell % 10) else {
            return Err(bad_step(&record, &cell.to_string(), "is no cell; the file is damaged"));
        };
        record.push_written(&format!("{}{rank}", char::from(b'a' + file - 1)))?;
    }
    record.set_result(Outcome::by_score([game[SCORE].into(), 32]));
    Ok(record)
}
