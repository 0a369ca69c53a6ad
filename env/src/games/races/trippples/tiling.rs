//! The tiles of Trippples, and how they come to lie on the board.

use crate::Action;
use crate::geometry::{Cell, CellSet, Grid};

pub const GRID: Grid = Grid::square(8);
/// a1 and h1.
pub const STARTS: [Cell; 2] = [0, 7];
/// h8 and a8.
pub const GOALS: [Cell; 2] = [63, 56];
pub const CORNERS: CellSet = CellSet([1 << STARTS[0] | 1 << STARTS[1] | 1 << GOALS[0] | 1 << GOALS[1]]);

/// The throw that deals a blank. The throws below it are the numbers of the tiles.
pub const BLANK: Action = 56;
const BLANKS: usize = 4;

/// A set of directions: bit `d` is direction `d`, clockwise from north.
pub type Arrows = u8;

/// Every choice of three directions, in lexicographic order.
const TILES: [Arrows; BLANK as usize] = {
    let mut tiles = [0; BLANK as usize];
    let mut count = 0;
    let mut digits = 0;
    while digits < 0o1000 {
        let first = digits >> 6;
        let second = digits >> 3 & 7;
        let third = digits & 7;
        if first < second && second < third {
            tiles[count] = 1 << first | 1 << second | 1 << third;
            count += 1;
        }
        digits += 1;
    }
    tiles
};

pub fn directions(arrows: Arrows) -> impl Iterator<Item = usize> {
    CellSet([arrows.into()]).into_iter()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    pub arrows: [Arrows; GRID.len()],
    pub blanks: CellSet,
    /// The cells that wait for a tile. The lowest is next.
    bare: CellSet,
    /// The numbers of the tiles not yet laid.
    unused: CellSet,
}

impl Tiling {
    /// Nothing is laid, not even the blanks.
    pub fn loose() -> Tiling {
        let mut arrows = [0; GRID.len()];
        STARTS.into_iter().for_each(|start| arrows[start] = Arrows::MAX);
        let bare = GRID.cells().collect::<CellSet>() - CORNERS;
        let unused = (0..TILES.len()).collect();
        Tiling { arrows, blanks: CellSet::EMPTY, bare, unused }
    }

    /// Only the blanks are laid, in the centre.
    pub fn with_blanks() -> Tiling {
        let blanks = GRID.named("d4 e4 d5 e5");
        let loose = Tiling::loose();
        Tiling { blanks, bare: loose.bare - blanks, ..loose }
    }

    pub fn fixed() -> Tiling {
        let mut tiling = Tiling::with_blanks();
        (0..BLANK).for_each(|k| tiling.lay(37 * k % BLANK));
        tiling
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.bare.is_empty()
    }

    pub fn blanks_left(&self) -> usize {
        BLANKS - self.blanks.len()
    }

    /// What could be laid next.
    pub fn throws(&self) -> impl Iterator<Item = Action> {
        self.unused.into_iter().map(|tile| tile as Action).chain((self.blanks_left() > 0).then_some(BLANK))
    }

    pub fn odds(&self, throw: Action) -> f64 {
        let copies = if throw == BLANK { self.blanks_left() } else { 1 };
        copies as f64 / self.bare.len() as f64
    }

    /// The throws that made this of an `earlier` tiling.
    pub fn laid_since(&self, earlier: &Tiling) -> impl Iterator<Item = Action> {
        let throw =
            |cell: Cell| TILES.iter().position(|&tile| tile == self.arrows[cell]).map_or(BLANK, |tile| tile as Action);
        (earlier.bare - self.bare).into_iter().map(throw)
    }

    pub fn lay(&mut self, throw: Action) {
        let cell = self.bare.first().expect("a cell waits for its tile");
        self.bare.remove(cell);
        if throw == BLANK {
            self.blanks.insert(cell);
        } else {
            self.unused.remove(throw.into());
            self.arrows[cell] = TILES[usize::from(throw)];
        }
    }
}
