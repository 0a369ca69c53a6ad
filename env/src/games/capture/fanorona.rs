//! Fanorona: capture whole runs of pieces by moving toward them or away from them.

use super::lattice::{Lattice, Segments};
use super::{material, pursuit};
use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Grid, Routes};
use crate::scene::{Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Step, Symmetry,
};

pub static FANORONA: Entry =
    Entry::new("fanorona", "Fanorona", include_str!("../../../../docs/games/fanorona.md"), |options| {
        Ok(AnyGame::new(Fanorona::new(options)))
    })
    .with_aliases(&["Fanoron-tsivy"])
    .with_options(&[
        Opt::flag("vela", "the handicap rematch, in favour of White"),
        Opt::max_turns(200),
        Opt::AT_LIMIT_DRAW,
    ]);

const GRID: Grid = Grid::new(9, 5);
/// The handicap lasts until player 1 is down to this many pieces.
const VELA_PIECES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Plain,
    Approach,
    Withdrawal,
}

struct Move {
    kind: Kind,
    from: Cell,
    to: Cell,
    /// The points on which it captures, from the nearest to the edge of the board.
    line_of_fire: Vec<Cell>,
    /// The next point in the direction moved, if there is one.
    ahead: CellSet,
}

struct Fanorona {
    vela: bool,
    limits: Limits,
    lattice: Lattice,
    board: CellSet,
    pairs: Segments<2>,
    triples: Segments<3>,
    routes: Routes,
    /// For each route, the action of each [`Kind`] that the board has room for.
    actions: Vec<[Action; 3]>,
    /// By action. `stop` comes after them.
    moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: [CellSet; 2],
    mover: Player,
    chain: Chain,
}

/// A turn's captures so far. Between turns, every set is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Chain {
    piece: CellSet,
    /// The points that it has left in this turn.
    visited: CellSet,
    /// Where it would go by repeating its last direction.
    ahead: CellSet,
}

impl Fanorona {
    fn new(options: &Options) -> Self {
        let lattice = Lattice::with_alternate_diagonals(GRID);
        let pairs: Segments<2> = lattice.segments().collect();
        let routes = Routes::new(GRID, |from| pairs.ends(from));
        let mut actions = vec![[Action::MAX; 3]; routes.count().into()];
        let mut moves = Vec::new();
        for [from, to] in lattice.segments() {
            let change =
                |coordinate: fn(Grid, Cell) -> usize| coordinate(GRID, to) as i32 - coordinate(GRID, from) as i32;
            let files = change(Grid::file);
            let ranks = change(Grid::rank);
            let ahead = GRID.neighbour(to, (files, ranks)).into_iter().collect();
            for (kind, line_of_fire) in [
                (Kind::Plain, Vec::new()),
                (Kind::Approach, GRID.ray(to, (files, ranks)).collect()),
                (Kind::Withdrawal, GRID.ray(from, (-files, -ranks)).collect()),
            ] {
                if kind == Kind::Plain || !line_of_fire.is_empty() {
                    actions[usize::from(routes.action(from, to))][kind as usize] = moves.len() as Action;
                    moves.push(Move { kind, from, to, line_of_fire, ahead });
                }
            }
        }
        let vela = options.flag("vela");
        let limits = Limits::from_options(options);
        let board = lattice.points();
        let triples = lattice.segments().collect();
        Fanorona { vela, limits, lattice, board, pairs, triples, routes, actions, moves }
    }

    #[inline]
    fn action(&self, kind: Kind, from: Cell, to: Cell) -> Action {
        self.actions[usize::from(self.routes.action(from, to))][kind as usize]
    }

    fn stop(&self) -> Action {
        self.moves.len() as Action
    }

    #[inline]
    fn handicapped(&self, state: &State) -> bool {
        self.vela && state.pieces[1].len() > VELA_PIECES
    }

    #[inline]
    fn empty(&self, pieces: [CellSet; 2]) -> CellSet {
        self.board - pieces[0] - pieces[1]
    }

    /// The mover's pieces that may move, the points that they may enter, and the enemy's pieces.
    #[inline]
    fn forces(&self, state: &State) -> [CellSet; 3] {
        let Chain { piece, visited, ahead } = state.chain;
        let movers = if piece.is_empty() { state.pieces[state.mover.index()] } else { piece };
        [movers, self.empty(state.pieces) - visited - ahead, state.pieces[state.mover.other().index()]]
    }

    /// The enemies that would be the first to fall to some approach or withdrawal.
    #[inline]
    fn targets(&self, [movers, open, enemy]: [CellSet; 3]) -> CellSet {
        self.triples.firsts([enemy, open, movers]) | self.triples.firsts([enemy, movers, open])
    }

    /// What `action` takes from the enemy.
    #[inline]
    fn captured(&self, state: &State, action: Action) -> CellSet {
        let enemy = state.pieces[state.mover.other().index()];
        let most = if self.handicapped(state) { 1 } else { usize::MAX };
        let line_of_fire = self.moves[usize::from(action)].line_of_fire.iter().copied();
        line_of_fire.take(most).take_while(|&cell| enemy.contains(cell)).collect()
    }

    /// Adds those of player 1's plain moves after which player 0 has a capture.
    fn offerings(&self, state: &State, actions: &mut Vec<Action>) {
        self.pairs.for_each([state.pieces[1], self.empty(state.pieces)], |[from, to]| {
            let mut pieces = state.pieces;
            pieces[1].shift(from, to);
            if !self.targets([pieces[0], self.empty(pieces), pieces[1]]).is_empty() {
                actions.push(self.action(Kind::Plain, from, to));
            }
        });
    }

    fn token(&self, action: Action) -> String {
        let Move { kind, from, to, .. } = self.moves[usize::from(action)];
        format!("{}-{}{}", GRID.name(from), GRID.name(to), ["", ":a", ":w"][kind as usize])
    }
}

/// The two or more points of a word such as `e2-e3a-d3w`, each with how the piece captures on its way there.
fn spelt_points(word: &str) -> Option<Vec<(Cell, Option<Kind>)>> {
    let point = |text: &str| GRID.find(text.get(..2)?);
    let mut points = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let cell = point(rest)?;
        rest = &rest[2..];
        let kinds = [('a', Kind::Approach), ('w', Kind::Withdrawal)];
        let kind = kinds.into_iter().find(|&(letter, _)| rest.starts_with(letter) && point(rest).is_none());
        rest = rest[usize::from(kind.is_some())..].trim_start_matches('-');
        points.push((cell, kind.map(|(_, kind)| kind)));
    }
    (points.len() > 1).then_some(points)
}

impl Game for Fanorona {
    type State = State;

    fn start(&self) -> State {
        let white = GRID.select(|_, rank| rank < 2) | GRID.named("b3 d3 g3 i3");
        let black = GRID.select(|_, rank| rank > 2) | GRID.named("a3 c3 f3 h3");
        State { pieces: [white, black], mover: Player::Zero, chain: Chain::default() }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let [movers, open, enemy] = self.forces(state);
        let before = actions.len();
        if state.mover == Player::One && self.handicapped(state) {
            self.offerings(state, actions);
        } else {
            let mut add = |kind, from, to| actions.push(self.action(kind, from, to));
            self.triples.for_each([movers, open, enemy], |[from, to, _]| add(Kind::Approach, from, to));
            self.triples.for_each([enemy, movers, open], |[_, from, to]| add(Kind::Withdrawal, from, to));
        }
        if !state.chain.piece.is_empty() {
            actions.push(self.stop());
        } else if actions.len() == before {
            self.pairs.for_each([movers, open], |[from, to]| actions.push(self.action(Kind::Plain, from, to)));
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        let next = state.mover.other();
        if let Some(&Move { kind, from, to, ahead, .. }) = self.moves.get(usize::from(action)) {
            let may_go_on = kind != Kind::Plain && !self.handicapped(state);
            let captured = self.captured(state, action);
            state.pieces[next.index()] -= captured;
            state.pieces[mover.index()].shift(from, to);
            state.chain = Chain { piece: CellSet::of(to), visited: state.chain.visited | CellSet::of(from), ahead };
            if may_go_on && !self.targets(self.forces(state)).is_empty() {
                return Flow::SameTurn;
            }
        }
        state.mover = next;
        state.chain = Chain::default();
        let can_move = self.pairs.any([state.pieces[next.index()], self.empty(state.pieces)]);
        if can_move { Flow::NextTurn } else { Flow::win(mover) }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        material::score(state.pieces)
    }

    fn steps(&self) -> Vec<Step> {
        let moves =
            (0..).zip(&self.moves).map(|(action, m)| Step::between(m.kind as u8, m.from, m.to, self.token(action)));
        moves.chain([Step::word(3, "stop")]).collect()
    }

    fn layout(&self) -> Layout {
        let planes = [
            "own pieces",
            "enemy pieces",
            "own pieces under attack",
            "enemy pieces under attack",
            "piece in mid-chain",
            "points visited",
            "point straight ahead",
        ];
        let globals = ["in mid-chain", "receiving the handicap", "giving the handicap"];
        Layout::new(GRID, &planes, &[&material::GLOBALS[..], &globals, &pursuit::GLOBALS].concat())
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        for (plane, player) in [viewer, viewer.other()].into_iter().enumerate() {
            let attack = if player == state.mover {
                State { mover: player.other(), chain: Chain::default(), ..*state }
            } else {
                *state
            };
            let spared = player == Player::Zero && self.handicapped(state);
            features.mark_all(plane, state.pieces[player.index()]);
            features.mark_all(plane + 2, if spared { CellSet::EMPTY } else { self.targets(self.forces(&attack)) });
        }
        features.mark_all(4, state.chain.piece);
        features.mark_all(5, state.chain.visited);
        features.mark_all(6, state.chain.ahead);
        material::observe(state.pieces, GRID.len(), viewer, features);
        features.flag(material::GLOBALS.len(), !state.chain.piece.is_empty());
        features.flag(material::GLOBALS.len() + 1 + viewer.index(), self.handicapped(state));
        pursuit::observe((self.board, &self.pairs), state.pieces, viewer, material::GLOBALS.len() + 3, features);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let Chain { piece, visited, ahead } = state.chain;
        let [piece, visited, ahead] = [piece, visited, ahead].map(|cells| symmetry.set(cells));
        State { pieces: state.pieces.map(|set| symmetry.set(set)), chain: Chain { piece, visited, ahead }, ..*state }
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::half_turn(GRID))
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        Some(material::defeat(state.pieces))
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
        diagram.set_cells("chain", state.chain.piece);
        diagram.set_cells("visited", state.chain.visited);
        diagram.set_cells("ahead", state.chain.ahead);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let (pieces, mover) = (diagram.sides(), diagram.mover());
        material::check(pieces, self.start().pieces[0].len())?;
        let chain = Chain {
            piece: diagram.cells("chain")?,
            visited: diagram.cells("visited")?,
            ahead: diagram.cells("ahead")?,
        };
        let state = State { pieces, mover, chain };
        let own = pieces[mover.index()];
        if chain != Chain::default() {
            let is_piece = chain.piece.len() == 1 && own.covers(chain.piece) && chain.ahead.len() <= 1;
            require(is_piece, "`chain` names one piece of the side to move, and `ahead` at most one point")?;
            require(self.empty(pieces).covers(chain.visited), "the `visited` points are empty")?;
            let can_capture = !self.handicapped(&state) && !self.targets(self.forces(&state)).is_empty();
            require(can_capture, "a chain goes on only if its piece can capture")?;
        }
        let is_stuck = !self.pairs.any([own, self.empty(pieces)]);
        let won = diagram.won([1, 0].map(|enemy| pieces[enemy].is_empty()), "taken every piece")?;
        Ok((state, won.unwrap_or(if is_stuck { Flow::win(mover.other()) } else { Flow::NextTurn })))
    }

    /// `e2-e3A` or `e2e3a`, and a whole chain as `e2-e3A-d3W`. The letter may be left out where there is no choice,
    /// and nobody writes that a chain stops.
    fn read_spelling(&self, state: &State, word: &str) -> Result<Vec<String>, InputError> {
        let mut state = *state;
        let mut tokens = Vec::new();
        let Some(points) = spelt_points(word) else { return Ok(tokens) };
        if !state.chain.piece.is_empty() && !state.chain.piece.contains(points[0].0) {
            tokens.push("stop".into());
            self.play(&mut state, self.stop());
        }
        for &[(from, _), (to, kind)] in points.array_windows() {
            let mut legal = Vec::new();
            self.legal(&state, &mut legal);
            legal.retain(|&action| {
                let fits =
                    |step: &Move| (step.from, step.to) == (from, to) && kind.is_none_or(|kind| kind == step.kind);
                self.moves.get(usize::from(action)).is_some_and(fits)
            });
            match legal[..] {
                [] => return Ok(Vec::new()),
                [action] => {
                    tokens.push(self.token(action));
                    self.play(&mut state, action);
                }
                _ => return Err(InputError::new("it could capture either way; add A to approach, or W to withdraw")),
            }
        }
        Ok(tokens)
    }

    fn spelling(&self, _: &State, action: Action) -> Option<String> {
        (action != self.stop()).then(|| self.token(action).replace(":a", "A").replace(":w", "W"))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::WHITE, Side::BLACK], GRID, Shape::Point);
        self.lattice.draw(&mut scene);
        for player in Player::BOTH {
            for cell in state.pieces[player.index()] {
                scene.put(cell, player).active = state.chain.piece.contains(cell);
            }
        }
        scene.tint(state.chain.visited, Tone::Blocked);
        scene.tally("Pieces", self.score(state));
        scene.series.rematch = (!self.vela).then_some("vela");
        if self.handicapped(state) {
            scene.notes.push(format!("Vela: until Black has {VELA_PIECES} pieces, only White captures, one a turn"));
        }
        if !state.chain.piece.is_empty() {
            scene.prompt = Some("Capture again in a new direction, or stop".into());
            scene.describe(self.stop(), Vec::new(), "Stop capturing");
        }
        let mut legal = Vec::new();
        self.legal(state, &mut legal);
        for action in legal {
            let (from, to, how) = match self.moves.get(usize::from(action)) {
                Some(&Move { kind: Kind::Approach, from, to, .. }) => (from, to, "Approach"),
                Some(&Move { kind: Kind::Withdrawal, from, to, .. }) => (from, to, "Withdraw"),
                _ => continue,
            };
            scene.prompt.get_or_insert_with(|| "You can capture, so you must".into());
            let taken: Vec<String> = self.captured(state, action).into_iter().map(|cell| GRID.name(cell)).collect();
            scene.describe(action, vec![from, to], format!("{how}, taking {}", taken.join(", ")));
        }
        scene
    }
}

#[cfg(test)]
mod tests;
