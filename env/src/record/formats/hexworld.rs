//! Links to HexWorld's board: `https://hexworld.org/board/#11c1,b4:sh4:rb`. After the size and the looks come the
//! moves, and after a second comma those that follow the position on view.

use super::{bad_step, mirrored};
use crate::{Cause, InputError, Outcome, Player, Record, RecordParser};

const SITE: &str = "hexworld.org/";

pub fn is_link(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.to_ascii_lowercase().contains(SITE))
}

pub fn read(parser: &mut RecordParser, line: &str) -> Result<Record, InputError> {
    let link = line.split_whitespace().next().unwrap_or_default().trim_end_matches(['"', '>', '.']);
    let link = link.replace("%3A", ":").replace("%2C", ",");
    let game = link.split_once('#').map_or("", |(_, game)| game);
    let (board, moves) = game.split_once(',').unwrap_or((game, ""));
    let mut sides = board.split(|c: char| !c.is_ascii_digit() && c != 'x').next().unwrap_or_default().split('x');
    let size = sides.next().filter(|size| !size.is_empty()).unwrap_or("11");
    if sides.any(|other| other != size) {
        return Err(InputError::new("this link's board is not square, and Tavola's Hex is"));
    }
    let mut options = vec![("size", size.to_string())];
    options.extend(moves.to_lowercase().contains(":s").then(|| ("swap", "true".into())));
    let mut record = Record::new(&parser.rules_with("hex", &options)?);
    let moves = moves.replace(',', "");
    let mut rest = moves.as_str();
    let mut are_exchanged = false;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let length = match first {
            ':' if after.starts_with(['r', 'f']) => 3,
            ':' => 2,
            _ => rest.len() - after.trim_start_matches(|c: char| c.is_ascii_digit()).len(),
        };
        let word;
        (word, rest) = rest.split_at_checked(length).unwrap_or((rest, ""));
        match word {
            ":s" | ":S" => {
                record.push_written("swap")?;
                are_exchanged = word == ":S";
            }
            ":rb" | ":rw" | ":fb" | ":fw" => {
                let winner = Player::BOTH[usize::from(word.ends_with('b') != are_exchanged)];
                record.claim(Outcome::Win(winner), word.starts_with(":r"));
            }
            ":p" => return Err(bad_step(&record, word, "is a pass, which Hex does not have")),
            _ => {
                let image = mirrored(record.rules(), &word.to_lowercase()).filter(|_| are_exchanged);
                record.push_written(image.as_deref().unwrap_or(word))?;
            }
        }
    }
    Ok(record)
}

pub fn write(record: &Record) -> String {
    let size = record.rules().encoding().layout().grid.files;
    let moves = record.steps().concat().replace("swap", ":s");
    let ending = match record.open_claim().map(|claim| claim.outcome) {
        Some(Outcome::Win(winner)) => {
            format!(
                ":{}{}",
                if record.cause() == Some(Cause::Resignation) { 'r' } else { 'f' },
                ['w', 'b'][winner.index()]
            )
        }
        _ => String::new(),
    };
    format!("https://{SITE}board/#{size}c1,{moves}{ending}")
}
