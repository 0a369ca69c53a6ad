//! The geometry of aimed shots, as the shooter sees the board. Nothing here is simulated.

use arrayvec::ArrayVec;

use super::board::{
    CONTACT, Edge, HALF_SIDE, MAN_RADIUS, POCKET_RADIUS, POCKETS, RAIL, RAIL_END, STRIKER_RADIUS, is_outside,
};
use super::men::{MEN, Men};
use super::physics::{CUSHION_RESTITUTION, DECELERATION, DISC_RESTITUTION, FULL_SPEED, MAN_MASS, STRIKER_MASS};
use super::shot::{Rail, on_rail};
use super::vector::Vector;

/// The speed of a man after a full hit, as a share of the striker's.
const TRANSFER: f64 = (1.0 + DISC_RESTITUTION) * STRIKER_MASS / (STRIKER_MASS + MAN_MASS);
/// The cosine of the thinnest cut that is tried.
const THINNEST: f64 = 0.25;
/// The leeway in angle, in radians, at which a line's ease is a half.
const FAIR_LEEWAY: f64 = 0.003;
/// Room beside a path counts up to this many centimetres, either way.
pub const AMPLE_ROOM: f64 = 1.5;
/// What is left of a line's ease if one of its paths is blocked, and if it is a foul.
const BLOCKED: f64 = 0.05;
const FOUL: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Neither disc meets a cushion.
    Direct,
    /// The striker meets a cushion on its way to the man.
    Rebound,
    /// The man meets a cushion on his way to the pocket.
    Bank,
}

/// A disc's way between two points: straight, or by one cushion.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    from: Vector,
    bounce: Option<Vector>,
    to: Vector,
    pub heading: Vector,
    arrival: Vector,
    pub length: f64,
    /// The share of its energy that the disc keeps at the cushion, and how far it has run by then.
    kept: f64,
    first_leg: f64,
}

impl Path {
    fn straight(from: Vector, to: Vector) -> Path {
        let (heading, length) = (to - from).split();
        Path { from, bounce: None, to, heading, arrival: heading, length, kept: 1.0, first_leg: length }
    }

    /// There is none if an end is not clear of the cushion, or the bounce is in a pocket's mouth.
    fn new(from: Vector, to: Vector, cushion: Option<Edge>, radius: f64) -> Option<Path> {
        let Some(cushion) = cushion else { return Some(Path::straight(from, to)) };
        let outward = cushion.outward();
        let room = |point: Vector| HALF_SIDE - radius - point.dot(outward);
        if room(from) <= 0.0 || room(to) <= 0.0 {
            return None;
        }
        let (heading, _) = (image(to, cushion, radius) - from).split();
        let first_leg = room(from) / heading.dot(outward);
        let bounce = from + heading * first_leg;
        let (arrival, second_leg) = (to - bounce).split();
        let kept = (heading - outward * ((1.0 + CUSHION_RESTITUTION) * heading.dot(outward))).squared();
        let length = first_leg + second_leg;
        (bounce.cross(outward).abs() < HALF_SIDE - 2.0 * POCKET_RADIUS).then_some(Path {
            from,
            bounce: Some(bounce),
            to,
            heading,
            arrival,
            length,
            kept,
            first_leg,
        })
    }

    /// The speed at the start that leaves `speed` at the end.
    pub fn speed_to_arrive_at(&self, speed: f64) -> f64 {
        let after_bounce = speed * speed + 2.0 * DECELERATION * (self.length - self.first_leg);
        (after_bounce / self.kept + 2.0 * DECELERATION * self.first_leg).sqrt()
    }
}

/// The point to aim at so as to reach `point` by a cushion. A cushion flattens the rebound, so the image lies deeper
/// than a mirror's.
fn image(point: Vector, cushion: Edge, radius: f64) -> Vector {
    let room = HALF_SIDE - radius - point.dot(cushion.outward());
    point + cushion.outward() * (room * (1.0 + 1.0 / CUSHION_RESTITUTION))
}

/// A way to hit a man, and to pocket him if it has a `pocket`.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub target: usize,
    pub route: Route,
    pub pocket: Option<usize>,
    pub place: i32,
    pub striker: Path,
    /// The least speed that does it.
    pub speed: f64,
    /// The cosine of the cut: 1 for a full hit.
    pub fullness: f64,
    pub man_run: f64,
    /// The least room beside the striker's path and the man's. It is negative where a man is in the way.
    pub room: [f64; 2],
    pub foul: bool,
    /// A rough guess, from 0 to 1, that serves to choose among lines.
    pub ease: f64,
}

/// The board from the shooter's seat.
pub struct Sight {
    pub rail: Rail,
    pub at: [Vector; MEN],
    on_board: ArrayVec<(usize, Vector), MEN>,
}

impl Sight {
    pub fn new(men: &Men, edge: Edge) -> Sight {
        let at = std::array::from_fn(|man| edge.view(men.at(man)));
        let on_board = men.on_board().into_iter().map(|man| (man, at[man])).collect();
        Sight { rail: Rail::new(men, edge), at, on_board }
    }

    /// Offers every line that pockets `target`. `keep` answers with the ease below which it wants no more, which
    /// saves most of the work.
    pub fn pocketing_lines(&self, target: usize, mut keep: impl FnMut(Line) -> f64) {
        let at = self.at[target];
        let mut floor = 0.0;
        let straight = (0..4).map(|pocket| (pocket, None));
        let banked = (0..4).flat_map(|pocket| [1, 2].map(|turn| (pocket, Some(Edge((pocket as u8 + turn) % 4)))));
        for (pocket, bank) in straight.chain(banked) {
            let Some(man) = Path::new(at, POCKETS[pocket], bank, MAN_RADIUS) else { continue };
            let ghost = at - man.heading * CONTACT;
            if ghost.x.abs().max(ghost.y.abs()) > HALF_SIDE - STRIKER_RADIUS {
                continue;
            }
            let mut man_room = None;
            // The striker can come from a cushion only if the man is to leave it, or to run nearly along it.
            let rebounds = Edge::ALL.into_iter().filter(|edge| bank.is_none() && man.heading.dot(edge.outward()) < 0.5);
            for rebound in [None].into_iter().chain(rebounds.map(Some)) {
                let mut best: Option<Line> = None;
                let fullest = fullest_place(ghost, man.heading, rebound);
                // If the fullest hit is blocked, a cut from either side may not be.
                for x in [fullest, fullest - 9.0, fullest + 9.0].into_iter().filter(|x| x.abs() <= RAIL_END) {
                    let Some(mut line) = self.open_line(target, pocket, &man, x, rebound) else { break };
                    let bar = best.map_or(floor, |best| best.ease);
                    if line.ease <= bar {
                        break;
                    }
                    line.room[1] = *man_room.get_or_insert_with(|| self.room(&man, 2.0 * MAN_RADIUS, [target; 2]));
                    line.ease *= clearness(line.room[1]);
                    if line.ease <= bar {
                        break;
                    }
                    line.room[0] = self.room(&line.striker, CONTACT, [MEN, target]);
                    line.ease *= clearness(line.room[0]);
                    if line.ease > bar {
                        best = Some(line);
                    }
                    if line.room[0] > 0.0 || line.room[1] < 0.0 {
                        break;
                    }
                }
                floor = best.map_or(floor, &mut keep);
            }
        }
    }

    /// The line from near `x` that sends `target` along `man`, judged as if no other man were on the board.
    fn open_line(&self, target: usize, pocket: usize, man: &Path, x: f64, rebound: Option<Edge>) -> Option<Line> {
        let place = self.rail.nearest(x)?;
        let striker = Path::new(on_rail(place), man.from - man.heading * CONTACT, rebound, STRIKER_RADIUS)?;
        let fullness = striker.arrival.dot(man.heading);
        if fullness < THINNEST {
            return None;
        }
        let speed = striker.speed_to_arrive_at(man.speed_to_arrive_at(0.0) / (TRANSFER * fullness));
        let leeway = POCKET_RADIUS * CONTACT * fullness / (man.length * (striker.length + CONTACT));
        let foul = rebound.is_none() && is_outside(man.from);
        let ease = leeway / (leeway + FAIR_LEEWAY) * if foul { FOUL } else { 1.0 };
        let route = if rebound.is_some() { Route::Rebound } else { man.bounce.map_or(Route::Direct, |_| Route::Bank) };
        let pocket = Some(pocket);
        let man_run = man.length;
        let room = [AMPLE_ROOM; 2];
        (speed < FULL_SPEED).then_some(Line {
            target,
            route,
            pocket,
            place,
            striker,
            speed,
            fullness,
            man_run,
            room,
            foul,
            ease,
        })
    }

    /// A full hit on `target` from near `x`, by a cushion if he lies outside the square.
    pub fn full_hit(&self, target: usize, x: f64) -> Option<Line> {
        let at = self.at[target];
        let place = self.rail.nearest(x)?;
        let cushion = if at.y < -RAIL { Edge(2) } else { Edge(if at.x < 0.0 { 1 } else { 3 }) };
        let rebound = is_outside(at).then(|| Path::new(on_rail(place), at, Some(cushion), STRIKER_RADIUS)).flatten();
        let striker = rebound.unwrap_or_else(|| Path::straight(on_rail(place), at));
        Some(Line {
            target,
            route: rebound.map_or(Route::Direct, |_| Route::Rebound),
            pocket: None,
            place,
            striker,
            speed: striker.speed_to_arrive_at(0.0),
            fullness: 1.0,
            man_run: 0.0,
            room: [self.room(&striker, CONTACT, [MEN, target]), 0.0],
            foul: rebound.is_none() && is_outside(at),
            ease: 0.0,
        })
    }

    /// The least room beside a path, for a disc that touches a man at `reach`. Each leg ignores one man, and a
    /// straight path is a last leg.
    fn room(&self, path: &Path, reach: f64, ignored: [usize; 2]) -> f64 {
        let nearest = |from: Vector, to: Vector, heading: Vector, ignored: usize| {
            let length = heading.dot(to - from);
            let distances = self.on_board.iter().map(|&(man, at)| {
                let (ahead, aside) = (heading.dot(at - from), heading.cross(at - from));
                let past = if ahead > length { ahead - length } else { 0.0 };
                if man == ignored || ahead < 0.0 { f64::INFINITY } else { aside * aside + past * past }
            });
            distances.fold(f64::INFINITY, |least, distance| if distance < least { distance } else { least })
        };
        let last = nearest(path.bounce.unwrap_or(path.from), path.to, path.arrival, ignored[1]);
        let least = path.bounce.map_or(last, |bounce| last.min(nearest(path.from, bounce, path.heading, ignored[0])));
        (least.sqrt() - reach).clamp(-AMPLE_ROOM, AMPLE_ROOM)
    }
}

/// The `x` on the rail from which the striker comes to `ghost` most nearly along `heading`.
fn fullest_place(ghost: Vector, heading: Vector, rebound: Option<Edge>) -> f64 {
    let unfolded = |point: Vector| rebound.map_or(point, |cushion| image(point, cushion, STRIKER_RADIUS));
    let aim = unfolded(ghost);
    let way = unfolded(ghost + heading) - unfolded(ghost);
    let x = if (aim.y - RAIL) * way.y > 0.0 { aim.x - way.x * (aim.y - RAIL) / way.y } else { -way.x * f64::MAX };
    x.clamp(-RAIL_END, RAIL_END)
}

/// What a path with this much room leaves of a line's ease. The deeper a man is in the way, the less.
fn clearness(room: f64) -> f64 {
    if room > 0.0 { 1.0 } else { BLOCKED * (1.0 + room / (2.0 * AMPLE_ROOM)) }
}
