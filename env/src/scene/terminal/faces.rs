//! The few characters that stand for a piece or an empty spot, and the legend that explains them.

use super::canvas::Text;
use crate::Player;
use crate::scene::{Colour, Form, Piece, Scene, Shape, Spot, Tone};

const ARROWS: [char; 8] = ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'];

pub struct Faces<'a> {
    pub scene: &'a Scene,
    pub coloured: bool,
}

impl Faces<'_> {
    /// What a spot shows: its pile from the top down, or else what kind of spot it is.
    pub fn spot(&self, spot: &Spot) -> Text {
        let pile: Vec<&Piece> = self.scene.pieces.iter().rev().filter(|piece| piece.spot == Some(spot.id)).collect();
        let arrows = match spot.arrows {
            u8::MAX => "*".into(),
            arrows => (0..8).filter(|way| arrows >> way & 1 == 1).map(|way| ARROWS[way]).collect::<String>(),
        };
        let face = match pile[..] {
            [] if !arrows.is_empty() => Text::default(),
            [] => Text::new(self.empty(spot), None),
            // A bare letter would be lost among the arrows.
            [top, ..] if !arrows.is_empty() => Text::new("[", None).then(self.piece(top)).then(Text::new("]", None)),
            [top, ..] if top.text.is_some() => self.piece(top),
            [top, ..] if pile.len() > 4 => self.piece(top).then(Text::new(&pile.len().to_string(), None)),
            _ => pile.iter().fold(Text::default(), |face, piece| face.then(self.piece(piece))),
        };
        face.then(Text::new(&arrows, None))
    }

    fn empty(&self, spot: &Spot) -> &'static str {
        match (spot.tone, spot.shape) {
            (Tone::Blocked, _) => "#",
            (Tone::Marked, _) => "+",
            (Tone::Of(_), _) => ":",
            (_, Shape::Tray) => "_",
            _ => "·",
        }
    }

    pub fn piece(&self, piece: &Piece) -> Text {
        let ink = Some(ink(piece.colour));
        let mut face = Text::new(&self.body(piece), ink);
        if let Some((form, colour)) = piece.emblem {
            let shape = if matches!(form, Form::Square | Form::Tile) { '■' } else { '●' };
            face = face.then(Text::new(&format!("{}{shape}", initial(colour)), Some(self::ink(colour))));
        }
        face = face.then(Text::new(piece.text.as_deref().unwrap_or(""), ink));
        if piece.active { Text::new("<", None).then(face).then(Text::new(">", None)) } else { face }
    }

    fn body(&self, piece: &Piece) -> String {
        match (piece.form, piece.owner) {
            (Form::King, _) => "K".into(),
            (_, Some(_)) if piece.hollow && self.coloured => "○".into(),
            (_, Some(owner)) if piece.hollow => self.side(owner).to_lowercase(),
            (_, Some(owner)) => self.side(owner).into(),
            (_, None) if self.has_varied_neutrals() => {
                let largest = self.neutrals().map(|piece| piece.size).fold(0.0, f32::max);
                let letter = initial(piece.colour);
                let letter = if piece.size < largest { letter } else { letter.to_ascii_uppercase() };
                let hole = if piece.hollow { "°" } else { "" };
                if piece.form == Form::Square { format!("[{letter}{hole}]") } else { format!("({letter}{hole})") }
            }
            (Form::Marker, None) => "*".into(),
            (_, None) => "@".into(),
        }
    }

    fn side(&self, player: Player) -> &'static str {
        if self.coloured { "●" } else { ["X", "O"][player.index()] }
    }

    fn neutrals(&self) -> impl Iterator<Item = &Piece> {
        self.scene.pieces.iter().filter(|piece| piece.owner.is_none())
    }

    /// Whether the pieces that belong to nobody differ among themselves.
    fn has_varied_neutrals(&self) -> bool {
        let look = |piece: &Piece| (piece.form, piece.colour, piece.size, piece.hollow);
        self.neutrals().zip(self.neutrals().skip(1)).any(|(one, next)| look(one) != look(next))
    }

    /// A face and its meaning, for each that the scene uses.
    pub fn legend(&self) -> Vec<(Text, String)> {
        let pieces = &self.scene.pieces;
        let sides = self.scene.sides;
        let plain = |face: &str, meaning: &str| (Text::new(face, None), meaning.to_string());
        let inked = |face: &str, colour, meaning: &str| (Text::new(face, Some(ink(colour))), meaning.to_string());
        let lettered = |colour| inked(&initial(colour).to_string(), colour, name(colour));
        let mut legend = Vec::new();
        if !self.has_varied_neutrals() || pieces.iter().any(|piece| piece.owner.is_some()) {
            legend.extend(Player::BOTH.map(|p| inked(self.side(p), sides[p.index()].colour, sides[p.index()].name)));
        }
        if self.has_varied_neutrals() {
            legend.extend(self.neutrals().map(|piece| lettered(piece.colour)));
            legend.extend([plain("()", "round"), plain("[]", "square"), plain("Aa", "large, small")]);
            legend.extend(self.neutrals().any(|piece| piece.hollow).then(|| plain("°", "hollow")));
        }
        for piece in pieces {
            let meaning = match (piece.form, piece.owner) {
                (Form::King, _) => Some("king"),
                (_, Some(_)) => None,
                (_, None) if self.has_varied_neutrals() => None,
                (Form::Marker, None) => Some("marker"),
                (_, None) => Some(if piece.colour == Colour::Grey { "neutral" } else { name(piece.colour) }),
            };
            legend.extend(meaning.map(|meaning| inked(&self.body(piece), piece.colour, meaning)));
            legend.extend(piece.emblem.map(|(_, colour)| lettered(colour)));
        }
        let is_hollow = |piece: &Piece| piece.hollow && piece.owner.is_some();
        legend.extend(pieces.iter().any(is_hollow).then(|| plain(if self.coloured { "○" } else { "x o" }, "hollow")));
        legend.extend(pieces.iter().any(|piece| piece.active).then(|| plain("<>", "in play")));
        let first_of_each = legend.iter().enumerate().filter(|&(index, entry)| !legend[..index].contains(entry));
        first_of_each.map(|(_, entry)| entry.clone()).collect()
    }
}

fn name(colour: Colour) -> &'static str {
    match colour {
        Colour::Black => "black",
        Colour::White => "white",
        Colour::Red => "red",
        Colour::Blue => "blue",
        Colour::Grey => "grey",
    }
}

fn initial(colour: Colour) -> char {
    char::from(name(colour).as_bytes()[0])
}

pub fn ink(colour: Colour) -> u8 {
    match colour {
        Colour::Black => 16,
        Colour::White => 231,
        Colour::Red => 124,
        Colour::Blue => 20,
        Colour::Grey => 240,
    }
}
