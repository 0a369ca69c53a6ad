//! Othello, and the older Reversi: close a line of enemy discs to flip it.

mod bitboard;
mod endgame;
#[cfg(test)]
mod tests;

use crate::diagram::require;
use crate::geometry::{CellSet, Grid};
use crate::scene::{Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, EndgameBudget, Entry, Features, Flow, Game, Goal, InputError, Layout, Opt,
    Outcome, Player, Reason, Rng, Step, Symmetry,
};
use bitboard::runs;
use endgame::Endgame;

const OPTIONS: &[Opt] = &[Opt::choice("size", &["8", "6", "4"], "cells along a side")];

pub static OTHELLO: Entry =
    Entry::new("othello", "Othello", include_str!("../../../../docs/games/othello.md"), |options| {
        Ok(build(options.number("size"), false))
    })
    .with_aliases(&["Otello"])
    .with_options(OPTIONS);

pub static REVERSI: Entry =
    Entry::new("reversi", "Reversi", include_str!("../../../../docs/games/reversi.md"), |options| {
        Ok(build(options.number("size"), true))
    })
    .with_options(OPTIONS);

fn build(size: usize, reversi: bool) -> AnyGame {
    match size {
        4 => AnyGame::new(Othello::<4> { reversi }),
        6 => AnyGame::new(Othello::<6> { reversi }),
        _ => AnyGame::new(Othello::<8> { reversi }),
    }
}

struct Othello<const SIZE: usize> {
    reversi: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    discs: [CellSet; 2],
    /// Where the mover may place. Ending a turn has to work this out anyway.
    moves: CellSet,
    mover: Player,
}

impl<const SIZE: usize> Othello<SIZE> {
    const GRID: Grid = Grid::square(SIZE);
    const PASS: Action = (SIZE * SIZE) as Action;
    const BOARD: u64 = u64::MAX >> (64 - SIZE * SIZE);
    const FIRST_FILE: u64 = Self::BOARD / ((1 << SIZE) - 1);
    const INNER_FILES: u64 = Self::BOARD & !Self::FIRST_FILE & !(Self::FIRST_FILE << (SIZE - 1));
    const CENTRE: u64 = (0b11 | 0b11 << SIZE) << ((SIZE / 2 - 1) * (SIZE + 1));
    /// Each line's stride, and the cells where a disc can be closed along it.
    const LINES: [(usize, u64); 4] =
        [(1, Self::INNER_FILES), (SIZE, Self::BOARD), (SIZE - 1, Self::INNER_FILES), (SIZE + 1, Self::INNER_FILES)];

    #[inline]
    fn moves(discs: [CellSet; 2], player: Player) -> CellSet {
        let own = discs[player.index()].0[0];
        let enemy = discs[player.other().index()].0[0];
        let empty = Self::BOARD & !(own | enemy);
        if empty & Self::CENTRE != 0 {
            return CellSet([empty & Self::CENTRE]);
        }
        let mut ends = 0;
        for (stride, closable) in Self::LINES {
            ends |= runs(own, enemy & closable, |cells| cells << stride) << stride;
            ends |= runs(own, enemy & closable, |cells| cells >> stride) >> stride;
        }
        CellSet([ends & empty])
    }

    /// The discs that one placed on `disc` closes. Among the four centre cells, no line is long enough.
    #[inline]
    fn flips(disc: u64, own: u64, enemy: u64) -> CellSet {
        let mut flips = 0;
        for (stride, closable) in Self::LINES {
            let up = runs(disc, enemy & closable, |cells| cells << stride);
            let down = runs(disc, enemy & closable, |cells| cells >> stride);
            flips |= if up << stride & own != 0 { up } else { 0 } | if down >> stride & own != 0 { down } else { 0 };
        }
        CellSet([flips])
    }

    #[inline]
    fn empty(state: &State) -> u64 {
        Self::BOARD & !(state.discs[0] | state.discs[1]).0[0]
    }

    #[inline]
    fn flow(&self, state: &State) -> Flow {
        if state.moves.is_empty() && (self.reversi || Self::moves(state.discs, state.mover.other()).is_empty()) {
            return Flow::Over(Outcome::by_score(self.score(state)));
        }
        Flow::NextTurn
    }

    /// Reversi can end at any move, and the patterns of a few cells cannot tell when.
    fn observe_sudden_ends(&self, state: &State, viewer: Player, features: &mut Features) {
        for cell in state.moves {
            if let Flow::Over(outcome) = self.play(&mut state.clone(), cell as Action) {
                features.mark(if outcome == Outcome::Win(state.mover) { 4 } else { 5 }, cell);
            }
        }
        let [own, enemy] = [viewer, viewer.other()].map(|player| state.discs[player.index()].len() as f32);
        features.global(1, ((own - enemy) / 8.0).clamp(-1.0, 1.0));
    }
}

impl<const SIZE: usize> Game for Othello<SIZE> {
    type State = State;

    fn start(&self) -> State {
        let centre = if self.reversi { CellSet::EMPTY } else { CellSet([Self::CENTRE]) };
        let white = centre & Self::GRID.select(|file, rank| file == rank);
        let discs = [centre - white, white];
        State { discs, moves: Self::moves(discs, Player::Zero), mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend(state.moves.into_iter().map(|cell| cell as Action));
        if state.moves.is_empty() {
            actions.push(Self::PASS);
        }
    }

    #[inline]
    fn random_action(&self, state: &State, rng: &mut Rng, _: &mut Vec<Action>) -> Action {
        if state.moves.is_empty() { Self::PASS } else { state.moves.random(rng) as Action }
    }

    #[inline]
    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        let next = state.mover.other();
        if action != Self::PASS {
            let disc = CellSet::of(action.into());
            let flips = Self::flips(disc.0[0], state.discs[mover.index()].0[0], state.discs[next.index()].0[0]);
            state.discs[mover.index()] |= flips | disc;
            state.discs[next.index()] -= flips;
        }
        state.mover = next;
        state.moves = Self::moves(state.discs, next);
        self.flow(state)
    }

    fn score(&self, state: &State) -> [i32; 2] {
        state.discs.map(|discs| discs.len() as i32)
    }

    fn margin(&self, state: &State) -> Option<i32> {
        let [black, white] = self.score(state);
        Some(endgame::margin(black - white, Self::empty(state).count_ones(), self.reversi))
    }

    #[inline]
    fn endgame_cost(&self, state: &State) -> Option<u64> {
        endgame::cost(Self::empty(state).count_ones() as usize)
    }

    fn solve_endgame(&self, state: &State, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Action)> {
        let discs = state.discs.map(|discs| discs.0[0]);
        let endgame = Endgame { size: SIZE, reversi: self.reversi, discs, mover: state.mover };
        let (value, cell) = endgame.solve(goal, budget)?;
        Some((value, cell.map_or(Self::PASS, |cell| cell as Action)))
    }

    fn steps(&self) -> Vec<Step> {
        let placements = Self::GRID.cells().map(|cell| Step::on(0, cell, Self::GRID.name(cell)));
        placements.chain((!self.reversi).then(|| Step::word(1, "pass"))).collect()
    }

    fn layout(&self) -> Layout {
        let planes = ["own discs", "enemy discs", "own moves", "enemy moves"];
        let mut layout = Layout::new(Self::GRID, &planes, &["odd number of empty cells"]);
        if self.reversi {
            layout.planes.extend(["moves that win at once", "other moves that end the game"].map(String::from));
            layout.globals.push("lead in discs".into());
        }
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        for (plane, player) in [viewer, viewer.other()].into_iter().enumerate() {
            features.mark_all(plane, state.discs[player.index()]);
            let moves = if player == state.mover { state.moves } else { Self::moves(state.discs, player) };
            features.mark_all(plane + 2, moves);
        }
        features.flag(0, (state.discs[0] | state.discs[1]).len() % 2 == 1);
        if self.reversi {
            self.observe_sudden_ends(state, viewer, features);
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(Self::GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { discs: state.discs.map(|discs| symmetry.set(discs)), moves: symmetry.set(state.moves), ..*state }
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let [black, white] = self.score(state);
        let stuck = if self.reversi {
            ["Black had no move", "White had no move"][state.mover.index()]
        } else {
            "neither side had a move"
        };
        Some(Reason::new(format!("{stuck}, with {black} black discs to {white} white")))
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.discs, state.mover);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let (discs, mover) = (diagram.sides(), diagram.mover());
        let state = State { discs, moves: Self::moves(discs, mover), mover };
        let filled = (discs[0] | discs[1]).0[0];
        let is_opening = self.reversi && filled & !Self::CENTRE == 0;
        require(
            is_opening || filled & Self::CENTRE == Self::CENTRE,
            "the four centre cells are filled before any other",
        )?;
        Ok((state, self.flow(&state)))
    }

    fn read_spelling(&self, _: &State, word: &str) -> Result<Vec<String>, InputError> {
        Ok(["pa", "ps", "--"].contains(&word).then(|| "pass".into()).into_iter().collect())
    }

    fn scene(&self, state: &State) -> Scene {
        let upward = if self.reversi { 1.0 } else { -1.0 };
        let place = |file: f32, rank: f32| [file, rank * upward];
        let mut scene = Scene::of_placed_grid([Side::BLACK, Side::WHITE], Self::GRID, Shape::Square, place);
        scene.tint(Self::GRID.cells(), Tone::Felt);
        scene.put_all(state.discs);
        scene.tally("Discs", self.score(state));
        scene.series.margin = Some("Disc difference");
        scene
    }
}
