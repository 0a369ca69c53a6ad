//! Ming Mang: close a line of enemies between two of your pieces, and they change sides.

use super::rooks::{Rooks, WAYS, Way, draw_move, opposite};
use crate::diagram::require;
use crate::geometry::{Cell, CellSet, ORTHOGONAL, Routes};
use crate::scene::{Scene, Shape, Side};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Rng, Step, Symmetry,
};

pub static MING_MANG: Entry =
    Entry::new("ming-mang", "Ming Mang", include_str!("../../../../docs/games/ming-mang.md"), |options| {
        Ok(match options.number("size") {
            ..=8 => build::<1>(options),
            9..=11 => build::<2>(options),
            _ => build::<5>(options),
        })
    })
    .with_aliases(&["Mig-mang"])
    .with_options(&[
        Opt::number("size", 17, 5, 17, "points along a side"),
        Opt::flag("ko", "a move may not bring back the board of the mover's last two turns"),
        Opt::flag("groups", "enemy groups with no empty neighbour change colour"),
        Opt::flag("push", "two or three pieces in line may push fewer enemies"),
        Opt::max_turns(400),
        Opt::AT_LIMIT_SCORE,
    ]);

fn build<const WORDS: usize>(options: &Options) -> AnyGame {
    if options.flag("ko") {
        AnyGame::new(MingMang::<WORDS, 2>::new(options))
    } else {
        AnyGame::new(MingMang::<WORDS, 0>::new(options))
    }
}

const MOST_PUSHERS: usize = 3;
/// What a position calls the boards after each player's last turns.
const EARLIER: [[&str; 2]; 2] = [["x1", "x2"], ["o1", "o2"]];

/// Each player's pieces.
type Board<const WORDS: usize> = [CellSet<WORDS>; 2];

/// `KO` is how many of their own turns a player may not repeat.
struct MingMang<const WORDS: usize, const KO: usize> {
    rooks: Rooks<WORDS>,
    groups: bool,
    /// Their action numbers follow those of the slides. There are none without the option.
    pushes: Routes,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State<const WORDS: usize, const KO: usize> {
    pieces: Board<WORDS>,
    /// The board after each player's last turns, the latest first. It is empty for a turn not yet made.
    earlier: [[Board<WORDS>; KO]; 2],
    mover: Player,
}

impl<const WORDS: usize, const KO: usize> State<WORDS, KO> {
    fn occupied(&self) -> CellSet<WORDS> {
        self.pieces[0] | self.pieces[1]
    }

    /// The mover's pieces that could bring back an earlier board. Any move empties just the point that it starts from.
    fn ko_suspects(&self) -> CellSet<WORDS> {
        let emptied = self.earlier[self.mover.index()].iter().map(|board| self.occupied() - board[0] - board[1]);
        let single = emptied.filter(|cells| cells.into_iter().nth(1).is_none());
        single.fold(CellSet::EMPTY, |all, cell| all | cell)
    }
}

impl<const WORDS: usize, const KO: usize> MingMang<WORDS, KO> {
    fn new(options: &Options) -> Self {
        let rooks = Rooks::new(options.number("size"));
        let push = options.flag("push");
        let grid = rooks.grid;
        let pushes = Routes::new(grid, |from| {
            let roomy = ORTHOGONAL.into_iter().filter(move |&way| push && grid.ray(from, way).count() >= 2);
            roomy.filter_map(move |way| grid.neighbour(from, way))
        });
        MingMang { rooks, groups: options.flag("groups"), pushes, limits: Limits::from_options(options) }
    }

    /// The ways to try for a push: all or none.
    fn push_ways(&self) -> std::ops::Range<Way> {
        0..if self.pushes.count() > 0 { WAYS.len() } else { 0 }
    }

    /// The length of the unbroken line of `pieces` that starts on `first`, and the point after it.
    #[inline]
    fn line(&self, pieces: CellSet<WORDS>, first: Option<Cell>, way: Way) -> (usize, Option<Cell>) {
        let (mut length, mut next) = (0, first);
        while let Some(cell) = next.filter(|&cell| pieces.contains(cell)) {
            length += 1;
            next = self.rooks.next(cell, way);
        }
        (length, next)
    }

    /// For a push that starts from `rear`, the first enemy's point, and the point beyond the last if there is one.
    fn pushed(&self, state: &State<WORDS, KO>, rear: Cell, way: Way) -> Option<(Cell, Option<Cell>)> {
        let (pushers, front) = self.line(state.pieces[state.mover.index()], Some(rear), way);
        let (enemies, beyond) = self.line(state.pieces[state.mover.other().index()], front, way);
        let blocked = beyond.is_some_and(|cell| state.occupied().contains(cell));
        (pushers <= MOST_PUSHERS && (1..pushers).contains(&enemies) && !blocked).then_some((front?, beyond))
    }

    fn push_action(&self, state: &State<WORDS, KO>, rear: Cell, way: Way) -> Option<Action> {
        self.pushed(state, rear, way)?;
        Some(self.rooks.routes.count() + self.pushes.action(rear, self.rooks.next(rear, way)?))
    }

    /// The board after a slide or a push, and the captures that follow it.
    fn board_after(&self, state: &State<WORDS, KO>, action: Action) -> Board<WORDS> {
        let mut own = state.pieces[state.mover.index()];
        let mut enemy = state.pieces[state.mover.other().index()];
        let (from, to) = match action.checked_sub(self.rooks.routes.count()) {
            None => self.rooks.routes.ends(action),
            Some(push) => {
                let (rear, next) = self.pushes.ends(push);
                let way = WAYS.into_iter().find(|&way| self.rooks.next(rear, way) == Some(next));
                let (front, beyond) = way.and_then(|way| self.pushed(state, rear, way)).expect("a legal push");
                enemy.remove(front);
                beyond.into_iter().for_each(|cell| enemy.insert(cell));
                (rear, front)
            }
        };
        own.shift(from, to);

        let mut changed = CellSet::EMPTY;
        for way in WAYS {
            let (length, end) = self.line(enemy, self.rooks.next(to, way), way);
            if length > 0 && end.is_some_and(|cell| own.contains(cell)) {
                changed |= self.rooks.runs(CellSet::of(to), enemy, way);
            }
        }
        if self.groups {
            changed |= self.smothered(enemy - changed, self.rooks.board - own - enemy);
        }
        let own = own | changed;
        let enemy = enemy - changed;
        if state.mover == Player::Zero { [own, enemy] } else { [enemy, own] }
    }

    /// The groups of `pieces` that touch no empty point.
    fn smothered(&self, mut pieces: CellSet<WORDS>, empty: CellSet<WORDS>) -> CellSet<WORDS> {
        let mut breathing = empty;
        while !breathing.is_empty() {
            breathing = self.rooks.around(breathing) & pieces;
            pieces -= breathing;
        }
        pieces
    }

    fn breaks_ko(&self, state: &State<WORDS, KO>, action: Action) -> bool {
        KO > 0 && state.earlier[state.mover.index()].contains(&self.board_after(state, action))
    }

    /// How many slides and pushes there are to try for each piece.
    fn slots(&self) -> usize {
        self.rooks.routes_per_cell() + self.push_ways().len()
    }

    /// The slide or push with this number among those of the piece on `from`, if it is legal.
    #[inline]
    fn move_in_slot(&self, state: &State<WORDS, KO>, from: Cell, slot: usize) -> Option<Action> {
        let action = match slot.checked_sub(self.rooks.routes_per_cell()) {
            None => self.rooks.slide(from, slot, state.occupied()),
            Some(way) => self.push_action(state, from, way),
        };
        action.filter(|&action| !(state.ko_suspects().contains(from) && self.breaks_ko(state, action)))
    }

    fn moves_of(&self, state: &State<WORDS, KO>, from: Cell) -> impl Iterator<Item = Action> {
        (0..self.slots()).filter_map(move |slot| self.move_in_slot(state, from, slot))
    }

    fn can_move(&self, state: &State<WORDS, KO>) -> bool {
        let own = state.pieces[state.mover.index()];
        self.rooks.around(own - state.ko_suspects()).meets(self.rooks.board - state.occupied())
            || own.into_iter().any(|from| self.moves_of(state, from).next().is_some())
    }

    /// The points to which `player` can slide so as to close a line, and the enemies in those lines.
    fn attacks(&self, state: &State<WORDS, KO>, player: Player) -> [CellSet<WORDS>; 2] {
        let own = state.pieces[player.index()];
        let enemy = state.pieces[player.other().index()];
        let reach = self.rooks.reach(own, self.rooks.board - own - enemy);
        WAYS.into_iter().fold([CellSet::EMPTY; 2], |[points, victims], way| {
            let closing = self.rooks.shifted(self.rooks.runs(own, enemy, way), way) & reach;
            [points | closing, victims | self.rooks.runs(closing, enemy, opposite(way))]
        })
    }
}

impl<const WORDS: usize, const KO: usize> Game for MingMang<WORDS, KO> {
    type State = State<WORDS, KO>;

    fn start(&self) -> Self::State {
        let grid = self.rooks.grid;
        let first = grid.select(|file, rank| file == 0 || (rank == 0 && file < grid.files - 1));
        let pieces = [first, Symmetry::half_turn(grid).set(first)];
        State { pieces, earlier: [[[CellSet::EMPTY; 2]; KO]; 2], mover: Player::Zero }
    }

    fn actor(&self, state: &Self::State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>) {
        let own = state.pieces[state.mover.index()];
        let suspects = state.ko_suspects();
        self.rooks.slides(own - suspects, state.occupied(), actions);
        for way in self.push_ways() {
            let behind = |cells| self.rooks.shifted(cells, opposite(way)) & own;
            let second = behind(behind(state.pieces[state.mover.other().index()]));
            let rears = (second | behind(second)) - suspects;
            actions.extend(rears.into_iter().filter_map(|rear| self.push_action(state, rear, way)));
        }
        (own & suspects).into_iter().for_each(|from| actions.extend(self.moves_of(state, from)));
    }

    fn random_action(&self, state: &Self::State, rng: &mut Rng, _scratch: &mut Vec<Action>) -> Action {
        draw_move(state.pieces[state.mover.index()], self.slots(), rng, |from, slot| {
            self.move_in_slot(state, from, slot)
        })
    }

    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        let mover = state.mover;
        state.pieces = self.board_after(state, action);
        let mut newer = state.pieces;
        state.earlier[mover.index()].iter_mut().for_each(|board| std::mem::swap(board, &mut newer));
        state.mover = mover.other();
        if self.can_move(state) { Flow::NextTurn } else { Flow::win(mover) }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &Self::State) -> [i32; 2] {
        state.pieces.map(|pieces| pieces.len() as i32)
    }

    fn steps(&self) -> Vec<Step> {
        let pushes = self.pushes.steps().into_iter();
        let pushes = pushes.map(|step| Step { kind: 1, token: step.token.replace('-', ">"), ..step });
        self.rooks.routes.steps().into_iter().chain(pushes).collect()
    }

    fn layout(&self) -> Layout {
        let planes = [
            "own pieces",
            "enemy pieces",
            "points where own slides capture",
            "points where enemy slides capture",
            "enemy pieces under attack",
            "own pieces under attack",
        ];
        let mut layout = Layout::new(self.rooks.grid, &planes, &["lead in pieces", "viewer leads", "viewer trails"]);
        for turn in ["last turn", "last turn but one"].iter().take(KO) {
            layout.planes.extend(["own", "enemy"].map(|side| format!("changed since {side} {turn}")));
        }
        layout
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        for (side, player) in [viewer, viewer.other()].into_iter().enumerate() {
            let [points, victims] = self.attacks(state, player);
            features.mark_all(side, state.pieces[player.index()]);
            features.mark_all(2 + side, points);
            features.mark_all(4 + side, victims);
            for (age, board) in state.earlier[player.index()].iter().enumerate() {
                if !board[player.index()].is_empty() {
                    features.mark_all(6 + 2 * age + side, (board[0] ^ state.pieces[0]) | (board[1] ^ state.pieces[1]));
                }
            }
        }
        let score = self.score(state);
        let lead = score[viewer.index()] - score[viewer.other().index()];
        features.global(0, lead as f32 / (score[0] + score[1]) as f32);
        features.flag(1, lead > 0);
        features.flag(2, lead < 0);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(self.rooks.grid)
    }

    fn transform(&self, state: &Self::State, symmetry: &Symmetry) -> Self::State {
        let image = |board: Board<WORDS>| board.map(|pieces| symmetry.set(pieces));
        State { pieces: image(state.pieces), earlier: state.earlier.map(|boards| boards.map(image)), ..*state }
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::half_turn(self.rooks.grid))
    }

    fn reason(&self, state: &Self::State, _: Outcome) -> Option<Reason> {
        Some(Reason::loser(if state.pieces[state.mover.index()].is_empty() {
            "had no piece left"
        } else {
            "had no move"
        }))
    }

    fn write_position(&self, state: &Self::State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
        for (names, boards) in EARLIER.into_iter().zip(state.earlier) {
            let made = names.into_iter().zip(boards).filter(|(_, board)| *board != [CellSet::EMPTY; 2]);
            made.for_each(|(name, board)| diagram.set_board(name, board));
        }
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(Self::State, Flow), InputError> {
        let mut state = State { pieces: diagram.sides(), mover: diagram.mover(), ..self.start() };
        let most = 2 * self.start().pieces[0].len();
        require(state.occupied().len() <= most, format_args!("there are at most {most} pieces in all"))?;
        require(!state.pieces[state.mover.other().index()].is_empty(), "the side that has just moved has a piece")?;
        for (names, boards) in EARLIER.into_iter().zip(&mut state.earlier) {
            for (name, board) in names.into_iter().zip(boards) {
                *board = diagram.board(name)?.unwrap_or_default();
            }
        }
        Ok((state, if self.can_move(&state) { Flow::NextTurn } else { Flow::win(state.mover.other()) }))
    }

    fn scene(&self, state: &Self::State) -> Scene {
        let grid = self.rooks.grid;
        let mut scene = Scene::of_grid([Side::BLACK, Side::WHITE], grid, Shape::Point);
        scene.join_grid(grid, grid.cells(), &ORTHOGONAL[..2]);
        scene.put_all(state.pieces);
        scene.tally("Pieces", self.score(state));
        for way in self.push_ways() {
            for rear in state.pieces[state.mover.index()] {
                if let (Some(action), Some((front, _))) =
                    (self.push_action(state, rear, way), self.pushed(state, rear, way))
                {
                    // A click on the next pusher would read as a change of mind about which piece to move.
                    scene.describe(
                        action,
                        vec![rear, front],
                        format!("Push {} from {}", grid.name(front), grid.name(rear)),
                    );
                }
            }
        }
        scene
    }
}

#[cfg(test)]
mod tests;
