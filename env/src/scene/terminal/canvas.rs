//! A sheet of characters that grows to hold whatever is written on it.

use std::collections::BTreeMap;

/// A row, counted downward, and a column.
pub type Place = (i32, i32);

/// Colours from the terminal's palette of 256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ink {
    pub fore: Option<u8>,
    pub back: Option<u8>,
}

/// Characters with a colour each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(pub Vec<(char, Option<u8>)>);

impl Text {
    pub fn new(text: &str, colour: Option<u8>) -> Text {
        Text(text.chars().map(|c| (c, colour)).collect())
    }

    pub fn then(mut self, more: Text) -> Text {
        self.0.extend(more.0);
        self
    }

    pub fn width(&self) -> i32 {
        self.0.len() as i32
    }

    /// The places that it takes when it is centred on `place`.
    pub fn places(&self, (row, column): Place) -> impl Iterator<Item = Place> + use<> {
        let first = column - self.width() / 2;
        (first..first + self.width()).map(move |column| (row, column))
    }
}

#[derive(Clone, Default)]
pub struct Canvas(BTreeMap<Place, (char, Ink)>);

impl Canvas {
    /// Centres `text` on `place`, over what was there.
    pub fn write(&mut self, place: Place, text: &Text) {
        for (place, &(c, fore)) in text.places(place).zip(&text.0) {
            let back = self.0.get(&place).and_then(|(_, ink)| ink.back);
            self.0.insert(place, (c, Ink { fore, back }));
        }
    }

    pub fn paint(&mut self, place: Place, colour: u8) {
        self.0.entry(place).or_insert((' ', Ink::default())).1.back = Some(colour);
    }

    pub fn at(&self, place: Place) -> char {
        self.0.get(&place).map_or(' ', |&(c, _)| c)
    }

    /// The top left and the bottom right corner.
    fn corners(&self) -> (Place, Place) {
        let rows = || self.0.keys().map(|place| place.0);
        let columns = || self.0.keys().map(|place| place.1);
        let first = (rows().min().unwrap_or(0), columns().min().unwrap_or(0));
        (first, (rows().max().unwrap_or(-1), columns().max().unwrap_or(-1)))
    }

    pub fn width(&self) -> i32 {
        let ((_, left), (_, right)) = self.corners();
        right - left + 1
    }

    /// Both canvases, with `other` to the right and row for row.
    pub fn beside(self, other: &Canvas) -> Canvas {
        let ((_, (_, right)), ((_, other_left), _)) = (self.corners(), other.corners());
        self.with(other, (0, right + 3 - other_left))
    }

    pub fn above(self, other: &Canvas) -> Canvas {
        let (((_, left), (bottom, _)), ((other_top, other_left), _)) = (self.corners(), other.corners());
        self.with(other, (bottom + 2 - other_top, left - other_left))
    }

    fn with(mut self, other: &Canvas, (down, across): Place) -> Canvas {
        self.0.extend(other.0.iter().map(|(&(row, column), &glyph)| ((row + down, column + across), glyph)));
        self
    }

    /// The rows of text. With `ground`, they are in ANSI colours on those.
    pub fn lines(&self, ground: Option<Ink>) -> Vec<String> {
        let ((top, left), (bottom, right)) = self.corners();
        let line = |row: i32| {
            let glyphs = (left - 1..=right + 1).map(|column| self.0.get(&(row, column)).copied());
            let glyphs = glyphs.map(|glyph| glyph.unwrap_or((' ', Ink::default())));
            let Some(ground) = ground else { return glyphs.map(|(c, _)| c).collect::<String>().trim_end().into() };
            let mut line = String::new();
            let mut current = None;
            for (c, ink) in glyphs {
                let ink = (ink.fore.or(ground.fore).unwrap_or(0), ink.back.or(ground.back).unwrap_or(0));
                if current.replace(ink) != Some(ink) {
                    line += &format!("\x1b[38;5;{};48;5;{}m", ink.0, ink.1);
                }
                line.push(c);
            }
            line + "\x1b[0m"
        };
        (top..=bottom).map(line).collect()
    }
}
