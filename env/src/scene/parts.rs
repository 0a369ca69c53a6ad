//! What a scene is made of.

use serde::Serialize;

use crate::{Action, Player};

pub type Point = [f32; 2];

/// A board cell's spot has the cell's number. Spots off the board take numbers that no cell has.
pub type SpotId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Colour {
    Black,
    White,
    Red,
    Blue,
    Grey,
}

/// What a player is called, and the colour of their pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Side {
    pub name: &'static str,
    pub colour: Colour,
}

impl Side {
    pub const BLACK: Side = Side { name: "Black", colour: Colour::Black };
    pub const WHITE: Side = Side { name: "White", colour: Colour::White };
    pub const RED: Side = Side { name: "Red", colour: Colour::Red };
    pub const BLUE: Side = Side { name: "Blue", colour: Colour::Blue };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    Square,
    /// With a corner at the top, so that rows are √3/2 apart.
    Hexagon,
    /// A crossing of lines.
    Point,
    /// A round hollow.
    Hole,
    /// A place beside the board, for pieces in hand or at home.
    Tray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    Plain,
    /// The darker cells of a chequered board.
    Dark,
    /// Green cloth.
    Felt,
    /// A cell with a rule of its own, such as a throne.
    Marked,
    /// A cell that nothing enters.
    Blocked,
    /// A camp or a goal, in this player's colour.
    Of(Player),
}

/// A place that can hold a piece and take a click.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spot {
    pub id: SpotId,
    pub name: String,
    pub at: Point,
    pub shape: Shape,
    /// Its width.
    pub size: f32,
    pub tone: Tone,
    /// The arrows printed on it: bit `d` is direction `d` of eight, clockwise from north.
    pub arrows: u8,
    /// Whether its name is shown on it, for boards where the labels do not make that plain.
    pub named: bool,
    /// Where it lies on a board of several levels. `at` and the scene's labels then make a plan of the levels side by
    /// side, for drawings that cannot show depth.
    #[doc(hidden)]
    pub perch: Option<Perch>,
}

/// A place in a stack of levels, seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Perch {
    pub at: Point,
    /// From 0, which is the board itself.
    pub level: u8,
}

impl Spot {
    pub fn new(id: SpotId, name: impl Into<String>, at: Point, shape: Shape) -> Spot {
        Spot { id, name: name.into(), at, shape, size: 1.0, tone: Tone::Plain, arrows: 0, named: false, perch: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    Disc,
    Ball,
    Square,
    /// Fills its cell, so that neighbours read as one piece.
    Tile,
    King,
    Knight,
    /// A small counter.
    Marker,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Piece {
    pub spot: Option<SpotId>,
    pub at: Point,
    pub owner: Option<Player>,
    pub form: Form,
    pub colour: Colour,
    /// Its width.
    pub size: f32,
    /// Above 0 for a piece that stands upright, and is told from others by how tall it is.
    pub height: f32,
    /// It has a hole in its middle.
    pub hollow: bool,
    /// A symbol on its face.
    pub emblem: Option<(Form, Colour)>,
    /// Up to three characters written on it, such as the height of a pile.
    pub text: Option<String>,
    /// It is in the middle of its move, or in the mover's hand.
    pub active: bool,
}

impl Piece {
    /// A plain disc.
    pub fn new(at: Point, owner: Option<Player>, colour: Colour) -> Piece {
        let form = Form::Disc;
        let size = 0.8;
        Piece {
            spot: None,
            at,
            owner,
            form,
            colour,
            size,
            height: 0.0,
            hollow: false,
            emblem: None,
            text: None,
            active: false,
        }
    }
}

/// A line through points. One with an owner is drawn thick, in that player's colour.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub points: Vec<Point>,
    pub owner: Option<Player>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Label {
    pub at: Point,
    pub text: String,
}

/// Something that is counted for each side, such as its pieces in reserve.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tally {
    pub what: String,
    pub counts: [String; 2],
}

/// One of chance's steps in a game with stick dice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Throw {
    pub token: String,
    pub thrower: Player,
    /// True for a marked face.
    pub sticks: Vec<bool>,
    pub worth: usize,
}

/// What the game's customs add to a series, in which two people take turns at being player 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Series {
    /// What to call the difference of the final scores, where it is summed over the series.
    pub margin: Option<&'static str>,
    /// A switch among the game's options. If this game is won, an extra one with that switch on follows it, and there
    /// the loser is player 0.
    pub rematch: Option<&'static str>,
}

/// One legal step. A step with no clicks, or with the same clicks as another, is offered by its caption.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    #[serde(skip)]
    pub(crate) action: Action,
    pub token: String,
    pub clicks: Vec<SpotId>,
    /// The clicks may come in any order.
    pub any_order: bool,
    pub caption: String,
}
