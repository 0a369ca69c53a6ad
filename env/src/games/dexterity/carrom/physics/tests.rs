use super::super::board::{CONTACT, RAIL_END};
use super::super::shot::{PLACE, Rail, Shot};
use super::*;
use crate::Rng;

/// Friction 0.08 under a gravity of 981 cm/s², written out so that the closed forms stand apart from the code.
const SLOWING: f64 = 78.48;

fn flick(men: &[(f64, f64)], (x, y): (f64, f64), degrees: f64, speed: f64) -> Slide {
    let mut placed = Men::NONE;
    men.iter().enumerate().for_each(|(man, &(x, y))| placed.put(man, Vector::new(x, y)));
    Slide::new(&placed, Disc { at: Vector::new(x, y), heading: Vector::at_degrees(degrees), speed })
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}

fn energy(slide: &Slide) -> f64 {
    slide.on_board.into_iter().map(|disc| mass(disc) * slide.discs[disc].velocity().squared() / 2.0).sum()
}

/// A crowded, scattered or opening position, and any shot at it: half of them at full force.
fn random_slide(rng: &mut Rng) -> Slide {
    let (mut men, spread) = (Men::NONE, [8.0, 20.0, 35.4][rng.usize(..3)]);
    for man in 0..MEN {
        let at = Vector::new(rng.f64() * 2.0 - 1.0, rng.f64() * 2.0 - 1.0) * spread;
        let apart = men.iter().all(|(_, other)| (other - at).length() > 2.701);
        if apart && POCKETS.iter().all(|&pocket| (pocket - at).length() > 2.3) {
            men.put(man, at);
        }
    }
    let men = if rng.u8(..8) == 0 { Men::start() } else { men };
    let edge = Edge(rng.u8(..4));
    let place = Rail::new(&men, edge).nearest((rng.f64() * 2.0 - 1.0) * RAIL_END).unwrap();
    let angle = if rng.bool() { rng.i32(6_000..12_000) } else { rng.i32(0..36_000) };
    Slide::new(&men, Shot { place, angle, force: rng.i32(0..2_000).min(1_000) }.striker(edge, 0.0))
}

#[test]
fn a_disc_stops_after_v_squared_over_twice_its_deceleration() {
    let mut slide = flick(&[], (0.0, -25.0), 90.0, 80.0);
    assert_eq!(Vec::from_iter(&mut slide), [Event::Stop(STRIKER)]);
    assert_near(slide.discs[STRIKER].at.y, -25.0 + 80.0 * 80.0 / (2.0 * SLOWING));
    assert_near(slide.seconds, 80.0 / SLOWING);
}

#[test]
fn a_head_on_collision_shares_the_speed_by_mass_and_restitution() {
    let mut slide = flick(&[(0.0, 0.0)], (0.0, -25.0), 90.0, 100.0);
    assert_eq!(slide.next(), Some(Event::Collision(STRIKER, 0)));
    let impact = (100.0 * 100.0 - 2.0 * SLOWING * (25.0 - 3.35)).sqrt();
    assert_near(slide.discs[0].velocity().y, impact * 1.9 * 13.0 / 18.0);
    assert_near(slide.discs[STRIKER].velocity().y, impact * (13.0 - 0.9 * 5.0) / 18.0);
}

#[test]
fn a_half_ball_hit_sends_the_man_off_at_thirty_degrees() {
    let mut slide = flick(&[(3.35 / 2.0, 0.0)], (0.0, -25.0), 90.0, 100.0);
    slide.next();
    let cosine = 0.75_f64.sqrt();
    let impact = (100.0 * 100.0 - 2.0 * SLOWING * (25.0 - 3.35 * cosine)).sqrt();
    let (man, striker) = (slide.discs[0], slide.discs[STRIKER].velocity());
    assert_near(man.heading.degrees(), 60.0);
    assert_near(man.speed, impact * cosine * 1.9 * 13.0 / 18.0);
    assert_near(striker.dot(man.heading), impact * cosine * 8.5 / 18.0);
    assert_near(man.heading.cross(striker), impact / 2.0);
}

#[test]
fn a_cushion_returns_four_fifths_of_the_speed_across_it_and_all_along_it() {
    let mut slide = flick(&[], (14.75, -25.0), 45.0, 150.0);
    assert_eq!(slide.next(), Some(Event::Cushion(STRIKER, Edge(1))));
    let each_way = ((150.0 * 150.0 - 2.0 * SLOWING * 20.0 * 2.0_f64.sqrt()) / 2.0).sqrt();
    assert_near(slide.discs[STRIKER].at.y, -5.0);
    assert_near(slide.discs[STRIKER].velocity().x, -0.8 * each_way);
    assert_near(slide.discs[STRIKER].velocity().y, each_way);
}

#[test]
fn two_moving_discs_meet_when_their_runs_add_up_to_the_gap() {
    let mut slide = flick(&[(0.0, 20.0)], (0.0, -20.0), 90.0, 100.0);
    slide.discs[0].set_velocity(Vector::new(0.0, -60.0));
    slide.moving.insert(0);
    assert_eq!(slide.next(), Some(Event::Collision(STRIKER, 0)));
    assert_near(160.0 * slide.seconds - SLOWING * slide.seconds * slide.seconds, 40.0 - 3.35);
}

#[test]
fn a_disc_falls_only_once_its_centre_is_over_the_pocket() {
    let to_the_lip = 34.525 * 2.0_f64.sqrt() - 2.225;
    let last_event = |run: f64| flick(&[], (0.0, 0.0), 45.0, (2.0 * SLOWING * run).sqrt()).last();
    assert_eq!(last_event(to_the_lip - 0.001), Some(Event::Stop(STRIKER)));
    assert_eq!(last_event(to_the_lip + 0.001), Some(Event::Fall(STRIKER)));
}

#[test]
fn full_force_runs_three_and_a_half_lengths_at_any_angle() {
    for degrees in 0..360 {
        let mut slide =
            Slide::new(&Men::NONE, Shot { place: 0, angle: degrees * 100, force: 1_000 }.striker(Edge(0), 0.0));
        let (mut at, mut run) = (slide.discs[STRIKER].at, 0.0);
        while slide.next().is_some() {
            run += (slide.discs[STRIKER].at - at).length();
            at = slide.discs[STRIKER].at;
        }
        assert!(run >= 3.5 * 73.5 || slide.on_board.is_empty(), "{run} cm at {degrees}°");
    }
}

#[test]
fn in_random_shots_energy_never_grows_no_disc_is_lost_or_overlaps_and_all_come_to_rest() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..3_000 {
        let mut slide = random_slide(rng);
        let (mut before, mut expected) = (slide.clone(), slide.on_board);
        while let Some(event) = slide.next() {
            assert!(energy(&slide) <= energy(&before) * (1.0 + 1e-12));
            if let Event::Fall(disc) = event {
                assert!(POCKETS.iter().any(|&pocket| (pocket - slide.discs[disc].at).length() < 2.225 + 1e-6));
                expected.remove(disc);
            }
            assert_eq!(slide.on_board, expected);
            // Between events too, where a missed collision would hide.
            for share in [0.25, 0.5, 0.75, 1.0] {
                let at = before.discs.map(|disc| disc.after((slide.seconds - before.seconds) * share).at);
                for one in before.moving {
                    assert!(at[one].beyond(36.75 - radius(one), 36.75 - radius(one)) < 1e-6);
                    for two in before.on_board - Discs::of(one) {
                        assert!((at[one] - at[two]).length() > radius(one) + radius(two) - 1e-5);
                    }
                }
            }
            before = slide.clone();
        }
        assert!(slide.moving.is_empty() && slide.events < MOST_EVENTS / 10, "{} events", slide.events);
    }
}

/// The same laws by small fixed steps, sharing no code with the solver but its vectors.
fn stepped(slide: &Slide) -> Vec<Vector> {
    const STEP: f64 = 2e-6;
    let discs = Vec::from_iter(slide.on_board);
    let mut at: Vec<Vector> = discs.iter().map(|&disc| slide.discs[disc].at).collect();
    let mut velocity: Vec<Vector> = discs.iter().map(|&disc| slide.discs[disc].velocity()).collect();
    while velocity.iter().any(|&velocity| velocity != Vector::ZERO) {
        for one in 0..discs.len() {
            let (heading, speed) = velocity[one].split();
            velocity[one] = heading * (speed - SLOWING * STEP).max(0.0);
            at[one] = at[one] + velocity[one] * STEP;
            let bounce = |at: f64, speed: f64| {
                if at.abs() > 36.75 - radius(discs[one]) && at * speed > 0.0 { -0.8 * speed } else { speed }
            };
            velocity[one] = Vector::new(bounce(at[one].x, velocity[one].x), bounce(at[one].y, velocity[one].y));
            for two in 0..one {
                let (normal, distance) = (at[two] - at[one]).split();
                let closing = normal.dot(velocity[one] - velocity[two]);
                if distance < radius(discs[one]) + radius(discs[two]) && closing > 0.0 {
                    let impulse = 1.9 * closing / (1.0 / mass(discs[one]) + 1.0 / mass(discs[two]));
                    velocity[one] = velocity[one] - normal * (impulse / mass(discs[one]));
                    velocity[two] = velocity[two] + normal * (impulse / mass(discs[two]));
                }
            }
        }
    }
    at
}

#[test]
fn small_fixed_steps_reach_the_same_places() {
    let mut slide = flick(&[(0.05, 22.0), (5.0, 10.0)], (0.0, -25.0), 90.0, 150.0);
    let (expected, mut both_moving, mut moving) = (stepped(&slide), 0, slide.moving);
    while let Some(event) = slide.next() {
        both_moving += u8::from(matches!(event, Event::Collision(_, second) if moving.contains(second)));
        moving = slide.moving;
    }
    assert!(both_moving > 0, "the shot is to try a collision of two moving discs");
    for (disc, expected) in slide.on_board.into_iter().zip(expected) {
        assert!((slide.discs[disc].at - expected).length() < 0.1, "{:?}, not {expected:?}", slide.discs[disc].at);
    }
}

#[test]
fn a_striker_that_starts_against_a_row_of_touching_men_drives_them_all() {
    let row: Vec<(f64, f64)> = (0..9).map(|man| (PLACE.low + CONTACT + 2.7 * f64::from(man), 0.0)).collect();
    for speed in [0.5, 5.0, 50.0, FULL_SPEED] {
        let mut slide = flick(&row, (PLACE.low, 0.0), 0.0, speed);
        assert!(slide.by_ref().any(|event| event == Event::Collision(7, 8)));
        slide.by_ref().for_each(drop);
        assert!(slide.moving.is_empty());
        assert!((0..8).all(|man| slide.discs[man + 1].at.x - slide.discs[man].at.x > 2.7 - 1e-5));
    }
}
