//! Knight chase: the white knight hunts the black one, on a board that fills with markers.

use crate::diagram::{impossible, require};
use crate::geometry::{Cell, CellSet, Direction, Grid, Routes};
use crate::scene::{Colour, Form, Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Outcome, PieceKind, Player,
    Reason, Step, Symmetry,
};

pub static KNIGHT_CHASE: Entry =
    Entry::new("knight-chase", "Knight chase", include_str!("../../../../docs/games/knight-chase.md"), |_| {
        Ok(AnyGame::new(KnightChase::new()))
    })
    .with_aliases(&["Caccia al cavallo", "Plop"]);

const GRID: Grid = Grid::square(8);
const BLACK: Player = Player::Zero;
const WHITE: Player = Player::One;
const MARKERS: u8 = 30;
const WHITE_MOVES: u8 = 17;
const LEAPS: [Direction; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// Its actions are the leaps, then a marker on each cell.
struct KnightChase {
    leaps: Vec<CellSet>,
    routes: Routes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    markers: CellSet,
    knights: [u8; 2],
    markers_left: u8,
    white_moves_left: u8,
    mover: Player,
    /// The mover has leapt, and has their second marker to put down.
    marking: bool,
}

impl State {
    #[inline]
    fn knight(&self, player: Player) -> Cell {
        self.knights[player.index()].into()
    }

    #[inline]
    fn mark(&mut self, cell: Cell) {
        self.markers.insert(cell);
        self.markers_left -= 1;
    }
}

/// White's moves that are left when these markers have just been put down. Its leap puts the third of each four.
fn moves_left_with(markers: CellSet) -> u8 {
    WHITE_MOVES - (markers.len() as u8 + 1) / 4
}

impl KnightChase {
    fn new() -> KnightChase {
        let leaps: Vec<CellSet> = GRID.neighbours(&LEAPS);
        KnightChase { routes: Routes::new(GRID, |from| leaps[from]), leaps }
    }

    #[inline]
    fn moves(&self, state: &State, player: Player) -> CellSet {
        let open = self.leaps[state.knight(player)] - state.markers;
        if player == BLACK { open - CellSet::of(state.knight(WHITE)) } else { open }
    }

    /// Where the mover's second marker may go: not on the other knight's only way out.
    #[inline]
    fn markable(&self, state: &State) -> CellSet {
        let bare = CellSet([u64::MAX]) - state.markers - CellSet::from_iter(state.knights.map(Cell::from));
        let ways_out = self.moves(state, state.mover.other());
        if ways_out.len() == 1 { bare - ways_out } else { bare }
    }

    #[inline]
    fn marker(&self, cell: Cell) -> Action {
        self.routes.count() + cell as Action
    }

    fn end_turn(&self, state: &mut State) -> Flow {
        state.mover = state.mover.other();
        state.marking = false;
        if state.white_moves_left == 0 {
            Flow::win(BLACK)
        } else if self.moves(state, state.mover).is_empty() {
            // Either White is to move and loses, or Black is, and is saved only if White is stuck too.
            Flow::win(if self.moves(state, WHITE).is_empty() { BLACK } else { WHITE })
        } else {
            Flow::NextTurn
        }
    }
}

impl Game for KnightChase {
    type State = State;

    fn start(&self) -> State {
        State {
            markers: CellSet::EMPTY,
            knights: [GRID.cell(0, 0) as u8, GRID.cell(7, 7) as u8],
            markers_left: MARKERS,
            white_moves_left: WHITE_MOVES,
            mover: BLACK,
            marking: false,
        }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        if state.marking {
            actions.extend(self.markable(state).into_iter().map(|cell| self.marker(cell)));
        } else {
            let from = state.knight(state.mover);
            actions.extend(self.moves(state, state.mover).into_iter().map(|to| self.routes.action(from, to)));
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        if state.marking {
            state.mark(Cell::from(action - self.marker(0)));
            return self.end_turn(state);
        }
        let (from, to) = self.routes.ends(action);
        state.knights[state.mover.index()] = to as u8;
        state.white_moves_left -= u8::from(state.mover == WHITE);
        if state.knight(WHITE) == state.knight(BLACK) {
            return Flow::win(WHITE);
        }
        if state.markers_left == 0 {
            return self.end_turn(state);
        }
        state.mark(from);
        state.marking = true;
        Flow::SameTurn
    }

    fn steps(&self) -> Vec<Step> {
        let markers = GRID.cells().map(|cell| Step::on(1, cell, GRID.name(cell)));
        self.routes.steps().into_iter().chain(markers).collect()
    }

    fn layout(&self) -> Layout {
        Layout::new(
            GRID,
            &["own knight", "enemy knight", "markers", "Black's moves", "White's moves", "Black's safe moves"],
            &["is White", "marking", "markers left", "White's moves left", "Black has no safe move"],
        )
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let [black, white] = Player::BOTH.map(|player| self.moves(state, player));
        features.mark(0, state.knight(viewer));
        features.mark(1, state.knight(viewer.other()));
        features.mark_all(2, state.markers);
        features.mark_all(3, black);
        features.mark_all(4, white);
        features.mark_all(5, black - white);
        features.flag(0, viewer == WHITE);
        features.flag(1, state.marking);
        features.global(2, f32::from(state.markers_left) / f32::from(MARKERS));
        features.global(3, f32::from(state.white_moves_left) / f32::from(WHITE_MOVES));
        features.flag(4, white.covers(black));
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let knights = state.knights.map(|cell| symmetry.cell(cell.into()) as u8);
        State { markers: symmetry.set(state.markers), knights, ..*state }
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        PieceKind::plain_and([PieceKind::new('m', None, "Marker")])
    }

    fn reason(&self, state: &State, outcome: Outcome) -> Option<Reason> {
        Some(match outcome {
            _ if state.knight(BLACK) == state.knight(WHITE) => {
                Reason::new("the black knight was taken").on(GRID, [state.knight(BLACK)])
            }
            Outcome::Win(WHITE) => Reason::loser("had no move").marking([state.knight(BLACK)]),
            _ if state.white_moves_left == 0 => Reason::loser(format!("used up its {WHITE_MOVES} moves")),
            _ => Reason::loser("had no move").marking([state.knight(WHITE)]),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        // A captured knight lies under the other.
        diagram.set_sides(Player::BOTH.map(|player| [state.knight(player)]), state.mover);
        diagram.put('m', state.markers);
        diagram
            .set_numbers("moves", Some(state.white_moves_left).filter(|&left| left != moves_left_with(state.markers)));
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let ([black, white], markers): ([CellSet; 2], CellSet) = (diagram.sides(), diagram.cells_with('m'));
        let hunter = white.first().filter(|_| white.len() == 1 && black.len() <= 1);
        let hunter = hunter.ok_or_else(|| impossible("each side has one knight, unless Black's has been taken"))?;
        require(markers.len() <= MARKERS.into(), format_args!("there are {MARKERS} markers"))?;
        let moves = diagram.number("moves", WHITE_MOVES.into())?;
        let mut state = State {
            markers,
            knights: [black.first().unwrap_or(hunter) as u8, hunter as u8],
            markers_left: MARKERS - markers.len() as u8,
            white_moves_left: moves.map_or(moves_left_with(markers), |moves| moves as u8),
            mover: diagram.mover(),
            marking: markers.len() % 2 == 1,
        };
        let flow = if black.is_empty() {
            Flow::win(WHITE)
        } else if state.marking {
            Flow::SameTurn
        } else {
            state.mover = state.mover.other();
            self.end_turn(&mut state)
        };
        Ok((state, flow))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::BLACK, Side::WHITE], GRID, Shape::Square);
        scene.tint(GRID.select::<1>(|file, rank| (file + rank) % 2 == 0), Tone::Dark);
        for cell in state.markers {
            let marker = scene.put(cell, None);
            marker.form = Form::Marker;
            marker.colour = Colour::Red;
            marker.size = 0.5;
        }
        for player in Player::BOTH {
            if player == WHITE || state.knight(BLACK) != state.knight(WHITE) {
                scene.put(state.knight(player), player).form = Form::Knight;
            }
        }
        scene.notes.push(format!("Markers left: {}", state.markers_left));
        scene.notes.push(format!("Moves left for White to catch Black: {}", state.white_moves_left));
        scene.prompt = Some(if state.marking { "Put a marker on a free cell" } else { "Move your knight" }.into());
        scene
    }
}

#[cfg(test)]
mod tests;
