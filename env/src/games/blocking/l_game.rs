//! The L game: leave the other L nowhere to go.

use crate::diagram::impossible;
use crate::geometry::{Cell, CellSet, Grid, ORTHOGONAL, Routes};
use crate::scene::{Form, Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    PieceKind, Player, Reason, Step, Symmetry,
};

pub static L_GAME: Entry =
    Entry::new("l-game", "The L game", include_str!("../../../../docs/games/l-game.md"), |options| {
        Ok(AnyGame::new(LGame::new(options)))
    })
    .with_aliases(&["Gioco della L"])
    .with_options(&[
        Opt::number("points", 0, 0, 100, "the points that win; with 0, the first block wins"),
        Opt::max_turns(200),
        Opt::AT_LIMIT_DRAW,
    ]);

const GRID: Grid = Grid::square(4);
/// The four corners.
const MARKED: CellSet = CellSet([0x9009]);
const POINTS_FOR_A_BLOCK: u8 = 5;
/// The ways to lay an L. Their numbers are also their actions; the neutral moves follow, and then `stop`.
const ELLS: Action = 48;
/// The most moves that an L ever has.
const MOST_MOVES: f32 = 17.0;

/// One way to lay an L. Its two ends, in order, are enough to tell it from the others.
struct Ell {
    cells: CellSet,
    tip: Cell,
    toe: Cell,
}

/// A set of numbers of [`Ell`]s.
type Ells = CellSet;

struct LGame {
    target: u8,
    limits: Limits,
    ells: Vec<Ell>,
    /// For each cell, the Ls that cover it.
    covering: Vec<Ells>,
    /// For each L, those that share a cell with it.
    crossing: Vec<Ells>,
    neutral_moves: Routes,
    /// The starting position, then its turned and mirrored images.
    starts: Vec<Pieces>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pieces {
    ells: [u8; 2],
    /// The lower cell first, as the two are alike.
    neutrals: [u8; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: Pieces,
    points: [u8; 2],
    mover: Player,
    /// The mover has laid their L, and may now move a neutral piece.
    laid: bool,
    /// Which of the starts a block sends the pieces back to. It is 0 in play; it turns with the board, so that the
    /// game for points keeps its symmetries.
    restart: u8,
}

impl Pieces {
    #[inline]
    fn new(ells: [u8; 2], [one, other]: [Cell; 2]) -> Pieces {
        Pieces { ells, neutrals: [one.min(other) as u8, one.max(other) as u8] }
    }

    #[inline]
    fn neutrals(self) -> [Cell; 2] {
        self.neutrals.map(Cell::from)
    }
}

fn every_ell() -> Vec<Ell> {
    let lay = |tip, (files, ranks), side: i32| {
        let middle = GRID.neighbour(tip, (files, ranks))?;
        let heel = GRID.neighbour(middle, (files, ranks))?;
        let toe = GRID.neighbour(heel, (ranks * side, files * side))?;
        Some(Ell { cells: CellSet::from_iter([tip, middle, heel, toe]), tip, toe })
    };
    let from = |tip| ORTHOGONAL.into_iter().flat_map(move |way| [1, -1].map(|side| lay(tip, way, side)));
    GRID.cells().flat_map(from).flatten().collect()
}

impl LGame {
    fn new(options: &Options) -> LGame {
        let target = options.number("points") as u8;
        let ells = every_ell();
        let meeting = |cells: CellSet| (0..ells.len()).filter(|&ell| ells[ell].cells.meets(cells)).collect();
        let mut game = LGame {
            target,
            limits: Limits { repetition: target == 0, ..Limits::from_options(options) },
            covering: GRID.cells().map(|cell| meeting(CellSet::of(cell))).collect(),
            crossing: ells.iter().map(|ell| meeting(ell.cells)).collect(),
            ells,
            neutral_moves: Routes::new(GRID, |from| GRID.cells().filter(move |&to| to != from)),
            starts: Vec::new(),
        };
        let ells = ["b4 c4 c3 c2", "b3 b2 b1 c1"].map(|cells| game.ell_on(GRID.named(cells)));
        let start = Pieces::new(ells, [GRID.at("a4"), GRID.at("d1")]);
        game.starts = game.symmetries().iter().map(|symmetry| game.image(start, symmetry)).collect();
        game
    }

    fn ell_on(&self, cells: CellSet) -> u8 {
        self.ells.iter().position(|ell| ell.cells == cells).expect("the cells form an L") as u8
    }

    fn image(&self, pieces: Pieces, symmetry: &Symmetry) -> Pieces {
        let ells = self.cells(pieces).map(|cells| self.ell_on(symmetry.set(cells)));
        Pieces::new(ells, pieces.neutrals().map(|cell| symmetry.cell(cell)))
    }

    /// The cells under each player's L.
    #[inline]
    fn cells(&self, pieces: Pieces) -> [CellSet; 2] {
        pieces.ells.map(|ell| self.ells[usize::from(ell)].cells)
    }

    /// Where `player` could lay their L anew.
    #[inline]
    fn moves(&self, pieces: Pieces, player: Player) -> Ells {
        let [own, enemy] = [player, player.other()].map(|player| usize::from(pieces.ells[player.index()]));
        let [one, other] = pieces.neutrals().map(|cell| self.covering[cell]);
        CellSet([(1 << ELLS) - 1]) - self.crossing[enemy] - one - other - Ells::of(own)
    }

    fn stop(&self) -> Action {
        ELLS + self.neutral_moves.count()
    }

    fn end_turn(&self, state: &mut State, neutral_on_mark: bool) -> Flow {
        let mover = state.mover;
        state.mover = mover.other();
        state.laid = false;
        let blocked = self.moves(state.pieces, mover.other()).is_empty();
        if self.target == 0 {
            return if blocked { Flow::win(mover) } else { Flow::NextTurn };
        }
        // An L is too short to cover two corners.
        let ell_on_mark = self.cells(state.pieces)[mover.index()].meets(MARKED);
        let points = &mut state.points[mover.index()];
        *points += u8::from(ell_on_mark) + u8::from(neutral_on_mark) + POINTS_FOR_A_BLOCK * u8::from(blocked);
        if *points >= self.target {
            return Flow::win(mover);
        }
        if blocked {
            state.pieces = self.starts[usize::from(state.restart)];
        }
        Flow::NextTurn
    }
}

impl Game for LGame {
    type State = State;

    fn start(&self) -> State {
        State { pieces: self.starts[0], points: [0, 0], mover: Player::Zero, laid: false, restart: 0 }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        if !state.laid {
            return actions.extend(self.moves(state.pieces, state.mover).into_iter().map(|ell| ell as Action));
        }
        let [zero, one] = self.cells(state.pieces);
        let neutrals = state.pieces.neutrals();
        let empty = CellSet([(1 << GRID.len()) - 1]) - zero - one - CellSet::from_iter(neutrals);
        for from in neutrals {
            actions.extend(empty.into_iter().map(|to| ELLS + self.neutral_moves.action(from, to)));
        }
        actions.push(self.stop());
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        if action < ELLS {
            state.pieces.ells[state.mover.index()] = action as u8;
            state.laid = true;
            return Flow::SameTurn;
        }
        if action == self.stop() {
            return self.end_turn(state, false);
        }
        let (from, to) = self.neutral_moves.ends(action - ELLS);
        let neutrals = state.pieces.neutrals().map(|cell| if cell == from { to } else { cell });
        state.pieces = Pieces::new(state.pieces.ells, neutrals);
        self.end_turn(state, MARKED.contains(to))
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        state.points.map(i32::from)
    }

    fn steps(&self) -> Vec<Step> {
        let ells = self.ells.iter().map(|ell| {
            let mut names: Vec<String> = ell.cells.into_iter().map(|cell| GRID.name(cell)).collect();
            names.sort();
            Step::between(1, ell.tip, ell.toe, names.join("+"))
        });
        ells.chain(self.neutral_moves.steps()).chain([Step::word(2, "stop")]).collect()
    }

    fn layout(&self) -> Layout {
        let mut globals = vec!["the L is laid", "own moves", "enemy moves", "the enemy has no move"];
        if self.target > 0 {
            globals.extend(["own points", "enemy points", "lead in points"]);
        }
        Layout::new(GRID, &["own L", "enemy L", "neutral pieces"], &globals)
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let players = [viewer, viewer.other()];
        for (side, player) in players.into_iter().enumerate() {
            features.mark_all(side, self.cells(state.pieces)[player.index()]);
            features.global(1 + side, self.moves(state.pieces, player).len() as f32 / MOST_MOVES);
        }
        features.mark_all(2, state.pieces.neutrals().into_iter());
        features.flag(0, state.laid);
        features.flag(3, self.moves(state.pieces, viewer.other()).is_empty());
        if self.target > 0 {
            let [own, enemy] = players.map(|player| f32::from(state.points[player.index()].min(self.target)));
            features.global(4, own / f32::from(self.target));
            features.global(5, enemy / f32::from(self.target));
            features.global(6, ((own - enemy) / f32::from(POINTS_FOR_A_BLOCK)).clamp(-1.0, 1.0));
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all_of(GRID)
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let mut image = State { pieces: self.image(state.pieces, symmetry), ..*state };
        if self.target > 0 {
            let restart = self.image(self.starts[usize::from(state.restart)], symmetry);
            image.restart =
                self.starts.iter().position(|&start| start == restart).expect("an image of the start") as u8;
        }
        image
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        PieceKind::plain_and([PieceKind::new('n', None, "Neutral piece")])
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        Some(match self.target {
            0 => Reason::loser("had nowhere to lay its L").marking(self.cells(state.pieces)[state.mover.index()]),
            target => Reason::winner(format!("reached {target} points")),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(self.cells(state.pieces), state.mover);
        diagram.put('n', state.pieces.neutrals());
        diagram.set_flag("laid", state.laid);
        diagram.set_counts("points", state.points);
        diagram.set_count("restart", state.restart);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let ell = |cells| self.ells.iter().position(|ell| ell.cells == cells).map(|ell| ell as u8);
        let [Some(zero), Some(one)] = diagram.sides().map(ell) else {
            return Err(impossible("each side covers four cells, in the shape of an L"));
        };
        let neutrals = Vec::from_iter(diagram.cells_with::<1>('n')).try_into();
        let pieces = Pieces::new([zero, one], neutrals.map_err(|_| impossible("there are two neutral pieces"))?);
        let mut state = State { pieces, mover: diagram.mover(), laid: diagram.flag("laid")?, ..self.start() };
        let won = if self.target == 0 {
            let is_blocked = !state.laid && self.moves(pieces, state.mover).is_empty();
            is_blocked.then_some(Flow::win(state.mover.other()))
        } else {
            // A last turn can score a block and two corners.
            let most = self.target + POINTS_FOR_A_BLOCK + 1;
            state.points = diagram.counts("points", most.into())?.map(|points| points as u8);
            state.restart = diagram.count("restart", self.starts.len() - 1)? as u8;
            diagram.won(state.points.map(|points| points >= self.target), "the points to win")?
        };
        Ok((state, won.unwrap_or(Flow::NextTurn)))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], GRID, Shape::Square);
        scene.put_all(self.cells(state.pieces));
        scene.pieces.iter_mut().for_each(|piece| (piece.form, piece.size) = (Form::Tile, 1.0));
        for cell in state.pieces.neutrals() {
            scene.put(cell, None);
        }
        if self.target > 0 {
            scene.tint(MARKED, Tone::Marked);
            scene.tally(&format!("Points, of {} to win", self.target), state.points);
        }
        for (action, (ell, step)) in (0..).zip(self.ells.iter().zip(self.steps())) {
            scene.describe(action, ell.cells.into_iter().collect(), step.token).any_order = true;
        }
        scene.describe(self.stop(), Vec::new(), "Leave the neutral pieces");
        let prompt = if state.laid { "Move a neutral piece, or stop" } else { "Choose four cells for your L" };
        scene.prompt = Some(prompt.into());
        scene
    }
}

#[cfg(test)]
mod tests;
