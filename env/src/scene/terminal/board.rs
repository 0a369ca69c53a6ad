//! Fitting a scene's lengths to a terminal's rows and columns, and drawing at that scale.

use super::WIDEST;
use super::canvas::{Canvas, Place, Text};
use super::faces::ink;
use crate::scene::{Colour, Line, Point, Scene, Shape, Spot, Tone};

/// The distance between the rows of a hexagonal board.
const HEXAGON_ROW: f32 = 0.866_025_4;

/// A scene, with the text that each of its spots and loose pieces is to show.
pub struct Board<'a> {
    pub scene: &'a Scene,
    pub spots: Vec<(&'a Spot, Text)>,
    pub loose: Vec<(Point, Text)>,
}

#[derive(Clone, Copy)]
struct Scale {
    origin: Point,
    columns: f32,
    rows: f32,
}

impl Scale {
    fn place(self, [x, y]: Point) -> Place {
        // Halves all round one way, whatever their sign and their last bits, so that rows stay evenly spaced.
        let round = |length: f32| (length + 0.501).floor() as i32;
        (round((self.origin[1] - y) * self.rows), round((x - self.origin[0]) * self.columns))
    }
}

impl Board<'_> {
    /// Draws at the smallest comfortable scale at which no two spots touch, or a tighter one if that is too wide.
    pub fn draw(&self) -> Canvas {
        let comfortable = self.draw_at(self.scale(3));
        if comfortable.width() <= WIDEST { comfortable } else { self.draw_tight() }
    }

    pub fn draw_tight(&self) -> Canvas {
        self.draw_at(self.scale(2))
    }

    fn scale(&self, fewest_columns: u8) -> Scale {
        let board = || self.spots.iter().map(|(spot, _)| spot).filter(|spot| spot.shape != Shape::Tray);
        let origin = board().next().map_or([0.0; 2], |spot| spot.at);
        let whole = |axis: usize, unit: f32| {
            board().map(|spot| (spot.at[axis] - origin[axis]) / unit).all(|n| (n - n.round()).abs() < 0.02)
        };
        let row = if !whole(1, 1.0) && whole(1, HEXAGON_ROW) { HEXAGON_ROW } else { 1.0 };
        // A line needs a character between its ends, and a row set off by half a cell needs a middle column.
        let lined = self.scene.lines.iter().any(|line| self.joins_spots(line));
        let even = lined || !whole(0, 1.0);
        let tall = lined && self.height() <= 12.5;
        let scales = (1 + u8::from(tall)..=4).flat_map(|rows| {
            let columns = (fewest_columns..=12).filter(move |columns| !even || columns % 2 == 0);
            columns.map(move |columns| Scale { origin, columns: columns.into(), rows: f32::from(rows) / row })
        });
        let cost = |scale: &Scale| scale.columns + 3.0 * scale.rows;
        let fitting = scales.filter(|&scale| self.fits(scale)).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        fitting.unwrap_or(Scale { origin, columns: 4.0, rows: 2.0 })
    }

    fn height(&self) -> f32 {
        let heights = || self.spots.iter().map(|(spot, _)| spot.at[1]);
        heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min)
    }

    fn joins_spots(&self, line: &Line) -> bool {
        line.owner.is_none() && line.points.iter().all(|point| self.spots.iter().any(|(spot, _)| spot.at == *point))
    }

    fn fits(&self, scale: Scale) -> bool {
        let mut spans: Vec<(Place, i32)> = (self.spots.iter())
            .filter_map(|(spot, face)| Some((face.places(scale.place(spot.at)).next()?, face.width())))
            .collect();
        spans.sort_unstable();
        spans.array_windows().all(|&[((row, first), width), (next, _)]| (row, first + width) < next)
    }

    fn draw_at(&self, scale: Scale) -> Canvas {
        let mut canvas = Canvas::default();
        for (spot, _) in &self.spots {
            let (row, column) = scale.place(spot.at);
            let width = scale.columns as i32;
            if let Some(colour) = self.ground(spot.tone) {
                (0..width).for_each(|i| canvas.paint((row, column - width / 2 + i), colour));
            }
        }
        for line in self.scene.lines.iter().filter(|line| line.owner.is_none()) {
            for (place, stroke) in strokes(line, scale) {
                let crossing = matches!((canvas.at(place), stroke), ('╱', '╲') | ('╲', '╱') | ('╳', _));
                canvas.write(place, &Text(vec![(if crossing { '╳' } else { stroke }, None)]));
            }
        }
        self.spots.iter().for_each(|(spot, face)| canvas.write(scale.place(spot.at), face));
        self.write_labels(&mut canvas, scale);
        self.scene.lines.iter().for_each(|line| self.draw_border(&mut canvas, line, scale));
        let mut taken = Vec::new();
        for (at, face) in &self.loose {
            // Pieces that nearly touch can round to one place, and neither may be hidden.
            let (row, column) = scale.place(*at);
            let free = [0, 1, -1].map(|side| (row, column + side)).into_iter().find(|place| !taken.contains(place));
            canvas.write(*taken.push_mut(free.unwrap_or((row, column))), face);
        }
        canvas
    }

    fn ground(&self, tone: Tone) -> Option<u8> {
        match tone {
            Tone::Plain => None,
            Tone::Dark => Some(137),
            Tone::Felt => Some(29),
            Tone::Marked => Some(172),
            Tone::Blocked => Some(95),
            Tone::Of(player) => Some(match self.scene.sides[player.index()].colour {
                Colour::Red => 174,
                Colour::Blue => 110,
                Colour::White => 144,
                Colour::Black | Colour::Grey => 101,
            }),
        }
    }

    /// Which way is away from the board's middle, in rows and in columns.
    fn outward(&self, (row, column): Place, scale: Scale) -> Place {
        let places = self.spots.iter().map(|(spot, _)| scale.place(spot.at));
        let (down, across) = places.fold((0, 0), |sum, place| (sum.0 + row - place.0, sum.1 + column - place.1));
        (if down < 0 { -1 } else { 1 }, if across < 0 { -1 } else { 1 })
    }

    /// A label that would touch something moves outward until it is clear.
    fn write_labels(&self, canvas: &mut Canvas, scale: Scale) {
        for label in &self.scene.labels {
            let (row, column) = scale.place(label.at);
            let text = Text::new(&label.text, None);
            let (down, across) = self.outward((row, column), scale);
            let nudges = [(0, 0), (0, across), (0, 2 * across), (down, 0), (0, 3 * across), (0, 4 * across)];
            let clear = |&place: &Place| {
                text.places(place).all(|(row, column)| (-1..=1).all(|side| canvas.at((row, column + side)) == ' '))
            };
            let place = nudges.into_iter().map(|(down, across)| (row + down, column + across)).find(clear);
            canvas.write(place.unwrap_or((row, column)), &text);
        }
    }

    /// A player's line is written in their letter, and likewise moves outward until it is clear.
    fn draw_border(&self, canvas: &mut Canvas, line: &Line, scale: Scale) {
        let Some(owner) = line.owner else { return };
        let places = exact_places(line, scale);
        let Some(&middle) = places.get(places.len() / 2) else { return };
        let (down, across) = self.outward(middle, scale);
        let level = places.iter().all(|place| place.0 == middle.0);
        let shifted = |by: i32| {
            let (down, across) = if level { (by * down, 0) } else { (0, by * across) };
            places.iter().map(move |&(row, column)| (row + down, column + across))
        };
        let free = |(row, column): Place| (-2..=2).all(|side| " xo".contains(canvas.at((row, column + side))));
        let by = (0..8).find(|&by| shifted(by).all(free)).unwrap_or(0);
        let letter = Text::new(["x", "o"][owner.index()], Some(ink(self.scene.sides[owner.index()].colour)));
        for place in shifted(by).filter(|place| !level || place.1 % 2 == 0) {
            if canvas.at(place) == ' ' {
                canvas.write(place, &letter);
            }
        }
    }
}

/// The characters along a line: one for each row that it crosses, or for each column if it is level.
fn strokes(line: &Line, scale: Scale) -> Vec<(Place, char)> {
    let mut strokes = Vec::new();
    for &[from, to] in line.points.array_windows() {
        let (from, to) = (scale.place(from), scale.place(to));
        let down = to.0 - from.0;
        let across = to.1 - from.1;
        let (count, stroke) = match (down, across) {
            (0, _) => (across.abs(), '─'),
            (_, 0) => (down.abs(), '│'),
            _ => (down.abs(), if (down > 0) == (across > 0) { '╲' } else { '╱' }),
        };
        let along =
            |start: i32, length: i32, i: i32| start + ((length * i) as f32 / count.max(1) as f32).round() as i32;
        strokes.extend((0..=count).map(|i| ((along(from.0, down, i), along(from.1, across, i)), stroke)));
    }
    strokes
}

/// As [`strokes`], but for a line whose ends lie between rows: rounding those first would bend it.
fn exact_places(line: &Line, scale: Scale) -> Vec<Place> {
    let mut places = Vec::new();
    for &[from, to] in line.points.array_windows() {
        let (first, last) = (scale.place(from), scale.place(to));
        if first.0 == last.0 {
            places.extend((first.1.min(last.1)..=first.1.max(last.1)).map(|column| (first.0, column)));
            continue;
        }
        places.extend((first.0.min(last.0)..=first.0.max(last.0)).map(|row| {
            let y = scale.origin[1] - row as f32 / scale.rows;
            scale.place([from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]), y])
        }));
    }
    places
}
