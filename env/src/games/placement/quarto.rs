//! Quarto: line up four pieces that are alike, with the piece that your opponent hands you.

mod endgame;
#[cfg(test)]
mod tests;

use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Grid, LINES};
use crate::scene::{Colour, Form, Scene, Shape, Side, Spot, SpotId};
use crate::{
    Action, Actor, AnyGame, Diagram, EndgameBudget, Entry, Features, Flow, Game, Goal, InputError, Layout, Opt,
    Outcome, PieceKind, Player, Reason, Step, Symmetry,
};

pub static QUARTO: Entry =
    Entry::new("quarto", "Quarto", include_str!("../../../../docs/games/quarto.md"), |options| {
        Ok(AnyGame::new(Quarto::new(options.flag("squares"))))
    })
    .with_options(&[Opt::flag("squares", "a 2×2 block counts as a line")]);

const GRID: Grid = Grid::square(4);
const PIECES: usize = 16;
const FIRST_GIVE: Action = 16;

/// A set of traits. Trait `i` is having bit `i` of the piece's number, and trait `i + 4` is lacking it.
type Traits = u8;
const TRAITS: [&str; 8] = ["dark", "square", "tall", "hollow", "light", "round", "short", "solid"];

fn traits(piece: usize) -> Traits {
    (piece | !piece << 4) as Traits
}

fn each(traits: Traits) -> impl Iterator<Item = usize> {
    CellSet([traits.into()]).into_iter()
}

/// The pieces that have at least one of `traits`.
fn having(traits: Traits) -> CellSet {
    const WITH_TRAIT: [u64; 8] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00, 0x5555, 0x3333, 0x0f0f, 0x00ff];
    CellSet([each(traits).fold(0, |pieces, index| pieces | WITH_TRAIT[index])])
}

// Where each run of planes and of globals begins.
const TRAIT_PLANES: usize = 5;
const HAND_GLOBALS: usize = 0;
const SAFE_GLOBALS: usize = HAND_GLOBALS + TRAITS.len();
const LOSING_GLOBALS: usize = SAFE_GLOBALS + PIECES;
const SAFE_COUNT_GLOBALS: usize = LOSING_GLOBALS + PIECES;
const PHASE_GLOBALS: usize = SAFE_COUNT_GLOBALS + PIECES + 1;

struct Quarto {
    squares: bool,
    /// For each cell, the other three cells of each line through it.
    lines: Vec<Vec<[Cell; 3]>>,
    tables: endgame::Tables,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    /// An empty cell has no traits.
    board: [Traits; 16],
    empty: CellSet,
    unused: CellSet,
    hand: Option<u8>,
    mover: Player,
}

impl Quarto {
    fn new(squares: bool) -> Quarto {
        let rays = GRID.cells().flat_map(|cell| LINES.map(|way| GRID.ray(cell, way).chain([cell]).collect()));
        let blocks = GRID.select::<1>(|file, rank| squares && file < 3 && rank < 3).into_iter();
        let blocks = blocks.map(|corner| CellSet([0b11_0011 << corner]));
        let lines: Vec<CellSet> = rays.chain(blocks).filter(|line| line.len() == 4).collect();
        let through = |cell: Cell| {
            let others = |line: &CellSet| Vec::from_iter(*line - CellSet::of(cell)).try_into().ok();
            lines.iter().filter_map(others).collect()
        };
        Quarto { squares, lines: GRID.cells().map(through).collect(), tables: endgame::Tables::new(&lines) }
    }

    /// The traits with which a piece on `cell` completes a line.
    fn winning_traits(&self, board: &[Traits; 16], cell: Cell) -> Traits {
        self.lines[cell].iter().fold(0, |traits, &[a, b, c]| traits | board[a] & board[b] & board[c])
    }

    /// Marks what comes of putting a piece with the traits `hand` on each empty cell.
    fn observe_placements(&self, state: &State, hand: Traits, winning: &[Traits; 16], features: &mut Features) {
        // A trait stays deadly unless the placement fills the only cell on which it wins.
        let (once, twice) = winning.iter().fold((0, 0), |(once, twice), traits| (once | traits, twice | once & traits));
        for cell in state.empty {
            if winning[cell] & hand != 0 {
                features.mark(2, cell);
                continue;
            }
            let made = self.lines[cell].iter().fold(0, |traits, line| {
                let [a, b, c] = line.map(|other| state.board[other]);
                traits
                    | if a == 0 {
                        b & c
                    } else if b == 0 {
                        a & c
                    } else if c == 0 {
                        a & b
                    } else {
                        0
                    }
            });
            let safe = state.unused - having(twice | once & !winning[cell] | made & hand);
            if safe.is_empty() && !state.unused.is_empty() {
                features.mark(3, cell);
            } else if safe.len() % 2 != state.unused.len() % 2 {
                features.mark(4, cell);
            }
        }
    }

    /// The symmetry that exchanges each piece with `image(piece)`, which must carry traits to traits.
    fn renaming(image: impl Fn(usize) -> usize) -> Symmetry {
        let pieces: Vec<usize> = (0..PIECES).map(&image).collect();
        let shared = |index: usize| having(1 << index).into_iter().fold(!0, |all, piece| all & traits(image(piece)));
        let traits: Vec<usize> = (0..TRAITS.len()).flat_map(|index| each(shared(index))).collect();
        let run = |first: usize, images: &[usize]| Vec::from_iter(images.iter().map(|index| (first + index) as u16));
        Symmetry {
            planes: (0..TRAIT_PLANES as u16).chain(run(TRAIT_PLANES, &traits)).collect(),
            globals: [run(HAND_GLOBALS, &traits), run(SAFE_GLOBALS, &pieces), run(LOSING_GLOBALS, &pieces)].concat(),
            kinds: [vec![0], run(1, &pieces)].concat(),
            ..Symmetry::identity(GRID)
        }
    }
}

impl Game for Quarto {
    type State = State;

    fn start(&self) -> State {
        let empty = GRID.cells().collect();
        let unused = (0..PIECES).collect();
        State { board: [0; 16], empty, unused, hand: None, mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        match state.hand {
            Some(_) => actions.extend(state.empty.into_iter().map(|cell| cell as Action)),
            None => actions.extend(state.unused.into_iter().map(|piece| FIRST_GIVE + piece as Action)),
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let Some(piece) = state.hand.take() else {
            let piece = (action - FIRST_GIVE) as u8;
            state.unused.remove(piece.into());
            state.hand = Some(piece);
            state.mover = state.mover.other();
            return Flow::NextTurn;
        };
        let cell = Cell::from(action);
        state.board[cell] = traits(piece.into());
        state.empty.remove(cell);
        if self.winning_traits(&state.board, cell) & state.board[cell] != 0 {
            Flow::win(state.mover)
        } else if state.empty.is_empty() {
            Flow::DRAW
        } else {
            Flow::SameTurn
        }
    }

    #[inline]
    fn endgame_cost(&self, state: &State) -> Option<u64> {
        endgame::cost(state)
    }

    fn solve_endgame(&self, state: &State, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Action)> {
        self.solve(state, goal, budget)
    }

    fn steps(&self) -> Vec<Step> {
        let placements = GRID.cells().map(|cell| Step::on(0, cell, GRID.name(cell)));
        placements.chain((0..PIECES as u8).map(|piece| Step::word(1 + piece, format!("give{piece}")))).collect()
    }

    fn layout(&self) -> Layout {
        let planes = [
            "pieces",
            "some piece wins here",
            "the piece in hand wins here",
            "placing here leaves no safe piece",
            "placing here leaves an odd number of losing pieces",
        ];
        let mut layout = Layout::new(GRID, &planes, &[]);
        layout.planes.extend(TRAITS.map(|name| format!("{name} pieces")));
        layout.globals.extend(TRAITS.map(|name| format!("the piece in hand is {name}")));
        layout.globals.extend((0..PIECES).map(|piece| format!("piece {piece} is safe to give")));
        layout.globals.extend((0..PIECES).map(|piece| format!("piece {piece} loses if given")));
        layout.globals.extend((0..=PIECES).map(|count| format!("safe pieces: {count}")));
        layout.globals.extend(["a piece is to be given", "the opponent is to move"].map(String::from));
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let mut winning = [0; 16];
        let mut deadly = 0;
        for cell in GRID.cells() {
            if state.empty.contains(cell) {
                winning[cell] = self.winning_traits(&state.board, cell);
                deadly |= winning[cell];
                features.amount(1, cell, f32::from(winning[cell] != 0));
            } else {
                features.mark(0, cell);
                each(state.board[cell]).for_each(|index| features.mark(TRAIT_PLANES + index, cell));
            }
        }
        if let Some(hand) = state.hand.map(|piece| traits(piece.into())) {
            each(hand).for_each(|index| features.flag(HAND_GLOBALS + index, true));
            self.observe_placements(state, hand, &winning, features);
        }
        let safe = state.unused - having(deadly);
        for piece in state.unused {
            features.flag(if safe.contains(piece) { SAFE_GLOBALS } else { LOSING_GLOBALS } + piece, true);
        }
        features.flag(SAFE_COUNT_GLOBALS + safe.len(), true);
        features.flag(PHASE_GLOBALS, state.hand.is_none());
        features.flag(PHASE_GLOBALS + 1, viewer != state.mover);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let mut generators = vec![
            Symmetry::mirror_files(GRID),
            Symmetry::transpose(GRID),
            Quarto::renaming(|piece| piece ^ 1),
            Quarto::renaming(|piece| (piece << 1 | piece >> 3) % PIECES),
            Quarto::renaming(|piece| piece & 0b1100 | (piece & 1) << 1 | piece >> 1 & 1),
        ];
        if !self.squares {
            // Turning the board inside out, or exchanging its middle files and ranks, keeps lines but breaks blocks.
            let shuffle = |order: [usize; 4]| Symmetry::of(GRID, |file, rank| (order[file], order[rank]));
            generators.extend([[1, 0, 3, 2], [0, 2, 1, 3]].map(shuffle));
        }
        Symmetry::group(GRID, &generators)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let renamed = |piece: usize| usize::from(symmetry.kind(1 + piece as u8) - 1);
        let mut board = [0; 16];
        for cell in GRID.cells().filter(|&cell| !state.empty.contains(cell)) {
            board[symmetry.cell(cell)] = traits(renamed(usize::from(state.board[cell]) % PIECES));
        }
        State {
            board,
            empty: symmetry.set(state.empty),
            unused: state.unused.into_iter().map(renamed).collect(),
            hand: state.hand.map(|piece| renamed(piece.into()) as u8),
            mover: state.mover,
        }
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        (0..PIECES).map(|piece| PieceKind::new(letter(piece), None, description(piece))).collect()
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let lines = GRID.cells().flat_map(|cell| self.lines[cell].iter().map(move |&[a, b, c]| [cell, a, b, c]));
        let mut alike =
            lines.map(|line| (line, line.iter().fold(Traits::MAX, |traits, &cell| traits & state.board[cell])));
        Some(match alike.find(|&(_, traits)| traits != 0) {
            Some((line, traits)) => {
                let traits: Vec<&str> = each(traits).map(|index| TRAITS[index]).collect();
                Reason::new(format!("four {} pieces", traits.join(", "))).on(GRID, line)
            }
            None => Reason::new("the board filled up with no line"),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        for cell in GRID.cells().filter(|&cell| !state.empty.contains(cell)) {
            diagram.put(letter(usize::from(state.board[cell]) % PIECES), [cell]);
        }
        diagram.set_mover(state.mover);
        diagram.set_numbers("hand", state.hand);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let hand = diagram.number("hand", PIECES - 1)?;
        let mut state = State { hand: hand.map(|piece| piece as u8), mover: diagram.mover(), ..self.start() };
        for piece in 0..PIECES {
            let cells: CellSet = diagram.cells_with(letter(piece));
            let copies = cells.len() + usize::from(hand == Some(piece));
            require(
                copies <= 1,
                format_args!("there is only one piece {piece}, which is written `{}`", letter(piece)),
            )?;
            cells.into_iter().for_each(|cell| state.board[cell] = traits(piece));
            state.empty -= cells;
            if copies == 1 {
                state.unused.remove(piece);
            }
        }
        let is_won = GRID.cells().any(|cell| self.winning_traits(&state.board, cell) & state.board[cell] != 0);
        require(!is_won || hand.is_none(), "no piece is given once a line is made")?;
        let otherwise = if state.empty.is_empty() { Flow::DRAW } else { Flow::NextTurn };
        Ok((state, if is_won { Flow::win(state.mover) } else { otherwise }))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], GRID, Shape::Hole);
        let tray = |piece: usize| GRID.len() + piece;
        for piece in 0..PIECES {
            let at = [(5 + piece % 4) as f32, (3 - piece / 4) as f32];
            scene.spots.push(Spot::new(tray(piece), format!("piece {piece}"), at, Shape::Tray));
            let caption = format!("Give {}", description(piece));
            scene.describe(FIRST_GIVE + piece as Action, vec![tray(piece)], caption);
        }
        for cell in GRID.cells().filter(|&cell| !state.empty.contains(cell)) {
            draw(&mut scene, cell, usize::from(state.board[cell]) % PIECES, false);
        }
        state.unused.into_iter().for_each(|piece| draw(&mut scene, tray(piece), piece, false));
        scene.prompt = Some("Choose a piece for your opponent".into());
        if let Some(piece) = state.hand.map(usize::from) {
            draw(&mut scene, tray(piece), piece, true);
            scene.prompt = Some(format!("Place {}", description(piece)));
        }
        scene
    }
}

/// In a position, pieces 0 to 15 are `a` to `p`.
fn letter(piece: usize) -> char {
    char::from(b'a' + piece as u8)
}

/// Such as "piece 5 (dark, round, tall, solid)".
fn description(piece: usize) -> String {
    let words = [0, 1, 2, 3].map(|bit| TRAITS[if piece >> bit & 1 == 1 { bit } else { bit + 4 }]);
    format!("piece {piece} ({})", words.join(", "))
}

fn draw(scene: &mut Scene, spot: SpotId, piece: usize, in_hand: bool) {
    let [dark, square, tall, hollow] = [0, 1, 2, 3].map(|bit| piece >> bit & 1 == 1);
    let drawn = scene.put(spot, None);
    drawn.colour = if dark { Colour::Black } else { Colour::White };
    drawn.form = if square { Form::Square } else { Form::Disc };
    (drawn.size, drawn.height) = if tall { (0.8, 0.6) } else { (0.55, 0.22) };
    drawn.hollow = hollow;
    drawn.active = in_hand;
    drawn.text = Some(piece.to_string());
}
