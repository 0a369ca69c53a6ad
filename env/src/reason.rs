//! Why a game has ended, in the game's own words.

use crate::Outcome;
use crate::geometry::{Cell, Grid};
use crate::scene::{Side, SpotId};

/// Words to follow "Black won: ", and the spots that show it. The past tense suits a side's name of either number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    subject: Subject,
    words: String,
    pub(crate) spots: Vec<SpotId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subject {
    None,
    Winner,
    Loser,
}

impl Reason {
    /// Such as "five in a row".
    pub fn new(words: impl Into<String>) -> Reason {
        Reason { subject: Subject::None, words: words.into(), spots: Vec::new() }
    }

    /// What follows the winner's name, such as "took every piece".
    pub fn winner(words: impl Into<String>) -> Reason {
        Reason { subject: Subject::Winner, ..Reason::new(words) }
    }

    /// What follows the loser's name, such as "had no move".
    pub fn loser(words: impl Into<String>) -> Reason {
        Reason { subject: Subject::Loser, ..Reason::new(words) }
    }

    pub fn marking(self, spots: impl IntoIterator<Item = SpotId>) -> Reason {
        Reason { spots: spots.into_iter().collect(), ..self }
    }

    /// Marks some cells, and says where they are: on a rank, on a file, or by their names.
    pub fn on(self, grid: Grid, cells: impl IntoIterator<Item = Cell>) -> Reason {
        let marked = self.marking(cells);
        let share =
            |line: fn(Grid, Cell) -> usize| marked.spots.windows(2).all(|two| line(grid, two[0]) == line(grid, two[1]));
        let place = match marked.spots[..] {
            [first, _, ..] if share(Grid::rank) => format!("rank {}", grid.rank(first) + 1),
            [first, _, ..] if share(Grid::file) => format!("file {}", Grid::file_name(grid.file(first))),
            _ => listed(marked.spots.iter().map(|&cell| grid.name(cell))),
        };
        Reason { words: format!("{} on {place}", marked.words), ..marked }
    }

    pub(crate) fn text(self, sides: [Side; 2], outcome: Outcome) -> String {
        match (self.subject, outcome) {
            (Subject::Winner, Outcome::Win(winner)) => format!("{} {}", sides[winner.index()].name, self.words),
            (Subject::Loser, Outcome::Win(winner)) => format!("{} {}", sides[winner.other().index()].name, self.words),
            (Subject::None, _) => self.words,
            (_, Outcome::Draw) => format!("both sides {}", self.words),
        }
    }
}

/// As in "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match &items[..] {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}
