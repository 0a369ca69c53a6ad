//! Puluc: land on enemies to take them prisoner, then carry them home.

use super::sticks;
use crate::diagram::{impossible, require};
use crate::geometry::{Cell, CellSet, Grid};
use crate::scene::{Piece, Scene, Shape, Side, Spot, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Step, Symmetry,
};

pub static PULUC: Entry = Entry::new("puluc", "Puluc", include_str!("../../../../docs/games/puluc.md"), |options| {
    Ok(AnyGame::new(Puluc::new(options)))
})
.with_aliases(&["Bul", "Boolik"])
.with_options(&[
    Opt::number("track", 10, 10, LONGEST_TRACK, "cells in the track"),
    Opt::number("pieces", 5, 1, 10, "pieces for each player"),
    Opt::max_turns(1000),
    Opt::AT_LIMIT_DRAW,
]);

const LONGEST_TRACK: usize = 20;
const LONGEST_THROW: usize = 5;

/// The marked faces that give a throw. None count as five.
const fn marked_faces(throw: usize) -> usize {
    throw % LONGEST_THROW
}

struct Puluc {
    grid: Grid,
    pieces: u8,
    limits: Limits,
}

/// How many pieces each player has on a cell, in four bits each. Their order below the top never matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Pile(u8);

impl Pile {
    const fn lone(player: Player) -> Pile {
        Pile(1 << (4 * player.index()))
    }

    const fn count(self, player: Player) -> u8 {
        self.0 >> (4 * player.index()) & 0xf
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    piles: [Pile; LONGEST_TRACK],
    /// The cells on which each player is on top.
    tops: [CellSet; 2],
    home: [u8; 2],
    /// The pieces that are not eliminated.
    alive: [u8; 2],
    /// The length to move, once the sticks are thrown.
    throw: Option<u8>,
    mover: Player,
}

impl Puluc {
    fn new(options: &Options) -> Puluc {
        let grid = Grid::new(options.number("track"), 1);
        Puluc { grid, pieces: options.number("pieces") as u8, limits: Limits::from_options(options) }
    }

    /// Actions below this one move the pile on the cell of their number.
    fn enter(&self) -> Action {
        self.grid.len() as Action
    }

    fn pass(&self) -> Action {
        self.enter() + 1
    }

    /// Where `player`'s move of this length ends, unless it leaves the track.
    fn landing(&self, state: &State, player: Player, action: Action, length: usize) -> Option<Cell> {
        if action == self.enter() {
            return Some([length - 1, self.grid.len() - length][player.index()]);
        }
        let from = Cell::from(action);
        let outward = state.piles[from] == Pile::lone(player);
        let to = if outward == (player == Player::Zero) { Some(from + length) } else { from.checked_sub(length) };
        to.filter(|&to| to < self.grid.len())
    }

    /// Each move of this length that `player` has, and where it lands.
    fn moves(&self, state: &State, player: Player, length: usize) -> impl Iterator<Item = (Action, Option<Cell>)> {
        let own = state.tops[player.index()];
        let entry = (state.home[player.index()] > 0).then_some(self.enter());
        let actions = own.into_iter().map(|cell| cell as Action).chain(entry);
        let moves = actions.map(move |action| (action, self.landing(state, player, action, length)));
        moves.filter(move |&(_, to)| !to.is_some_and(|to| own.contains(to)))
    }

    /// The moves that the throw on the table allows.
    fn open_moves(&self, state: &State) -> impl Iterator<Item = (Action, Option<Cell>)> {
        state.throw.into_iter().flat_map(move |throw| self.moves(state, state.mover, throw.into()))
    }

    /// For each cell, the probability that `player`'s next throw can land there.
    fn threats(&self, state: &State, player: Player) -> [f32; LONGEST_TRACK] {
        let mut threats = [0.0; LONGEST_TRACK];
        for throw in 1..=LONGEST_THROW {
            let landings: CellSet = self.moves(state, player, throw).filter_map(|(_, to)| to).collect();
            landings.into_iter().for_each(|cell| threats[cell] += sticks::odds(marked_faces(throw)) as f32);
        }
        threats
    }

    fn advance(&self, state: &mut State, action: Action, length: usize) {
        let mover = state.mover;
        let enemy = state.mover.other();
        let landing = self.landing(state, mover, action, length);
        let pile = if action == self.enter() {
            state.home[mover.index()] -= 1;
            Pile::lone(mover)
        } else {
            state.tops[mover.index()].remove(action.into());
            std::mem::take(&mut state.piles[Cell::from(action)])
        };
        if let Some(to) = landing {
            state.piles[to].0 += pile.0;
            state.tops[mover.index()].insert(to);
            state.tops[enemy.index()].remove(to);
        } else {
            state.home[mover.index()] += pile.count(mover);
            state.alive[enemy.index()] -= pile.count(enemy);
        }
    }

    fn caption(&self, state: &State, action: Action, landing: Option<Cell>) -> String {
        let enemy = state.mover.other();
        let from = if action == self.enter() { "Home".into() } else { self.grid.name(action.into()) };
        match landing {
            Some(to) if state.tops[enemy.index()].contains(to) => {
                format!("{from} to {}, capturing", self.grid.name(to))
            }
            Some(to) => format!("{from} to {}", self.grid.name(to)),
            None => match state.piles[Cell::from(action)].count(enemy) {
                0 => format!("{from} goes home"),
                prisoners => format!("{from} goes home, eliminating {prisoners}"),
            },
        }
    }
}

impl Game for Puluc {
    type State = State;

    fn start(&self) -> State {
        let piles = [Pile::default(); LONGEST_TRACK];
        let all = [self.pieces; 2];
        State { piles, tops: [CellSet::EMPTY; 2], home: all, alive: all, throw: None, mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        if state.throw.is_some() { state.mover.into() } else { Actor::Chance }
    }

    fn throws(&self) -> Vec<String> {
        (1..=LONGEST_THROW).map(|throw| format!("roll{throw}")).collect()
    }

    fn odds(&self, _state: &State, throw: Action) -> f64 {
        sticks::odds(marked_faces(usize::from(throw) + 1))
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let Some(throw) = state.throw else {
            return actions.extend(0..LONGEST_THROW as Action);
        };
        let before = actions.len();
        self.moves(state, state.mover, throw.into()).for_each(|(action, _)| actions.push(action));
        if actions.len() == before {
            actions.push(self.pass());
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let Some(throw) = state.throw.take() else {
            state.throw = Some(action as u8 + 1);
            return Flow::SameTurn;
        };
        if action != self.pass() {
            self.advance(state, action, throw.into());
        }
        state.mover = state.mover.other();
        if state.alive[state.mover.index()] == 0 { Flow::win(state.mover.other()) } else { Flow::NextTurn }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        state.alive.map(i32::from)
    }

    fn steps(&self) -> Vec<Step> {
        let piles = self.grid.cells().map(|cell| Step::on(0, cell, self.grid.name(cell)));
        piles.chain([Step::word(1, "in"), Step::word(2, "pass")]).collect()
    }

    fn layout(&self) -> Layout {
        let planes = [
            "own piles",
            "enemy piles",
            "own piles with prisoners",
            "enemy piles with prisoners",
            "own pieces under an own top",
            "enemy pieces under an enemy top",
            "enemy pieces held prisoner",
            "own pieces held prisoner",
            "risk to own piles",
            "risk to enemy piles",
            "landing cells",
            "piles that can be captured",
            "piles whose move captures",
            "piles whose move leaves the track",
            "risk where a pile would land",
        ];
        let globals = ["viewer's turn", "lead in pieces", "entering captures", "risk where a piece would enter"];
        let mut layout = Layout::new(self.grid, &planes, &globals);
        layout.globals.extend((1..=LONGEST_THROW).map(|throw| format!("throw of {throw}")));
        for what in ["own pieces at home", "own pieces left", "enemy pieces at home", "enemy pieces left"] {
            layout.globals.extend((0..=self.pieces).map(|count| format!("{what}: {count}")));
        }
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let share = |count: u8| f32::from(count) / f32::from(self.pieces);
        let risks = Player::BOTH.map(|player| self.threats(state, player.other()));
        let counts = usize::from(self.pieces) + 1;
        for (side, owner) in [viewer, viewer.other()].into_iter().enumerate() {
            for cell in state.tops[owner.index()] {
                let pile = state.piles[cell];
                features.mark(side, cell);
                features.amount(2 + side, cell, f32::from(pile != Pile::lone(owner)));
                features.amount(4 + side, cell, share(pile.count(owner) - 1));
                features.amount(6 + side, cell, share(pile.count(owner.other())));
                features.amount(8 + side, cell, risks[owner.index()][cell]);
            }
            let first = 4 + LONGEST_THROW + 2 * side * counts;
            features.flag(first + usize::from(state.home[owner.index()]), true);
            features.flag(first + counts + usize::from(state.alive[owner.index()]), true);
        }

        let targets = state.tops[state.mover.other().index()];
        let mut landings = CellSet::EMPTY;
        for (action, landing) in self.open_moves(state) {
            let Some(to) = landing else {
                features.mark(13, action.into());
                continue;
            };
            landings.insert(to);
            let captures = targets.contains(to);
            let risk = risks[state.mover.index()][to];
            if action == self.enter() {
                features.flag(2, captures);
                features.global(3, risk);
            } else {
                features.amount(12, action.into(), f32::from(captures));
                features.amount(14, action.into(), risk);
            }
        }
        features.mark_all(10, landings);
        features.mark_all(11, landings & targets);

        features.flag(0, state.mover == viewer);
        features.global(1, share(state.alive[viewer.index()]) - share(state.alive[viewer.other().index()]));
        if let Some(throw) = state.throw {
            features.flag(3 + usize::from(throw), true);
        }
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(Symmetry::mirror_files(self.grid))
    }

    fn reason(&self, _: &State, _: Outcome) -> Option<Reason> {
        Some(Reason::loser("had no piece left"))
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.tops, state.mover);
        diagram.set_numbers("throw", state.throw);
        for cell in self.grid.cells() {
            let counts = Player::BOTH.map(|player| state.piles[cell].count(player));
            diagram.set_counts(&self.grid.name(cell), if counts.contains(&0) { [0; 2] } else { counts });
        }
        diagram.set_counts("lost", state.alive.map(|alive| self.pieces - alive));
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let pieces = usize::from(self.pieces);
        let throw = Some(diagram.count("throw", LONGEST_THROW)? as u8).filter(|&throw| throw > 0);
        let mut state = State { tops: diagram.sides(), throw, mover: diagram.mover(), ..self.start() };
        let lost = diagram.counts("lost", pieces)?;
        let mut gone = lost;
        for owner in Player::BOTH {
            for cell in state.tops[owner.index()] {
                let counts = match diagram.counts(&self.grid.name(cell), pieces)? {
                    [0, 0] => Player::BOTH.map(|player| usize::from(player == owner)),
                    [0, _] | [_, 0] => return Err(impossible("a pile has pieces of both sides")),
                    counts => counts,
                };
                state.piles[cell] = Pile((counts[0] | counts[1] << 4) as u8);
                gone = [0, 1].map(|side| gone[side] + counts[side]);
            }
        }
        require(
            gone.iter().all(|&gone| gone <= pieces),
            format_args!("each side has {pieces} pieces, with those that are lost"),
        )?;
        state.home = gone.map(|gone| (pieces - gone) as u8);
        state.alive = lost.map(|lost| (pieces - lost) as u8);
        Ok((
            state,
            diagram.won([1, 0].map(|enemy| state.alive[enemy] == 0), "taken every piece")?.unwrap_or(Flow::NextTurn),
        ))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], self.grid, Shape::Square);
        // The label of the only rank would lie under a home.
        scene.labels.retain(|label| label.at[0] >= 0.0);
        let home = |player: Player| self.grid.len() + player.index();
        for (player, x) in Player::BOTH.into_iter().zip([-2.0, self.grid.len() as f32 + 1.0]) {
            let name = format!("{}'s home", scene.sides[player.index()].name);
            scene.spots.push(Spot { tone: Tone::Of(player), ..Spot::new(home(player), name, [x, 0.0], Shape::Tray) });
            if state.home[player.index()] > 0 {
                scene.put(home(player), player).text = Some(state.home[player.index()].to_string());
            }
            for cell in state.tops[player.index()] {
                let [own, prisoners] = [player, player.other()].map(|side| state.piles[cell].count(side));
                scene.put(cell, player).text = (prisoners > 0).then(|| (own + prisoners).to_string());
                if prisoners > 0 {
                    let captor = scene.sides[player.index()];
                    let captive = scene.sides[player.other().index()];
                    let held = Piece::new([cell as f32, 0.66], Some(player.other()), captive.colour);
                    scene.pieces.push(Piece { size: 0.55, text: Some(prisoners.to_string()), ..held });
                    let cell = self.grid.name(cell);
                    let captor = captor.name;
                    let captive = captive.name;
                    scene.notes.push(format!("{cell}: {own} {captor} carrying {prisoners} {captive} home"));
                }
            }
        }
        scene.tally("Pieces left", state.alive);
        if let Some(throw) = state.throw {
            scene.sticks = sticks::lying(marked_faces(throw.into()));
            scene.prompt = Some(match self.open_moves(state).next() {
                Some(_) => format!("Move by {throw}"),
                None => format!("Nothing can move by {throw}"),
            });
        } else {
            scene
                .throws
                .extend((1..=LONGEST_THROW).map(|throw| sticks::throw(state.mover, marked_faces(throw), throw)));
        }
        for (action, landing) in self.open_moves(state) {
            let from = if action == self.enter() { home(state.mover) } else { action.into() };
            scene.describe(
                action,
                vec![from, landing.unwrap_or(home(state.mover))],
                self.caption(state, action, landing),
            );
        }
        scene
    }
}

#[cfg(test)]
mod tests;
