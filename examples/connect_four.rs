//! A game of one's own, in one file. This program is the `tavola` command with Connect Four added:
//!
//! ```sh
//! cargo run --release --example connect_four -- train connect-four
//! cargo run --release --example connect_four -- play connect-four --against runs/connect-four
//! ```

use std::process::ExitCode;

use tavola::game::geometry::{CellSet, Grid, LINES};
use tavola::game::{AnyGame, Cell, Entry, Features, Flow, Game, Layout, Opt, Options, Step, Symmetry};
use tavola::scene::{Scene, Shape, Side};
use tavola::{Action, Actor, Player};

const RULES: &str = "# Connect Four

The players take turns to drop a disc into a file, where it falls to the lowest empty cell. A step names that cell
(`d1`). Four discs of yours in a line win, and a full board without such a line is a draw.

## Options

- `files=7`: from 4 to 8.
- `ranks=6`: from 4 to 8.
";

static CONNECT_FOUR: Entry =
    Entry::new("connect-four", "Connect Four", RULES, |options| Ok(AnyGame::new(ConnectFour::new(options))))
        .with_aliases(&["Forza quattro"])
        .with_options(&[
            Opt::number("files", 7, 4, 8, "the board's width"),
            Opt::number("ranks", 6, 4, 8, "its height"),
        ]);

/// What never changes during a game.
struct ConnectFour {
    grid: Grid,
    board: CellSet,
    floor: CellSet,
    /// For each cell, the lines of four that it lies in.
    lines: Vec<Vec<CellSet>>,
}

/// What does. Search copies it all the time, so it is small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    discs: [CellSet; 2],
    mover: Player,
}

impl ConnectFour {
    fn new(options: &Options) -> ConnectFour {
        let grid = Grid::new(options.number("files"), options.number("ranks"));
        let from = |cell: Cell| LINES.map(|way| grid.ray(cell, way).take(3).chain([cell]).collect::<CellSet>());
        let all: Vec<CellSet> = grid.cells().flat_map(from).filter(|line| line.len() == 4).collect();
        let lines = grid.cells().map(|cell| all.iter().copied().filter(|line| line.contains(cell)).collect()).collect();
        ConnectFour { grid, board: grid.cells().collect(), floor: grid.select(|_, rank| rank == 0), lines }
    }

    /// The lowest empty cell of each file.
    fn landings(&self, state: &State) -> CellSet {
        let filled = state.discs[0] | state.discs[1];
        ((filled << self.grid.files | self.floor) & self.board) - filled
    }

    /// Whether a disc on `cell` would make a line with `discs`.
    fn wins(&self, discs: CellSet, cell: Cell) -> bool {
        self.lines[cell].iter().any(|&line| (discs | CellSet::of(cell)).covers(line))
    }
}

impl Game for ConnectFour {
    type State = State;

    fn start(&self) -> State {
        State { discs: [CellSet::EMPTY; 2], mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    /// An action is an index into this list: here, the number of the cell where the disc lands.
    fn steps(&self) -> Vec<Step> {
        self.grid.cells().map(|cell| Step::on(0, cell, self.grid.name(cell))).collect()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend(self.landings(state).into_iter().map(|cell| cell as Action));
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        let cell = Cell::from(action);
        state.discs[mover.index()].insert(cell);
        state.mover = mover.other();
        if self.wins(state.discs[mover.index()], cell) {
            Flow::win(mover)
        } else if self.landings(state).is_empty() {
            Flow::DRAW
        } else {
            Flow::NextTurn
        }
    }

    fn layout(&self) -> Layout {
        Layout::new(self.grid, &["own discs", "enemy discs", "own wins", "enemy wins"], &[])
    }

    /// The discs alone would do. The cells that win at once are cheap to mark, and spare the network some learning.
    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        for (plane, player) in [viewer, viewer.other()].into_iter().enumerate() {
            let discs = state.discs[player.index()];
            features.mark_all(plane, discs);
            features.mark_all(plane + 2, self.landings(state).into_iter().filter(|&cell| self.wins(discs, cell)));
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(self.grid), Symmetry::mirror_files(self.grid)]
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { discs: state.discs.map(|discs| symmetry.set(discs)), ..*state }
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], self.grid, Shape::Hole);
        scene.put_all(state.discs);
        scene
    }
}

fn main() -> Result<ExitCode, tavola::InputError> {
    tavola::game::register(&CONNECT_FOUR)?;
    Ok(tavola::cli::run(std::env::args_os()).into())
}

#[test]
fn connect_four_has_every_property() {
    tavola::game::harness::check(&CONNECT_FOUR).unwrap_or_else(|fault| panic!("{fault}"));
}

#[test]
fn a_file_is_full_after_six_discs_and_a_diagonal_wins() {
    tavola::game::register(&CONNECT_FOUR).unwrap();
    assert_eq!(tavola::Rules::parse("connect-four").unwrap().start().perft(7), 7_u64.pow(7) - 7);
    let record = tavola::Record::parse("Forza quattro a1 b1 b2 c1 c2 d1 c3 d2 d3 g1 d4").unwrap();
    assert_eq!(record.end().outcome(), Some(tavola::Outcome::Win(Player::Zero)));
}
