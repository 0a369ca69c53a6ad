//! A scene as an SVG picture.

mod canvas;
mod pieces;
mod scores;

use super::{Colour, Point, Scene, Shape, Spot, Table, Tone};
use canvas::{Canvas, INK, Paint};

const WOOD: &str = "#e3c08a";
const DARK_WOOD: &str = "#c3975a";
const THIN: f32 = 0.03;
const BORDER: f32 = 0.1;
const SQUARE: [Point; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
const HEXAGON: [Point; 6] = [[0.0, 0.577], [0.5, 0.289], [0.5, -0.289], [0.0, -0.577], [-0.5, -0.289], [-0.5, 0.289]];

impl Scene {
    /// An SVG document: the board, above `heading` and what the scene says in words. Given the `first` scene of a game,
    /// it takes its size from that alone, as the frames of a film must.
    #[doc(hidden)]
    pub fn svg(&self, heading: &str, first: Option<&Scene>) -> String {
        let marked = self.sticks.iter().filter(|&&marked| marked).count();
        let sticks = (!self.sticks.is_empty()).then(|| format!("Sticks: {marked} of {} marked", self.sticks.len()));
        let announcement = self.announcement.iter().map(|call| format!("Announced: {call}"));
        let caption = [heading.to_string()].into_iter().chain(self.notes.clone()).chain(sticks).chain(announcement);
        let caption: Vec<String> = caption.chain(self.prompt.clone()).collect();
        self.figures().finish(&caption, first.map(Scene::figures).as_ref()).0
    }

    fn figures(&self) -> Canvas {
        let canvas = &mut Canvas::default();
        let is_tile = |spot: &&Spot| matches!(spot.shape, Shape::Square | Shape::Hexagon);
        self.table.iter().for_each(|table| draw_table(canvas, table));
        self.spots.iter().filter(is_tile).for_each(|spot| self.draw_spot(canvas, spot));
        for inlay in &self.inlays {
            canvas.shape(inlay, [0.0; 2], 1.0, Paint::line(DARK_WOOD, THIN));
        }
        for line in &self.lines {
            line.points.iter().for_each(|&at| canvas.include(at, 0.0));
            let colour = line.owner.map(|owner| pieces::colours(self.sides[owner.index()].colour).0);
            if colour.is_some() {
                // White would be lost on the paper without an edge.
                canvas.polyline(line.points.clone(), Paint::line(INK, BORDER + THIN));
            }
            canvas.polyline(line.points.clone(), colour.map_or(Paint::line(INK, THIN), |own| Paint::line(own, BORDER)));
        }
        self.spots.iter().filter(|spot| !is_tile(spot)).for_each(|spot| self.draw_spot(canvas, spot));
        for label in &self.labels {
            canvas.include(label.at, 0.3);
            canvas.text(label.at, 0.3, &label.text, INK);
        }
        let striker = self.table.iter().flat_map(|table| &table.aim).map(|aim| &aim.striker);
        self.pieces.iter().chain(striker).for_each(|piece| pieces::draw(canvas, piece));
        // Arrows come last, as they matter most under a piece.
        self.spots.iter().for_each(|spot| self.draw_arrows(canvas, spot));
        std::mem::take(canvas)
    }

    fn draw_spot(&self, canvas: &mut Canvas, spot: &Spot) {
        let (at, size) = (spot.at, spot.size);
        let paint = Paint::fill(self.tone_colour(spot.tone)).edged(INK, THIN);
        canvas.include(at, size);
        match spot.shape {
            Shape::Square => canvas.shape(&SQUARE, at, size, paint),
            Shape::Hexagon => canvas.shape(&HEXAGON, at, size, paint),
            // A dark circle is a pocket on a table, but elsewhere it would pass for a piece.
            Shape::Hole if self.table.is_some() => canvas.circle(at, size, paint),
            Shape::Hole | Shape::Point if spot.tone == Tone::Blocked => {
                canvas.circle(at, size * 0.4, Paint::line(DARK_WOOD, 2.0 * THIN))
            }
            Shape::Hole => canvas.circle(at, size * 0.8, paint),
            Shape::Tray => canvas.shape(&SQUARE, at, size * 0.94, Paint::fill("#e9ddc3")),
            _ if spot.named => canvas.circle(at, size * 0.6, paint),
            _ if spot.tone == Tone::Plain => canvas.circle(at, size * 0.14, Paint::fill(INK)),
            _ => canvas.circle(at, size * 0.4, paint),
        }
        if spot.named && spot.shape != Shape::Tray {
            canvas.text(at, 0.24, &spot.name, INK);
        }
    }

    fn tone_colour(&self, tone: Tone) -> &'static str {
        match tone {
            Tone::Dark => DARK_WOOD,
            Tone::Felt => "#3d8b5c",
            Tone::Marked => "#c9774a",
            Tone::Blocked => "#3b2f22",
            Tone::Of(player) => match self.sides[player.index()].colour {
                Colour::Red => "#eaa898",
                Colour::Blue => "#a5c0e6",
                Colour::White => "#f7ead0",
                _ => "#a3937b",
            },
            _ => WOOD,
        }
    }

    fn draw_arrows(&self, canvas: &mut Canvas, spot: &Spot) {
        const HEAD: [Point; 3] = [[0.0, 0.42], [0.08, 0.24], [-0.08, 0.24]];
        let top = self.pieces.iter().rev().find(|piece| piece.spot == Some(spot.id));
        let colour = top.map_or(INK, |piece| pieces::colours(piece.colour).1);
        for way in (0..8u8).filter(|way| spot.arrows >> way & 1 == 1) {
            let (sin, cos) = (f32::from(way) * std::f32::consts::FRAC_PI_4).sin_cos();
            let head = HEAD.map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]);
            canvas.shape(&head, spot.at, spot.size * 0.9, Paint::fill(colour));
            if top.is_none() {
                let tip = [spot.at[0] + 0.25 * spot.size * sin, spot.at[1] + 0.25 * spot.size * cos];
                canvas.polyline(vec![spot.at, tip], Paint::line(colour, THIN));
            }
        }
    }
}

fn draw_table(canvas: &mut Canvas, table: &Table) {
    let [[left, bottom], [right, top]] = table.corners;
    for (reach, colour) in [(table.frame, "#6b4423"), (0.0, WOOD)] {
        let left = left - reach;
        let bottom = bottom - reach;
        let right = right + reach;
        let top = top + reach;
        canvas.shape(&[[left, bottom], [right, bottom], [right, top], [left, top]], [0.0; 2], 1.0, Paint::fill(colour));
    }
    table.corners.into_iter().for_each(|corner| canvas.include(corner, 2.0 * table.frame));
    for circle in &table.circles {
        let paint = Paint::fill(if circle.filled { DARK_WOOD } else { "none" });
        canvas.circle(circle.at, circle.size, paint.edged(INK, THIN));
    }
}
