//! Pylos: build a pyramid of balls, and save enough of yours to put one on top.

mod pyramid;
#[cfg(test)]
mod tests;

use pyramid::{GRID, Pyramid, TOP};

use crate::diagram::require;
use crate::geometry::{Cell, CellSet, Routes};
use crate::scene::{Form, Scene, Side, Tone};
use crate::{
    Action, Actor, AnyGame, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options, Outcome,
    Player, Reason, Step, Symmetry,
};

pub static PYLOS: Entry = Entry::new("pylos", "Pylos", include_str!("../../../../docs/games/pylos.md"), |options| {
    Ok(AnyGame::new(Pylos::new(options)))
})
.with_aliases(&["Pyraos"])
.with_options(&[
    Opt::choice("rules", &["standard", "children", "advanced"], "what earns balls back: blocks, nothing, or lines too"),
    Opt::max_turns(200),
    Opt::AT_LIMIT_DRAW,
]);

const BALLS: u8 = 15;

// Placing and taking back have an action for each of the pyramid's cells. The raises come last.
const FIRST_TAKE: Action = pyramid::CELLS as Action;
const STOP: Action = 2 * FIRST_TAKE;
const FIRST_RAISE: Action = STOP + 1;

struct Pylos {
    limits: Limits,
    pyramid: Pyramid,
    raises: Routes,
    /// The shapes that earn balls back.
    figures: Vec<CellSet>,
    /// For each cell, the figures that it is part of.
    figures_at: Vec<Vec<CellSet>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Play,
    TakeFirst,
    TakeSecond,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    balls: [CellSet; 2],
    reserves: [u8; 2],
    phase: Phase,
    mover: Player,
}

impl State {
    fn filled(&self) -> CellSet {
        self.balls[0] | self.balls[1]
    }

    /// The balls of `player` on which no other rests.
    fn free(&self, player: Player) -> CellSet {
        self.balls[player.index()] - pyramid::beneath(self.filled())
    }
}

impl Pylos {
    fn new(options: &Options) -> Pylos {
        let pyramid = Pyramid::new();
        let figures: Vec<CellSet> = match options.text("rules").as_str() {
            "children" => Vec::new(),
            "standard" => pyramid.blocks().collect(),
            _ => pyramid.blocks().chain(pyramid::lines()).collect(),
        };
        let at = |cell| figures.iter().copied().filter(|figure| figure.contains(cell)).collect();
        Pylos {
            limits: Limits::from_options(options),
            raises: Routes::new(GRID, |from| pyramid.raises(from)),
            figures_at: GRID.cells().map(at).collect(),
            figures,
            pyramid,
        }
    }

    fn put(&self, state: &mut State, cell: Cell) -> Flow {
        let own = &mut state.balls[state.mover.index()];
        own.insert(cell);
        if cell == TOP {
            Flow::win(state.mover)
        } else if self.figures_at[cell].iter().any(|&figure| own.covers(figure)) {
            state.phase = Phase::TakeFirst;
            Flow::SameTurn
        } else {
            self.end_turn(state)
        }
    }

    fn end_turn(&self, state: &mut State) -> Flow {
        let mover = state.mover;
        let next = state.mover.other();
        state.phase = Phase::Play;
        state.mover = next;
        // Until the top is filled there is always a usable cell, so a ball in reserve is a move.
        let can_raise = |from| self.pyramid.raises(from).meets(pyramid::usable(state.filled()));
        let can_move = state.reserves[next.index()] > 0 || state.free(next).into_iter().any(can_raise);
        if can_move { Flow::NextTurn } else { Flow::win(mover) }
    }
}

impl Game for Pylos {
    type State = State;

    fn start(&self) -> State {
        State { balls: [CellSet::EMPTY; 2], reserves: [BALLS; 2], phase: Phase::Play, mover: Player::Zero }
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.into()
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let free = state.free(state.mover);
        if state.phase != Phase::Play {
            actions.extend(free.into_iter().map(|cell| FIRST_TAKE + self.pyramid.number(cell)));
            actions.extend((state.phase == Phase::TakeSecond).then_some(STOP));
            return;
        }
        let usable = pyramid::usable(state.filled());
        if state.reserves[state.mover.index()] > 0 {
            actions.extend(usable.into_iter().map(|cell| self.pyramid.number(cell)));
        }
        for from in free {
            let targets = (self.pyramid.raises(from) & usable).into_iter();
            actions.extend(targets.map(|to| FIRST_RAISE + self.raises.action(from, to)));
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let mover = state.mover.index();
        match action {
            ..FIRST_TAKE => {
                state.reserves[mover] -= 1;
                self.put(state, self.pyramid.cell(action))
            }
            FIRST_TAKE..STOP => {
                state.balls[mover].remove(self.pyramid.cell(action - FIRST_TAKE));
                state.reserves[mover] += 1;
                if state.phase == Phase::TakeSecond || state.free(state.mover).is_empty() {
                    return self.end_turn(state);
                }
                state.phase = Phase::TakeSecond;
                Flow::SameTurn
            }
            STOP => self.end_turn(state),
            FIRST_RAISE.. => {
                let (from, to) = self.raises.ends(action - FIRST_RAISE);
                state.balls[mover].remove(from);
                self.put(state, to)
            }
        }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        state.reserves.map(i32::from)
    }

    fn steps(&self) -> Vec<Step> {
        let name = pyramid::name;
        let places = self.pyramid.cells().map(|cell| Step::on(0, cell, name(cell)));
        let takes = self.pyramid.cells().map(|cell| Step::on(1, cell, format!("x{}", name(cell))));
        let raises = (0..self.raises.count()).map(|raise| self.raises.ends(raise));
        let raises = raises.map(|(from, to)| Step::between(3, from, to, format!("{}-{}", name(from), name(to))));
        places.chain(takes).chain([Step::word(2, "stop")]).chain(raises).collect()
    }

    fn layout(&self) -> Layout {
        let planes =
            ["own balls", "enemy balls", "own figure ends here", "enemy figure ends here", "usable upper cells"];
        let mut layout = Layout::new(GRID, &planes, &["first ball to take", "second ball to take", "lead in reserve"]);
        for whose in ["own", "enemy"] {
            layout.globals.extend((0..=BALLS).map(|count| format!("{whose} reserve: {count}")));
        }
        layout
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        let usable = pyramid::usable(state.filled());
        let sides = [viewer.index(), viewer.other().index()];
        for (side, owner) in sides.into_iter().enumerate() {
            let gaps = self.figures.iter().map(|&figure| (figure - state.balls[owner]).0[0]);
            let last_gaps = gaps.fold(0, |all, gap| all | if gap & gap.wrapping_sub(1) == 0 { gap } else { 0 });
            features.mark_all(side, state.balls[owner]);
            features.mark_all(2 + side, CellSet([last_gaps]) & usable);
            features.flag(3 + side * usize::from(BALLS + 1) + usize::from(state.reserves[owner]), true);
        }
        features.mark_all(4, usable - pyramid::BASE);
        features.flag(0, state.phase == Phase::TakeFirst);
        features.flag(1, state.phase == Phase::TakeSecond);
        let [own, enemy] = sides.map(|owner| f32::from(state.reserves[owner]));
        features.global(2, ((own - enemy) / 4.0).clamp(-1.0, 1.0));
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        pyramid::symmetries()
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { balls: state.balls.map(|balls| symmetry.set(balls)), ..*state }
    }

    fn reason(&self, state: &State, _: Outcome) -> Option<Reason> {
        Some(match state.reserves[state.mover.index()] {
            _ if state.filled().contains(TOP) => Reason::winner("put the top ball on").marking([TOP]),
            0 => Reason::loser("had no ball left to place, and none to raise"),
            _ => Reason::loser("had nowhere to put a ball"),
        })
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        diagram.set_sides(state.balls, state.mover);
        diagram.set_count("take", state.phase as u8);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        let (balls, mover) = (diagram.sides(), diagram.mover());
        require(balls.iter().all(|balls| balls.len() <= BALLS.into()), format_args!("each side has {BALLS} balls"))?;
        let phase = [Phase::Play, Phase::TakeFirst, Phase::TakeSecond][diagram.count("take", 2)?];
        let mut state = State { balls, reserves: balls.map(|balls| BALLS - balls.len() as u8), phase, mover };
        require(state.filled().covers(pyramid::beneath(state.filled())), "an upper ball rests on four others")?;
        let has_figure = self.figures.iter().any(|&figure| balls[mover.index()].covers(figure));
        require(phase != Phase::TakeFirst || has_figure, "balls are taken back only for a figure")?;
        let flow = match Player::BOTH.into_iter().find(|player| balls[player.index()].contains(TOP)) {
            Some(winner) => Flow::win(winner),
            None if phase == Phase::Play => {
                state.mover = mover.other();
                self.end_turn(&mut state)
            }
            None => Flow::SameTurn,
        };
        Ok((state, flow))
    }

    fn scene(&self, state: &State) -> Scene {
        let mut scene = self.pyramid.scene([Side::WHITE, Side::BLACK]);
        let reachable = state.filled() | pyramid::usable(state.filled());
        scene.tint(self.pyramid.cells().filter(|&cell| !reachable.contains(cell)), Tone::Blocked);
        scene.put_all(state.balls);
        scene.pieces.iter_mut().for_each(|ball| ball.form = Form::Ball);
        scene.tally("Reserve", state.reserves);
        scene.describe(STOP, Vec::new(), "Stop at one ball");
        let prompt = match state.phase {
            Phase::Play if state.reserves[state.mover.index()] == 0 => "Raise one of your balls",
            Phase::Play => "Place a ball, or raise one of yours",
            Phase::TakeFirst => "Take back one of your free balls",
            Phase::TakeSecond => "Take back a second ball, or stop",
        };
        scene.prompt = Some(prompt.into());
        scene
    }
}
