//! A position as pieces and named fields, which is what a game writes and reads. It prints as one word, such as
//! `@3/1x1/o2:x:turns=2`: the board, the side to move, and the fields that do not have their usual values.

mod legend;
mod sketch;
mod text;

use std::sync::Arc;

pub(crate) use legend::Legend;
pub use legend::PieceKind;
pub use sketch::Sketch;

use crate::geometry::{Cell, CellSet};
use crate::{Flow, InputError, Player};

/// What a position's word begins with. No step does.
pub const MARK: char = '@';

pub fn is_position(word: &str) -> bool {
    word.trim_start().starts_with(MARK)
}

/// Refuses a position unless the condition holds. `rule` says what is true of every real one.
pub fn require(holds: bool, rule: impl std::fmt::Display) -> Result<(), InputError> {
    if holds { Ok(()) } else { Err(impossible(rule)) }
}

pub fn impossible(rule: impl std::fmt::Display) -> InputError {
    InputError::new(format!("this position is impossible: {rule}"))
}

/// What [`Game::write_position`](crate::Game::write_position) fills in, and what
/// [`Game::read_position`](crate::Game::read_position) takes apart. A field that the game does not take is refused.
#[derive(Clone)]
pub struct Diagram {
    legend: Arc<Legend>,
    board: Letters,
    /// In a game without cells, each piece's letter and place.
    places: Vec<(char, [f64; 2])>,
    mover: Option<Player>,
    fields: Vec<(String, String)>,
    /// The names that the game has asked for, for a message.
    asked: Vec<String>,
    pub(crate) turns: u32,
    pub(crate) is_over: bool,
}

/// The letter on each cell.
type Letters = Vec<Option<char>>;

fn put(board: &mut Letters, letter: char, cells: impl IntoIterator<Item = Cell>) {
    cells.into_iter().for_each(|cell| board[cell] = Some(letter));
}

fn cells_with<const WORDS: usize>(board: &Letters, letter: char) -> CellSet<WORDS> {
    (0..board.len()).filter(|&cell| board[cell] == Some(letter)).collect()
}

/// Writing.
impl Diagram {
    pub(crate) fn new(legend: Arc<Legend>) -> Diagram {
        let board = legend.empty_board();
        let (places, fields, asked) = Default::default();
        Diagram { legend, board, places, mover: None, fields, asked, turns: 0, is_over: false }
    }

    pub fn set_mover(&mut self, mover: Player) {
        self.mover = Some(mover);
    }

    /// Puts player 0's pieces as `x` and player 1's as `o`, and names the mover.
    pub fn set_sides(&mut self, pieces: [impl IntoIterator<Item = Cell>; 2], mover: Player) {
        PieceKind::LETTERS.into_iter().zip(pieces).for_each(|(letter, cells)| self.put(letter, cells));
        self.set_mover(mover);
    }

    /// Puts one of the game's [kinds of piece](crate::Game::piece_kinds) on these cells, in place of what is there.
    pub fn put(&mut self, letter: char, cells: impl IntoIterator<Item = Cell>) {
        put(&mut self.board, letter, cells);
    }

    #[doc(hidden)]
    pub fn put_at(&mut self, letter: char, place: [f64; 2]) {
        self.places.push((letter, place));
    }

    pub fn set_flag(&mut self, name: &str, on: bool) {
        self.fields.extend(on.then(|| (name.into(), String::new())));
    }

    /// Writes nothing if there are none.
    pub fn set_numbers(&mut self, name: &str, numbers: impl IntoIterator<Item = impl Into<i64>>) {
        self.set_words(name, numbers.into_iter().map(|number| number.into().to_string()));
    }

    /// Writes nothing for 0.
    pub fn set_count(&mut self, name: &str, count: impl Into<i64>) {
        self.set_numbers(name, Some(count.into()).filter(|&count| count != 0));
    }

    /// A count for each player. Writes nothing if both are 0.
    pub fn set_counts(&mut self, name: &str, counts: [impl Into<i64>; 2]) {
        self.set_numbers(name, Some(counts.map(Into::into)).filter(|&counts| counts != [0; 2]).into_iter().flatten());
    }

    /// Writes nothing if there are none.
    pub fn set_cells(&mut self, name: &str, cells: impl IntoIterator<Item = Cell>) {
        let legend = Arc::clone(&self.legend);
        self.set_words(name, cells.into_iter().map(|cell| legend.name(cell).into()));
    }

    /// A further board of both players' pieces.
    pub fn set_board(&mut self, name: &str, pieces: [impl IntoIterator<Item = Cell>; 2]) {
        let mut board = self.legend.empty_board();
        PieceKind::LETTERS.into_iter().zip(pieces).for_each(|(letter, cells)| put(&mut board, letter, cells));
        self.set_words(name, [text::board_text(&self.legend, &board)]);
    }

    pub(crate) fn set_words(&mut self, name: &str, words: impl IntoIterator<Item = String>) {
        let words: Vec<String> = words.into_iter().collect();
        self.fields.extend((!words.is_empty()).then(|| (name.into(), words.join("+"))));
    }

    /// Whether the game's own rules have ended it, for a state that does not show that.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub(crate) fn is_written(&self) -> bool {
        self.mover.is_some()
    }
}

/// Reading.
impl Diagram {
    pub fn mover(&self) -> Player {
        self.mover.unwrap_or(Player::Zero)
    }

    /// The cells of `x` and of `o`.
    pub fn sides<const WORDS: usize>(&self) -> [CellSet<WORDS>; 2] {
        PieceKind::LETTERS.map(|letter| self.cells_with(letter))
    }

    pub fn cells_with<const WORDS: usize>(&self, letter: char) -> CellSet<WORDS> {
        cells_with(&self.board, letter)
    }

    #[doc(hidden)]
    pub fn places_of(&self, letter: char) -> Vec<[f64; 2]> {
        self.places.iter().filter(|piece| piece.0 == letter).map(|piece| piece.1).collect()
    }

    pub fn flag(&mut self, name: &str) -> Result<bool, InputError> {
        match self.take(name) {
            Some(value) if !value.is_empty() => Err(bad_field(name, "no value")),
            value => Ok(value.is_some()),
        }
    }

    /// Any number of them, each up to `most`.
    pub fn numbers(&mut self, name: &str, most: usize) -> Result<Vec<usize>, InputError> {
        let read = |word: &String| word.parse().ok().filter(|&number| number <= most);
        let numbers: Option<_> = self.words(name).iter().map(read).collect();
        numbers.ok_or_else(|| bad_field(name, format_args!("whole numbers from 0 to {most}")))
    }

    pub fn number(&mut self, name: &str, most: usize) -> Result<Option<usize>, InputError> {
        match self.numbers(name, most).as_deref() {
            Ok(numbers @ ([] | [_])) => Ok(numbers.first().copied()),
            _ => Err(bad_field(name, format_args!("a whole number from 0 to {most}"))),
        }
    }

    pub fn count(&mut self, name: &str, most: usize) -> Result<usize, InputError> {
        Ok(self.number(name, most)?.unwrap_or(0))
    }

    pub fn counts(&mut self, name: &str, most: usize) -> Result<[usize; 2], InputError> {
        match self.numbers(name, most).as_deref() {
            Ok([]) => Ok([0; 2]),
            Ok(&[zero, one]) => Ok([zero, one]),
            _ => Err(bad_field(name, format_args!("a number from 0 to {most} for each side, as in `{name}=1+0`"))),
        }
    }

    pub fn cells<const WORDS: usize>(&mut self, name: &str) -> Result<CellSet<WORDS>, InputError> {
        let cells: Option<_> = self.words(name).iter().map(|word| self.legend.cell(word)).collect();
        cells.ok_or_else(|| bad_field(name, "the names of cells, joined by `+`"))
    }

    pub fn board<const WORDS: usize>(&mut self, name: &str) -> Result<Option<[CellSet<WORDS>; 2]>, InputError> {
        let Some(text) = self.take(name) else { return Ok(None) };
        let board = text::parse_board(&self.legend, &text).map_err(|error| error.at(format_args!("`{name}`")))?;
        Ok(Some(PieceKind::LETTERS.map(|letter| cells_with(&board, letter))))
    }

    /// Raises the count of turns to what the pieces show, in a game with a turn limit, and gives that count.
    pub fn turns_at_least(&mut self, turns: usize) -> u32 {
        self.turns = self.turns.max(turns as u32);
        self.turns
    }

    /// How the game stands if each player has or has not `won`, by a move of their own. `what` names such a win.
    pub fn won(&self, won: [bool; 2], what: &str) -> Result<Option<Flow>, InputError> {
        let mover = self.mover();
        require(won != [true; 2], format_args!("both sides have {what}"))?;
        require(!won[mover.index()], format_args!("the side to move has {what} already; give the move to the other"))?;
        Ok(won[mover.other().index()].then_some(Flow::win(mover.other())))
    }

    pub(crate) fn words(&mut self, name: &str) -> Vec<String> {
        self.take(name).map_or_else(Vec::new, |value| value.split('+').map(String::from).collect())
    }

    fn take(&mut self, name: &str) -> Option<String> {
        self.asked.push(name.into());
        Some(self.fields.remove(self.fields.iter().position(|(known, _)| known == name)?).1)
    }

    pub(crate) fn check_all_taken(&self) -> Result<(), InputError> {
        let Some((name, _)) = self.fields.first() else { return Ok(()) };
        let known = if self.asked.is_empty() {
            "leave it out".into()
        } else {
            format!("it may have {}", self.asked.join(", "))
        };
        Err(InputError::new(format!("this position has no field {}; {known}", InputError::quote(name))))
    }
}

fn bad_field(name: &str, takes: impl std::fmt::Display) -> InputError {
    InputError::new(format!("the position's `{name}` takes {takes}"))
}
