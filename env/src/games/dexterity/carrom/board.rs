//! The board's measures, in centimetres from its centre.

use super::vector::Vector;

pub const HALF_SIDE: f64 = 73.5 / 2.0;
pub const POCKET_RADIUS: f64 = 4.45 / 2.0;
pub const MAN_RADIUS: f64 = 2.7 / 2.0;
pub const STRIKER_RADIUS: f64 = 4.0 / 2.0;
/// The distance between the centres of the striker and a man that it touches.
pub const CONTACT: f64 = STRIKER_RADIUS + MAN_RADIUS;

pub const STRIP_HALF_LENGTH: f64 = 47.0 / 2.0;
pub const STRIP_HALF_WIDTH: f64 = 3.18 / 2.0;
/// Half the side of the square that the strips' outer edges enclose.
const HALF_SQUARE: f64 = HALF_SIDE - 10.15;
/// The rail is the strip's middle line, on which the striker stands. This is its `y` as the shooter sees it.
pub const RAIL: f64 = STRIP_HALF_WIDTH - HALF_SQUARE;
pub const RAIL_END: f64 = STRIP_HALF_LENGTH - STRIKER_RADIUS;

const CORNER: f64 = HALF_SIDE - POCKET_RADIUS;
/// Anticlockwise, from the south-west.
pub const POCKETS: [Vector; 4] = [
    Vector::new(-CORNER, -CORNER),
    Vector::new(CORNER, -CORNER),
    Vector::new(CORNER, CORNER),
    Vector::new(-CORNER, CORNER),
];

/// A side of the board, in quarter turns anticlockwise from the south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge(pub u8);

impl Edge {
    pub const ALL: [Edge; 4] = [Edge(0), Edge(1), Edge(2), Edge(3)];

    /// A vector of the board, as one who sits here sees it: their own edge is then the south.
    pub fn view(self, on_board: Vector) -> Vector {
        on_board.quarter_turns(4 - self.0)
    }

    pub fn unview(self, seen: Vector) -> Vector {
        seen.quarter_turns(self.0)
    }

    pub fn outward(self) -> Vector {
        self.unview(Vector::new(0.0, -1.0))
    }

    /// Whether a striker here covers any of this edge's strip.
    pub fn strip_is_under(self, striker: Vector) -> bool {
        (self.view(striker) - Vector::new(0.0, RAIL)).beyond(STRIP_HALF_LENGTH, STRIP_HALF_WIDTH) < STRIKER_RADIUS
    }
}

/// Whether a man here lies wholly outside the square of the strips.
pub fn is_outside(man: Vector) -> bool {
    man.beyond(HALF_SQUARE, HALF_SQUARE) >= MAN_RADIUS
}
