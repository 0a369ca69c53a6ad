//! Trippples: cross the board, steered by the tile under the other piece.

mod tiling;

use self::tiling::{Arrows, BLANK, CORNERS, GOALS, GRID, STARTS, Tiling, directions};
use crate::diagram::{impossible, require};
use crate::geometry::{ADJACENT, Cell, CellSet, Routes};
use crate::scene::{Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Outcome, Player,
    Reason, Step, Symmetry,
};

pub static TRIPPPLES: Entry =
    Entry::new("trippples", "Trippples", include_str!("../../../../docs/games/trippples.md"), |options| {
        let limits = Limits::from_options(options).with_repetition();
        Ok(match options.text("layout").as_str() {
            "fixed" => AnyGame::new(Trippples::<0>::new(Tiling::fixed(), limits)),
            "dealt" => AnyGame::new(Trippples::<1>::new(Tiling::with_blanks(), limits)),
            _ => AnyGame::new(Trippples::<1>::new(Tiling::loose(), limits)),
        })
    })
    .with_aliases(&["Tripples"])
    .with_options(&[
        Opt::choice("layout", &["fixed", "dealt", "loose"], "how the tiles are laid"),
        Opt::max_turns(200),
    ]);

const COMPASS: [&str; 8] = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

/// The first of the planes that tell how the tiles lie. The eight for the arrows come after the one for the blanks.
const TILING_PLANES: usize = 6;
/// The first of the globals for the arrows under the pieces: eight for the viewer's, then eight for the other.
const ARROW_GLOBALS: usize = 3;

/// `DEALS` is 1 if each game deals its own tiles, and otherwise 0, which keeps them out of the state.
struct Trippples<const DEALS: usize> {
    /// The tiles that lie before any deal.
    tiling: Tiling,
    limits: Limits,
    /// For each cell, its neighbour in each direction, or nothing.
    beside: Vec<[CellSet; 8]>,
    /// For each player and cell, the cells that are fewer moves from that player's goal.
    nearer: [Vec<CellSet>; 2],
    routes: Routes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State<const DEALS: usize> {
    dealt: [Tiling; DEALS],
    pieces: [u8; 2],
    mover: Player,
    /// The last turn was a pass.
    passed: bool,
}

impl<const DEALS: usize> State<DEALS> {
    #[inline]
    fn cell(&self, player: Player) -> Cell {
        self.pieces[player.index()].into()
    }
}

/// The moves from `cell` to `player`'s goal, if nothing were in the way.
fn distance(player: Player, cell: Cell) -> usize {
    let goal = GOALS[player.index()];
    GRID.file(cell).abs_diff(GRID.file(goal)).max(GRID.rank(cell).abs_diff(GRID.rank(goal)))
}

impl<const DEALS: usize> Trippples<DEALS> {
    fn new(tiling: Tiling, limits: Limits) -> Self {
        let beside = |cell| ADJACENT.map(|way| GRID.neighbour(cell, way).into_iter().collect());
        let nearer = |player, cell| GRID.cells().filter(|&to| distance(player, to) < distance(player, cell)).collect();
        let targets = |from| {
            let neighbours = ADJACENT.into_iter().filter_map(move |way| GRID.neighbour(from, way));
            neighbours.filter(move |to| !GOALS.contains(&from) && !STARTS.contains(to))
        };
        Trippples {
            tiling,
            limits,
            beside: GRID.cells().map(beside).collect(),
            nearer: Player::BOTH.map(|player| GRID.cells().map(|cell| nearer(player, cell)).collect()),
            routes: Routes::new(GRID, targets),
        }
    }

    #[inline]
    fn tiling<'a>(&'a self, state: &'a State<DEALS>) -> &'a Tiling {
        state.dealt.first().unwrap_or(&self.tiling)
    }

    fn pass(&self) -> Action {
        self.routes.count()
    }

    /// The arrows that the mover must follow.
    #[inline]
    fn steering(&self, state: &State<DEALS>) -> Arrows {
        self.tiling(state).arrows[state.cell(if state.passed { state.mover } else { state.mover.other() })]
    }

    /// Where `player` can go by `arrows`, with the other piece on `other`.
    #[inline]
    fn reach(&self, state: &State<DEALS>, player: Player, arrows: Arrows, other: Cell) -> CellSet {
        let beside = &self.beside[state.cell(player)];
        let shown = directions(arrows).fold(CellSet::EMPTY, |cells, direction| cells | beside[direction]);
        shown - self.tiling(state).blanks - CellSet::of(other) - (CORNERS - CellSet::of(GOALS[player.index()]))
    }

    #[inline]
    fn moves(&self, state: &State<DEALS>) -> CellSet {
        self.reach(state, state.mover, self.steering(state), state.cell(state.mover.other()))
    }

    /// Marks each of the mover's moves, and what the tile that it lands on would allow in reply.
    fn observe_moves(&self, state: &State<DEALS>, features: &mut Features) {
        let next = state.mover.other();
        for to in self.moves(state) {
            features.mark(2, to);
            if to != GOALS[state.mover.index()] {
                let replies = self.reach(state, next, self.tiling(state).arrows[to], to);
                features.amount(3, to, replies.is_empty().into());
                features.amount(4, to, replies.meets(self.nearer[next.index()][state.cell(next)]).into());
                features.amount(5, to, replies.contains(GOALS[next.index()]).into());
            }
        }
    }
}

impl<const DEALS: usize> Game for Trippples<DEALS> {
    type State = State<DEALS>;

    fn start(&self) -> Self::State {
        State { dealt: [self.tiling; DEALS], pieces: STARTS.map(|cell| cell as u8), mover: Player::Zero, passed: false }
    }

    fn actor(&self, state: &Self::State) -> Actor {
        if self.tiling(state).is_complete() { state.mover.into() } else { Actor::Chance }
    }

    fn legal(&self, state: &Self::State, actions: &mut Vec<Action>) {
        if !self.tiling(state).is_complete() {
            return actions.extend(self.tiling(state).throws());
        }
        let moves = self.moves(state);
        actions.extend(moves.into_iter().map(|to| self.routes.action(state.cell(state.mover), to)));
        if moves.is_empty() {
            actions.push(self.pass());
        }
    }

    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        if let Some(tiling) = state.dealt.first_mut().filter(|tiling| !tiling.is_complete()) {
            tiling.lay(action);
            return Flow::SameTurn;
        }
        let (mover, follows_a_pass) = (state.mover, state.passed);
        state.mover = mover.other();
        state.passed = action == self.pass();
        if state.passed {
            return if follows_a_pass { Flow::DRAW } else { Flow::NextTurn };
        }
        let (_, to) = self.routes.ends(action);
        state.pieces[mover.index()] = to as u8;
        if to == GOALS[mover.index()] { Flow::win(mover) } else { Flow::NextTurn }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    /// How many cells nearer to its goal each piece has come.
    fn score(&self, state: &Self::State) -> [i32; 2] {
        Player::BOTH.map(|player| 7 - distance(player, state.cell(player)) as i32)
    }

    /// A position recurs whether or not a pass led to it.
    fn repetition_key(&self, state: &Self::State) -> u64 {
        u32::from_le_bytes([state.pieces[0], state.pieces[1], state.mover as u8, 0]).into()
    }

    fn throws(&self) -> Vec<String> {
        let token = |throw| if throw == BLANK { "blank".to_string() } else { format!("tile{throw}") };
        self.tiling.throws().map(token).collect()
    }

    fn odds(&self, state: &Self::State, throw: Action) -> f64 {
        self.tiling(state).odds(throw)
    }

    /// A move's kind is its direction.
    fn steps(&self) -> Vec<Step> {
        let moves = (0..).zip(self.routes.steps()).map(|(action, step)| {
            let (from, to) = self.routes.ends(action);
            let direction = self.beside[from].iter().position(|cell| cell.contains(to)).expect("a neighbour");
            Step { kind: direction as u8, ..step }
        });
        moves.chain([Step::word(8, "pass")]).collect()
    }

    fn layout(&self) -> Layout {
        let moves = ["moves", "moves that force a pass", "moves that allow an advance", "moves that allow a win"];
        let globals = ["just passed", "own distance to the goal", "enemy distance to the goal"];
        let mut layout = Layout::new(GRID, &["own piece", "enemy piece"], &globals);
        layout.planes.extend(moves.map(String::from));
        if DEALS == 0 {
            layout.planes.extend(["own piece, as player 1", "enemy piece, as player 1"].map(String::from));
        } else {
            layout.planes.push("blanks".into());
            layout.planes.extend(COMPASS.map(|way| format!("arrows to the {way}")));
        }
        for side in ["own", "enemy"] {
            layout.globals.extend(COMPASS.map(|way| format!("arrow to the {way} under the {side} piece")));
        }
        layout
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        let tiling = self.tiling(state);
        features.flag(0, state.passed);
        for (side, player) in [viewer, viewer.other()].into_iter().enumerate() {
            let cell = state.cell(player);
            features.mark(side, cell);
            features.global(1 + side, distance(player, cell) as f32 / 7.0);
            directions(tiling.arrows[cell]).for_each(|way| features.flag(ARROW_GLOBALS + 8 * side + way, true));
            // The fixed tiles differ only by the seat that they are seen from, which spares some 190 features.
            if DEALS == 0 && viewer == Player::One {
                features.mark(TILING_PLANES + side, cell);
            }
        }
        if tiling.is_complete() {
            self.observe_moves(state, features);
        }
        if DEALS > 0 {
            features.mark_all(TILING_PLANES, tiling.blanks);
            for cell in GRID.cells().filter(|&cell| !CORNERS.contains(cell)) {
                directions(tiling.arrows[cell]).for_each(|way| features.mark(TILING_PLANES + 1 + way, cell));
            }
        }
    }

    /// A mirror, which also exchanges east and west in the arrows and in the kinds of move.
    fn second_view(&self) -> Option<Symmetry> {
        let mirrored = |first: usize, roses: usize| {
            let turned = (0..8 * roses).map(|i| first + i / 8 * 8 + (8 - i % 8) % 8);
            (0..first).chain(turned).map(|index| index as u16).collect()
        };
        Some(Symmetry {
            planes: mirrored(TILING_PLANES + 1, DEALS),
            globals: mirrored(ARROW_GLOBALS, 2),
            kinds: mirrored(0, 1),
            ..Symmetry::mirror_files(GRID)
        })
    }

    fn reason(&self, _: &Self::State, outcome: Outcome) -> Option<Reason> {
        Some(match outcome {
            Outcome::Win(winner) => Reason::winner("reached its goal").on(GRID, [GOALS[winner.index()]]),
            Outcome::Draw => Reason::new("one pass followed another"),
        })
    }

    fn write_position(&self, state: &Self::State, diagram: &mut Diagram) {
        diagram.set_sides(Player::BOTH.map(|player| [state.cell(player)]), state.mover);
        diagram.set_numbers("tiles", self.tiling(state).laid_since(&self.tiling));
        diagram.set_count("passes", u8::from(state.passed) * (1 + u8::from(diagram.is_over())));
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(Self::State, Flow), InputError> {
        let mut state = State { mover: diagram.mover(), ..self.start() };
        for tiling in &mut state.dealt {
            for throw in diagram.numbers("tiles", BLANK.into())?.into_iter().map(|throw| throw as Action) {
                require(tiling.throws().any(|left| left == throw), format_args!("no tile {throw} is left to lay"))?;
                tiling.lay(throw);
            }
        }
        let passes = diagram.count("passes", 2)?;
        state.passed = passes > 0;
        for (side, cells) in diagram.sides::<1>().into_iter().enumerate() {
            let closed = self.tiling(&state).blanks | (CORNERS - CellSet::from_iter([STARTS[side], GOALS[side]]));
            let cell = cells.first().filter(|_| cells.len() == 1 && !cells.meets(closed));
            state.pieces[side] =
                cell.ok_or_else(|| impossible("each side has one piece, on a tile or its own corners"))? as u8;
        }
        let has_begun = State { dealt: state.dealt, ..self.start() } != state;
        require(self.tiling(&state).is_complete() || !has_begun, "play begins once all the `tiles` are laid")?;
        let won = diagram.won(Player::BOTH.map(|player| state.cell(player) == GOALS[player.index()]), "arrived")?;
        Ok((state, won.unwrap_or(if passes == 2 { Flow::DRAW } else { Flow::NextTurn })))
    }

    fn scene(&self, state: &Self::State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], GRID, Shape::Square);
        let tiling = self.tiling(state);
        GRID.cells().for_each(|cell| scene.spot(cell).arrows = tiling.arrows[cell]);
        scene.tint(tiling.blanks, Tone::Blocked);
        for player in Player::BOTH {
            scene.tint([GOALS[player.index()]], Tone::Of(player));
            // Like the real pieces, these let the tile show through.
            scene.put(state.cell(player), player).hollow = true;
        }
        scene.tally("Goals", GOALS.map(|goal| GRID.name(goal)));
        scene.prompt = tiling.is_complete().then(|| {
            let ways: Vec<&str> = directions(self.steering(state)).map(|direction| COMPASS[direction]).collect();
            let whose = if state.passed { "your own" } else { "the other" };
            match ways[..] {
                [first, second, third] => format!("The tile under {whose} piece points {first}, {second} and {third}"),
                _ => format!("The corner under {whose} piece points every way"),
            }
        });
        scene
    }
}

#[cfg(test)]
mod tests;
