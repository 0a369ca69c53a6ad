//! Othello's board strings: the 64 cells from a1 by ranks as `X`, `O` or `-`, and then the side to move.

use crate::diagram::{MARK, Sketch};
use crate::{InputError, Position, Record, RecordParser, Rules};

pub const CELLS: usize = 64;

fn letter(cell: char) -> Option<char> {
    match cell.to_ascii_lowercase() {
        'x' | '*' | 'b' => Some('x'),
        'o' | 'w' => Some('o'),
        '-' | '.' | '_' => Some('.'),
        _ => None,
    }
}

/// The cells and the mover, which end where the solutions begin.
fn letters(line: &str) -> Option<Vec<char>> {
    line.split(';').next()?.chars().filter(|&c| !c.is_whitespace() && c != '"').map(letter).collect()
}

/// One that has lost a few cells counts too, so that the message can say so.
pub fn is_board(line: &str) -> bool {
    letters(line).is_some_and(|letters| letters.len() > CELLS / 2 && letters.iter().any(|&letter| letter != '.'))
}

pub fn rules(parser: &mut RecordParser) -> Result<Rules, InputError> {
    let is_reversi = parser.game.as_ref().is_some_and(|game| game.spec().entry().name == "reversi");
    parser.rules_with(if is_reversi { "reversi" } else { "othello" }, &[])
}

pub fn read(rules: &Rules, line: &str) -> Result<Record, InputError> {
    let grid = rules.encoding().layout().grid;
    match letters(line).unwrap_or_default().split_last() {
        Some((mover @ ('x' | 'o'), cells)) if cells.len() == grid.len() => {
            let rows: Vec<String> = cells.chunks(grid.files).map(String::from_iter).collect();
            Record::set_up(rules, &format!("{MARK}{}:{mover}", rows.join("/")))
        }
        _ => Err(InputError::new(format!(
            "a board string has {} cells, each X, O or -, and then X or O for the side to move; this has {} letters in all",
            grid.len(),
            letters(line).map_or(0, |letters| letters.len())
        ))),
    }
}

/// The cells and then the mover, with `black` for the letter of player 0.
pub fn cells_and_mover(position: &Position, black: char) -> Result<(String, char), InputError> {
    let sketch = Sketch::of(position)?;
    let cell = |cell| sketch.letter_on(cell).map_or('-', |letter| if letter == 'x' { black } else { 'O' });
    Ok((position.rules().encoding().layout().grid.cells().map(cell).collect(), [black, 'O'][sketch.mover().index()]))
}

pub fn write(position: &Position) -> Result<String, InputError> {
    cells_and_mover(position, 'X').map(|(cells, mover)| format!("{cells} {mover};"))
}
