//! Wali: make rows of exactly three, and take a piece for each.

use super::board::{Board, Move};
use super::reserves::show_reserves;
use crate::diagram::{impossible, require};
use crate::geometry::{Cell, CellSet, Grid};
use crate::scene::{Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Step, Symmetry,
};

pub static WALI: Entry = Entry::new("wali", "Wali", include_str!("../../../../docs/games/wali.md"), |options| {
    Ok(AnyGame::new(Wali::new(options)))
})
.with_options(&[Opt::max_turns(200), Opt::AT_LIMIT_DRAW]);

const GRID: Grid = Grid::new(6, 5);
const PIECES: u8 = 12;
/// A player who is down to this many pieces has lost.
const TOO_FEW: usize = 2;

const CELLS: u64 = (1 << GRID.len()) - 1;
const FIRST_FILE: u64 = CELLS / ((1 << GRID.files) - 1);

struct Wali {
    board: Board,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: [CellSet; 2],
    in_hand: [u8; 2],
    /// How many each player has taken. The board does not tell, as a piece may never have come into play.
    captured: [u8; 2],
    /// How many the mover has still to take in this turn.
    removals: u8,
    mover: Player,
}

impl State {
    #[inline]
    fn placing(&self) -> bool {
        self.in_hand[1] > 0
    }
}

/// Along either the ranks or the files: for each of a cell's two sides, the cells that have an unbroken run of at
/// least one, two and three of a player's pieces on that side.
#[derive(Clone, Copy)]
struct Runs([[CellSet; 3]; 2]);

impl Runs {
    /// Along the ranks, and along the files.
    #[inline]
    fn of(pieces: CellSet) -> [Runs; 2] {
        let along = |stride: usize, has_before: u64| {
            let has_before = CellSet([has_before]);
            let before = |run: CellSet| ((run & pieces) << stride) & has_before;
            let after = |run: CellSet| (run & pieces & has_before) >> stride;
            let [one_before, one_after] = [before(pieces), after(pieces)];
            Runs([
                [one_before, before(one_before), before(before(one_before))],
                [one_after, after(one_after), after(after(one_after))],
            ])
        };
        [along(1, CELLS & !FIRST_FILE), along(GRID.files, CELLS)]
    }

    /// Where a piece would stand in a row of three or more.
    #[inline]
    fn three_or_more(self) -> CellSet {
        let Runs([before, after]) = self;
        before[1] | after[1] | (before[0] & after[0])
    }

    /// Where a piece would stand in a row of exactly three.
    #[inline]
    fn three(self) -> CellSet {
        let Runs([before, after]) = self;
        self.three_or_more() - before[2] - after[2] - (before[1] & after[0]) - (before[0] & after[1])
    }

    /// Where one slide would make a row of exactly three: from the side, or from the end of the row itself.
    fn three_by_a_slide(self, Runs(across): Runs) -> CellSet {
        let Runs([before, after]) = self;
        let from_the_side = self.three() & (across[0][0] | across[1][0]);
        from_the_side | ((before[1] - before[2]) & after[0]) | ((after[1] - after[2]) & before[0])
    }
}

/// The cells where a slide of one of `pieces` would capture, were they empty.
fn capturing_cells(pieces: CellSet) -> CellSet {
    let [ranks, files] = Runs::of(pieces);
    ranks.three_by_a_slide(files) | files.three_by_a_slide(ranks)
}

impl Wali {
    fn new(options: &Options) -> Wali {
        Wali { board: Board::orthogonal(GRID), limits: Limits::from_options(options) }
    }

    #[inline]
    fn removal(&self, cell: Cell) -> Action {
        self.board.action_count() + cell as Action
    }
}

impl Game for Wali {
    type State = State;

    fn start(&self) -> State {
        State { pieces: [CellSet::EMPTY; 2], in_hand: [PIECES; 2], captured: [0; 2], removals: 0, mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let own = state.pieces[state.mover.index()];
        let empty = self.board.empty(state.pieces);
        if state.placing() {
            let [ranks, files] = Runs::of(own).map(Runs::three_or_more);
            self.board.placements(empty - ranks - files, actions);
        } else if state.removals == 0 {
            self.board.slides(own, empty, actions);
        } else {
            actions.extend(state.pieces[state.mover.other().index()].into_iter().map(|cell| self.removal(cell)));
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let own = state.mover.index();
        let enemy = state.mover.other().index();
        if state.removals > 0 {
            state.pieces[enemy].remove(Cell::from(action - self.removal(0)));
            state.captured[own] += 1;
            state.removals -= 1;
            if state.pieces[enemy].len() <= TOO_FEW {
                state.removals = 0;
                return Flow::win(state.mover);
            }
        } else if let Move::Slide(_, to) = self.board.play(&mut state.pieces[own], action) {
            let [ranks, files] = Runs::of(state.pieces[own]);
            state.removals = u8::from(ranks.three().contains(to)) + u8::from(files.three().contains(to));
        } else if state.placing() {
            state.in_hand[own] -= 1;
        }
        if state.removals > 0 {
            return Flow::SameTurn;
        }
        state.mover = state.mover.other();
        Flow::NextTurn
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        state.captured.map(i32::from)
    }

    fn steps(&self) -> Vec<Step> {
        let mut steps = self.board.steps(|cell| GRID.name(cell));
        steps.extend(GRID.cells().map(|cell| Step::on(Board::KINDS, cell, format!("x{}", GRID.name(cell)))));
        steps
    }

    fn layout(&self) -> Layout {
        Layout::new(
            GRID,
            &["own pieces", "enemy pieces", "own capturing cells", "enemy capturing cells"],
            &[
                "placing",
                "own pieces in hand",
                "enemy lead in hand",
                "one piece to take",
                "two pieces to take",
                "lead in pieces",
                "lead in captures",
            ],
        )
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let own = viewer.index();
        let enemy = viewer.other().index();
        for (plane, pieces) in [state.pieces[own], state.pieces[enemy]].into_iter().enumerate() {
            features.mark_all(plane, pieces);
            features.mark_all(plane + 2, capturing_cells(pieces) & self.board.empty(state.pieces));
        }
        let lead = |counts: [f32; 2]| (counts[own] - counts[enemy]) / f32::from(PIECES);
        features.flag(0, state.placing());
        features.global(1, f32::from(state.in_hand[own]) / f32::from(PIECES));
        features.global(2, f32::from(state.in_hand[enemy]) - f32::from(state.in_hand[own]));
        features.flag(3, state.removals == 1);
        features.flag(4, state.removals == 2);
        features.global(5, lead(state.pieces.map(|pieces| pieces.len() as f32)));
        features.global(6, lead(state.captured.map(f32::from)));
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { pieces: state.pieces.map(|pieces| symmetry.set(pieces)), ..*state }
    }

    fn reason(&self, _: &State, _: Outcome) -> Option<Reason> {
        Some(Reason::loser("was down to two pieces"))
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
        diagram.set_flag("placing", state.placing());
        if state.placing() {
            diagram
                .set_counts("passes", [0, 1].map(|side| PIECES - state.in_hand[side] - state.pieces[side].len() as u8));
        }
        diagram.set_counts("captures", state.captured);
        diagram.set_count("take", state.removals);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let mut state = State { pieces: diagram.sides(), mover: diagram.mover(), in_hand: [0; 2], ..self.start() };
        let is_placing = diagram.flag("placing")?;
        let lost = if is_placing {
            diagram.counts("passes", PIECES.into())?
        } else {
            state.captured = diagram.counts("captures", PIECES.into())?.map(|count| count as u8);
            state.removals = diagram.count("take", 2)? as u8;
            [1, 0].map(|enemy| state.captured[enemy].into())
        };
        let used = [0, 1].map(|side| state.pieces[side].len() + lost[side]);
        require(
            used.iter().all(|&used| used <= PIECES.into()),
            format_args!("each side has {PIECES} pieces, with those that are lost"),
        )?;
        if is_placing {
            state.in_hand = used.map(|used| PIECES - used as u8);
            require(used[0] == used[1] + state.mover.index(), "the sides place their pieces by turns")?;
            require(state.placing(), "`placing` ends once no piece is left in hand")?;
            return Ok((state, Flow::NextTurn));
        }
        let flow = match state.pieces.map(|pieces| pieces.len() <= TOO_FEW) {
            [false, false] => Flow::NextTurn,
            [true, true] => {
                return Err(impossible("after the placing, a side has three pieces; add pieces, or `placing`"));
            }
            [first_has_lost, _] => Flow::win(Player::BOTH[usize::from(first_has_lost)]),
        };
        Ok((state, flow))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::WHITE, Side::BLACK], GRID, Shape::Hole);
        scene.put_all(state.pieces);
        show_reserves(&mut scene, state.in_hand.map(usize::from));
        scene.tally("Captures", state.captured);
        let prompt = match state.removals {
            0 if state.placing() => "Place a piece, without making a row of three",
            0 => "Move a piece along a rank or file",
            1 => "Take an enemy piece",
            _ => "Take the first of two enemy pieces",
        };
        scene.prompt = Some(prompt.into());
        scene
    }
}

#[cfg(test)]
mod tests;
