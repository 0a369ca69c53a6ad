//! A diagram as one word.

use std::fmt;
use std::sync::Arc;

use super::{Diagram, Legend, Letters, MARK, PieceKind};
use crate::{InputError, Player};

/// The most bytes that a position may have.
const LONGEST: usize = 4096;
/// The board of a table with nothing on it.
const NO_PLACES: &str = "-";

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<String> = self.places.iter().map(|(letter, [x, y])| format!("{letter}{x}_{y}")).collect();
        let board = match &places[..] {
            _ if !self.legend.rows.is_empty() => board_text(&self.legend, &self.board),
            [] => NO_PLACES.into(),
            places => places.join("/"),
        };
        write!(f, "{MARK}{board}:{}", PieceKind::LETTERS[self.mover().index()])?;
        self.fields.iter().try_for_each(|(name, value)| match value.is_empty() {
            true => write!(f, ":{name}"),
            false => write!(f, ":{name}={value}"),
        })
    }
}

impl Diagram {
    pub(crate) fn parse(legend: Arc<Legend>, word: &str) -> Result<Diagram, InputError> {
        if word.len() > LONGEST {
            return Err(InputError::new(format!("a position may have at most {LONGEST} bytes; is it the right text?")));
        }
        let word = word.trim().to_lowercase();
        let mut parts = word.strip_prefix(MARK).unwrap_or(&word).split(':');
        let mut diagram = Diagram::new(legend);
        match parts.next().unwrap_or_default() {
            board if !diagram.legend.rows.is_empty() => diagram.board = parse_board(&diagram.legend, board)?,
            NO_PLACES => {}
            places => {
                diagram.places =
                    places.split('/').map(|text| parse_place(&diagram.legend, text)).collect::<Result<_, _>>()?;
            }
        }
        diagram.set_mover(match parts.next() {
            Some("x" | "0") => Player::Zero,
            Some("o" | "1") => Player::One,
            _ => return Err(InputError::new("the position names no side to move; put `:x` or `:o` after its board")),
        });
        for field in parts.filter(|field| !field.is_empty()) {
            let (name, value) = field.split_once('=').unwrap_or((field, ""));
            if diagram.fields.iter().any(|(known, _)| known == name) {
                return Err(InputError::new(format!("the position has {} twice; keep one", InputError::quote(name))));
            }
            diagram.fields.push((name.into(), value.into()));
        }
        Ok(diagram)
    }
}

pub fn board_text(legend: &Legend, board: &Letters) -> String {
    let row_text = |row: &Vec<usize>| -> String {
        let runs = row.chunk_by(|&a, &b| board[a].is_none() && board[b].is_none());
        runs.map(|run| board[run[0]].map_or_else(|| run.len().to_string(), String::from)).collect()
    };
    legend.rows.iter().map(row_text).collect::<Vec<_>>().join("/")
}

pub fn parse_board(legend: &Legend, text: &str) -> Result<Letters, InputError> {
    let (given, wanted) = (text.split('/').count(), legend.rows.len());
    if given != wanted {
        return Err(InputError::new(format!(
            "the position's board has {given} rows, and this game's has {wanted}; put a `/` between rows, and check \
             the game's options"
        )));
    }
    let mut board = legend.empty_board();
    for (number, (row, mut text)) in (1..).zip(legend.rows.iter().zip(text.split('/'))) {
        let mut filled = 0usize;
        while let Some(first) = text.chars().next() {
            let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
            if digits == 0 && !matches!(first, '.' | '-') {
                check_letter(legend, first)?;
                row.get(filled).inspect(|&&cell| board[cell] = Some(first));
            }
            filled += if digits == 0 { 1 } else { text[..digits].parse().unwrap_or(u16::MAX).into() };
            text = &text[digits.max(first.len_utf8())..];
        }
        if filled != row.len() {
            let cells = row.len();
            return Err(InputError::new(format!("row {number} of the position has {filled} cells; it needs {cells}")));
        }
    }
    Ok(board)
}

fn parse_place(legend: &Legend, text: &str) -> Result<(char, [f64; 2]), InputError> {
    let mut letters = text.chars();
    let letter = letters.next();
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let place = letters.as_str().split_once('_').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    let Some((letter, place)) = letter.zip(place) else {
        let text = InputError::quote(text);
        return Err(InputError::new(format!("{text} is no piece; write its letter and its place, as in `x1.5_-20`")));
    };
    check_letter(legend, letter).map(|()| (letter, place))
}

pub fn check_letter(legend: &Legend, letter: char) -> Result<(), InputError> {
    legend.kind(letter).map(drop).ok_or_else(|| {
        let letters: Vec<String> = legend.kinds.iter().map(|kind| kind.letter.into()).collect();
        let letter = InputError::quote(&letter.to_string());
        InputError::new(format!("this game has no piece {letter}; its pieces are {}", letters.join(" ")))
    })
}
