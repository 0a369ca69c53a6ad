//! The parts of a scene whose pieces slide freely: the table, how a shot is aimed, and how the last one ran.

use serde::Serialize;

use super::{Piece, Point};
use crate::Control;

/// A playing surface inside a frame. Its pockets are the scene's spots, and its straight markings the scene's lines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The length of a cell, in the unit of the places in a position.
    #[serde(skip)]
    pub unit: f64,
    /// The lower left and the upper right corner of the surface.
    pub corners: [Point; 2],
    /// The width of the frame around it.
    pub frame: f32,
    /// Round markings.
    pub circles: Vec<Circle>,
    /// Present while a player is to shoot.
    pub aim: Option<Aim>,
    /// Every piece as it was before the last shot, and where it went. Empty before the first shot.
    pub motion: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Circle {
    pub at: Point,
    /// Its width.
    pub size: f32,
    pub filled: bool,
}

/// A shot by hand: put `striker` on `rail`, clear of the scene's pieces, and flick it. [`Control`] says how the three
/// values make a token.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Aim {
    /// It stands at a free place on the rail, and is not among the scene's pieces.
    pub striker: Piece,
    /// Where the striker's centre is at the lowest and at the highest `place`.
    pub rail: [Point; 2],
    pub place: Control,
    /// In degrees, anticlockwise from the direction that leads from the rail's first end to its second.
    pub angle: Control,
    pub force: Control,
}

/// The way of one piece during a shot.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Track {
    pub piece: Piece,
    /// From time 0, and close enough together to move evenly from each to the next. A piece that stayed has one.
    pub path: Vec<Waypoint>,
    /// It leaves the table at its last waypoint.
    pub falls: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Waypoint {
    pub seconds: f32,
    pub at: Point,
}
