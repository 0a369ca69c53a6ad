//! Sliding discs, solved from one event to the next. Units are centimetres, grams and seconds.
//!
//! Between events a disc runs straight and slows evenly, so there is no time step to tunnel through.

#[cfg(test)]
mod tests;

use super::board::{Edge, HALF_SIDE, MAN_RADIUS, POCKET_RADIUS, POCKETS, STRIKER_RADIUS};
use super::men::{Discs, MEN, Men};
use super::vector::Vector;

pub const STRIKER: usize = MEN;
pub const MAN_MASS: f64 = 5.0;
pub const STRIKER_MASS: f64 = 13.0;
/// The coefficient of friction, times gravity.
pub const DECELERATION: f64 = 0.08 * 981.0;
pub const DISC_RESTITUTION: f64 = 0.9;
pub const CUSHION_RESTITUTION: f64 = 0.8;
pub const FULL_SPEED: f64 = 400.0;

/// Discs that close more slowly than this lose nothing. Otherwise two that press on each other would collide
/// infinitely often in a finite time.
const ELASTIC_BELOW: f64 = 1.0;
/// A gap, or a closing speed, that counts as none.
const NEGLIGIBLE: f64 = 1e-7;
/// After this many events all discs stop where they are. It makes the end certain; a break takes about a hundred.
const MOST_EVENTS: u32 = 20_000;

pub fn radius(disc: usize) -> f64 {
    if disc == STRIKER { STRIKER_RADIUS } else { MAN_RADIUS }
}

fn mass(disc: usize) -> f64 {
    if disc == STRIKER { STRIKER_MASS } else { MAN_MASS }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Disc {
    pub at: Vector,
    /// A unit vector, while the disc moves.
    pub heading: Vector,
    pub speed: f64,
}

impl Disc {
    /// The disc a while later, if it neither meets anything nor stops before then.
    pub fn after(self, seconds: f64) -> Disc {
        let speed = (self.speed - DECELERATION * seconds).max(0.0);
        Disc { at: self.at + self.heading * ((self.speed + speed) / 2.0 * seconds), speed, ..self }
    }

    fn velocity(self) -> Vector {
        self.heading * self.speed
    }

    fn set_velocity(&mut self, velocity: Vector) {
        (self.heading, self.speed) = velocity.split();
    }

    /// How far it runs before its centre comes within `reach` of `point`.
    fn run_to(self, point: Vector, reach: f64) -> Option<f64> {
        let ahead = self.heading.dot(point - self.at);
        let aside = self.heading.cross(point - self.at);
        let chord = reach * reach - aside * aside;
        (chord > 0.0 && ahead > NEGLIGIBLE).then(|| (ahead - chord.sqrt()).max(0.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Stop(usize),
    Fall(usize),
    Cushion(usize, Edge),
    /// The first disc was moving.
    Collision(usize, usize),
}

/// A shot under way. Each item is the next event, after which the discs are as it left them.
#[derive(Clone, Debug)]
pub struct Slide {
    pub discs: [Disc; MEN + 1],
    pub on_board: Discs,
    pub moving: Discs,
    pub seconds: f64,
    events: u32,
}

impl Slide {
    pub fn new(men: &Men, striker: Disc) -> Slide {
        let mut discs = [Disc::default(); MEN + 1];
        men.iter().for_each(|(man, at)| discs[man].at = at);
        discs[STRIKER] = striker;
        let moving = Discs::of(STRIKER);
        Slide { discs, on_board: men.on_board() | moving, moving, seconds: 0.0, events: 0 }
    }

    pub fn men(&self) -> Men {
        let mut men = Men::NONE;
        (self.on_board - Discs::of(STRIKER)).into_iter().for_each(|man| men.put(man, self.discs[man].at));
        men
    }

    /// When and how a moving disc's run ends, if no other moving disc comes in its way.
    fn end_of_run(&self, index: usize) -> (f64, Event) {
        let disc = self.discs[index];
        let mut shortest = disc.speed * disc.speed / (2.0 * DECELERATION);
        let mut event = Event::Stop(index);
        let mut consider = |run: Option<f64>, end: Event| {
            if let Some(run) = run.filter(|&run| run < shortest) {
                (shortest, event) = (run, end);
            }
        };
        for pocket in POCKETS {
            consider(disc.run_to(pocket, POCKET_RADIUS), Event::Fall(index));
        }
        for edge in Edge::ALL {
            let room = HALF_SIDE - radius(index) - disc.at.dot(edge.outward());
            let rate = disc.heading.dot(edge.outward());
            consider((rate > 0.0).then(|| room.max(0.0) / rate), Event::Cushion(index, edge));
        }
        for other in self.on_board - self.moving {
            consider(disc.run_to(self.discs[other].at, radius(index) + radius(other)), Event::Collision(index, other));
        }
        let seconds = match event {
            Event::Stop(_) => Some(disc.speed / DECELERATION),
            _ => time_to_close(shortest, disc.speed, -DECELERATION),
        };
        (seconds.unwrap_or(disc.speed / DECELERATION), event)
    }

    /// When two moving discs collide, if that is before `horizon`.
    ///
    /// The exact time is a root of a quartic. But their gap is never less than the gap along the line that now joins
    /// them, which is a quadratic. So it is safe to go on to that one's root and look again, and this converges as
    /// Newton's method does.
    fn meeting(&self, first: usize, second: usize, horizon: f64) -> Option<f64> {
        let one = self.discs[first];
        let two = self.discs[second];
        let reach = radius(first) + radius(second);
        let mut seconds = 0.0;
        while seconds < horizon {
            let (one, two) = (one.after(seconds), two.after(seconds));
            let (normal, distance) = (two.at - one.at).split();
            let closing = normal.dot(one.velocity() - two.velocity());
            if distance - reach <= NEGLIGIBLE && closing > NEGLIGIBLE {
                return Some(seconds);
            }
            let quickening = DECELERATION * normal.dot(two.heading - one.heading);
            seconds += time_to_close((distance - reach).max(NEGLIGIBLE), closing, quickening)?;
        }
        None
    }

    fn collide(&mut self, first: usize, second: usize) {
        let (one, two) = (self.discs[first], self.discs[second]);
        let (normal, _) = (two.at - one.at).split();
        let closing = normal.dot(one.velocity() - two.velocity());
        let restitution = if closing < ELASTIC_BELOW { 1.0 } else { DISC_RESTITUTION };
        let change = normal * ((1.0 + restitution) * closing / (mass(first) + mass(second)));
        self.discs[first].set_velocity(one.velocity() - change * mass(second));
        self.discs[second].set_velocity(two.velocity() + change * mass(first));
        self.moving.insert(second);
    }

    fn halt(&mut self, disc: usize) {
        self.discs[disc].speed = 0.0;
        self.moving.remove(disc);
    }
}

impl Iterator for Slide {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        if self.events == MOST_EVENTS {
            return None;
        }
        let ends = self.moving.into_iter().map(|disc| self.end_of_run(disc));
        let (mut seconds, mut event) = ends.min_by(|one, two| one.0.total_cmp(&two.0))?;
        for first in self.moving {
            for second in self.moving.into_iter().take_while(|&second| second < first) {
                if let Some(sooner) = self.meeting(first, second, seconds) {
                    seconds = sooner;
                    event = Event::Collision(first, second);
                }
            }
        }
        for disc in self.moving {
            self.discs[disc] = self.discs[disc].after(seconds);
        }
        self.seconds += seconds;
        self.events += 1;
        match event {
            Event::Stop(disc) => self.halt(disc),
            Event::Fall(disc) => {
                self.halt(disc);
                self.on_board.remove(disc);
            }
            Event::Cushion(disc, edge) => {
                let velocity = self.discs[disc].velocity();
                let change = edge.outward() * ((1.0 + CUSHION_RESTITUTION) * velocity.dot(edge.outward()));
                self.discs[disc].set_velocity(velocity - change);
            }
            Event::Collision(first, second) => self.collide(first, second),
        }
        Some(event)
    }
}

/// The first time at which `speed·t + acceleration·t²/2` reaches `gap`, in a form that loses no digits.
fn time_to_close(gap: f64, speed: f64, acceleration: f64) -> Option<f64> {
    let discriminant = speed * speed + 2.0 * acceleration * gap;
    if speed > 0.0 {
        (discriminant >= 0.0).then(|| 2.0 * gap / (speed + discriminant.sqrt()))
    } else {
        (acceleration > 0.0).then(|| (discriminant.sqrt() - speed) / acceleration)
    }
}
