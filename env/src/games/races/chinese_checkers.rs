//! Chinese checkers: step and hop across a star, into the opposite camp.

mod ranked;
mod star;

use ranked::Ranked;
use star::{GRID, Hole, Holes, Hops, cell_of, cells_of, hole_at, in_class, is_hole};

use super::progress::Progress;
use crate::diagram::require;
use crate::geometry::{CellSet, HEXAGONAL, Routes};
use crate::scene::{Form, Scene, Shape, Side, Spot, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Rng, Step, Symmetry,
};

pub static CHINESE_CHECKERS: Entry = Entry::new(
    "chinese-checkers",
    "Chinese checkers",
    include_str!("../../../../docs/games/chinese-checkers.md"),
    |options| Ok(AnyGame::new(ChineseCheckers::new(options))),
)
.with_aliases(&["Dama cinese", "Sternhalma", "Chinese chequers"])
.with_options(&[
    Opt::choice("pieces", &["10", "15"], "pieces for each player"),
    Opt::max_turns(300),
    Opt::AT_LIMIT_SCORE,
]);

struct ChineseCheckers {
    board: Holes,
    camps: [Holes; 2],
    /// Each hole's six neighbours. Where the board ends, the hole itself stands in: its own piece blocks that way.
    neighbours: [[u8; 6]; 256],
    moves: Routes,
    /// The holes that each move leaves and enters.
    ends: Vec<[u8; 2]>,
    progress: Progress,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: [Holes; 2],
    mover: Player,
}

impl State {
    #[inline]
    fn occupied(&self) -> Holes {
        self.pieces[0] | self.pieces[1]
    }
}

impl ChineseCheckers {
    fn new(options: &Options) -> Self {
        let select = |test: &dyn Fn(usize, usize) -> bool| -> Holes {
            GRID.select::<5>(test).into_iter().filter_map(hole_at).collect()
        };
        let depth = if options.number("pieces") == 10 { 4 } else { 5 };
        let board = select(&is_hole);
        let camps = [
            select(&|file, rank| rank < depth && file <= 12 && file + rank >= 12),
            select(&|file, rank| rank > 16 - depth && file >= 4 && file + rank <= 20),
        ];
        let mut neighbours = [[0; 6]; 256];
        for hole in board {
            let beside = |way| GRID.neighbour(cell_of(hole), way).and_then(hole_at).unwrap_or(hole) as u8;
            neighbours[hole] = HEXAGONAL.map(beside);
        }
        let targets = |from: Hole| {
            let steps = neighbours[from].into_iter().map(Hole::from);
            steps.chain(in_class(from / 64, board.0[from / 64])).filter(move |&to| to != from).map(cell_of)
        };
        let moves = Routes::new(GRID, |from| hole_at(from).into_iter().flat_map(targets));
        let ends = |action| <[_; 2]>::from(moves.ends(action)).map(|cell| hole_at(cell).expect("a hole") as u8);
        ChineseCheckers {
            board,
            camps,
            ends: (0..moves.count()).map(ends).collect(),
            moves,
            neighbours,
            progress: Progress::new(GRID, camps.map(cells_of)),
            limits: Limits::from_options(options),
        }
    }

    #[inline]
    fn action(&self, from: Hole, to: Hole) -> Action {
        self.moves.action(cell_of(from), cell_of(to))
    }

    #[inline(always)]
    fn hops(&self, occupied: Holes) -> [Hops; 4] {
        let hops = |class| Hops::new(class, occupied, self.board - occupied);
        [hops(0), hops(1), hops(2), hops(3)]
    }

    #[inline]
    fn can_move(&self, state: &State) -> bool {
        let own = state.pieces[state.mover.index()];
        let occupied = state.occupied();
        let can_step =
            |from: Hole| self.neighbours[from].iter().fold(false, |any, &to| any | !occupied.contains(to.into()));
        own.into_iter().any(can_step) || self.hops(occupied).iter().zip(own.0).any(|(hops, own)| hops.once(own) != 0)
    }
}

impl Game for ChineseCheckers {
    type State = State;

    fn start(&self) -> State {
        State { pieces: self.camps, mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let occupied = state.occupied();
        let hops = self.hops(occupied);
        for from in state.pieces[state.mover.index()] {
            // Every step is written and the open ones are kept, as a branch on each would often be mispredicted.
            let mut steps = [0; 6];
            let mut open = 0;
            for to in self.neighbours[from].map(Hole::from) {
                steps[open] = self.action(from, to);
                open += usize::from(!occupied.contains(to));
            }
            actions.extend(steps);
            actions.truncate(actions.len() - steps.len() + open);
            let ends = hops[from / 64].chained(1 << (from % 64));
            in_class(from / 64, ends).for_each(|to| actions.push(self.action(from, to)));
        }
    }

    /// Draws candidates until one is legal. A piece's candidates are its six neighbours, and every hole that any own
    /// piece of its class can hop to. Each legal move is exactly one candidate, and all candidates are equally likely.
    #[inline]
    fn random_action(&self, state: &State, rng: &mut Rng, _scratch: &mut Vec<Action>) -> Action {
        let own = state.pieces[state.mover.index()].0;
        let occupied = state.occupied();
        let hops = self.hops(occupied);
        let pieces = own.map(Ranked::new);
        let ends = Hops::chained_in_each(&hops, own).map(Ranked::new);
        let targets = ends.map(|ends| 6 + ends.count());
        let mut total = 0;
        let firsts: [u32; 4] = std::array::from_fn(|class| {
            let first = total;
            total += pieces[class].count() * targets[class];
            first
        });
        loop {
            let drawn = rng.u32(..total);
            let class = firsts[1..].iter().map(|&first| usize::from(drawn >= first)).sum::<usize>();
            let candidate = drawn - firsts[class];
            let piece = candidate / targets[class];
            let target = candidate % targets[class];
            let start = pieces[class].nth(piece);
            let from = class * 64 + start;
            if let Some(&to) = self.neighbours[from].get(target as usize) {
                if !occupied.contains(to.into()) {
                    return self.action(from, to.into());
                }
            } else {
                let end = ends[class].nth(target - 6);
                if CellSet([hops[class].chained(1 << start)]).contains(end) {
                    return self.action(from, class * 64 + end);
                }
            }
        }
    }

    #[inline]
    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover;
        let [from, to] = self.ends[usize::from(action)];
        state.pieces[mover.index()].shift(from.into(), to.into());
        state.mover = mover.other();
        let home = state.pieces[mover.index()] == self.camps[mover.other().index()];
        if home || !self.can_move(state) { Flow::win(mover) } else { Flow::NextTurn }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        self.progress.score(state.pieces.map(cells_of))
    }

    /// Steps are of kind 0, and hops of kind 1.
    fn steps(&self) -> Vec<Step> {
        let class = |cell: Option<usize>| cell.and_then(hole_at).map(|hole| hole / 64);
        let with_kind = |step: Step| Step { kind: u8::from(class(step.from) == class(step.to)), ..step };
        self.moves.steps().into_iter().map(with_kind).collect()
    }

    fn layout(&self) -> Layout {
        Layout::new(GRID, &["own pieces", "enemy pieces"], &Progress::GLOBALS)
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        features.mark_all(0, cells_of(state.pieces[viewer.index()]));
        features.mark_all(1, cells_of(state.pieces[viewer.other().index()]));
        self.progress.observe(self.score(state), viewer, features);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let mirror = |file, rank| if is_hole(file, rank) { (24 - file - rank, rank) } else { (file, rank) };
        vec![Symmetry::identity(GRID), Symmetry::of(GRID, mirror)]
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let image = |holes| cells_of(holes).filter_map(|cell| hole_at(symmetry.cell(cell))).collect();
        State { pieces: state.pieces.map(image), ..*state }
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::half_turn(GRID))
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let goal = self.camps[state.mover.index()];
        Some(match state.pieces[state.mover.other().index()] == goal {
            true => Reason::winner("filled the opposite camp").marking(cells_of(goal)),
            false => Reason::loser("had no move"),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces.map(cells_of), state.mover);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let pieces: [Holes; 2] = diagram.sides::<5>().map(|cells| cells.into_iter().filter_map(hole_at).collect());
        let state = State { pieces, mover: diagram.mover() };
        let count = self.camps[0].len();
        require(pieces.iter().all(|pieces| pieces.len() == count), format_args!("each side has {count} pieces"))?;
        let won = diagram.won([0, 1].map(|side| pieces[side] == self.camps[1 - side]), "arrived")?;
        Ok((state, won.unwrap_or(if self.can_move(&state) { Flow::NextTurn } else { Flow::win(state.mover.other()) })))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::new([Side::RED, Side::BLUE]);
        let place = |file: f32, rank: f32| [file + rank / 2.0, rank * 0.75_f32.sqrt()];
        for cell in GRID.select::<5>(is_hole) {
            let at = place(GRID.file(cell) as f32, GRID.rank(cell) as f32);
            // The files slant and have no common edge to label, so each hole shows its name.
            scene.spots.push(Spot { named: true, ..Spot::new(cell, GRID.name(cell), at, Shape::Hole) });
        }
        for player in Player::BOTH {
            scene.tint(cells_of(self.camps[player.index()]), Tone::Of(player));
        }
        let triangles = [[(4.0, 4.0), (16.0, 4.0), (4.0, 16.0)], [(12.0, 12.0), (0.0, 12.0), (12.0, 0.0)]];
        scene.inlays.extend(triangles.map(|corners| corners.map(|(file, rank)| place(file, rank)).to_vec()));
        scene.put_all(state.pieces.map(cells_of));
        scene.pieces.iter_mut().for_each(|marble| marble.form = Form::Ball);
        scene.tally("Ranks advanced", self.score(state));
        scene
    }
}

#[cfg(test)]
mod tests;
