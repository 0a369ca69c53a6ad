//! Carrom: flick a striker to pocket your nine men.

mod aiming;
mod board;
mod men;
mod menu;
mod news;
mod observation;
mod physics;
mod position;
mod rules;
mod scene;
mod shot;
#[cfg(test)]
mod tests;
mod vector;

use board::Edge;
use men::Men;
use menu::{FORCES, Menu, PASS, SLOTS};
use rules::{Laws, Standing};
use shot::{ANGLE, FORCE, PLACE, Rail, Report, Shot};

use crate::scene::Scene;
use crate::{
    Action, Actor, AnyGame, Control, Diagram, Entry, Features, Flow, Game, InputError, Layout, Limits, Opt, Options,
    Outcome, PieceKind, Player, Reason, Step,
};

pub static CARROM: Entry =
    Entry::new("carrom", "Carrom", include_str!("../../../../../docs/games/carrom.md"), |options| {
        Ok(AnyGame::new(Carrom::new(options)))
    })
    .with_aliases(&["Carom", "Karrom", "Carrum"])
    .with_options(&[
        Opt::choice("queen", &["cover", "last"], "the queen must be covered, or must be pocketed last"),
        Opt::number("points", 0, 0, 30, "points that win a match of several boards; 0 plays one board"),
        Opt::number("slip", 1, 0, 3, "how unsteady the hand is; 0 plays each shot exactly as aimed"),
        Opt::flag("doubles", "each side shoots from two opposite edges in rotation"),
        Opt::max_turns(100).default_from(|options| if options.number("points") > 0 { 1000 } else { 100 }),
        Opt::AT_LIMIT_SCORE,
    ]);

/// Each error of the hand, in notches anticlockwise, and its odds in eighths. None is zero, or the hardest shot
/// would drop as often as that one came up.
const SLIPS: [(i8, u8); 4] = [(-3, 1), (-1, 3), (1, 3), (3, 1)];
/// A notch at `slip=1`, in degrees.
const NOTCH: f64 = 0.3;

struct Carrom {
    laws: Laws,
    notch: f64,
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    standing: Standing,
    menu: Menu,
    /// The shot that waits for its slip.
    aimed: Option<Shot>,
    /// Only the scene reads it.
    last: Option<Stroke>,
}

/// All that it takes to play a shot again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stroke {
    men: Men,
    edge: Edge,
    shot: Shot,
    notches: i8,
}

impl Carrom {
    fn new(options: &Options) -> Carrom {
        let notch = NOTCH * options.number("slip") as f64;
        Carrom { laws: Laws::new(options), notch, limits: Limits::from_options(options) }
    }

    fn state(&self, standing: Standing) -> State {
        State { standing, menu: Menu::new(&self.laws, &standing), aimed: None, last: None }
    }

    fn striker(&self, stroke: &Stroke) -> physics::Disc {
        stroke.shot.striker(stroke.edge, self.notch * f64::from(stroke.notches))
    }

    fn shoot(&self, state: &mut State, shot: Shot) -> Flow {
        if self.notch == 0.0 {
            return self.strike(state, shot, 0);
        }
        state.aimed = Some(shot);
        Flow::SameTurn
    }

    fn strike(&self, state: &mut State, shot: Shot, notches: i8) -> Flow {
        let stroke = Stroke { men: state.standing.men, edge: state.standing.edge, shot, notches };
        self.settle(state, &Report::of(&stroke.men, stroke.edge, self.striker(&stroke)), Some(stroke))
    }

    fn settle(&self, state: &mut State, report: &Report, last: Option<Stroke>) -> Flow {
        let flow = self.laws.judge(&mut state.standing, report);
        state.menu = if matches!(flow, Flow::Over(_)) { Menu::EMPTY } else { Menu::new(&self.laws, &state.standing) };
        (state.aimed, state.last) = (None, last);
        flow
    }
}

impl Game for Carrom {
    type State = State;

    fn start(&self) -> State {
        self.state(Standing::new_board(Edge(0), [0; 2]))
    }

    fn actor(&self, state: &State) -> Actor {
        if state.aimed.is_some() { Actor::Chance } else { self.laws.player_at(state.standing.edge).into() }
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        if state.aimed.is_some() {
            actions.extend(0..SLIPS.len() as Action);
        } else if state.menu.slots().next().is_some() {
            actions.extend(state.menu.actions());
        } else {
            actions.push(PASS);
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        match (state.aimed, state.menu.shot(action)) {
            (Some(shot), _) => self.strike(state, shot, SLIPS[usize::from(action)].0),
            (None, Some(shot)) => self.shoot(state, shot),
            (None, None) => self.settle(state, &Report::of_pass(state.standing.men), None),
        }
    }

    fn controls(&self) -> &'static [Control] {
        &[PLACE, ANGLE, FORCE]
    }

    fn controls_of(&self, state: &State, action: Action) -> Option<Vec<i32>> {
        state.menu.shot(action).map(|shot| vec![shot.place, shot.angle, shot.force])
    }

    fn play_controls(&self, state: &mut State, ticks: &[i32]) -> Result<Flow, InputError> {
        let shot = Shot { place: ticks[0], angle: ticks[1], force: ticks[2] };
        let nearest = Rail::new(&state.standing.men, state.standing.edge).nearest(PLACE.value(shot.place));
        match nearest {
            Some(place) if place == shot.place => Ok(self.shoot(state, shot)),
            Some(place) => Err(InputError::new(format!(
                "the striker would stand on a man; the nearest free place is {:.2}",
                PLACE.value(place)
            ))),
            None => Err(InputError::new("men cover the whole strip; the only step is `pass`")),
        }
    }

    fn steps(&self) -> Vec<Step> {
        let shots = (0..SLOTS).flat_map(|slot| {
            let step = move |(kind, force)| Step::on(kind, observation::FIRST_SLOT + slot, format!("{force}{slot}"));
            (0..).zip(FORCES).map(step)
        });
        shots.chain([Step::word(FORCES.len() as u8, "pass")]).collect()
    }

    fn throws(&self) -> Vec<String> {
        SLIPS.iter().filter(|_| self.notch > 0.0).map(|(notches, _)| format!("slip{notches}")).collect()
    }

    fn odds(&self, _state: &State, throw: Action) -> f64 {
        f64::from(SLIPS[usize::from(throw)].1) / 8.0
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, state: &State) -> [i32; 2] {
        state.standing.score()
    }

    fn layout(&self) -> Layout {
        observation::layout()
    }

    fn observe(&self, state: &State, viewer: Player, features: &mut Features) {
        observation::observe(&self.laws, state, viewer, features);
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        PieceKind::plain_and([PieceKind::new(position::QUEEN_LETTER, None, "Queen")])
    }

    fn reason(&self, _: &State, _: Outcome) -> Option<Reason> {
        Some(match self.laws.target {
            0 => Reason::winner("had all its men down"),
            target => Reason::winner(format!("reached {target} points")),
        })
    }

    fn news(&self, before: &State, _: Option<Action>, after: &State) -> Vec<String> {
        let report = match (after.aimed, after.last) {
            (Some(_), _) => return Vec::new(),
            (None, Some(stroke)) => Report::of(&stroke.men, stroke.edge, self.striker(&stroke)),
            (None, None) => Report::of_pass(before.standing.men),
        };
        news::of_shot(&self.laws, before.standing, &report)
    }

    fn write_position(&self, state: &State, diagram: &mut Diagram) {
        position::write(self, state, diagram);
    }

    fn read_position(&self, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
        position::read(self, diagram)
    }

    fn scene(&self, state: &State) -> Scene {
        scene::draw(self, state)
    }
}
