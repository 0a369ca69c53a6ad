//! The play of the alquerque family, on any lattice: step to the next point, or capture by a chain of short leaps.

use super::lattice::{Lattice, Segments};
use super::{material, pursuit};
use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Routes};
use crate::scene::Scene;
use crate::{
    Action, Actor, Diagram, Features, Flow, Game, InputError, Layout, Limits, Outcome, Player, Reason, Step, Symmetry,
};

/// What becomes of a player who could jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    Optional,
    Forced,
    /// Declining costs a piece that could have jumped.
    Huff,
}

/// What sets one game of the family apart. A half turn of its board must put each side in the other's place.
pub struct Variant {
    pub lattice: Lattice,
    pub start: [CellSet; 2],
    pub capture: Capture,
    /// Plain moves may not go toward the mover's first rank.
    pub forward_only: bool,
    pub symmetries: Vec<Symmetry>,
    pub half_turn: Symmetry,
    /// The board's points, without lines or pieces.
    pub points: Scene,
    pub limits: Limits,
}

pub struct Leaping {
    variant: Variant,
    board: CellSet,
    neighbours: Segments<2>,
    /// Each player's plain moves.
    plain: [Segments<2>; 2],
    jumps: Segments<3>,
    routes: Routes,
    /// For each route, the point that it jumps over, if it is a jump.
    jumped: Vec<CellSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub pieces: [CellSet; 2],
    pub mover: Player,
    /// The piece that has just jumped and can jump again, if any.
    jumping: CellSet,
    /// The enemy pieces of which the mover must first remove one.
    huffable: CellSet,
}

impl State {
    pub fn new(pieces: [CellSet; 2], mover: Player) -> State {
        State { pieces, mover, jumping: CellSet::EMPTY, huffable: CellSet::EMPTY }
    }
}

impl Leaping {
    pub fn new(variant: Variant) -> Leaping {
        let lattice = &variant.lattice;
        let grid = variant.lattice.grid;
        let plain = Player::BOTH.map(|player| {
            let retreats = |&[from, to]: &[Cell; 2]| match player {
                Player::Zero => grid.rank(to) < grid.rank(from),
                Player::One => grid.rank(to) > grid.rank(from),
            };
            lattice.segments().filter(|segment| !(variant.forward_only && retreats(segment))).collect()
        });
        let (neighbours, jumps): (Segments<2>, Segments<3>) =
            (lattice.segments().collect(), lattice.segments().collect());
        let routes = Routes::new(grid, |from| neighbours.ends(from).chain(jumps.ends(from)));
        let mut jumped = vec![CellSet::EMPTY; routes.count().into()];
        for [from, over, to] in lattice.segments() {
            jumped[usize::from(routes.action(from, to))] = CellSet::of(over);
        }
        Leaping { board: lattice.points(), neighbours, plain, jumps, routes, jumped, variant }
    }

    /// The actions are the routes, then `stop`, then a huff for each cell.
    fn stop(&self) -> Action {
        self.routes.count()
    }

    fn huff(&self, cell: Cell) -> Action {
        self.stop() + 1 + cell as Action
    }

    /// The pattern of a jump by `player`: an own piece, an enemy, and an empty point.
    #[inline]
    fn jump_pattern(&self, state: &State, player: Player) -> [CellSet; 3] {
        let [own, enemy] = [player, player.other()].map(|player| state.pieces[player.index()]);
        [own, enemy, self.board - own - enemy]
    }

    #[inline]
    fn can_move(&self, state: &State, player: Player) -> bool {
        let [own, enemy, empty] = self.jump_pattern(state, player);
        self.plain[player.index()].any([own, empty]) || self.jumps.any([own, enemy, empty])
    }

    /// How the game ends, if the mover has no opponent left or no move.
    #[inline]
    fn ending(&self, state: &State) -> Option<Flow> {
        let mover = state.mover;
        let opponent = state.mover.other();
        if state.pieces[opponent.index()].is_empty() {
            Some(Flow::win(mover))
        } else if self.can_move(state, mover) {
            None
        } else if state.pieces[0].len() == state.pieces[1].len() && !self.can_move(state, opponent) {
            Some(Flow::DRAW)
        } else {
            Some(Flow::win(opponent))
        }
    }

    /// Ends a turn in which the pieces on `declined` could have jumped.
    #[inline]
    fn end_turn(&self, state: &mut State, declined: CellSet) -> Flow {
        *state = State::new(state.pieces, state.mover.other());
        if self.variant.capture == Capture::Huff && !declined.is_empty() {
            state.huffable = declined;
            return Flow::NextTurn;
        }
        self.ending(state).unwrap_or(Flow::NextTurn)
    }
}

impl Game for Leaping {
    type State = State;

    fn start(&self) -> State {
        State::new(self.variant.start, Player::Zero)
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        if !state.huffable.is_empty() {
            return actions.extend(state.huffable.into_iter().map(|cell| self.huff(cell)));
        }
        let [own, enemy, empty] = self.jump_pattern(state, state.mover);
        let in_chain = !state.jumping.is_empty();
        let before = actions.len();
        let jumpers = if in_chain { state.jumping } else { own };
        self.jumps.for_each([jumpers, enemy, empty], |[from, _, to]| actions.push(self.routes.action(from, to)));
        if self.variant.capture == Capture::Forced && actions.len() > before {
            return;
        }
        if in_chain {
            actions.push(self.stop());
        } else {
            let plain = &self.plain[state.mover.index()];
            plain.for_each([own, empty], |[from, to]| actions.push(self.routes.action(from, to)));
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let own = state.mover.index();
        let enemy = state.mover.other().index();
        if action == self.stop() {
            return self.end_turn(state, state.jumping);
        }
        if let Some(huffed) = action.checked_sub(self.huff(0)) {
            state.pieces[enemy].remove(huffed.into());
            state.huffable = CellSet::EMPTY;
            return self.ending(state).unwrap_or(Flow::SameTurn);
        }
        let ((from, to), jumped) = (self.routes.ends(action), self.jumped[usize::from(action)]);
        let mut declined = CellSet::EMPTY;
        if jumped.is_empty() && self.variant.capture == Capture::Huff {
            declined = self.jumps.firsts(self.jump_pattern(state, state.mover));
            if declined.contains(from) {
                declined.shift(from, to);
            }
        }
        state.pieces[own].shift(from, to);
        if !jumped.is_empty() {
            state.pieces[enemy] -= jumped;
            let [_, enemy, empty] = self.jump_pattern(state, state.mover);
            state.jumping = self.jumps.firsts([CellSet::of(to), enemy, empty]);
            if !state.jumping.is_empty() {
                return Flow::SameTurn;
            }
        }
        self.end_turn(state, declined)
    }

    fn limits(&self) -> Limits {
        self.variant.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        material::score(state.pieces)
    }

    /// The kinds are plain moves, jumps, `stop` and huffs, as far as the variant has them.
    fn steps(&self) -> Vec<Step> {
        let grid = self.variant.lattice.grid;
        let capture = self.variant.capture;
        let routes = self.routes.steps().into_iter().zip(&self.jumped);
        let mut steps: Vec<Step> =
            routes.map(|(step, over)| Step { kind: u8::from(!over.is_empty()), ..step }).collect();
        if capture != Capture::Forced {
            steps.push(Step::word(2, "stop"));
        }
        if capture == Capture::Huff {
            steps.extend(grid.cells().map(|cell| Step::on(3, cell, format!("x{}", grid.name(cell)))));
        }
        steps
    }

    fn layout(&self) -> Layout {
        let planes = [
            "own pieces",
            "enemy pieces",
            "own pieces that can jump",
            "enemy pieces that can jump",
            "piece in mid-chain",
            "pieces open to a huff",
            "enemy pieces under attack",
            "own pieces under attack",
            "points where an enemy could be jumped",
            "points where an own piece could be jumped",
        ];
        Layout::new(
            self.variant.lattice.grid,
            &planes,
            &[&material::GLOBALS[..], &["in mid-chain", "huffing"], &pursuit::GLOBALS].concat(),
        )
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        for (plane, player) in [viewer, viewer.other()].into_iter().enumerate() {
            features.mark_all(plane, state.pieces[player.index()]);
            let [own, enemy, empty] = self.jump_pattern(state, player);
            let within_enemy_reach = self.neighbours.firsts([empty, enemy]);
            features.mark_all(plane + 2, self.jumps.firsts([own, enemy, empty]));
            features.mark_all(plane + 6, self.jumps.seconds([own, enemy, empty]));
            // The piece that steps there may itself have left the point behind, so that need not be empty yet.
            features.mark_all(plane + 8, self.jumps.seconds([own, within_enemy_reach, self.board - own]));
        }
        pursuit::observe((self.board, &self.neighbours), state.pieces, viewer, material::GLOBALS.len() + 2, features);
        material::observe(state.pieces, self.board.len(), viewer, features);
        for (index, cells) in [state.jumping, state.huffable].into_iter().enumerate() {
            features.mark_all(4 + index, cells);
            features.flag(material::GLOBALS.len() + index, !cells.is_empty());
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.variant.symmetries.clone()
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        let [jumping, huffable] = [state.jumping, state.huffable].map(|cells| symmetry.set(cells));
        State { pieces: state.pieces.map(|pieces| symmetry.set(pieces)), jumping, huffable, ..*state }
    }

    fn second_view(&self) -> Option<Symmetry> {
        Some(self.variant.half_turn.clone())
    }

    fn reason(&self, state: &State, outcome: Outcome) -> Option<Reason> {
        Some(match outcome {
            Outcome::Draw => Reason::new("neither side had a move, and they had as many pieces"),
            Outcome::Win(_) => material::defeat(state.pieces),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.pieces, state.mover);
        diagram.set_cells("jumping", state.jumping);
        diagram.set_cells("huff", state.huffable);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let mut state = State::new(diagram.sides(), diagram.mover());
        material::check(state.pieces, self.variant.start[0].len())?;
        let [own, enemy, empty] = self.jump_pattern(&state, state.mover);
        state.jumping = diagram.cells("jumping")?;
        let can_jump = state.jumping.len() <= 1 && self.jumps.firsts([own, enemy, empty]).covers(state.jumping);
        require(can_jump, "`jumping` names one piece of the side to move, which has a jump")?;
        if self.variant.capture == Capture::Huff && state.jumping.is_empty() {
            state.huffable = diagram.cells("huff")?;
            require(enemy.covers(state.huffable), "`huff` names pieces of the side that has just moved")?;
        }
        Ok((state, self.ending(&state).filter(|_| state.huffable.is_empty()).unwrap_or(Flow::NextTurn)))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = self.variant.points.clone();
        let grid = self.variant.lattice.grid;
        self.variant.lattice.draw(&mut scene);
        for player in Player::BOTH {
            for cell in state.pieces[player.index()] {
                scene.put(cell, player).active = state.jumping.contains(cell);
            }
        }
        scene.tally("Pieces", self.score(state));
        let forced = self.variant.capture == Capture::Forced;
        if forced {
            let must_jump = |_| scene.prompt = Some("You can jump, so you must".into());
            self.jumps.for_each(self.jump_pattern(state, state.mover), must_jump);
        }
        if !state.jumping.is_empty() {
            scene.prompt = Some(if forced { "Jump again with the same piece" } else { "Jump again, or stop" }.into());
            scene.describe(self.stop(), Vec::new(), "Stop jumping");
        }
        for cell in state.huffable {
            scene.prompt = Some("Remove an enemy piece that could have jumped".into());
            scene.describe(self.huff(cell), vec![cell], format!("Huff the piece on {}", grid.name(cell)));
        }
        scene
    }
}
