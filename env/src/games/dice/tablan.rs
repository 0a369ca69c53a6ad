//! Tablan: race along a winding path into the enemy's home row, removing whoever you land on.

mod path;

use self::path::{GRID, Race};
use super::sticks;
use crate::diagram::{impossible, require};
use crate::geometry::{Cell, CellSet};
use crate::reason::listed;
use crate::scene::{Scene, Shape, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    PieceKind, Player, Reason, Step, Symmetry,
};

pub static TABLAN: Entry =
    Entry::new("tablan", "Tablan", include_str!("../../../../docs/games/tablan.md"), |options| {
        Ok(AnyGame::new(Tablan::new(options)))
    })
    .with_aliases(&["Taabla"])
    .with_options(&[
        Opt::flag("fast", "two and three marked faces are worth 4 and 6"),
        Opt::max_turns(600),
        Opt::AT_LIMIT_SCORE,
    ]);

#[derive(Clone, Copy)]
struct Throw {
    length: usize,
    marked: usize,
}

/// The first [`THROW_AGAIN`] are followed by another throw. The others are worth nothing unless the game is fast.
const THROWS: [Throw; 5] = [
    Throw { length: 2, marked: 1 },
    Throw { length: 8, marked: 4 },
    Throw { length: 12, marked: 0 },
    Throw { length: 4, marked: 2 },
    Throw { length: 6, marked: 3 },
];
const SIDES: [Side; 2] = [Side::WHITE, Side::BLACK];
const THROW_AGAIN: usize = 3;
const MOST_THROWS: u8 = 12;
/// In a position, the letters of the pieces that have never moved.
const UNMOVED: [char; 2] = ['y', 'p'];

/// One piece's move by a whole throw, or by half of it.
#[derive(Clone, Copy)]
struct Stride {
    /// An index into [`THROWS`].
    throw: usize,
    half: bool,
}

impl Stride {
    fn of_kind(kind: usize) -> Stride {
        Stride { throw: kind / 2, half: kind % 2 == 1 }
    }

    fn kind(self) -> usize {
        2 * self.throw + usize::from(self.half)
    }

    fn action(self, from: Cell) -> Action {
        (self.kind() * GRID.len() + from) as Action
    }

    fn length(self) -> usize {
        THROWS[self.throw].length >> usize::from(self.half)
    }

    /// The places of `player`'s pieces that can make it. Only a 2 starts a piece that has never moved.
    fn movers(self, race: &Race, player: Player) -> CellSet {
        race.movers(player, self.length(), THROWS[self.throw].length == 2)
    }
}

struct Tablan {
    /// How many of [`THROWS`] are worth something.
    kinds_of_throw: usize,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Throwing,
    Moving,
    /// The piece that is now on the place `moved` has made the first half of `throw`.
    SecondHalf {
        throw: u8,
        moved: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    race: Race,
    /// How many of each of [`THROWS`] wait to be played.
    kept: [u8; THROWS.len()],
    phase: Phase,
    mover: Player,
}

impl State {
    fn kept_throws(&self) -> impl Iterator<Item = usize> {
        (0..THROWS.len()).filter(|&throw| self.kept[throw] > 0)
    }

    /// Whether the piece on `place` can make a half that another piece completes, or that ends the game.
    fn opens_pair(&self, half: Stride, place: usize) -> bool {
        let mut race = self.race;
        race.advance(self.mover, place, half.length());
        race.is_over() || !(half.movers(&race, self.mover) - CellSet::of(place + half.length())).is_empty()
    }

    /// Hands over each stride that is open to the mover, with the places of the pieces that may make it.
    fn strides(&self, mut offer: impl FnMut(Stride, CellSet)) {
        match self.phase {
            Phase::Throwing => {}
            Phase::SecondHalf { throw, moved } => {
                let half = Stride { throw: throw.into(), half: true };
                offer(half, half.movers(&self.race, self.mover) - CellSet::of(moved.into()));
            }
            Phase::Moving => self.kept_throws().for_each(|throw| {
                let [whole, half] = [false, true].map(|half| Stride { throw, half });
                let [wholes, halves] = [whole, half].map(|stride| stride.movers(&self.race, self.mover));
                let paired: CellSet = halves.into_iter().filter(|&place| self.opens_pair(half, place)).collect();
                offer(whole, wholes);
                offer(half, if wholes.is_empty() && paired.is_empty() { halves } else { paired });
            }),
        }
    }

    /// Goes on to the kept throws, or ends the turn if none can be played. Any possible half makes a throw playable:
    /// in a pair or, failing that, alone.
    fn resume(&mut self) -> Flow {
        let can_play = |throw, half| !Stride { throw, half }.movers(&self.race, self.mover).is_empty();
        if self.kept_throws().any(|throw| can_play(throw, false) || can_play(throw, true)) {
            self.phase = Phase::Moving;
            return Flow::SameTurn;
        }
        self.end_turn();
        Flow::NextTurn
    }

    fn end_turn(&mut self) {
        *self = State { kept: [0; THROWS.len()], phase: Phase::Throwing, mover: self.mover.other(), ..*self };
    }
}

impl Tablan {
    fn new(options: &Options) -> Tablan {
        let kinds_of_throw = if options.flag("fast") { THROWS.len() } else { THROW_AGAIN };
        Tablan { kinds_of_throw, limits: Limits::from_options(options) }
    }

    fn worthwhile_throws(&self) -> &'static [Throw] {
        &THROWS[..self.kinds_of_throw]
    }

    /// In the slow game, the worthless throws are one step, which is numbered after the others.
    fn throw_count(&self) -> usize {
        (self.kinds_of_throw + 1).min(THROWS.len())
    }

    fn throw(&self, state: &mut State, throw: usize) -> Flow {
        if throw < self.kinds_of_throw {
            state.kept[throw] += 1;
        }
        if throw < THROW_AGAIN && state.kept.iter().sum::<u8>() < MOST_THROWS { Flow::SameTurn } else { state.resume() }
    }
}

impl Game for Tablan {
    type State = State;

    fn start(&self) -> State {
        State { race: Race::START, kept: [0; THROWS.len()], phase: Phase::Throwing, mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        if state.phase == Phase::Throwing { Actor::Chance } else { state.mover.into() }
    }

    fn throws(&self) -> Vec<String> {
        let lengths = self.worthwhile_throws().iter().map(|throw| throw.length).chain([0]);
        lengths.take(self.throw_count()).map(|length| format!("roll{length}")).collect()
    }

    fn odds(&self, _state: &State, throw: Action) -> f64 {
        let odds = |throw: &Throw| sticks::odds(throw.marked);
        let worthless = || THROWS[self.kinds_of_throw..].iter().map(odds).sum();
        self.worthwhile_throws().get(usize::from(throw)).map_or_else(worthless, odds)
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        if state.phase == Phase::Throwing {
            actions.extend(0..self.throw_count() as Action);
        }
        state.strides(|stride, places| {
            actions.extend(path::cells(state.mover, places).map(|from| stride.action(from)));
        });
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let action = usize::from(action);
        if state.phase == Phase::Throwing {
            return self.throw(state, action);
        }
        let stride = Stride::of_kind(action / GRID.len());
        let place = path::place(state.mover, action % GRID.len());
        let mut second_half_follows = false;
        if state.phase == Phase::Moving {
            state.kept[stride.throw] -= 1;
            second_half_follows = stride.half && state.opens_pair(stride, place);
        }
        state.race.advance(state.mover, place, stride.length());
        if state.race.is_over() {
            state.end_turn();
            Flow::Over(Outcome::by_score(self.score(state)))
        } else if second_half_follows {
            state.phase = Phase::SecondHalf { throw: stride.throw as u8, moved: (place + stride.length()) as u8 };
            Flow::SameTurn
        } else {
            state.resume()
        }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        Player::BOTH.map(|player| state.race.in_goal(player).len() as i32)
    }

    /// A step names no landing cell, as the same token leads to different cells for the two players.
    fn steps(&self) -> Vec<Step> {
        let step = |kind: usize, from: Cell| {
            let Stride { throw, half } = Stride::of_kind(kind);
            let token = format!("{}:{}{}", GRID.name(from), THROWS[throw].length, if half { "h" } else { "" });
            Step { token, kind: kind as u8, from: Some(from), to: None }
        };
        (0..2 * self.kinds_of_throw).flat_map(|kind| GRID.cells().map(move |from| step(kind, from))).collect()
    }

    fn layout(&self) -> Layout {
        let planes = [
            "own pieces",
            "enemy pieces",
            "own pieces that have never moved",
            "enemy pieces that have never moved",
            "own next goal cell",
            "enemy next goal cell",
            "piece that made the first half",
            "pieces that can be captured",
            "pieces that can capture",
            "pieces that can enter the goal",
        ];
        let globals = [
            "viewer's turn",
            "throwing",
            "lead in the goal",
            "viewer leads",
            "viewer trails",
            "own pieces outside the goal",
            "enemy pieces outside the goal",
        ];
        let mut layout = Layout::new(GRID, &planes, &globals);
        for Throw { length, .. } in self.worthwhile_throws() {
            let about = ["a kept", "two kept of", "number kept of", "second half of"];
            layout.globals.extend(about.map(|about| format!("{about} {length}")));
        }
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let race = &state.race;
        let mover = state.mover;
        let all = GRID.files as f32;
        for (side, player) in [viewer, viewer.other()].into_iter().enumerate() {
            features.mark_all(side, path::cells(player, race.pieces(player)));
            features.mark_all(2 + side, path::cells(player, race.unmoved(player)));
            features.mark_all(4 + side, path::cells(player, race.next_goal(player)));
            features.global(5 + side, race.outside_goal(player).len() as f32 / all);
        }

        let [mut victims, mut captors, mut scorers] = [CellSet::EMPTY; 3];
        state.strides(|stride, places| {
            let landings = places << stride.length();
            victims |= landings & race.enemies(mover);
            captors |= (landings & race.enemies(mover)) >> stride.length();
            scorers |= (landings & race.next_goal(mover)) >> stride.length();
        });
        (7..)
            .zip([victims, captors, scorers])
            .for_each(|(plane, places)| features.mark_all(plane, path::cells(mover, places)));

        let score = self.score(state);
        let lead = score[viewer.index()] - score[viewer.other().index()];
        features.flag(0, mover == viewer);
        features.flag(1, state.phase == Phase::Throwing);
        features.global(2, lead as f32 / all);
        features.flag(3, lead > 0);
        features.flag(4, lead < 0);
        for throw in state.kept_throws() {
            features.flag(7 + 4 * throw, true);
            features.flag(8 + 4 * throw, state.kept[throw] >= 2);
            features.global(9 + 4 * throw, f32::from(state.kept[throw]) / f32::from(MOST_THROWS));
        }
        if let Phase::SecondHalf { throw, moved } = state.phase {
            features.mark(6, path::cell(mover, moved.into()));
            features.flag(10 + 4 * usize::from(throw), true);
        }
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::half_turn(GRID))
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        let unmoved = |player: Player, name| PieceKind::new(UNMOVED[player.index()], player, name);
        PieceKind::plain_and([unmoved(Player::Zero, "White, never moved"), unmoved(Player::One, "Black, never moved")])
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        let [white, black] = self.score(state);
        let done = if state.race.outside_goal(Player::Zero).is_empty() { "White" } else { "Black" };
        Some(Reason::new(format!(
            "{done} had no piece left to move, and the goals held {white} white and {black} black"
        )))
    }

    fn news(&self, before: &State, action: Option<Action>, after: &State) -> Vec<String> {
        let Some(action) = action.map(usize::from).filter(|_| !after.race.is_over()) else { return Vec::new() };
        let (mut left, mut lost) = (*before, Vec::new());
        let stride = Stride::of_kind(action / GRID.len());
        match before.phase {
            Phase::Throwing if action < self.kinds_of_throw => left.kept[action] += 1,
            Phase::Moving => left.kept[stride.throw] -= 1,
            _ => {}
        }
        if before.phase == Phase::Moving && stride.half && !matches!(after.phase, Phase::SecondHalf { .. }) {
            lost.push(format!("other half of the {}", THROWS[stride.throw].length));
        }
        let has_ended = after.mover != before.mover;
        for throw in left.kept_throws().filter(|_| has_ended) {
            lost.extend(vec![THROWS[throw].length.to_string(); left.kept[throw].into()]);
        }
        let name = SIDES[before.mover.index()].name;
        match listed(lost) {
            lost if !lost.is_empty() => vec![format!("{name} loses the {lost}, which no piece can play.")],
            _ if has_ended && before.phase == Phase::Throwing => vec![format!("{name} has nothing to play.")],
            _ => Vec::new(),
        }
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        let race = &state.race;
        diagram.set_sides(Player::BOTH.map(|player| path::cells(player, race.pieces(player))), state.mover);
        for player in Player::BOTH {
            diagram.put(UNMOVED[player.index()], path::cells(player, race.unmoved(player)));
        }
        let kept = state.kept_throws().flat_map(|throw| vec![THROWS[throw].length as u8; state.kept[throw].into()]);
        diagram.set_numbers("throws", kept);
        diagram.set_flag("moving", state.phase == Phase::Moving);
        if let Phase::SecondHalf { throw, moved } = state.phase {
            diagram.set_count("half", THROWS[usize::from(throw)].length as u8);
            diagram.set_cells("moved", [path::cell(state.mover, moved.into())]);
        }
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let mover = diagram.mover();
        let race = Race::of_cells(diagram.sides(), UNMOVED.map(|letter| diagram.cells_with(letter)))?;
        let mut state = State { race, mover, ..self.start() };
        let throw_of = |length| {
            let throw = self.worthwhile_throws().iter().position(|throw| throw.length == length);
            throw.ok_or_else(|| impossible(format_args!("no throw is worth {length}")))
        };
        let kept = diagram.numbers("throws", 12)?;
        if diagram.flag("moving")? {
            state.phase = Phase::Moving;
        } else if let Some(length) = diagram.number("half", 12)? {
            let moved = diagram.cells::<1>("moved")?.first().map(|cell| path::place(mover, cell));
            let moved = moved.filter(|&place| race.pieces(mover).contains(place));
            let moved = moved.ok_or_else(|| impossible("`moved` names the piece that has made the first half"))?;
            state.phase = Phase::SecondHalf { throw: throw_of(length)? as u8, moved: moved as u8 };
        }
        let room = usize::from(MOST_THROWS) - usize::from(state.phase != Phase::Moving);
        require(kept.len() <= room, format_args!("a turn has at most {MOST_THROWS} throws"))?;
        for length in kept {
            state.kept[throw_of(length)?] += 1;
        }
        let has_last_throw = state.kept_throws().any(|throw| throw >= THROW_AGAIN);
        require(state.phase != Phase::Throwing || !has_last_throw, "no throw follows a 4 or a 6; add `moving`")?;
        Ok((state, if race.is_over() { Flow::Over(Outcome::by_score(self.score(&state))) } else { Flow::NextTurn }))
    }

    fn scene(&self, state: &State) -> Scene {
        const EAST: u8 = 1 << 2;
        const WEST: u8 = 1 << 6;
        let race = &state.race;
        let mover = state.mover;
        let mut scene = Scene::of_grid(SIDES, GRID, Shape::Square);
        for cell in GRID.cells() {
            scene.spot(cell).arrows = if GRID.rank(cell).is_multiple_of(2) { EAST } else { WEST };
        }
        for player in Player::BOTH {
            scene.tint(path::cells(player, path::GOAL), Tone::Of(player));
            for place in race.pieces(player) {
                let piece = scene.put(path::cell(player, place), player);
                piece.hollow = race.unmoved(player).contains(place);
                piece.active = player == mover
                    && matches!(state.phase, Phase::SecondHalf { moved, .. } if place == usize::from(moved));
            }
        }
        scene.tally("In the goal", self.score(state));
        let foremost = |player| path::cells(player, race.unmoved(player)).last();
        scene.tally("Next to start", Player::BOTH.map(|p| foremost(p).map_or("none".into(), |cell| GRID.name(cell))));

        if state.phase == Phase::Throwing {
            // Two and three marked faces are one step where neither is worth anything, and it is shown as two.
            let worth = |kind: usize| if kind < self.kinds_of_throw { THROWS[kind].length } else { 0 };
            scene
                .throws
                .extend((0..self.throw_count()).map(|kind| sticks::throw(mover, THROWS[kind].marked, worth(kind))));
        }
        let kept: Vec<Throw> =
            state.kept_throws().flat_map(|throw| vec![THROWS[throw]; state.kept[throw].into()]).collect();
        if !kept.is_empty() {
            let lengths: Vec<String> = kept.iter().map(|throw| throw.length.to_string()).collect();
            scene.notes.push(format!("Throws to play: {}", lengths.join(", ")));
        }
        if let Phase::SecondHalf { throw, .. } = state.phase {
            let Throw { length, marked } = THROWS[usize::from(throw)];
            scene.sticks = sticks::lying(marked);
            scene.prompt = Some(format!("Move another piece by {}, the second half of the {length}", length / 2));
        } else if let Some(first) = kept.first() {
            scene.sticks = sticks::lying(first.marked);
            scene.prompt =
                (state.phase == Phase::Moving).then(|| "Move one piece by a throw, or two by half of it each".into());
        }
        state.strides(|stride, places| {
            for place in places {
                let [from, to] = [place, place + stride.length()].map(|place| path::cell(mover, place));
                let part = if stride.half { "half of" } else { "all of" };
                let length = THROWS[stride.throw].length;
                let taking = if race.enemies(mover).contains(place + stride.length()) { ", capturing" } else { "" };
                let caption = format!("{} to {}, with {part} the {length}{taking}", GRID.name(from), GRID.name(to));
                scene.describe(stride.action(from), vec![from, to], caption);
            }
        });
        scene
    }
}

#[cfg(test)]
mod tests;
