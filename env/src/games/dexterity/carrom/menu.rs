//! The finite choice of shots that a search sees.

use arrayvec::ArrayVec;

use super::aiming::{AMPLE_ROOM, Line, Route, Sight};
use super::board::HALF_SIDE;
use super::men::{Discs, EACH, QUEEN, men_of};
use super::physics::{DECELERATION, FULL_SPEED};
use super::rules::{Laws, Standing};
use super::shot::{Shot, force_for};
use super::vector::Vector;
use crate::Action;

/// The slots: lines to a pocket with the easiest first, then breaks, a push and a tap.
const POTS: usize = 12;
const BREAK_PLACES: [f64; 3] = [-14.0, 14.0, 0.0];
const PUSH: usize = POTS + BREAK_PLACES.len();
const TAP: usize = PUSH + 1;
pub const SLOTS: usize = TAP + 1;

pub const FORCES: [&str; 2] = ["soft", "hard"];
/// The only action of a player whose strip has no room for the striker.
pub const PASS: Action = (SLOTS * FORCES.len()) as Action;

/// How far a tap runs: just clear of the strip.
const TAP_RUN: f64 = 4.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// To send an own man or the queen to this pocket, numbered from the shooter's seat.
    Pot(u8),
    /// To knock loose a man that has no good line.
    Break,
    /// A safety: to drive an enemy man away from the middle.
    Push,
    /// A safety: to leave the strip, and no more.
    Tap,
}

/// The names of a slot's measures, which are held in 127ths.
pub const MEASURES: [&str; 7] =
    ["ease", "cut", "striker's run", "man's run", "striker's room", "man's room", "soft force"];

/// One aim, at up to two forces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub purpose: Purpose,
    pub route: Route,
    pub target: Option<u8>,
    pub foul: bool,
    pub measures: [i8; MEASURES.len()],
    soft: Shot,
    hard_force: i32,
}

impl Slot {
    fn new(purpose: Purpose, line: &Line, [soft, hard]: [f64; 2]) -> Slot {
        let measures = [
            line.ease,
            (1.0 - line.fullness * line.fullness).max(0.0).sqrt(),
            line.striker.length / (4.0 * HALF_SIDE),
            line.man_run / (4.0 * HALF_SIDE),
            line.room[0] / AMPLE_ROOM,
            line.room[1] / AMPLE_ROOM,
            soft / FULL_SPEED,
        ];
        Slot {
            purpose,
            route: line.route,
            target: Some(line.target as u8),
            foul: line.foul,
            measures: measures.map(|measure| (measure * f64::from(i8::MAX)) as i8),
            soft: Shot::towards(line.place, line.striker.heading, soft),
            hard_force: force_for(hard),
        }
    }

    fn tap(place: i32) -> Slot {
        let soft = Shot::towards(place, Vector::new(0.0, 1.0), (2.0 * DECELERATION * TAP_RUN).sqrt());
        let purpose = Purpose::Tap;
        let route = Route::Direct;
        let measures = [0; MEASURES.len()];
        Slot { purpose, route, target: None, foul: false, measures, soft, hard_force: soft.force }
    }
}

/// A position's menu. It is kept in the state, since the actions, the observation and play all need it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Menu {
    slots: [Option<Slot>; SLOTS],
}

impl Menu {
    pub const EMPTY: Menu = Menu { slots: [None; SLOTS] };

    pub fn new(laws: &Laws, standing: &Standing) -> Menu {
        let men = &standing.men;
        let shooter = laws.player_at(standing.edge);
        let sight = Sight::new(men, standing.edge);
        let mut menu = Menu::EMPTY;
        let Some(middle) = sight.rail.nearest(0.0) else { return menu };
        let queen = if laws.queen_last && men.left(shooter) > 0 { Discs::EMPTY } else { Discs::of(QUEEN) };
        let (pots, hardest_first) = choose_pots(&sight, (men_of(shooter) | queen) & men.on_board());

        menu.add(TAP, Slot::tap(middle));
        for (index, line) in pots.iter().enumerate() {
            let purpose = Purpose::Pot(line.pocket.unwrap_or(0) as u8);
            let soft = (line.speed * 1.15).min(FULL_SPEED);
            menu.add(index, Slot::new(purpose, line, [soft, (soft + FULL_SPEED) / 2.0]));
        }
        for ((index, x), &target) in (POTS..).zip(BREAK_PLACES).zip(hardest_first.iter().cycle()) {
            if let Some(line) = sight.full_hit(target, x) {
                menu.add(index, Slot::new(Purpose::Break, &line, [0.6 * FULL_SPEED, FULL_SPEED]));
            }
        }
        let enemies = (men_of(shooter.other()) & men.on_board()).into_iter();
        let central = enemies.min_by(|&one, &two| sight.at[one].squared().total_cmp(&sight.at[two].squared()));
        if let Some(line) = central.and_then(|man| sight.full_hit(man, sight.at[man].x)) {
            let speeds = [50.0, 100.0].map(|speed| line.striker.speed_to_arrive_at(speed));
            menu.add(PUSH, Slot::new(Purpose::Push, &line, speeds));
        }
        menu
    }

    /// Leaves out a slot whose aim another has, so that no two actions are the same shot.
    fn add(&mut self, index: usize, slot: Slot) {
        let aim = |slot: &Slot| (slot.soft.place, slot.soft.angle);
        if self.slots().all(|(_, other)| aim(other) != aim(&slot)) {
            self.slots[index] = Some(slot);
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = (usize, &Slot)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.slots().flat_map(|(index, slot)| {
            let soft = (index * FORCES.len()) as Action;
            soft..=soft + Action::from(slot.hard_force != slot.soft.force)
        })
    }

    /// An action's slot, and its place in [`FORCES`].
    pub fn slot(&self, action: Action) -> Option<(&Slot, usize)> {
        let index = usize::from(action) / FORCES.len();
        let force = usize::from(action) % FORCES.len();
        Some((self.slots.get(index)?.as_ref()?, force))
    }

    pub fn shot(&self, action: Action) -> Option<Shot> {
        self.slot(action).map(|(slot, force)| Shot { force: [slot.soft.force, slot.hard_force][force], ..slot.soft })
    }
}

/// Each target's easiest line and then the easiest of the rest, in order of ease; and the targets, the hardest first.
fn choose_pots(sight: &Sight, targets: Discs) -> (ArrayVec<Line, POTS>, ArrayVec<usize, { EACH + 1 }>) {
    let mut pots = ArrayVec::<Line, POTS>::new();
    let mut spares = ArrayVec::<Line, { POTS + 1 }>::new();
    let mut eases = [0.0; QUEEN + 1];
    let spare_slots = POTS - targets.len();
    for target in targets {
        let mut best: Option<Line> = None;
        sight.pocketing_lines(target, |line| {
            let beaten = if line.ease > eases[target] { best.replace(line) } else { Some(line) };
            eases[target] = line.ease.max(eases[target]);
            if let Some(beaten) = beaten {
                spares.insert(spares.partition_point(|spare| spare.ease >= beaten.ease), beaten);
                spares.truncate(spare_slots);
            }
            spares.get(spare_slots - 1).map_or(0.0, |last| last.ease.min(eases[target]))
        });
        pots.extend(best);
    }
    pots.extend(spares);
    // Stable sorts: the order of ties must not depend on the standard library's version.
    pots.sort_by(|one, two| two.ease.total_cmp(&one.ease));
    let mut hardest_first: ArrayVec<usize, { EACH + 1 }> = targets.into_iter().collect();
    hardest_first.sort_by(|&one, &two| eases[one].total_cmp(&eases[two]));
    (pots, hardest_first)
}
