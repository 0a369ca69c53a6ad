//! How each form of piece looks.

use super::canvas::{Canvas, Paint};
use super::{SQUARE, THIN};
use crate::scene::{Colour, Form, Piece, Point};

const CROWN: [Point; 7] =
    [[-0.24, -0.2], [0.24, -0.2], [0.31, 0.18], [0.13, 0.02], [0.0, 0.28], [-0.13, 0.02], [-0.31, 0.18]];
const HORSE: [Point; 10] = [
    [-0.2, -0.3],
    [0.24, -0.3],
    [0.22, 0.04],
    [0.1, 0.24],
    [-0.02, 0.35],
    [-0.05, 0.24],
    [-0.31, 0.02],
    [-0.24, -0.08],
    [-0.02, 0.01],
    [-0.06, -0.1],
];

/// A piece's colour, and one that shows on it.
pub fn colours(colour: Colour) -> (&'static str, &'static str) {
    match colour {
        Colour::Black => ("#232323", "#f2f2f2"),
        Colour::White => ("#fcfcf8", "#232323"),
        Colour::Red => ("#c8372d", "#ffffff"),
        Colour::Blue => ("#2b62b8", "#ffffff"),
        _ => ("#8a8a8a", "#ffffff"),
    }
}

pub fn draw(canvas: &mut Canvas, piece: &Piece) {
    let at = piece.at;
    let size = piece.size;
    let (colour, contrast) = colours(piece.colour);
    canvas.include(at, size);
    if piece.active {
        body(canvas, piece.form, at, size + 0.18, Paint::fill("#ffb300"));
    }
    let paint = if piece.form == Form::Tile { Paint::fill(colour) } else { Paint::fill(colour).edged("#111111", THIN) };
    body(canvas, piece.form, at, size, paint);
    match piece.form {
        Form::King => canvas.shape(&CROWN, at, size, Paint::fill(contrast)),
        Form::Knight => canvas.shape(&HORSE, at, size, Paint::fill(contrast)),
        Form::Ball => canvas.circle([at[0] - 0.17 * size, at[1] + 0.17 * size], 0.18 * size, Paint::fill("#cfcfcf")),
        _ => {}
    }
    if piece.hollow {
        canvas.circle(at, 0.62 * size, Paint::line(contrast, 1.5 * THIN));
    }
    if let Some((form, colour)) = piece.emblem {
        body(canvas, form, at, 0.55 * size, Paint::fill(colours(colour).0).edged(contrast, THIN));
    }
    if let Some(text) = &piece.text {
        canvas.text(at, 0.42 * size, text, contrast);
    }
}

fn body(canvas: &mut Canvas, form: Form, at: Point, size: f32, paint: Paint) {
    match form {
        Form::Tile => canvas.shape(&SQUARE, at, size, paint),
        Form::Square => canvas.shape(&SQUARE, at, 0.9 * size, paint),
        _ => canvas.circle(at, size, paint),
    }
}
