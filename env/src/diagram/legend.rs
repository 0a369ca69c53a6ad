//! What a game's diagrams are made of: its rows of cells, and the letters of its pieces.

use serde::Serialize;

use crate::Player;
use crate::geometry::Cell;
use crate::scene::{Scene, Shape};

/// What can stand on a cell of a position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PieceKind {
    /// A lower-case ASCII letter.
    pub letter: char,
    pub owner: Option<Player>,
    /// Without one, it goes by its owner's.
    pub name: String,
}

impl PieceKind {
    pub(crate) const LETTERS: [char; 2] = ['x', 'o'];

    pub fn new(letter: char, owner: impl Into<Option<Player>>, name: impl Into<String>) -> PieceKind {
        PieceKind { letter, owner: owner.into(), name: name.into() }
    }

    /// `x` and `o`, and then these.
    pub fn plain_and(others: impl IntoIterator<Item = PieceKind>) -> Vec<PieceKind> {
        let plain = Player::BOTH.map(|player| PieceKind::new(PieceKind::LETTERS[player.index()], player, ""));
        plain.into_iter().chain(others).collect()
    }
}

pub struct Legend {
    /// In the order of the cells' names. A game on a table has none.
    pub rows: Vec<Vec<Cell>>,
    pub kinds: Vec<PieceKind>,
    names: Vec<String>,
}

impl Legend {
    /// The cells are the scene's spots, so that a position has only those that a player sees, whatever the game's grid.
    pub fn new(scene: &Scene, mut kinds: Vec<PieceKind>) -> Legend {
        let mut spots: Vec<_> =
            scene.spots.iter().filter(|spot| spot.shape != Shape::Tray && scene.table.is_none()).collect();
        let mut names = vec![String::new(); spots.iter().map(|spot| spot.id + 1).max().unwrap_or(0)];
        spots.iter().for_each(|spot| names[spot.id] = spot.name.to_lowercase());
        spots.sort_by_key(|spot| (row_of(&spot.name), &spot.name));
        let rows = spots.chunk_by(|a, b| row_of(&a.name) == row_of(&b.name));
        for kind in kinds.iter_mut().filter(|kind| kind.name.is_empty()) {
            kind.name = kind.owner.map_or("Piece", |owner| scene.sides[owner.index()].name).into();
        }
        Legend { rows: rows.map(|row| row.iter().map(|spot| spot.id).collect()).collect(), kinds, names }
    }

    pub fn empty_board(&self) -> Vec<Option<char>> {
        vec![None; self.names.len()]
    }

    pub fn name(&self, cell: Cell) -> &str {
        &self.names[cell]
    }

    pub fn cell(&self, name: &str) -> Option<Cell> {
        self.names.iter().position(|known| !name.is_empty() && known == name)
    }

    pub fn kind(&self, letter: char) -> Option<&PieceKind> {
        self.kinds.iter().find(|kind| kind.letter == letter)
    }
}

/// The level and the rank in a name such as `c12` or `2a1`.
fn row_of(name: &str) -> [Option<u32>; 2] {
    let mut numbers = name.split(|c: char| !c.is_ascii_digit()).map(|digits| digits.parse().ok());
    [numbers.next().flatten(), numbers.next_back().flatten()]
}
