//! What an instance of a game's class declares.

use std::collections::HashSet;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tavola_env::geometry::Grid;
use tavola_env::{Cell, InputError, Step, Symmetry};

/// `_rules.py` has checked each part by itself. A method that the class leaves out is `None`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Description {
    pub class_name: String,
    pub version: u32,
    pub files: usize,
    pub ranks: usize,
    pub planes: Vec<String>,
    pub globals: Vec<String>,
    /// The token, the kind, and the cells that it goes from and to.
    pub steps: Vec<(String, u8, Option<Cell>, Option<Cell>)>,
    pub throws: Vec<String>,
    pub symmetries: Vec<String>,
    pub second_view: Option<String>,
    pub max_turns: Option<u32>,
    pub by_score: bool,
    pub repetition: bool,
    pub legality_depends_on_history: bool,
    pub start: Py<PyAny>,
    pub actor: Py<PyAny>,
    pub legal: Py<PyAny>,
    pub play: Py<PyAny>,
    pub winner: Py<PyAny>,
    pub observe: Py<PyAny>,
    pub odds: Option<Py<PyAny>>,
    pub key: Option<Py<PyAny>>,
    pub score: Option<Py<PyAny>>,
    pub transform: Option<Py<PyAny>>,
    pub pieces: Option<Py<PyAny>>,
    pub notes: Option<Py<PyAny>>,
    pub caption: Option<Py<PyAny>>,
}

impl Description {
    pub fn grid(&self) -> Grid {
        Grid::new(self.files, self.ranks)
    }

    /// How many numbers `observe` gives.
    pub fn observed(&self) -> usize {
        self.planes.len() * self.grid().len() + self.globals.len()
    }

    pub fn steps(&self) -> Vec<Step> {
        let step = |(token, kind, from, to): &(String, u8, Option<Cell>, Option<Cell>)| match (*from, *to) {
            (Some(from), Some(to)) => Step::between(*kind, from, to, token),
            (_, Some(cell)) => Step::on(*kind, cell, token),
            _ => Step::word(*kind, token),
        };
        self.steps.iter().map(step).collect()
    }

    pub fn symmetry(&self, name: &str) -> Result<Symmetry, InputError> {
        let grid = self.grid();
        let symmetry = match name {
            "mirror_files" => Symmetry::mirror_files(grid),
            "mirror_ranks" => Symmetry::mirror_ranks(grid),
            "half_turn" => Symmetry::half_turn(grid),
            "transpose" if grid.files == grid.ranks => Symmetry::transpose(grid),
            _ => {
                let known = "`mirror_files`, `mirror_ranks`, `half_turn` and, on a square board, `transpose`";
                return Err(InputError::new(format!(
                    "there is no symmetry {}; there are {known}",
                    InputError::quote(name)
                )));
            }
        };
        let parts: HashSet<_> = self.steps.iter().map(|&(_, kind, from, to)| (kind, from, to)).collect();
        let moved = |cell: Option<Cell>| cell.map(|cell| symmetry.cell(cell));
        match self.steps.iter().find(|&&(_, kind, from, to)| !parts.contains(&(kind, moved(from), moved(to)))) {
            Some((token, ..)) => {
                Err(InputError::new(format!("the image of `{token}` under `{name}` is not in `steps`; add it")))
            }
            None => Ok(symmetry),
        }
    }

    /// The error for a method that has given `given`, where it should give what `wanted` says.
    pub fn bad_answer(&self, method: &str, given: &Bound<'_, PyAny>, wanted: &str) -> PyErr {
        let given = given.repr().map_or_else(|_| "something else".into(), |text| InputError::quote(&text.to_string()));
        PyValueError::new_err(format!("{}.{method} gave {given}; it must give {wanted}", self.class_name))
    }
}
