//! A position that is being put together. On the way it may be impossible.

use std::fmt;

use super::{Diagram, PieceKind, text};
use crate::scene::{Colour, Piece, Point, Scene, SpotId};
use crate::{InputError, Player, Position, Rules};

pub struct Sketch {
    rules: Rules,
    diagram: Diagram,
}

impl Sketch {
    /// From a position's word.
    pub fn parse(rules: &Rules, word: &str) -> Result<Sketch, InputError> {
        Ok(Sketch { rules: rules.clone(), diagram: Diagram::parse(rules.legend()?, word)? })
    }

    pub fn of(position: &Position) -> Result<Sketch, InputError> {
        Sketch::parse(position.rules(), &position.word()?)
    }

    pub fn kinds(&self) -> &[PieceKind] {
        &self.diagram.legend.kinds
    }

    pub fn mover(&self) -> Player {
        self.diagram.mover()
    }

    pub fn set_mover(&mut self, mover: Player) {
        self.diagram.set_mover(mover);
    }

    /// Takes every piece off, and forgets the fields.
    pub fn clear(&mut self) {
        self.diagram.board.fill(None);
        self.diagram.places.clear();
        self.diagram.fields.clear();
    }

    /// The cells of each player's plain pieces.
    pub fn sides(&self) -> [Vec<SpotId>; 2] {
        let board = &self.diagram.board;
        PieceKind::LETTERS.map(|letter| (0..board.len()).filter(|&cell| board[cell] == Some(letter)).collect())
    }

    /// What stands on a cell.
    pub fn letter_on(&self, cell: SpotId) -> Option<char> {
        *self.diagram.board.get(cell)?
    }

    /// Puts a piece on a cell, or empties it.
    pub fn put(&mut self, letter: Option<char>, cell: SpotId) -> Result<(), InputError> {
        letter.into_iter().try_for_each(|letter| text::check_letter(&self.diagram.legend, letter))?;
        if !self.diagram.legend.rows.iter().any(|row| row.contains(&cell)) {
            return Err(InputError::new("that is no cell of the board; choose one that is"));
        }
        self.diagram.board[cell] = letter;
        Ok(())
    }

    /// On a table, takes off the piece at a point of the scene, or else puts one there.
    pub fn toggle_at(&mut self, letter: Option<char>, point: Point) -> Result<(), InputError> {
        const REACH: f64 = 0.6;
        letter.into_iter().try_for_each(|letter| text::check_letter(&self.diagram.legend, letter))?;
        let Some(table) = self.rules.start().scene().table else {
            return Err(InputError::new("this game's pieces stand on cells; choose one"));
        };
        let [x, y] = point.map(|along| (f64::from(along) * table.unit * 10.0).round() / 10.0);
        let places = &mut self.diagram.places;
        match places.iter().position(|(_, at)| libm::hypot(at[0] - x, at[1] - y) < REACH * table.unit) {
            Some(index) => drop(places.remove(index)),
            None => places.extend(letter.map(|letter| (letter, [x, y]))),
        }
        Ok(())
    }

    pub fn position(&self) -> Result<Position, InputError> {
        self.rules.set_up(self.diagram.clone())
    }

    /// The position's picture. Where it is impossible, its pieces are plain discs with their letters.
    pub fn scene(&self) -> Scene {
        if let Ok(position) = self.position() {
            return position.scene();
        }
        let start = self.rules.start().scene();
        let Scene { sides, spots, lines, inlays, labels, table, .. } = start;
        let mut scene = Scene { spots, lines, inlays, labels, table, ..Scene::new(sides) };
        let Diagram { legend, board, places, .. } = &self.diagram;
        let owner = |letter| legend.kind(letter).and_then(|kind| kind.owner);
        let text = |letter: char| (!PieceKind::LETTERS.contains(&letter)).then(|| letter.to_string());
        for (cell, letter) in board.iter().enumerate().filter_map(|(cell, letter)| Some((cell, (*letter)?))) {
            scene.put(cell, owner(letter)).text = text(letter);
        }
        let unit = scene.table.as_ref().map_or(1.0, |table| table.unit);
        scene.pieces.extend(places.iter().map(|&(letter, place)| {
            let colour = owner(letter).map_or(Colour::Red, |owner| sides[owner.index()].colour);
            Piece { size: 1.0, ..Piece::new(place.map(|along| (along / unit) as f32), owner(letter), colour) }
        }));
        scene
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagram.fmt(f)
    }
}
