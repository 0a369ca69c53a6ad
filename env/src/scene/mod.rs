//! A position's picture, as data. Whatever draws a game draws this, and knows no game.
//!
//! Lengths are in cells: neighbouring spots are about 1 apart. `x` grows to the right and `y` upward, and the
//! drawing's extent follows from its contents.

mod parts;
mod svg;
mod table;
mod terminal;

pub use parts::{
    Choice, Colour, Form, Label, Line, Perch, Piece, Point, Series, Shape, Side, Spot, SpotId, Tally, Throw, Tone,
};
pub use table::{Aim, Circle, Table, Track, Waypoint};

use serde::Serialize;

use crate::geometry::{Cell, Direction, Grid};
use crate::{Action, Player, Step};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scene {
    pub sides: [Side; 2],
    pub spots: Vec<Spot>,
    pub lines: Vec<Line>,
    /// What is inlaid in the board for its looks alone: polygons, and lines of two points.
    pub inlays: Vec<Vec<Point>>,
    /// Later pieces lie on top of earlier ones.
    pub pieces: Vec<Piece>,
    pub labels: Vec<Label>,
    /// Facts that the board does not show, one short line each: reserves, points, throws left.
    pub notes: Vec<String>,
    /// Those of the notes that count something for each side, as data.
    #[doc(hidden)]
    pub tallies: Vec<Tally>,
    /// What the mover is to do, where a turn has several kinds of step: "Remove an enemy piece".
    pub prompt: Option<String>,
    /// What the rules call out in this position, such as "raichi".
    pub announcement: Option<String>,
    /// Once the game is over, the spots that show why, such as the winning line.
    pub decisive: Vec<SpotId>,
    /// The stick dice as they lie: true for a marked face.
    pub sticks: Vec<bool>,
    /// How each throw of the sticks would look, when they are about to be thrown.
    #[doc(hidden)]
    pub throws: Vec<Throw>,
    /// Present in a game whose pieces slide freely.
    #[doc(hidden)]
    pub table: Option<Table>,
    /// The legal steps of the player to move, and the clicks that make them.
    pub choices: Vec<Choice>,
    #[doc(hidden)]
    pub series: Series,
}

impl Scene {
    pub fn new(sides: [Side; 2]) -> Scene {
        Scene {
            sides,
            spots: Vec::new(),
            lines: Vec::new(),
            inlays: Vec::new(),
            pieces: Vec::new(),
            labels: Vec::new(),
            notes: Vec::new(),
            tallies: Vec::new(),
            prompt: None,
            announcement: None,
            decisive: Vec::new(),
            sticks: Vec::new(),
            throws: Vec::new(),
            table: None,
            choices: Vec::new(),
            series: Series::default(),
        }
    }

    /// A board of squares or points with rank 1 at the bottom, and its files and ranks labelled.
    pub fn of_grid(sides: [Side; 2], grid: Grid, shape: Shape) -> Scene {
        Scene::of_placed_grid(sides, grid, shape, |file, rank| [file, rank])
    }

    /// A labelled board whose cells stand at `place(file, rank)`.
    pub fn of_placed_grid(sides: [Side; 2], grid: Grid, shape: Shape, place: impl Fn(f32, f32) -> Point) -> Scene {
        let mut scene = Scene::new(sides);
        for cell in grid.cells() {
            let at = place(grid.file(cell) as f32, grid.rank(cell) as f32);
            scene.spots.push(Spot::new(cell, grid.name(cell), at, shape));
        }
        (0..grid.files).for_each(|file| scene.label(place(file as f32, -1.0), Grid::file_name(file)));
        (0..grid.ranks).for_each(|rank| scene.label(place(-1.0, rank as f32), rank + 1));
        scene
    }

    /// The spot with this id. It panics if there is none.
    pub fn spot(&mut self, id: SpotId) -> &mut Spot {
        self.spots.iter_mut().find(|spot| spot.id == id).unwrap_or_else(|| panic!("the scene has no spot {id}"))
    }

    pub fn tint(&mut self, spots: impl IntoIterator<Item = SpotId>, tone: Tone) {
        spots.into_iter().for_each(|id| self.spot(id).tone = tone);
    }

    /// Puts a plain disc on a spot, and hands it back to be adjusted.
    pub fn put(&mut self, spot: SpotId, owner: impl Into<Option<Player>>) -> &mut Piece {
        let owner = owner.into();
        let colour = owner.map_or(Colour::Grey, |owner| self.sides[owner.index()].colour);
        let at = self.spot(spot).at;
        self.pieces.push_mut(Piece { spot: Some(spot), ..Piece::new(at, owner, colour) })
    }

    /// Puts each player's plain discs on their cells.
    pub fn put_all(&mut self, cells: [impl IntoIterator<Item = Cell>; 2]) {
        for (owner, cells) in Player::BOTH.into_iter().zip(cells) {
            for cell in cells {
                self.put(cell, owner);
            }
        }
    }

    /// Draws a line between two spots.
    pub fn join(&mut self, from: SpotId, to: SpotId) {
        let points = vec![self.spot(from).at, self.spot(to).at];
        self.lines.push(Line { points, owner: None });
    }

    /// Joins each of `cells` to its neighbours in `directions`.
    pub fn join_grid(&mut self, grid: Grid, cells: impl IntoIterator<Item = Cell>, directions: &[Direction]) {
        for cell in cells {
            directions.iter().filter_map(|&way| grid.neighbour(cell, way)).for_each(|next| self.join(cell, next));
        }
    }

    pub fn label(&mut self, at: Point, text: impl ToString) {
        self.labels.push(Label { at, text: text.to_string() });
    }

    /// Adds a note such as "Discs: Black 2, White 2".
    pub fn tally(&mut self, what: &str, [zero, one]: [impl std::fmt::Display; 2]) {
        self.notes.push(format!("{what}: {} {zero}, {} {one}", self.sides[0].name, self.sides[1].name));
        self.tallies.push(Tally { what: what.into(), counts: [zero.to_string(), one.to_string()] });
    }

    /// Says how `action` is made, if it is legal. Without this, a step is a click on each of its cells in order, and
    /// its caption is its token.
    pub fn describe(&mut self, action: Action, clicks: Vec<SpotId>, caption: impl Into<String>) -> &mut Choice {
        self.choices.push_mut(Choice {
            action,
            token: String::new(),
            clicks,
            any_order: false,
            caption: caption.into(),
        })
    }

    /// Leaves exactly one choice for each legal step.
    pub(crate) fn offer<'a>(&mut self, legal: impl Iterator<Item = (Action, &'a Step, String)>) {
        let described = std::mem::take(&mut self.choices);
        self.choices.extend(legal.map(|(action, step, token)| {
            match described.iter().find(|choice| choice.action == action) {
                Some(choice) => Choice { token, ..choice.clone() },
                None => {
                    let clicks = step.from.into_iter().chain(step.to).collect();
                    Choice { action, caption: token.clone(), token, clicks, any_order: false }
                }
            }
        }));
    }
}
