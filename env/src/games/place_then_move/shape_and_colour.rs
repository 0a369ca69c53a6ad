//! Shape and Colour: one player wants a line of one colour, the other a line of one shape.

use super::figures::{Figures, lines_of_four};
use super::reserves::show_reserves;
use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Grid};
use crate::scene::{Colour, Form, Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    PieceKind, Player, Reason, Step, Symmetry,
};

pub static SHAPE_AND_COLOUR: Entry = Entry::new(
    "shape-and-colour",
    "Shape and Colour",
    include_str!("../../../../docs/games/shape-and-colour.md"),
    |options| Ok(AnyGame::new(ShapeAndColour::new(options))),
)
.with_aliases(&["Forma/Colore", "Shape and Color"])
.with_options(&[Opt::max_turns(100)]);

const GRID: Grid = Grid::square(4);
const BOARD: CellSet = CellSet([(1 << GRID.len()) - 1]);
const PIECES: usize = 8;
const SIDES: [Side; 2] =
    [Side { name: "Colour", colour: Colour::Black }, Side { name: "Shape", colour: Colour::White }];

/// The kinds of step. An action is `kind * 16 + cell`.
const CIRCLE: usize = 0;
const SQUARE: usize = 1;
const FLIP: usize = 2;
/// In a position, the letters of the pieces that show their square.
const SQUARES: [char; 2] = ['y', 'p'];

struct ShapeAndColour {
    lines: Figures,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: [CellSet; 2],
    /// The pieces, of either player, that show their circle.
    circles: CellSet,
    mover: Player,
}

impl State {
    #[inline]
    fn filled(&self) -> CellSet {
        self.pieces[0] | self.pieces[1]
    }

    /// The two groups within which a line wins for `player`: red and blue for Colour, circles and squares for Shape.
    /// Each player's own circles are in their first group.
    #[inline]
    fn groups(&self, player: Player) -> [CellSet; 2] {
        let first = match player {
            Player::Zero => self.circles ^ self.pieces[1],
            Player::One => self.circles,
        };
        [first, self.filled() - first]
    }
}

#[inline]
fn action(kind: usize, cell: Cell) -> Action {
    (kind * GRID.len() + cell) as Action
}

impl ShapeAndColour {
    fn new(options: &Options) -> ShapeAndColour {
        let limits = Limits::from_options(options).with_repetition();
        ShapeAndColour { lines: Figures::new(GRID, lines_of_four(GRID)), limits }
    }
}

impl Game for ShapeAndColour {
    type State = State;

    fn start(&self) -> State {
        State { pieces: [CellSet::EMPTY; 2], circles: CellSet::EMPTY, mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let own = state.pieces[state.mover.index()];
        if own.len() < PIECES {
            for face in [CIRCLE, SQUARE] {
                actions.extend((BOARD - state.filled()).into_iter().map(|cell| action(face, cell)));
            }
        }
        actions.extend(own.into_iter().map(|cell| action(FLIP, cell)));
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        let kind = usize::from(action) / GRID.len();
        let cell = usize::from(action) % GRID.len();
        state.pieces[mover.index()].insert(cell);
        if kind != SQUARE {
            state.circles ^= CellSet::of(cell);
        }
        state.mover = mover.other();
        let has_line = |player: &Player| state.groups(*player).iter().any(|&group| self.lines.made_at(cell, group));
        // The other player is asked first: if both have a line, the mover loses.
        [mover.other(), mover].into_iter().find(has_line).map_or(Flow::NextTurn, Flow::win)
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn steps(&self) -> Vec<Step> {
        let of_kind =
            |(kind, word)| GRID.cells().map(move |cell| Step::on(kind, cell, format!("{}:{word}", GRID.name(cell))));
        (0..).zip(["circle", "square", "flip"]).flat_map(of_kind).collect()
    }

    fn layout(&self) -> Layout {
        let mut layout =
            Layout::new(GRID, &["own pieces", "enemy pieces"], &["own hand is empty", "enemy hand is empty"]);
        for side in ["own", "enemy"] {
            let planes = ["first group", "second group", "last cells of first group", "last cells of second group"];
            layout.planes.extend(planes.map(|plane| format!("{side} {plane}")));
        }
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        for (side, player) in [viewer, viewer.other()].into_iter().enumerate() {
            features.mark_all(side, state.pieces[player.index()]);
            features.flag(side, state.pieces[player.index()].len() == PIECES);
            for (plane, group) in (2 + 4 * side..).zip(state.groups(player)) {
                features.mark_all(plane, group);
                features.mark_all(plane + 2, self.lines.last_cells(group));
            }
        }
    }

    /// The 32 ways to shuffle the cells that keep the ten lines, each with and without turning every piece over.
    fn symmetries(&self) -> Vec<Symmetry> {
        let shuffle = |order: [usize; 4]| Symmetry::of(GRID, |file, rank| (order[file], order[rank]));
        let turn_over =
            Symmetry { planes: vec![0, 1, 3, 2, 5, 4, 7, 6, 9, 8], kinds: vec![1, 0], ..Symmetry::identity(GRID) };
        let mirror = Symmetry::mirror_files(GRID);
        let transpose = Symmetry::transpose(GRID);
        Symmetry::group(GRID, &[mirror, transpose, shuffle([1, 0, 3, 2]), shuffle([0, 2, 1, 3]), turn_over])
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let turned_over = usize::from(symmetry.kind(CIRCLE as u8)) == SQUARE;
        let circles = if turned_over { state.filled() - state.circles } else { state.circles };
        State { pieces: state.pieces.map(|pieces| symmetry.set(pieces)), circles: symmetry.set(circles), ..*state }
    }

    /// Player 1's circles are in the enemy's second group, and player 0's in the first. With those two exchanged, the
    /// game looks the same from both seats.
    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry { planes: vec![0, 1, 2, 3, 4, 5, 7, 6, 9, 8], ..Symmetry::identity(GRID) })
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        vec![
            PieceKind::new('x', Player::Zero, "Colour's red circle"),
            PieceKind::new(SQUARES[0], Player::Zero, "Colour's blue square"),
            PieceKind::new('o', Player::One, "Shape's blue circle"),
            PieceKind::new(SQUARES[1], Player::One, "Shape's red square"),
        ]
    }

    fn reason(&self, state: &State, outcome: Outcome) -> Option<Reason> {
        let Outcome::Win(winner) = outcome else { return None };
        let mut groups = state
            .groups(winner)
            .into_iter()
            .zip([["red symbols", "blue symbols"], ["circles", "squares"]][winner.index()]);
        groups.find_map(|(group, name)| Some(Reason::new(format!("four {name}")).on(GRID, self.lines.find(group)?)))
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
        SQUARES.into_iter().zip(state.pieces).for_each(|(letter, pieces)| diagram.put(letter, pieces - state.circles));
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let circles = diagram.sides();
        let pieces = [0, 1].map(|owner| circles[owner] | diagram.cells_with(SQUARES[owner]));
        require(pieces.iter().all(|pieces| pieces.len() <= PIECES), format_args!("each side has {PIECES} pieces"))?;
        let state = State { pieces, circles: circles[0] | circles[1], mover: diagram.mover() };
        let has_line = |player: &Player| state.groups(*player).iter().any(|&group| self.lines.made(group));
        Ok((state, [state.mover, state.mover.other()].into_iter().find(has_line).map_or(Flow::NextTurn, Flow::win)))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid(SIDES, GRID, Shape::Square);
        let [red, _] = state.groups(Player::Zero);
        for owner in Player::BOTH {
            for cell in state.pieces[owner.index()] {
                let form = if state.circles.contains(cell) { Form::Disc } else { Form::Square };
                scene.put(cell, owner).emblem =
                    Some((form, if red.contains(cell) { Colour::Red } else { Colour::Blue }));
            }
        }
        show_reserves(&mut scene, state.pieces.map(|pieces| PIECES - pieces.len()));
        let [circle, square] = [["Red circle", "Blue square"], ["Blue circle", "Red square"]][state.mover.index()];
        for cell in GRID.cells() {
            for (kind, caption) in [(CIRCLE, circle), (SQUARE, square), (FLIP, "Turn over")] {
                scene.describe(action(kind, cell), vec![cell], format!("{caption} on {}", GRID.name(cell)));
            }
        }
        scene.prompt = Some("Place a piece with either face up, or turn over one of yours".into());
        scene
    }
}

#[cfg(test)]
mod tests;
