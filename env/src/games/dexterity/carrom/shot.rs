//! A shot: its three controls, where the striker may stand, and what an umpire sees of it.

use arrayvec::ArrayVec;

use super::board::{CONTACT, Edge, RAIL, RAIL_END, is_outside};
use super::men::{Discs, MEN, Men};
use super::physics::{Disc, Event, FULL_SPEED, STRIKER, Slide};
use super::vector::Vector;
use crate::Control;

pub const PLACE: Control = Control {
    name: "place",
    letter: 'x',
    about: "centimetres to the shooter's right of the middle of the strip",
    low: -RAIL_END,
    high: RAIL_END,
    decimals: 2,
};
pub const ANGLE: Control = Control {
    name: "angle",
    letter: 'a',
    about: "degrees anticlockwise from the shooter's right: 90 is straight ahead",
    low: 0.0,
    high: 360.0,
    decimals: 2,
};
pub const FORCE: Control =
    Control { name: "force", letter: 'f', about: "per cent of full speed", low: 0.0, high: 100.0, decimals: 1 };

/// The controls' values, in ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shot {
    pub place: i32,
    pub angle: i32,
    pub force: i32,
}

impl Shot {
    /// The nearest shot to this one, as the shooter sees it.
    pub fn towards(place: i32, heading: Vector, speed: f64) -> Shot {
        Shot { place, angle: ANGLE.ticks(heading.degrees()), force: force_for(speed) }
    }

    /// The striker as it leaves the finger, `slip` degrees off its aim.
    pub fn striker(self, edge: Edge, slip: f64) -> Disc {
        Disc {
            at: edge.unview(on_rail(self.place)),
            heading: edge.unview(Vector::at_degrees(ANGLE.value(self.angle) + slip)),
            speed: FORCE.value(self.force) / FORCE.high * FULL_SPEED,
        }
    }
}

pub fn force_for(speed: f64) -> i32 {
    FORCE.ticks(speed.min(FULL_SPEED) / FULL_SPEED * FORCE.high)
}

/// The striker's centre, as the shooter sees it.
pub fn on_rail(place: i32) -> Vector {
    Vector::new(PLACE.value(place), RAIL)
}

/// The places on a shooter's rail, less those where the striker would touch a man.
pub struct Rail {
    /// The last free place before each man, and the first after him.
    gaps: ArrayVec<[i32; 2], MEN>,
}

impl Rail {
    pub fn new(men: &Men, edge: Edge) -> Rail {
        let near = men.iter().map(|(_, at)| edge.view(at)).filter(|at| (at.y - RAIL).abs() < CONTACT);
        let gaps = near.map(|at| {
            let half = (CONTACT * CONTACT - (at.y - RAIL) * (at.y - RAIL)).sqrt();
            let tick = PLACE.value(1);
            [((at.x - half) / tick).floor() as i32, ((at.x + half) / tick).ceil() as i32]
        });
        Rail { gaps: gaps.collect() }
    }

    pub fn is_free(&self, place: i32) -> bool {
        place.abs() <= PLACE.ticks(RAIL_END) && self.gaps.iter().all(|&[low, high]| place <= low || high <= place)
    }

    /// The free place nearest to `x`, unless men cover the whole rail.
    pub fn nearest(&self, x: f64) -> Option<i32> {
        let wanted = PLACE.ticks(x.clamp(-RAIL_END, RAIL_END));
        if self.is_free(wanted) {
            return Some(wanted);
        }
        let free = self.gaps.iter().flatten().copied().filter(|&place| self.is_free(place));
        free.min_by_key(|place| (place - wanted).abs())
    }
}

/// All that the rules ask about a shot.
#[derive(Clone, Copy, Debug)]
pub struct Report {
    pub men: Men,
    /// The striker may be among them.
    pub fallen: Discs,
    pub left_strip: bool,
    /// The striker's first touch, before any cushion, was on a man outside the square.
    pub touched_outside: bool,
}

impl Report {
    /// A pass counts as a fair shot that moves nothing.
    pub fn of_pass(men: Men) -> Report {
        Report { men, fallen: Discs::EMPTY, left_strip: true, touched_outside: false }
    }

    pub fn of(men: &Men, edge: Edge, striker: Disc) -> Report {
        let mut slide = Slide::new(men, striker);
        let before = slide.on_board;
        let mut first = None;
        let mut left_strip = false;
        while let Some(event) = slide.next() {
            first.get_or_insert(event);
            // The strip is convex and runs are straight, so a striker that leaves it is off it at some event.
            left_strip = left_strip || !edge.strip_is_under(slide.discs[STRIKER].at);
        }
        let touched_outside = matches!(first, Some(Event::Collision(STRIKER, man)) if is_outside(men.at(man)));
        Report { men: slide.men(), fallen: before - slide.on_board, left_strip, touched_outside }
    }
}
