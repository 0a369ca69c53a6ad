use super::board::{POCKETS, RAIL};
use super::men::{EACH, QUEEN, owner};
use super::menu::Purpose;
use super::vector::Vector;
use super::*;
use crate::games::study::options;
use crate::{Cause, Outcome, Position, Rng, Rules};

fn start(spec: &str) -> Position {
    Rules::parse(spec).unwrap().start()
}

fn with_men(game: &Carrom, edge: Edge, places: impl IntoIterator<Item = (usize, Vector)>) -> State {
    let mut men = Men::NONE;
    places.into_iter().for_each(|(man, at)| men.put(man, at));
    game.state(Standing { men, ..Standing::new_board(edge, [0; 2]) })
}

/// The positions of some random games in which a player is to shoot.
fn random_states(game: &Carrom, count: usize) -> Vec<State> {
    let (rng, mut state) = (&mut Rng::with_seed(7), game.start());
    let states = std::iter::repeat_with(|| {
        let action = game.random_action(&state, rng, &mut Vec::new());
        if let Flow::Over(_) = game.play(&mut state, action) {
            state = game.start();
        }
        state
    });
    states.filter(|state| state.aimed.is_none()).take(count).collect()
}

#[test]
fn the_start_is_the_queen_in_two_rings_of_alternating_colour() {
    let men = Men::start();
    assert_eq!((men.at(QUEEN), men.left(Player::Zero), men.left(Player::One)), (Vector::ZERO, 9, 9));
    for (radii, count) in [(2.0..3.0, 6), (4.0..6.0, 12)] {
        let mut ring: Vec<_> = men.iter().filter(|(_, at)| radii.contains(&at.length())).collect();
        ring.sort_by(|one, two| one.1.degrees().total_cmp(&two.1.degrees()));
        assert_eq!(ring.len(), count);
        assert!(ring.windows(2).all(|pair| owner(pair[0].0) != owner(pair[1].0)));
    }
}

#[test]
fn any_shot_is_a_step_though_only_the_menus_are_actions() {
    let (mut typed, mut numbered) = (start("carrom"), start("carrom"));
    assert!(typed.action("x-3.5a80f99").unwrap_err().to_string().contains("not on the menu"));
    typed.step(" X-3.5a80F99 ").unwrap();
    assert_eq!(numbered.step_controls(&[-3.501, 79.999, 99.04]).unwrap(), "x-3.50a80.00f99.0");
    assert_eq!(typed.key(), numbered.key());
    assert_eq!(typed.legal_tokens(), ["slip-3", "slip-1", "slip1", "slip3"]);
    assert!(typed.step("x0a90f50").is_err() && typed.step_controls(&[0.0, 90.0, 50.0]).is_err());
}

#[test]
fn a_bad_shot_is_refused_with_its_cause_and_changes_nothing() {
    let mut position = start("carrom");
    for (token, cause) in [
        ("x22a90f50", "the place is out of range; it takes -21.5 to 21.5"),
        ("x0a361f50", "the angle is out of range"),
        ("x0a90f-1", "the force is out of range"),
        ("x0a90", "`f` and the force (0 to 100)"),
        ("x0a90f50é", "such as x"),
        ("xnana90f50", "such as x"),
        ("pass", "such as x"),
    ] {
        let message = position.step(token).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(position.step_controls(&[0.0, f64::NAN, 50.0]).is_err() && position.step_controls(&[0.0]).is_err());
    assert_eq!(position.key(), start("carrom").key());
}

#[test]
fn the_striker_must_stand_clear_of_the_men_and_a_full_strip_forces_a_pass() {
    let game = Carrom::new(&options("carrom"));
    let on_strip = |man: usize| (man, Vector::new(-19.5 + 6.5 * man as f64, RAIL));
    let mut state = with_men(&game, Edge(0), [on_strip(3), (EACH, Vector::ZERO)]);
    let refusal = game.play_controls(&mut state, &[100, 9_000, 500]).unwrap_err();
    assert!(refusal.to_string().contains("the nearest free place is 3.35"), "{refusal}");

    let (mut state, mut legal) = (with_men(&game, Edge(0), (0..7).map(on_strip).chain([(EACH, Vector::ZERO)])), vec![]);
    game.legal(&state, &mut legal);
    assert_eq!(legal, [PASS]);
    assert!(game.play_controls(&mut state, &[0, 9_000, 500]).is_err());
    assert_eq!((game.play(&mut state, PASS), game.actor(&state)), (Flow::NextTurn, Player::One.into()));
}

#[test]
fn a_slip_turns_the_aim_by_its_notches_times_the_option() {
    let pieces = |spec: &str, steps: &str| Rules::parse(spec).unwrap().after(steps.split(' ')).unwrap().scene().pieces;
    assert_eq!(pieces("carrom", "x0a90f80 slip1"), pieces("carrom:slip=0", "x0a90.3f80"));
    assert_eq!(pieces("carrom:slip=2", "x0a90f80 slip-3"), pieces("carrom:slip=0", "x0a88.2f80"));
    assert_ne!(pieces("carrom", "x0a90f80 slip1"), pieces("carrom", "x0a90f80 slip-1"));
}

/// A break magnifies a last bit's difference into centimetres. If this fails, stored records no longer replay.
#[test]
fn a_series_of_hard_shots_ends_in_the_same_places_on_every_machine() {
    let (game, mut sum) = (Carrom::new(&options("carrom:slip=0")), Vector::ZERO);
    let mut state = game.start();
    for ticks in [[-1_400, 6_076, 1_000], [700, 10_500, 1_000], [-60, 8_888, 950]] {
        game.play_controls(&mut state, &ticks).unwrap();
    }
    state.standing.men.iter().for_each(|(_, at)| sum = sum + at);
    assert_eq!(format!("{:.6} {:.6}", sum.x, sum.y), "-95.599664 173.899235");
}

#[test]
fn the_turn_limit_goes_to_the_side_with_more_men_down() {
    assert_eq!(start("carrom").rules().limits().max_turns, Some(100));
    assert_eq!(start("carrom:points=30").rules().limits().max_turns, Some(1000));
    for (at_limit, outcome) in [("score", Outcome::Win(Player::Zero)), ("draw", Outcome::Draw)] {
        let mut position = start(&format!("carrom:slip=0,max_turns=1,at_limit={at_limit}"));
        let pockets_a_man = |action: &Action| {
            let mut next = position.clone();
            next.play(*action);
            next.score() == [1, 0] && next.turns() == 0
        };
        position.play(position.legal().into_iter().find(pockets_a_man).unwrap());
        position.step("x0a90f0").unwrap();
        assert_eq!((position.outcome(), position.cause()), (Some(outcome), Some(Cause::TurnLimit)));
        assert_eq!((position.scene().prompt, position.scene().table.unwrap().aim), (None, None));
    }
}

#[test]
fn the_menus_clear_lines_drop_their_man_in_their_pocket_from_every_edge() {
    let game = Carrom::new(&options("carrom:slip=0,doubles=true"));
    let (mut tried, mut dropped) = ([0; 3], [0; 3]);
    for state in random_states(&game, 300) {
        let Standing { men, edge, .. } = state.standing;
        for action in state.menu.actions() {
            let (slot, force) = state.menu.slot(action).unwrap();
            let (Purpose::Pot(pocket), Some(man), 0) = (slot.purpose, slot.target, force) else { continue };
            if slot.measures[4..6].iter().all(|&room| room > 0) {
                let mut slide = physics::Slide::new(&men, state.menu.shot(action).unwrap().striker(edge, 0.0));
                slide.by_ref().for_each(drop);
                let miss = (edge.view(slide.discs[usize::from(man)].at) - POCKETS[usize::from(pocket)]).length();
                tried[slot.route as usize] += 1;
                dropped[slot.route as usize] += u32::from(miss < 2.23);
            }
        }
    }
    // A banked man often comes back into the striker, which the menu does not foresee.
    for (route, per_cent) in [99, 97, 65].into_iter().enumerate() {
        assert!(tried[route] > 100 && dropped[route] * 100 > tried[route] * per_cent, "{dropped:?} of {tried:?}");
    }
}

#[test]
fn every_shot_of_the_menu_is_a_legal_continuous_step() {
    let game = Carrom::new(&options("carrom:queen=last"));
    for state in random_states(&game, 300) {
        for action in state.menu.actions() {
            let ticks = game.controls_of(&state, action).unwrap();
            assert!(game.controls().iter().zip(&ticks).all(|(c, &tick)| (c.low..=c.high).contains(&c.value(tick))));
            game.play_controls(&mut state.clone(), &ticks).unwrap();
        }
    }
}

#[test]
fn a_position_looks_the_same_from_the_other_seat() {
    let game = Carrom::new(&options("carrom"));
    let observed = |state: &State, viewer: Player| {
        let (mut features, layout) = (Features::default(), game.layout());
        features.begin(layout.grid.len(), layout.planes.len());
        game.observe(state, viewer, &mut features);
        features.active().to_vec()
    };
    for state in random_states(&game, 50) {
        let (men, edge) = (state.standing.men, state.standing.edge);
        let swapped = |man: usize| if man == QUEEN { man } else { (man + EACH) % QUEEN };
        let turned = men.iter().map(|(man, at)| (swapped(man), at.quarter_turns(2)));
        let (one, two) = (with_men(&game, edge, men.iter()), with_men(&game, game.laws.next(edge), turned));
        Player::BOTH.into_iter().for_each(|viewer| assert_eq!(observed(&one, viewer), observed(&two, viewer.other())));
    }
}

#[test]
fn the_scenes_tracks_lead_from_the_last_position_to_this_one() {
    let mut position = start("carrom:slip=0");
    let before = position.scene();
    position.step("x0a88f100").unwrap();
    let scene = position.scene();
    let (motion, aim) = (scene.table.unwrap().motion, before.table.unwrap().aim.unwrap());
    let starts: Vec<_> = motion.iter().map(|track| track.piece.clone()).collect();
    assert_eq!(starts, [before.pieces, vec![aim.striker]].concat());
    for track in &motion {
        assert!(track.path.windows(2).all(|pair| pair[0].seconds < pair[1].seconds));
        let end = track.path.last().unwrap().at;
        let is_at = |at: [f32; 2], within: f32| (at[0] - end[0]).hypot(at[1] - end[1]) < within;
        assert_eq!(track.falls, scene.spots.iter().any(|pocket| is_at(pocket.at, pocket.size / 2.0 + 1e-3)));
        let stays = !track.falls && track.piece.owner.is_some();
        assert!(!stays || scene.pieces.iter().any(|piece| is_at(piece.at, 1e-3)));
    }
}
