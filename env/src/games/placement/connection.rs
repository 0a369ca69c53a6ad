//! The race that Hex and Bridg-it share: player 0 joins the first and last rank, and player 1 the first and last file.

use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Direction, Grid};
use crate::scene::{Line, Point, Scene};
use crate::{Diagram, Features, Flow, InputError, Outcome, Player, Reason, Symmetry};

pub const PLANES: [&str; 6] = [
    "own stones",
    "enemy stones",
    "own stones joined to a side",
    "enemy stones joined to a side",
    "own winning cells",
    "enemy winning cells",
];

pub struct Connection<const WORDS: usize> {
    pub grid: Grid,
    pub start: Chains<WORDS>,
    /// The cells that are empty at the start.
    playable: CellSet<WORDS>,
    neighbours: Vec<CellSet<WORDS>>,
    /// Each player's two sides.
    sides: [[CellSet<WORDS>; 2]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chains<const WORDS: usize> {
    pub stones: [CellSet<WORDS>; 2],
    /// For each player, the cells on which a stone is, or would be, joined to their first side.
    reach: [CellSet<WORDS>; 2],
    pub mover: Player,
}

impl<const WORDS: usize> Connection<WORDS> {
    /// A square board on which cells touch in `directions`, and the players start with the `fixed` stones.
    pub fn new(grid: Grid, directions: &[Direction], fixed: [CellSet<WORDS>; 2]) -> Self {
        let ends = [0, grid.files - 1];
        let mut connection = Connection {
            grid,
            start: Chains { stones: fixed, reach: [CellSet::EMPTY; 2], mover: Player::Zero },
            playable: CellSet::from_iter(grid.cells()) - fixed[0] - fixed[1],
            neighbours: grid.neighbours(directions),
            sides: [
                ends.map(|end| grid.select(|_, rank| rank == end)),
                ends.map(|end| grid.select(|file, _| file == end)),
            ],
        };
        connection.start = connection.chains(fixed, Player::Zero);
        connection
    }

    pub fn chains(&self, stones: [CellSet<WORDS>; 2], mover: Player) -> Chains<WORDS> {
        Chains { stones, reach: [0, 1].map(|owner| self.reach(self.sides[owner][0], stones[owner])), mover }
    }

    #[inline]
    pub fn empty(&self, chains: &Chains<WORDS>) -> CellSet<WORDS> {
        self.playable - chains.stones[0] - chains.stones[1]
    }

    /// Plays the mover's stone.
    #[inline]
    pub fn place(&self, chains: &mut Chains<WORDS>, cell: Cell) -> Flow {
        let mover = chains.mover;
        let (stones, reach) = (&mut chains.stones[mover.index()], &mut chains.reach[mover.index()]);
        *stones |= CellSet::of(cell);
        chains.mover = mover.other();
        if !reach.contains(cell) {
            return Flow::NextTurn;
        }
        *reach = self.spread(*reach, CellSet::of(cell), *stones);
        if (*reach & *stones).meets(self.sides[mover.index()][1]) { Flow::win(mover) } else { Flow::NextTurn }
    }

    fn reach(&self, side: CellSet<WORDS>, stones: CellSet<WORDS>) -> CellSet<WORDS> {
        self.spread(side, side & stones, stones)
    }

    /// Adds to `reach` all that touches the chains of `stones` that run on from `frontier`.
    #[inline]
    fn spread(
        &self,
        mut reach: CellSet<WORDS>,
        mut frontier: CellSet<WORDS>,
        stones: CellSet<WORDS>,
    ) -> CellSet<WORDS> {
        while !frontier.is_empty() {
            let around = frontier.into_iter().fold(CellSet::EMPTY, |all, cell| all | self.neighbours[cell]);
            frontier = (around & stones) - reach;
            reach |= around;
        }
        reach
    }

    /// Writes [`PLANES`]. The fixed stones are the same in every position, and are left out.
    pub fn observe(&self, chains: &Chains<WORDS>, viewer: Player, features: &mut Features) {
        for (plane, owner) in [viewer, viewer.other()].map(Player::index).into_iter().enumerate() {
            let placed = chains.stones[owner] & self.playable;
            let near = chains.reach[owner];
            let far = self.reach(self.sides[owner][1], chains.stones[owner]);
            features.mark_all(plane, placed);
            features.mark_all(plane + 2, placed & (near | far));
            features.mark_all(plane + 4, self.empty(chains) & near & far);
        }
    }

    pub fn transform(&self, chains: &Chains<WORDS>, symmetry: &Symmetry) -> Chains<WORDS> {
        self.chains(chains.stones.map(|stones| symmetry.set(stones)), chains.mover)
    }

    pub fn reason(&self, chains: &Chains<WORDS>, outcome: Outcome) -> Option<Reason> {
        let Outcome::Win(winner) = outcome else { return None };
        let stones = chains.stones[winner.index()];
        let joined = stones & chains.reach[winner.index()] & self.reach(self.sides[winner.index()][1], stones);
        Some(Reason::winner("joined its two edges").marking(joined))
    }

    /// The fixed stones are left out.
    pub fn write(&self, chains: &Chains<WORDS>, diagram: &mut Diagram) {
        diagram.set_sides(chains.stones.map(|stones| stones & self.playable), chains.mover);
    }

    pub fn read(&self, diagram: &Diagram) -> Result<(Chains<WORDS>, Flow), InputError> {
        let placed = diagram.sides();
        require(self.playable.covers(placed[0] | placed[1]), "nothing stands on a fixed piece; leave its cell empty")?;
        let chains = self.chains([0, 1].map(|owner| placed[owner] | self.start.stones[owner]), diagram.mover());
        let joined = [0, 1].map(|owner| (chains.reach[owner] & chains.stones[owner]).meets(self.sides[owner][1]));
        Ok((chains, diagram.won(joined, "joined its edges")?.unwrap_or(Flow::NextTurn)))
    }

    /// Draws the stones, and each side of the board in its owner's colour, `margin` beyond the outer cells' centres.
    pub fn draw(&self, chains: &Chains<WORDS>, scene: &mut Scene, margin: f32, place: impl Fn(f32, f32) -> Point) {
        let low = -margin;
        let high = (self.grid.files - 1) as f32 + margin;
        for end in [low, high] {
            scene.lines.push(Line { points: vec![place(low, end), place(high, end)], owner: Some(Player::Zero) });
            scene.lines.push(Line { points: vec![place(end, low), place(end, high)], owner: Some(Player::One) });
        }
        scene.put_all(chains.stones);
        scene.notes.push("Each side joins the two edges that are marked as its own".into());
    }
}
