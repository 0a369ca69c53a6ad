//! Dense action numbers for moves from one cell to another.

use super::{Cell, Grid};
use crate::{Action, Step};

/// The (from, to) pairs that a game can ever use, numbered from 0.
#[derive(Clone, Debug)]
pub struct Routes {
    grid: Grid,
    ends: Vec<(u16, u16)>,
    numbers: Vec<Action>,
}

impl Routes {
    /// `targets(from)` lists the cells that a piece on `from` could reach in some position, each once.
    pub fn new<I: IntoIterator<Item = Cell>>(grid: Grid, targets: impl Fn(Cell) -> I) -> Routes {
        let mut routes = Routes { grid, ends: Vec::new(), numbers: vec![Action::MAX; grid.len() * grid.len()] };
        for from in grid.cells() {
            for to in targets(from) {
                routes.numbers[from * grid.len() + to] = routes.count();
                routes.ends.push((from as u16, to as u16));
            }
        }
        routes
    }

    /// How many there are, and so the first action number that is free for other steps.
    #[inline]
    pub fn count(&self) -> Action {
        self.ends.len() as Action
    }

    #[inline]
    pub fn action(&self, from: Cell, to: Cell) -> Action {
        self.numbers[from * self.grid.len() + to]
    }

    #[inline]
    pub fn ends(&self, action: Action) -> (Cell, Cell) {
        let (from, to) = self.ends[usize::from(action)];
        (from.into(), to.into())
    }

    /// The routes as steps of kind 0, written `c3-c5`.
    pub fn steps(&self) -> Vec<Step> {
        let ends = (0..self.count()).map(|action| self.ends(action));
        ends.map(|(a, b)| Step::between(0, a, b, format!("{}-{}", self.grid.name(a), self.grid.name(b)))).collect()
    }
}
