//! A scene as text. Without colour, player 0's pieces are `X` and player 1's are `O`.

mod board;
mod canvas;
mod faces;

use std::fmt;

use super::{Scene, Shape, Spot};
use board::Board;
use canvas::{Canvas, Ink, Text};
use faces::Faces;

/// The columns that a drawing tries to stay within, its margins aside.
const WIDEST: i32 = 78;

/// Dark brown on wood, which shows black and white pieces on any terminal.
const GROUND: Ink = Ink { fore: Some(58), back: Some(179) };

impl Scene {
    /// The drawing that `Display` gives, in ANSI colours.
    #[doc(hidden)]
    pub fn coloured(&self) -> String {
        self.draw(true)
    }

    fn draw(&self, coloured: bool) -> String {
        let faces = Faces { scene: self, coloured };
        let ground = coloured.then_some(GROUND);
        let spots = self.spots.iter().map(|spot| (spot, faces.spot(spot))).collect();
        let loose = self.pieces.iter().filter(|piece| piece.spot.is_none()).map(|p| (p.at, faces.piece(p))).collect();
        let board = Board { scene: self, spots, loose };
        let canvas = match self.map_of_names() {
            None => board.draw(),
            Some(names) => {
                let pairs = [board.draw(), board.draw_tight()].map(|canvas| canvas.beside(&names));
                pairs.into_iter().find(|pair| pair.width() <= WIDEST).unwrap_or_else(|| names.above(&board.draw()))
            }
        };
        let mut lines = canvas.lines(ground);
        lines.push(String::new());

        let mut legend = Canvas::default();
        let entries = faces.legend().into_iter().map(|(face, means)| face.then(Text::new(&format!(" {means}"), None)));
        let entries = entries.reduce(|all, entry| all.then(Text::new("   ", None)).then(entry));
        legend.write((0, 0), &entries.unwrap_or_default());
        lines.extend(legend.lines(ground));

        let sticks: Vec<&str> = self.sticks.iter().map(|&marked| if marked { "▮" } else { "▯" }).collect();
        let marked = self.sticks.iter().filter(|&&marked| marked).count();
        let sticks = (!sticks.is_empty()).then(|| format!("Sticks: {} ({marked} marked)", sticks.join(" ")));
        let announcement = self.announcement.iter().map(|call| format!("Announced: {call}"));
        let below = self.notes.iter().cloned().chain(sticks).chain(announcement).chain(self.prompt.clone());
        lines.extend(below.map(|line| format!(" {line}")));
        lines.join("\n")
    }

    /// A second board with the spots' names in place of the pieces: both in one would hide the position.
    fn map_of_names(&self) -> Option<Canvas> {
        let is_shown = |spot: &&Spot| spot.named && spot.shape != Shape::Tray;
        let spots: Vec<_> = self.spots.iter().filter(is_shown).map(|s| (s, Text::new(&s.name, None))).collect();
        let bare = Scene { lines: self.lines.clone(), ..Scene::new(self.sides) };
        (!spots.is_empty()).then(|| Board { scene: &bare, spots, loose: Vec::new() }.draw())
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draw(false))
    }
}

#[cfg(test)]
mod tests;
