//! What a learner sees, from its own seat.
//!
//! The cells are lists, not places. Rank 1 holds the viewer's men and rank 2 the opponent's, the nearest first. Then
//! come the slots of the menu, if the viewer is to shoot, and the queen has the last cell.

use arrayvec::ArrayVec;

use super::State;
use super::aiming::Route;
use super::board::{HALF_SIDE, is_outside};
use super::men::{EACH, QUEEN, men_of};
use super::menu::{MEASURES, Purpose, SLOTS};
use super::rules::{Laws, Queen};
use super::shot::{ANGLE, FORCE, PLACE};
use super::vector::Vector;
use crate::geometry::{Cell, Grid};
use crate::{Features, Layout, Player};

pub const FIRST_SLOT: Cell = 2 * EACH;
const QUEEN_CELL: Cell = FIRST_SLOT + SLOTS;
const GRID: Grid = Grid::new(EACH, (QUEEN_CELL + 1).div_ceil(EACH));

/// In a slot's cell, `queen`, `x`, `y` and `outside` describe the man aimed at. [`MEASURES`] follow these planes.
const PLANES: [&str; 13] =
    ["own man", "enemy man", "queen", "x", "y", "outside", "pot", "break", "push", "tap", "rebound", "bank", "foul"];
const IS_QUEEN: usize = 2;
const X: usize = 3;
const Y: usize = 4;
const OUTSIDE: usize = 5;
const PURPOSE: usize = 6;
const REBOUND: usize = 10;
const BANK: usize = 11;
const FOUL: usize = 12;

/// For each side, a flag for each number of men left follows these.
const GLOBALS: [&str; 15] = [
    "to shoot",
    "lead in men",
    "queen to cover",
    "men at stake with the queen",
    "own queen",
    "enemy queen",
    "own debt",
    "enemy debt",
    "own points",
    "enemy points",
    "opens the next board",
    "slip to come",
    "shot's place",
    "shot's angle",
    "shot's force",
];

pub fn layout() -> Layout {
    let mut layout = Layout::new(GRID, &[&PLANES[..], &MEASURES].concat(), &GLOBALS);
    for side in ["own", "enemy"] {
        layout.globals.extend((0..=EACH).map(|left| format!("{left} {side} men left")));
    }
    layout
}

pub fn observe(laws: &Laws, state: &State, viewer: Player, features: &mut Features) {
    let standing = &state.standing;
    let sides = [viewer, viewer.other()];
    let men = &standing.men;
    let to_shoot = laws.player_at(standing.edge) == viewer;
    let seat = if to_shoot { standing.edge } else { laws.next(standing.edge) };
    let seen = |man: usize| seat.view(men.at(man));

    for (side, player) in sides.into_iter().enumerate() {
        let mut places: ArrayVec<Vector, EACH> = (men.on_board() & men_of(player)).into_iter().map(seen).collect();
        places.sort_by(|one, two| one.y.total_cmp(&two.y).then(one.x.total_cmp(&two.x)));
        for (cell, &at) in (side * EACH..).zip(&places) {
            features.mark(side, cell);
            locate(features, cell, at);
        }
        features.flag(GLOBALS.len() + side * (EACH + 1) + places.len(), true);
    }
    if men.on_board().contains(QUEEN) {
        features.mark(IS_QUEEN, QUEEN_CELL);
        locate(features, QUEEN_CELL, seen(QUEEN));
    }

    for (index, slot) in state.menu.slots().filter(|_| to_shoot && state.aimed.is_none()) {
        let cell = FIRST_SLOT + index;
        let purpose = match slot.purpose {
            Purpose::Pot(_) => 0,
            Purpose::Break => 1,
            Purpose::Push => 2,
            Purpose::Tap => 3,
        };
        features.mark(PURPOSE + purpose, cell);
        let flags = [
            (IS_QUEEN, slot.target == Some(QUEEN as u8)),
            (REBOUND, slot.route == Route::Rebound),
            (BANK, slot.route == Route::Bank),
            (FOUL, slot.foul),
        ];
        flags.into_iter().for_each(|(plane, on)| features.amount(plane, cell, f32::from(on)));
        if let Some(target) = slot.target {
            locate(features, cell, seen(target.into()));
        }
        for (plane, measure) in (PLANES.len()..).zip(slot.measures) {
            features.amount(plane, cell, f32::from(measure) / f32::from(i8::MAX));
        }
    }

    let at_stake = if let Queen::ToCover { men } = standing.queen { Some(men) } else { None };
    let debt = |player: Player| f32::from(standing.debts[player.index()]);
    let points = |player: Player| (f32::from(standing.points[player.index()]) / f32::from(laws.target.max(1))).min(1.0);
    let shot = state.aimed.map_or([0.0; 3], |shot| {
        [(PLACE, shot.place), (ANGLE, shot.angle), (FORCE, shot.force)].map(|(c, t)| (c.value(t) / c.high) as f32)
    });
    let globals: [f32; GLOBALS.len()] = [
        to_shoot.into(),
        (men.left(sides[1]) as f32 - men.left(viewer) as f32) / EACH as f32,
        at_stake.is_some().into(),
        f32::from(at_stake.unwrap_or(0)) / EACH as f32,
        (standing.queen == Queen::Won(viewer)).into(),
        (standing.queen == Queen::Won(sides[1])).into(),
        debt(viewer) / (debt(viewer) + 1.0),
        debt(sides[1]) / (debt(sides[1]) + 1.0),
        points(viewer),
        points(sides[1]),
        (laws.target > 0 && laws.player_at(standing.opener) != viewer).into(),
        state.aimed.is_some().into(),
        shot[0],
        shot[1],
        shot[2],
    ];
    globals.into_iter().enumerate().for_each(|(global, value)| features.global(global, value));
}

fn locate(features: &mut Features, cell: Cell, at: Vector) {
    features.amount(X, cell, (at.x / HALF_SIDE) as f32);
    features.amount(Y, cell, (at.y / HALF_SIDE) as f32);
    features.amount(OUTSIDE, cell, is_outside(at).into());
}
