//! The parts that boards are made of, shared by the games.

mod cell_set;
mod grid;
mod routes;

pub use cell_set::CellSet;
pub use grid::{ADJACENT, Cell, Direction, Grid, HEXAGONAL, LINES, ORTHOGONAL};
pub use routes::Routes;
