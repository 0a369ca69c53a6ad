//! The board's picture, and the last shot played again for its paths.

use super::aiming::Route;
use super::board::{Edge, HALF_SIDE, POCKET_RADIUS, POCKETS, RAIL, STRIP_HALF_LENGTH, STRIP_HALF_WIDTH};
use super::men::owner;
use super::menu::{FORCES, PASS, Purpose, Slot};
use super::physics::{Disc, STRIKER, Slide, radius};
use super::rules::Queen;
use super::shot::{ANGLE, FORCE, PLACE, Rail, on_rail};
use super::vector::Vector;
use super::{Carrom, State, Stroke};
use crate::Player;
use crate::scene::{Aim, Circle, Colour, Line, Piece, Point, Scene, Shape, Side, Spot, Table, Tone, Track, Waypoint};

/// The scene's unit is about the width of a man. The pockets lie on whole units, so that a terminal's drawing is even.
const UNIT: f64 = (HALF_SIDE - POCKET_RADIUS) / 13.0;
const FRAME: f64 = 5.0;
pub const SIDES: [Side; 2] = [Side::WHITE, Side::BLACK];
const POCKET_NAMES: [&str; 4] = ["bottom left", "bottom right", "top right", "top left"];
const EDGE_NAMES: [&str; 4] = ["bottom", "right", "top", "left"];
/// The longest time between a moving disc's waypoints.
const FRAME_SECONDS: f64 = 1.0 / 30.0;

pub fn draw(game: &Carrom, state: &State) -> Scene {
    let standing = &state.standing;
    let mut scene = Scene::new(SIDES);
    for (id, (name, at)) in POCKET_NAMES.into_iter().zip(POCKETS).enumerate() {
        let pocket = Spot::new(id, format!("{name} pocket"), point(at), Shape::Hole);
        scene.spots.push(Spot { size: width(POCKET_RADIUS), tone: Tone::Blocked, ..pocket });
    }
    let border = [0, 1, 2, 3, 0].map(|turns| point(Vector::new(HALF_SIDE, HALF_SIDE).quarter_turns(turns)));
    scene.lines.push(Line { points: border.into(), owner: None });
    let mut circles = vec![circle(Vector::ZERO, 8.5, false), circle(Vector::ZERO, STRIP_HALF_WIDTH, true)];
    for edge in Edge::ALL {
        let end = STRIP_HALF_LENGTH - STRIP_HALF_WIDTH;
        for y in [RAIL - STRIP_HALF_WIDTH, RAIL + STRIP_HALF_WIDTH] {
            let points = [-end, end].map(|x| point(edge.unview(Vector::new(x, y)))).into();
            scene.lines.push(Line { points, owner: None });
        }
        // The line from each pocket, between the ends of two strips.
        let points = [29.0, 13.0].map(|along| point(edge.unview(Vector::new(along, along)))).into();
        scene.inlays.push(points);
        circles.extend([-end, end].map(|x| circle(edge.unview(Vector::new(x, RAIL)), STRIP_HALF_WIDTH, true)));
    }
    scene.pieces.extend(standing.men.iter().map(|(man, at)| piece(man, at)));

    scene.tally("Pocketed", Player::BOTH.map(|player| standing.pocketed(player)));
    if game.laws.target > 0 || standing.points != [0; 2] {
        scene.tally("Points", standing.points);
    }
    if standing.debts != [0; 2] {
        scene.tally("Men owed", standing.debts);
    }
    scene.notes.extend(match standing.queen {
        Queen::OnBoard => None,
        Queen::ToCover { .. } => Some("The queen is down, but not covered".into()),
        Queen::Won(player) => Some(format!("The queen is {}'s", SIDES[player.index()].name)),
    });

    let aim = aim(state);
    if aim.is_some() {
        offer_shots(&mut scene, state);
    }
    scene.describe(PASS, Vec::new(), "Pass: the strip has no room for the striker");
    let motion = state.last.map_or_else(Vec::new, |stroke| tracks(&stroke, game.striker(&stroke)));
    let corners = [-HALF_SIDE, HALF_SIDE].map(|end| point(Vector::new(end, end)));
    scene.table = Some(Table { unit: UNIT, corners, frame: (FRAME / UNIT) as f32, circles, aim, motion });
    scene
}

fn aim(state: &State) -> Option<Aim> {
    let edge = state.standing.edge;
    let to_shoot = state.aimed.is_none() && state.menu.slots().next().is_some();
    let place = Rail::new(&state.standing.men, edge).nearest(0.0).filter(|_| to_shoot)?;
    let rail = [PLACE.low, PLACE.high].map(|x| point(edge.unview(Vector::new(x, RAIL))));
    let striker = piece(STRIKER, edge.unview(on_rail(place)));
    Some(Aim { striker, rail, place: PLACE, angle: ANGLE, force: FORCE })
}

fn offer_shots(scene: &mut Scene, state: &State) {
    let edge = state.standing.edge;
    for x in [-20, -10, 0, 10, 20] {
        scene.label(point(edge.unview(Vector::new(x.into(), RAIL - 2.0 * UNIT))), x);
    }
    let strip = EDGE_NAMES[usize::from(edge.0)];
    scene.prompt = Some(format!("Shoot from the {strip} strip: any place x, angle a (90 is ahead) and force f"));
    for action in state.menu.actions() {
        let (Some((slot, force)), Some(shot)) = (state.menu.slot(action), state.menu.shot(action)) else { continue };
        let x = PLACE.value(shot.place);
        let angle = ANGLE.value(shot.angle);
        let caption = format!("{}, {} (from {x} at {angle}°)", purpose(state, slot), FORCES[force]);
        scene.describe(action, Vec::new(), caption);
    }
}

fn purpose(state: &State, slot: &Slot) -> String {
    let target = if slot.target.is_some_and(|man| owner(man.into()).is_none()) { "the queen" } else { "a man" };
    let purpose = match slot.purpose {
        Purpose::Pot(pocket) => {
            format!("Send {target} to the {} pocket", POCKET_NAMES[usize::from((pocket + state.standing.edge.0) % 4)])
        }
        Purpose::Break => format!("Knock {target} loose"),
        Purpose::Push => "Push an enemy man away".into(),
        Purpose::Tap => "Tap the striker off the strip".into(),
    };
    let route = match slot.route {
        Route::Direct => "",
        Route::Rebound => " on the rebound",
        Route::Bank => " by a cushion",
    };
    format!("{purpose}{route}{}", if slot.foul { " with a foul" } else { "" })
}

fn tracks(stroke: &Stroke, striker: Disc) -> Vec<Track> {
    let waypoint = |seconds: f64, disc: Disc| Waypoint { seconds: seconds as f32, at: point(disc.at) };
    let mut slide = Slide::new(&stroke.men, striker);
    let (start, mut before) = (slide.clone(), slide.clone());
    let mut paths = start.discs.map(|disc| vec![waypoint(0.0, disc)]);
    while slide.next().is_some() {
        let elapsed = slide.seconds - before.seconds;
        let frames = (elapsed / FRAME_SECONDS).ceil() as u32;
        for disc in before.moving | slide.moving {
            let times = (1..=frames).map(|frame| elapsed * f64::from(frame) / f64::from(frames));
            for next in times.map(|time| waypoint(before.seconds + time, before.discs[disc].after(time))) {
                if paths[disc].last().is_some_and(|last| last.seconds < next.seconds) {
                    paths[disc].push(next);
                }
            }
        }
        before = slide.clone();
    }
    let track = |disc: usize| Track {
        piece: piece(disc, start.discs[disc].at),
        path: std::mem::take(&mut paths[disc]),
        falls: !slide.on_board.contains(disc),
    };
    start.on_board.into_iter().map(track).collect()
}

fn piece(disc: usize, at: Vector) -> Piece {
    let neutral = if disc == STRIKER { Colour::Blue } else { Colour::Red };
    let colour = owner(disc).map_or(neutral, |player| SIDES[player.index()].colour);
    Piece { size: width(radius(disc)), ..Piece::new(point(at), owner(disc), colour) }
}

fn circle(at: Vector, radius: f64, filled: bool) -> Circle {
    Circle { at: point(at), size: width(radius), filled }
}

fn point(at: Vector) -> Point {
    [at.x, at.y].map(|along| (along / UNIT) as f32)
}

fn width(radius: f64) -> f32 {
    (2.0 * radius / UNIT) as f32
}
