//! Figures in a scene's coordinates, written as SVG.
//!
//! The Python package paints these pictures itself, and knows only the five elements and the attributes used here.

use crate::scene::Point;

/// Pixels to a cell, unless the picture would be wider or higher than [`LARGEST`].
const SCALE: f32 = 44.0;
const LARGEST: f32 = 560.0;
const MARGIN: f32 = 0.25;
/// A letter's width, as a fraction of the font's size.
const LETTER: f32 = 0.58;
const CAPTION_PIXELS: f32 = 13.0;
const PAPER: &str = "#f6efe0";
pub const INK: &str = "#4a3820";

#[derive(Clone, Copy)]
pub struct Paint {
    pub fill: &'static str,
    pub stroke: &'static str,
    pub width: f32,
}

impl Paint {
    pub const fn fill(fill: &'static str) -> Paint {
        Paint { fill, stroke: "none", width: 0.0 }
    }

    pub const fn line(stroke: &'static str, width: f32) -> Paint {
        Paint { fill: "none", stroke, width }
    }

    pub const fn edged(self, stroke: &'static str, width: f32) -> Paint {
        Paint { stroke, width, ..self }
    }
}

enum Figure {
    Circle { at: Point, size: f32 },
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    Text { at: Point, size: f32, text: String },
}

#[derive(Default)]
pub struct Canvas {
    figures: Vec<(Figure, Paint)>,
    /// The lower left and the upper right corner of the picture.
    extent: Option<[Point; 2]>,
}

impl Canvas {
    pub fn circle(&mut self, at: Point, size: f32, paint: Paint) {
        self.figures.push((Figure::Circle { at, size }, paint));
    }

    /// A polygon from an outline of width 1 around the origin.
    pub fn shape(&mut self, outline: &[Point], [x, y]: Point, size: f32, paint: Paint) {
        let points = outline.iter().map(|[dx, dy]| [x + dx * size, y + dy * size]).collect();
        self.figures.push((Figure::Polygon(points), paint));
    }

    pub fn polyline(&mut self, points: Vec<Point>, paint: Paint) {
        self.figures.push((Figure::Polyline(points), paint));
    }

    pub fn text(&mut self, at: Point, size: f32, text: &str, colour: &'static str) {
        self.figures.push((Figure::Text { at, size, text: text.into() }, Paint::fill(colour)));
    }

    /// Widens the picture to hold a square.
    pub fn include(&mut self, [x, y]: Point, size: f32) {
        let [[left, bottom], [right, top]] = self.extent.unwrap_or([[x, y]; 2]);
        let reach = size / 2.0 + MARGIN;
        self.extent = Some([[left.min(x - reach), bottom.min(y - reach)], [right.max(x + reach), top.max(y + reach)]]);
    }

    /// The document, with `caption` below the figures, and its width and height. Given a `frame`, those depend on that alone.
    pub fn finish(&self, caption: &[String], frame: Option<&Canvas>) -> (String, [f32; 2]) {
        const LEAST_WIDTH: f32 = 260.0;
        /// A frame of a flat board has room for pieces that come to stand beside it.
        const LEAST_HEIGHT_OF_A_FRAME: f32 = 3.5;
        const LINES_OF_A_FRAME: usize = 4;
        const LINE: f32 = CAPTION_PIXELS * 1.4;
        let [[left, bottom], [right, top]] = frame.unwrap_or(self).extent.unwrap_or_default();
        let top = top.max(bottom + frame.map_or(0.0, |_| LEAST_HEIGHT_OF_A_FRAME));
        let scale = SCALE.min(LARGEST / (right - left).max(top - bottom));
        let width = ((right - left) * scale).max(LEAST_WIDTH).round();
        let foot = (top - bottom) * scale;
        // Figures that outgrow the frame are drawn smaller.
        let [[west, south], [east, north]] = self.extent.unwrap_or_default();
        let [left, bottom, right, top] = [left.min(west), bottom.min(south), right.max(east), top.max(north)];
        let scale = scale.min(width / (right - left)).min(foot / (top - bottom));
        let place = |[x, y]: Point| [width / 2.0 + (x - (left + right) / 2.0) * scale, (top - y) * scale];
        let list = |points: &[Point]| {
            points.iter().map(|&at| place(at)).map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
        };
        let mut lines = wrapped(caption, (width / (CAPTION_PIXELS * LETTER)) as usize);
        lines.resize(frame.map_or(lines.len(), |_| LINES_OF_A_FRAME), String::new());
        let height = (foot + LINE * (lines.len() as f32 + 0.4)).round();

        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle" stroke-linejoin="round"><rect width="{width}" height="{height}" fill="{PAPER}"/>"#
        );
        for (figure, Paint { fill, stroke, width }) in &self.figures {
            let paint = match *stroke {
                "none" => format!(r#"fill="{fill}""#),
                _ => format!(r#"fill="{fill}" stroke="{stroke}" stroke-width="{:.1}""#, width * scale),
            };
            svg += &match figure {
                Figure::Circle { at, size } => {
                    let [x, y] = place(*at);
                    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" {paint}/>"#, size * scale / 2.0)
                }
                Figure::Polygon(points) => format!(r#"<polygon points="{}" {paint}/>"#, list(points)),
                Figure::Polyline(points) => format!(r#"<polyline points="{}" {paint}/>"#, list(points)),
                // Small print keeps its size on a large board, where it would be unreadable.
                Figure::Text { at, size, text } => written(place(*at), size * SCALE, text, fill),
            };
        }
        for (number, line) in lines.iter().enumerate() {
            svg += &written([width / 2.0, foot + LINE * (number as f32 + 0.5)], CAPTION_PIXELS, line, INK);
        }
        (svg + "</svg>", [width, height])
    }
}

/// Text around its centre.
fn written([x, y]: Point, pixels: f32, text: &str, colour: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ");
    format!(r#"<text x="{x:.1}" y="{:.1}" font-size="{pixels:.1}" fill="{colour}">{text}</text>"#, y + 0.35 * pixels)
}

fn wrapped(paragraphs: &[String], letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in paragraphs {
        let first = lines.len();
        for word in paragraph.split_whitespace() {
            match lines[first..].last_mut() {
                Some(line) if line.chars().count() + word.chars().count() < letters => *line += &format!(" {word}"),
                _ => lines.push(word.into()),
            }
        }
    }
    lines
}
