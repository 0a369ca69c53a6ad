//! Hnefatafl and Tablut: a king and his guard try to break out of a siege.

use super::rooks::{Rooks, WAYS, draw_move, opposite};
use crate::diagram::{impossible, require};
use crate::geometry::{Cell, CellSet};
use crate::scene::{Form, Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    PieceKind, Player, Reason, Rng, Step, Symmetry,
};

pub static HNEFATAFL: Entry =
    Entry::new("hnefatafl", "Hnefatafl", include_str!("../../../../docs/games/hnefatafl.md"), |options| {
        Ok(AnyGame::new(Tafl::hnefatafl(options)))
    })
    .with_aliases(&["Viking chess", "King's table", "Scacchi vichinghi"])
    .with_options(&[Opt::max_turns(300), Opt::AT_LIMIT_DRAW]);

pub static TABLUT: Entry =
    Entry::new("tablut", "Tablut", include_str!("../../../../docs/games/tablut.md"), |options| {
        Ok(AnyGame::new(Tafl::tablut(options)))
    })
    .with_options(&[
        Opt::choice("first", &["attackers", "defenders"], "the side that starts"),
        Opt::choice("king", &["unarmed", "armed"], "whether the king takes part in captures"),
        Opt::max_turns(200),
        Opt::AT_LIMIT_DRAW,
    ]);

const ATTACKERS: Player = Player::Zero;
const DEFENDERS: Player = Player::One;

type Cells = CellSet<2>;

struct Tafl {
    rooks: Rooks<2>,
    start: State,
    throne: Cell,
    /// The corners, where they have rules of their own.
    corners: Cells,
    /// Where the king wins.
    exits: Cells,
    /// The cells that stand in for an enemy of any soldier, while they are empty.
    hostile: Cells,
    armed_king: bool,
    calls_open_ways: bool,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    /// The king is among the defenders.
    pieces: [Cells; 2],
    king: u8,
    /// A captured king stays on the board, to be seen.
    king_captured: bool,
    mover: Player,
}

impl State {
    fn occupied(&self) -> Cells {
        self.pieces[0] | self.pieces[1]
    }

    fn king(&self) -> Cells {
        Cells::of(self.king.into())
    }

    fn soldiers(&self, side: Player) -> Cells {
        self.pieces[side.index()] - self.king()
    }
}

impl Tafl {
    fn hnefatafl(options: &Options) -> Tafl {
        let game = Tafl::new(11, ["d1 e1 f1 f2", "f4 f5 e5"], ATTACKERS, options);
        let corners = game.rooks.grid.named("a1 k1 a11 k11");
        Tafl { corners, exits: corners, hostile: corners | Cells::of(game.throne), armed_king: true, ..game }
    }

    fn tablut(options: &Options) -> Tafl {
        let first = if options.is("first", "attackers") { ATTACKERS } else { DEFENDERS };
        let game = Tafl::new(9, ["d1 e1 e2", "e3 e4"], first, options);
        let exits = game.rooks.grid.select(|file, rank| file % 8 == 0 || rank % 8 == 0);
        Tafl { exits, armed_king: options.is("king", "armed"), calls_open_ways: true, ..game }
    }

    /// A board whose only special cell is the throne. `soldiers` are set up with all their mirror images.
    fn new(size: usize, soldiers: [&str; 2], first: Player, options: &Options) -> Tafl {
        let rooks = Rooks::new(size);
        let grid = rooks.grid;
        let throne = rooks.grid.len() / 2;
        let mirrored =
            |names| Symmetry::all_of(grid).iter().fold(Cells::EMPTY, |all, s| all | s.set(grid.named(names)));
        let mut pieces = soldiers.map(mirrored);
        pieces[DEFENDERS.index()].insert(throne);
        Tafl {
            rooks,
            start: State { pieces, king: throne as u8, king_captured: false, mover: first },
            throne,
            corners: Cells::EMPTY,
            exits: Cells::EMPTY,
            hostile: Cells::EMPTY,
            armed_king: false,
            calls_open_ways: false,
            limits: Limits::from_options(options).with_repetition(),
        }
    }

    fn empty(&self, state: &State) -> Cells {
        self.rooks.board - state.occupied()
    }

    /// The cells on which only the king may stop.
    fn royal(&self) -> Cells {
        self.corners | Cells::of(self.throne)
    }

    /// Where `side` can move those of its pieces that are in `among`.
    fn reach(&self, state: &State, side: Player, among: Cells) -> Cells {
        let empty = self.empty(state);
        let pieces = state.pieces[side.index()] & among;
        (self.rooks.reach(pieces - state.king(), empty) - self.royal()) | self.rooks.reach(pieces & state.king(), empty)
    }

    fn can_move(&self, state: &State, side: Player) -> bool {
        self.rooks.around(state.pieces[side.index()]).meets(self.empty(state) - self.royal())
            || !self.reach(state, side, self.rooks.board).is_empty()
    }

    /// The pieces of `side` that take part in captures.
    fn armed(&self, state: &State, side: Player) -> Cells {
        if self.armed_king { state.pieces[side.index()] } else { state.soldiers(side) }
    }

    /// The enemy soldiers that an armed piece of `side` captures by arriving on one of `arrivals`.
    #[inline]
    fn victims(&self, state: &State, side: Player, arrivals: Cells) -> Cells {
        let anvils = self.armed(state, side) | (self.hostile - state.occupied());
        let between = |way| self.rooks.shifted(arrivals, way) & self.rooks.shifted(anvils, opposite(way));
        state.soldiers(side.other()) & WAYS.into_iter().fold(Cells::EMPTY, |all, way| all | between(way))
    }

    /// The soldiers of `side` that the enemy could capture with one move.
    fn under_attack(&self, state: &State, side: Player) -> Cells {
        let enemy = side.other();
        self.victims(state, enemy, self.reach(state, enemy, self.armed(state, enemy)))
    }

    /// Whether the attacker that has just come to `arrival` completes the ring around the king.
    fn captures_king(&self, state: &State, arrival: Cell) -> bool {
        let ring = self.rooks.around(state.king());
        ring.contains(arrival)
            && (state.pieces[ATTACKERS.index()] | self.royal()).covers(ring)
            && (ring.len() == 4 || ring.meets(self.corners))
    }

    /// The exits that the king can reach in one move, while he is still in play.
    fn open_exits(&self, state: &State) -> Cells {
        if state.king_captured || self.exits.meets(state.king()) {
            return Cells::EMPTY;
        }
        self.rooks.reach(state.king(), self.empty(state)) & self.exits
    }

    /// The cells on which a legal move captures.
    fn taken_by(&self, state: &State, action: Action) -> Cells {
        let mut after = *state;
        self.play(&mut after, action);
        let enemy = after.mover.index();
        (state.pieces[enemy] - after.pieces[enemy]) | if after.king_captured { after.king() } else { Cells::EMPTY }
    }
}

/// `kf6` is the king on f6, and `k6` a cell.
fn without_king(text: &str) -> &str {
    text.strip_prefix('k').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(text)
}

impl Game for Tafl {
    type State = State;

    fn start(&self) -> State {
        self.start
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let first = actions.len();
        let occupied = state.occupied();
        let soldiers = state.soldiers(state.mover);
        self.rooks.slides(soldiers, occupied | self.corners, actions);
        if !occupied.contains(self.throne) {
            let open = self.rooks.reach(Cells::of(self.throne), self.empty(state)) | Cells::of(self.throne);
            for from in self.rooks.around(open) & soldiers {
                let onto_throne = self.rooks.routes.action(from, self.throne);
                if let Some(index) = actions[first..].iter().position(|&action| action == onto_throne) {
                    actions.swap_remove(first + index);
                }
            }
        }
        if state.mover == DEFENDERS {
            self.rooks.slides(state.king(), occupied, actions);
        }
    }

    fn random_action(&self, state: &State, rng: &mut Rng, _scratch: &mut Vec<Action>) -> Action {
        let occupied = state.occupied();
        let royal = self.royal();
        draw_move(state.pieces[state.mover.index()], self.rooks.routes_per_cell(), rng, |from, route| {
            let may_stop =
                |&action: &Action| from == Cell::from(state.king) || !royal.contains(self.rooks.routes.ends(action).1);
            self.rooks.slide(from, route, occupied).filter(may_stop)
        })
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let (from, to) = self.rooks.routes.ends(action);
        let mover = state.mover;
        let next = state.mover.other();
        state.pieces[mover.index()].shift(from, to);
        if from == Cell::from(state.king) {
            state.king = to as u8;
        }
        let victims = self.victims(state, mover, Cells::of(to) & self.armed(state, mover));
        state.pieces[next.index()] -= victims;
        state.king_captured = mover == ATTACKERS && self.captures_king(state, to);
        state.mover = next;
        if state.king_captured || self.exits.contains(state.king.into()) || !self.can_move(state, next) {
            return Flow::win(mover);
        }
        Flow::NextTurn
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    /// The attackers start with twice the soldiers, so counting a defender double compares the shares that are left.
    fn score(&self, state: &State) -> [i32; 2] {
        [state.soldiers(ATTACKERS).len() as i32, 2 * state.soldiers(DEFENDERS).len() as i32]
    }

    fn steps(&self) -> Vec<Step> {
        self.rooks.routes.steps()
    }

    fn layout(&self) -> Layout {
        let planes = [
            "own pieces",
            "enemy pieces",
            "own defenders",
            "enemy defenders",
            "own king",
            "enemy king",
            "own soldiers under attack",
            "enemy soldiers under attack",
            "exits open to the king",
            "king's moves that open a way",
            "king's moves",
        ];
        let globals = [
            "viewer attacks",
            "viewer defends",
            "lead in the share of soldiers",
            "own king has an open way",
            "enemy king has an open way",
            "king has two open ways",
            "attackers next to the king",
            "king's want of moves",
            "king's room in two moves",
            "king's want of soldiers",
        ];
        Layout::new(self.rooks.grid, &planes, &globals)
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        for (plane, side) in [viewer, viewer.other()].into_iter().enumerate() {
            features.mark_all(plane, state.pieces[side.index()]);
            features.mark_all(6 + plane, self.under_attack(state, side));
        }
        // The sides want opposite things of the same cells, so each view of the defenders has features of its own.
        let view = usize::from(viewer == ATTACKERS);
        features.mark_all(2 + view, state.soldiers(DEFENDERS));
        features.mark(4 + view, state.king.into());

        let (empty, open) = (self.empty(state), self.open_exits(state));
        let in_sight_of_exits = self.rooks.reach(self.exits & empty, empty);
        let kings_moves = self.rooks.reach(state.king(), empty);
        features.mark_all(8, open);
        features.mark_all(10, kings_moves);
        if open.is_empty() {
            features.mark_all(9, kings_moves & in_sight_of_exits);
        }

        let score = self.score(state);
        let lead = score[viewer.index()] - score[viewer.other().index()];
        let besiegers = self.rooks.around(state.king()) & state.pieces[ATTACKERS.index()];
        features.flag(viewer.index(), true);
        features.global(2, lead as f32 / self.start.pieces[ATTACKERS.index()].len() as f32);
        features.flag(3 + view, !open.is_empty());
        features.flag(5, open.len() >= 2);
        features.global(6, besiegers.len() as f32 / 4.0);

        // Long after the last soldier has fallen, these still tell the attackers whether they are closing in.
        let room = kings_moves | self.rooks.reach(kings_moves, empty);
        features.global(7, 2.0 / (2 + kings_moves.len()) as f32);
        features.global(8, (room.len() as f32 / self.rooks.board.len() as f32).sqrt());
        features.global(9, 1.0 / state.pieces[DEFENDERS.index()].len() as f32);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(self.rooks.grid)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let king = symmetry.cell(state.king.into()) as u8;
        State { pieces: state.pieces.map(|pieces| symmetry.set(pieces)), king, ..*state }
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        PieceKind::plain_and([PieceKind::new('k', DEFENDERS, "King")])
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        Some(match self.exits.meets(state.king()) {
            true => Reason::new("the king escaped").on(self.rooks.grid, state.king()),
            false if state.king_captured => Reason::new("the king was captured").on(self.rooks.grid, state.king()),
            false => Reason::loser("had no move"),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
        diagram.put('k', state.king());
        diagram.set_flag("captured", state.king_captured);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let (soldiers, kings): ([Cells; 2], Cells) = (diagram.sides(), diagram.cells_with('k'));
        let king = kings.first().filter(|_| kings.len() == 1).ok_or_else(|| impossible("there is one king"))?;
        let [attackers, defenders] = Player::BOTH.map(|side| self.start.soldiers(side).len());
        let are_few = soldiers[0].len() <= attackers && soldiers[1].len() <= defenders;
        require(
            are_few,
            format_args!("there are at most {attackers} attackers, and {defenders} defenders beside the king"),
        )?;
        require(!self.royal().meets(soldiers[0] | soldiers[1]), "only the king stands on a marked cell")?;
        let (pieces, mover) = ([soldiers[0], soldiers[1] | kings], diagram.mover());
        let state = State { pieces, king: king as u8, king_captured: diagram.flag("captured")?, mover };
        let is_ringed = pieces[0].into_iter().any(|attacker| self.captures_king(&state, attacker));
        require(is_ringed || !state.king_captured, "a captured king is closed in on every side")?;
        let won = diagram.won([state.king_captured, self.exits.contains(king)], "won")?;
        Ok((state, won.unwrap_or(if self.can_move(&state, mover) { Flow::NextTurn } else { Flow::win(mover.other()) })))
    }

    /// As in OpenTafl: `K` for the king, `x` and the captured cells, and signs for a threat or the end.
    fn read_spelling(&self, state: &State, word: &str) -> Result<Vec<String>, InputError> {
        let mut parts = word.trim_end_matches(['+', '-', '#']).split(['x', '/']).map(without_king);
        let grid = self.rooks.grid;
        let route = parts.next().unwrap_or_default();
        let mut legal = Vec::new();
        self.legal(state, &mut legal);
        let ends = |action| <[Cell; 2]>::from(self.rooks.routes.ends(action)).map(|cell| grid.name(cell));
        let Some(action) = legal.into_iter().find(|&action| ends(action).concat() == route.replace('-', "")) else {
            return Ok(Vec::new());
        };
        let taken: Vec<String> = self.taken_by(state, action).into_iter().map(|cell| grid.name(cell)).collect();
        match parts.find(|name| !name.is_empty() && !taken.iter().any(|taken| taken == name)) {
            Some(name) => Err(InputError::new(format!(
                "it does not capture on {} here; the record may be of other rules",
                InputError::quote(name)
            ))),
            None => Ok(vec![ends(action).join("-")]),
        }
    }

    fn spelling(&self, state: &State, action: Action) -> Option<String> {
        let grid = self.rooks.grid;
        let name = |cell| format!("{}{}", if state.king().contains(cell) { "K" } else { "" }, grid.name(cell));
        let (from, to) = self.rooks.routes.ends(action);
        let taken: Vec<String> = self.taken_by(state, action).into_iter().map(name).collect();
        Some(format!("{}-{}{}{}", name(from), grid.name(to), if taken.is_empty() { "" } else { "x" }, taken.join("/")))
    }

    fn scene(&self, state: &State) -> Scene {
        let sides = [Side { name: "Attackers", ..Side::BLACK }, Side { name: "Defenders", ..Side::WHITE }];
        let mut scene = Scene::of_grid(sides, self.rooks.grid, Shape::Square);
        scene.tint(self.start.occupied(), Tone::Dark);
        scene.tint(self.royal(), Tone::Marked);
        let soldiers = Player::BOTH.map(|side| state.soldiers(side));
        scene.put_all(soldiers);
        scene.put(state.king.into(), DEFENDERS).form = Form::King;
        scene.tally("Soldiers", soldiers.map(|soldiers| soldiers.len()));
        let exit = if self.corners.is_empty() { "any edge cell" } else { "a corner" };
        scene.notes.push(format!("The king wins on {exit}"));
        scene.announcement = match self.open_exits(state).len() {
            1 if self.calls_open_ways => Some("raichi: the king has a way out".into()),
            2.. if self.calls_open_ways => Some("tuichi: the king has two ways out, or more".into()),
            _ => None,
        };
        scene
    }
}

#[cfg(test)]
mod tests;
