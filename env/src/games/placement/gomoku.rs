//! Gomoku: make a line of exactly five.

mod lines;
#[cfg(test)]
mod tests;

use lines::Lines;

use crate::geometry::{Cell, CellSet, Grid, LINES};
use crate::scene::{Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Opt, Options, Outcome, Player,
    Reason, Rng, Step, Symmetry,
};

pub static GOMOKU: Entry =
    Entry::new("gomoku", "Gomoku", include_str!("../../../../docs/games/gomoku.md"), |options| {
        Ok(match options.number("size") {
            ..=11 => AnyGame::new(Gomoku::<2>::new(options)),
            12..=16 => AnyGame::new(Gomoku::<4>::new(options)),
            _ => AnyGame::new(Gomoku::<6>::new(options)),
        })
    })
    .with_aliases(&["Five in a row", "Gobang", "Gomoku narabe", "Cinque in fila"])
    .with_options(&[
        Opt::number("size", 10, 5, 19, "points along a side"),
        Opt::choice("double_three", &["allowed", "forbidden"], "whether one stone may make two open threes"),
    ]);

struct Gomoku<const WORDS: usize> {
    grid: Grid,
    forbids_double_threes: bool,
    board: CellSet<WORDS>,
    lines: Lines<WORDS>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State<const WORDS: usize> {
    stones: [CellSet<WORDS>; 2],
    /// Where the mover may place. Ending a turn has to work this out anyway.
    moves: CellSet<WORDS>,
    mover: Player,
}

impl<const WORDS: usize> Gomoku<WORDS> {
    fn new(options: &Options) -> Self {
        let grid = Grid::square(options.number("size"));
        let forbids_double_threes = options.is("double_three", "forbidden");
        Gomoku { grid, forbids_double_threes, board: grid.cells().collect(), lines: Lines::new(grid) }
    }

    #[inline]
    fn empty(&self, state: &State<WORDS>) -> CellSet<WORDS> {
        self.board - state.stones[0] - state.stones[1]
    }

    /// The empty cells that are closed to the owner of `own`.
    #[inline]
    fn forbidden(&self, own: CellSet<WORDS>, empty: CellSet<WORDS>) -> CellSet<WORDS> {
        if !self.forbids_double_threes {
            return CellSet::EMPTY;
        }
        let double_threes = self.lines.double_threes(own, empty).into_iter();
        double_threes.filter(|&cell| !self.lines.has_five(own | CellSet::of(cell))).collect()
    }
}

impl<const WORDS: usize> Game for Gomoku<WORDS> {
    type State = State<WORDS>;

    fn start(&self) -> Self::State {
        State { stones: [CellSet::EMPTY; 2], moves: self.board, mover: Player::Zero }
    }

    fn actor(&self, state: &Self::State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>) {
        actions.extend(state.moves.into_iter().map(|cell| cell as Action));
    }

    #[inline]
    fn random_action(&self, state: &Self::State, rng: &mut Rng, _: &mut Vec<Action>) -> Action {
        state.moves.random(rng) as Action
    }

    #[inline]
    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        let mover = state.mover;
        let next = state.mover.other();
        state.stones[mover.index()] |= CellSet::of(action.into());
        let empty = self.empty(state);
        state.moves = empty - self.forbidden(state.stones[next.index()], empty);
        state.mover = next;
        if self.lines.has_five(state.stones[mover.index()]) {
            Flow::win(mover)
        } else if state.moves.is_empty() {
            Flow::DRAW
        } else {
            Flow::NextTurn
        }
    }

    fn steps(&self) -> Vec<Step> {
        self.grid.cells().map(|cell| Step::on(0, cell, self.grid.name(cell))).collect()
    }

    fn layout(&self) -> Layout {
        let made = ["a five", "a four with a second threat", "a four", "two threes", "a three"];
        let mut layout = Layout::new(self.grid, &["own stones", "enemy stones"], &[]);
        for what in made {
            layout.planes.extend(["own", "enemy"].map(|whose| format!("{whose} stone here makes {what}")));
            layout.globals.extend(["own", "enemy"].map(|whose| format!("some {whose} stone makes {what}")));
        }
        layout
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        let empty = self.empty(state);
        for (side, player) in [viewer, viewer.other()].into_iter().enumerate() {
            let own = state.stones[player.index()];
            features.mark_all(side, own);
            // A cell is marked only for the gravest threat that it makes.
            let mut unmarked = if player == state.mover { state.moves } else { empty - self.forbidden(own, empty) };
            for (grade, cells) in self.lines.threats(own, empty).into_iter().enumerate() {
                features.mark_all(2 + 2 * grade + side, cells & unmarked);
                features.flag(2 * grade + side, cells.meets(unmarked));
                unmarked -= cells;
            }
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(self.grid)
    }

    fn transform(&self, state: &Self::State, symmetry: &Symmetry) -> Self::State {
        State { stones: state.stones.map(|stones| symmetry.set(stones)), moves: symmetry.set(state.moves), ..*state }
    }

    fn reason(&self, state: &Self::State, outcome: Outcome) -> Option<Reason> {
        let Outcome::Win(winner) = outcome else { return Some(Reason::new("no point was left to play on")) };
        let own = state.stones[winner.index()];
        let run = |cell: Cell, way| self.grid.ray(cell, way).take_while(move |&next| own.contains(next));
        let line = |cell, (files, ranks)| {
            Vec::from_iter(run(cell, (files, ranks)).chain([cell]).chain(run(cell, (-files, -ranks))))
        };
        let mut five =
            own.into_iter().flat_map(|cell| LINES.map(|way| line(cell, way))).find(|line| line.len() == 5)?;
        five.sort_unstable();
        Some(Reason::new("five in a row").on(self.grid, five))
    }

    fn write_position(&self, state: &Self::State, diagram: &mut Diagram) {
        diagram.set_sides(state.stones, state.mover);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(Self::State, Flow), InputError> {
        let (stones, mover) = (diagram.sides(), diagram.mover());
        let empty = self.board - stones[0] - stones[1];
        let state = State { stones, moves: empty - self.forbidden(stones[mover.index()], empty), mover };
        let won = diagram.won(stones.map(|stones| self.lines.has_five(stones)), "a five")?;
        Ok((state, won.unwrap_or(if state.moves.is_empty() { Flow::DRAW } else { Flow::NextTurn })))
    }

    fn scene(&self, state: &Self::State) -> Scene {
        let mut scene = Scene::of_grid([Side::BLACK, Side::WHITE], self.grid, Shape::Point);
        scene.join_grid(self.grid, self.grid.cells(), &[(1, 0), (0, 1)]);
        scene.put_all(state.stones);
        let played = state.stones[state.mover.other().index()];
        let empty = self.empty(state);
        if self.lines.has_five(played) {
            return scene;
        }
        let last = scene.sides[state.mover.other().index()].name;
        scene.announcement = self.lines.has_open_three(played, empty).then(|| format!("3: {last} has an open three"));
        let closed: Vec<String> = (empty - state.moves).into_iter().map(|cell| self.grid.name(cell)).collect();
        if !closed.is_empty() {
            let mover = scene.sides[state.mover.index()].name;
            scene.notes.push(format!("Double threes, forbidden to {mover}: {}", closed.join(" ")));
        }
        scene
    }
}
