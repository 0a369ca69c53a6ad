//! Games with a phase of placing, then one of moving.

mod board;
mod figures;
mod lineup;
mod reserves;
mod shape_and_colour;
mod tiko;
mod tonkin;
mod wali;

pub const ENTRIES: &[&crate::Entry] = &[&tiko::TIKO, &wali::WALI, &tonkin::TONKIN, &shape_and_colour::SHAPE_AND_COLOUR];
