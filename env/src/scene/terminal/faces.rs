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
        let side = |player: Player| self.scene.sides[player.index()];
        let mut legend = Vec::from(
            Player::BOTH.map(|p| (Text::new(self.side(p), Some(ink(side(p).colour))), side(p).name.to_string())),
        );
        let mut explain = |face: Text, meaning: String| {
            if legend.iter().all(|(known, _)| *known != face) {
                legend.push((face, meaning));
            }
        };
        for piece in &self.scene.pieces {
            let (body, colour) = (Text::new(&self.body(piece), Some(ink(piece.colour))), name(piece.colour));
            match (piece.form, piece.owner) {
                (Form::King, _) => explain(body, "king".into()),
                (_, Some(_)) => {}
                (_, None) if self.has_varied_neutrals() => {
                    explain(Text::new(&initial(piece.colour).to_string(), Some(ink(piece.colour))), colour.into());
                    explain(Text::new("Aa", None), "large, small".into());
                    let (face, form) = if piece.form == Form::Square { ("[]", "square") } else { ("()", "round") };
                    explain(Text::new(face, None), form.into());
                    if piece.hollow {
                        explain(Text::new("°", None), "hollow".into());
                    }
                }
                (Form::Marker, None) => explain(body, "marker".into()),
                (_, None) if piece.colour == Colour::Grey => explain(body, "neutral".into()),
                (_, None) => explain(body, colour.into()),
            }
            if let Some((_, colour)) = piece.emblem {
                explain(Text::new(&initial(colour).to_string(), Some(ink(colour))), name(colour).into());
            }
            if piece.active {
                explain(Text::new("<>", None), "in play".into());
            }
        }
        legend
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
