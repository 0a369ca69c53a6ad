//! Jumpin: a race in which every move is a jump over other pieces.

use super::progress::Progress;
use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Grid, ORTHOGONAL, Routes};
use crate::scene::{Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Step, Symmetry,
};

pub static JUMPIN: Entry =
    Entry::new("jumpin", "Jumpin", include_str!("../../../../docs/games/jumpin.md"), |options| {
        Ok(AnyGame::new(Jumpin::new(options)))
    })
    .with_options(&[Opt::max_turns(300), Opt::AT_LIMIT_SCORE]);

const GRID: Grid = Grid::new(6, 11);

/// The board's 66 cells, as one number: the search for landings borrows and counts zeros across the whole of it.
type Bits = u128;

fn bits(CellSet([low, high]): CellSet<2>) -> Bits {
    Bits::from(low) | Bits::from(high) << 64
}

/// What lies in line with one cell.
struct Sight {
    /// The cells above it and to its right, whose numbers rise with distance.
    rising: [Bits; 2],
    /// The cells below it and to its left.
    falling: [Bits; 2],
    neighbours: Bits,
}

impl Sight {
    fn new(cell: Cell) -> Sight {
        let [up, right, down, left] = ORTHOGONAL.map(|way| bits(GRID.ray(cell, way).collect()));
        let neighbours = bits(ORTHOGONAL.into_iter().filter_map(|way| GRID.neighbour(cell, way)).collect());
        Sight { rising: [up, right], falling: [down, left], neighbours }
    }

    /// Where one jump lands: on the first empty cell in each direction, unless there is nothing to jump over.
    #[inline]
    fn landings(&self, empty: Bits) -> Bits {
        let [up, right] = self.rising.map(|ray| ray & empty & (ray & empty).wrapping_neg());
        let [down, left] = self.falling.map(|ray| ray & empty & 1 << (ray & empty | 1).ilog2());
        (up | right | down | left) & !self.neighbours
    }
}

struct Jumpin {
    camps: [CellSet<2>; 2],
    sights: Vec<Sight>,
    moves: Routes,
    progress: Progress,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: [CellSet<2>; 2],
    mover: Player,
    /// The last turn was a pass.
    passed: bool,
}

impl Jumpin {
    fn new(options: &Options) -> Self {
        let camps = [GRID.select(|_, rank| rank < 2), GRID.select(|_, rank| rank >= GRID.ranks - 2)];
        Jumpin {
            camps,
            sights: GRID.cells().map(Sight::new).collect(),
            moves: Routes::new(GRID, |from| GRID.cells().filter(move |&to| to != from)),
            progress: Progress::new(GRID, camps),
            limits: Limits::from_options(options),
        }
    }

    fn pass(&self) -> Action {
        self.moves.count()
    }

    fn is_home(&self, state: &State, player: Player) -> bool {
        state.pieces[player.index()] == self.camps[player.other().index()]
    }

    /// Arrivals count once both players have had as many turns.
    #[inline]
    fn flow(&self, state: &State, second_pass: bool) -> Flow {
        match Player::BOTH.map(|player| state.mover == Player::Zero && self.is_home(state, player)) {
            [true, true] => Flow::DRAW,
            [true, false] => Flow::win(Player::Zero),
            [false, true] => Flow::win(Player::One),
            [false, false] if second_pass => Flow::AsAtLimit,
            [false, false] => Flow::NextTurn,
        }
    }
}

impl Game for Jumpin {
    type State = State;

    fn start(&self) -> State {
        State { pieces: self.camps, mover: Player::Zero, passed: false }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let occupied = bits(state.pieces[0] | state.pieces[1]);
        let before = actions.len();
        for from in state.pieces[state.mover.index()] {
            let empty = !occupied | 1 << from;
            let mut pending = self.sights[from].landings(empty);
            let mut reached = pending | 1 << from;
            while pending != 0 {
                let to = pending.trailing_zeros() as Cell;
                actions.push(self.moves.action(from, to));
                let further = self.sights[to].landings(empty) & !reached;
                reached |= further;
                pending = pending & (pending - 1) | further;
            }
        }
        if actions.len() == before {
            actions.push(self.pass());
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        let passes = action == self.pass();
        let second_pass = passes && state.passed;
        if !passes {
            let (from, to) = self.moves.ends(action);
            state.pieces[mover.index()].shift(from, to);
        }
        state.mover = mover.other();
        state.passed = passes;
        self.flow(state, second_pass)
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        self.progress.score(state.pieces)
    }

    /// Two pieces that touch in a file can leapfrog home by themselves. Any other may be left behind for good, so the
    /// ranks that it has to go count threefold.
    fn guide(&self, state: &State) -> [i32; 2] {
        [(Player::Zero, GRID.ranks - 1), (Player::One, 0)].map(|(player, goal)| {
            let pieces = state.pieces[player.index()];
            let partnered = bits(pieces) << GRID.files | bits(pieces) >> GRID.files;
            let cost = |cell: Cell| GRID.rank(cell).abs_diff(goal) * if partnered >> cell & 1 == 1 { 1 } else { 3 };
            -(pieces.into_iter().map(cost).sum::<usize>() as i32)
        })
    }

    fn steps(&self) -> Vec<Step> {
        self.moves.steps().into_iter().chain([Step::word(1, "pass")]).collect()
    }

    fn layout(&self) -> Layout {
        let globals = [&Progress::GLOBALS[..], &["moving second", "the last turn was a pass"]].concat();
        Layout::new(GRID, &["own pieces", "enemy pieces"], &globals)
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        features.mark_all(0, state.pieces[viewer.index()]);
        features.mark_all(1, state.pieces[viewer.other().index()]);
        self.progress.observe(self.score(state), viewer, features);
        features.flag(Progress::GLOBALS.len(), viewer == Player::One);
        features.flag(Progress::GLOBALS.len() + 1, state.passed);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(GRID), Symmetry::mirror_files(GRID)]
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { pieces: state.pieces.map(|pieces| symmetry.set(pieces)), ..*state }
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::mirror_ranks(GRID))
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let [red, blue] = self.score(state);
        Some(match self.flow(state, true) {
            Flow::AsAtLimit => {
                Reason::new(format!("neither side had a jump, and they had advanced {red} and {blue} ranks"))
            }
            _ => Reason::winner("brought every piece across"),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
        let ends_by_passes = diagram.is_over() && self.flow(state, false) == Flow::NextTurn;
        diagram.set_count("passes", u8::from(state.passed) + u8::from(ends_by_passes));
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let passes = diagram.count("passes", 2)?;
        let state = State { pieces: diagram.sides(), mover: diagram.mover(), passed: passes > 0 };
        let count = self.camps[0].len();
        require(state.pieces.iter().all(|pieces| pieces.len() == count), format_args!("each side has {count} pieces"))?;
        Ok((state, self.flow(&state, passes == 2)))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], GRID, Shape::Square);
        Player::BOTH.into_iter().for_each(|player| scene.tint(self.camps[player.index()], Tone::Of(player)));
        scene.put_all(state.pieces);
        scene.tally("Ranks advanced", self.score(state));
        if state.mover == Player::One && self.is_home(state, Player::Zero) {
            scene.notes.push("Red has arrived: Blue has one last turn to arrive too, and draw".into());
        }
        scene
    }
}

#[cfg(test)]
mod tests;
