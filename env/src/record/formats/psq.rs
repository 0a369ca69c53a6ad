//! Piskvork's games of Gomoku: a header with the size, and then `x,y,milliseconds` from 1 at the top left.

use super::bad_step;
use crate::{InputError, Record, RecordParser};

const HEADER: &str = "Piskvorky";

pub fn is_header(line: &str) -> bool {
    line.trim_start_matches(['\u{feff}', ' '])
        .get(..HEADER.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}

fn pair(text: &str, between: [char; 2]) -> Option<[usize; 2]> {
    let mut numbers = text.split(between).map(|number| number.trim().parse().ok());
    Some([numbers.next()??, numbers.next()??])
}

pub fn read(parser: &mut RecordParser, text: &str) -> Result<Record, InputError> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let size = lines.next().and_then(|header| pair(header.get(HEADER.len()..)?.split(',').next()?, ['x', 'X']));
    let Some([size, _]) = size.filter(|[files, ranks]| files == ranks) else {
        return Err(InputError::new("the header gives no square board; one is as in `Piskvorky 15x15, 11:11, 0`"));
    };
    let mut record = Record::new(&parser.rules_with("gomoku", &[("size", size.to_string())])?);
    let grid = record.rules().encoding().layout().grid;
    let mut lines = lines.map(|line| (line, pair(line, [','; 2]))).peekable();
    while let Some((line, Some([x, y]))) = lines.next_if(|(_, point)| point.is_some()) {
        if !(1..=size).contains(&x) || !(1..=size).contains(&y) {
            return Err(bad_step(&record, line, &format!("is off the board; count from 1 to {size}")));
        }
        record
            .push_written(&grid.name(grid.cell(x - 1, size - y)))
            .map_err(|error| error.at(InputError::quote(line)))?;
    }
    // The players' names and the tournament's follow, in no fixed order. Mere numbers among them are a damaged move.
    let is_move = |line: &str| {
        let numbers = line.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        numbers.count() > 1 && !line.contains(char::is_alphabetic)
    };
    match lines.find(|(line, _)| is_move(line)) {
        Some((line, None)) => Err(bad_step(&record, line, "is no move; one is as in `8,8,0`")),
        Some((line, _)) if line.split(',').count() == 3 => {
            Err(bad_step(&record, line, "follows a line that is no move"))
        }
        _ => Ok(record),
    }
}

pub fn write(record: &Record) -> String {
    let grid = record.rules().encoding().layout().grid;
    let point =
        |token: &String| format!("{},{},0\n", grid.file(grid.at(token)) + 1, grid.ranks - grid.rank(grid.at(token)));
    format!("{HEADER} {0}x{0}, 11:11, 0\n{1}-1", grid.files, record.steps().iter().map(point).collect::<String>())
}
