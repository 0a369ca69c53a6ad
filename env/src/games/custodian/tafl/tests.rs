use super::*;
use crate::games::study::{Study, options};
use crate::{Cause, Outcome, Rules};

const ARMED: &str = "tablut:king=armed";

/// The first of `defenders` is the king.
fn study(spec: &str, mover: Player, attackers: &str, defenders: &str) -> Study<Tafl> {
    let game = if spec.starts_with("tablut") { Tafl::tablut(&options(spec)) } else { Tafl::hnefatafl(&options(spec)) };
    let grid = game.rooks.grid;
    let king = grid.at(defenders.split(' ').next().unwrap()) as u8;
    Study::new(
        game,
        State { pieces: [grid.named(attackers), grid.named(defenders)], king, king_captured: false, mover },
    )
}

/// The cells of the soldiers that `token` captures.
fn captures(mut study: Study<Tafl>, token: &str) -> String {
    let enemy = study.state.mover.other().index();
    let before = study.state.pieces[enemy];
    study.play(token);
    let lost = (before - study.state.pieces[enemy]).into_iter();
    lost.map(|cell| study.game.rooks.grid.name(cell)).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_first_two_turns_have_the_published_counts() {
    for (spec, counts) in [("tablut", [80, 4400]), ("hnefatafl", [116, 6788])] {
        assert_eq!([1, 2].map(|depth| Rules::parse(spec).unwrap().start().perft(depth)), counts, "{spec}");
    }
}

#[test]
fn the_defenders_can_be_made_to_start() {
    let start = Rules::parse("tablut:first=defenders").unwrap().start();
    assert_eq!((start.actor(), start.legal().len()), (DEFENDERS.into(), 56));
}

#[test]
fn soldiers_cross_the_empty_throne_and_only_the_king_stops_there() {
    let legal = study("tablut", DEFENDERS, "b2", "e3 d5").legal();
    assert!(legal.contains("d5-f5") && !legal.contains("d5-e5") && legal.contains("e3-e5"), "{legal}");
}

#[test]
fn corners_are_closed_to_soldiers_only_in_hnefatafl() {
    assert!(study("tablut", ATTACKERS, "c1", "e5").legal().contains("c1-a1"));
    assert!(!study("hnefatafl", ATTACKERS, "c1", "f6").legal().contains("c1-a1"));
}

#[test]
fn one_move_captures_single_soldiers_in_several_directions() {
    assert_eq!(captures(study("tablut", ATTACKERS, "c1 a3 e3 c5", "g7 b3 d3 c4"), "c1-c3"), "b3 d3 c4");
    assert_eq!(captures(study("tablut", ATTACKERS, "c1 f3", "g7 d3 e3"), "c1-c3"), "");
}

#[test]
fn moving_between_enemies_is_safe() {
    let mut game = study("tablut", ATTACKERS, "c1 h8", "g7 b3 d3");
    game.play("c1-c3");
    assert_eq!(captures(game, "g7-g6"), "");
}

#[test]
fn the_king_captures_only_when_armed() {
    for (spec, victim) in [("tablut", ""), (ARMED, "c3"), ("hnefatafl", "c3")] {
        assert_eq!(captures(study(spec, DEFENDERS, "c3 h8", "d2 b3"), "d2-d3"), victim, "{spec}");
        assert_eq!(captures(study(spec, DEFENDERS, "c3 h8", "b3 d2"), "d2-d3"), victim, "{spec}");
    }
}

#[test]
fn corners_and_the_empty_throne_capture_only_in_hnefatafl() {
    assert_eq!(captures(study("hnefatafl", ATTACKERS, "c2", "h8 b1"), "c2-c1"), "b1");
    assert_eq!(captures(study("hnefatafl", ATTACKERS, "c4", "h8 f5"), "c4-f4"), "f5");
    assert_eq!(captures(study("hnefatafl", ATTACKERS, "c4", "f6 f5"), "c4-f4"), "");
    assert_eq!(captures(study("tablut", ATTACKERS, "c2", "h8 b1"), "c2-c1"), "");
    assert_eq!(captures(study("tablut", ATTACKERS, "c3", "h8 e4"), "c3-e3"), "");
}

#[test]
fn the_king_falls_only_to_a_ring_that_the_move_completes() {
    for (spec, attackers, king, token, falls) in [
        ("tablut", "b3 d3 c4 c1", "c3", "c1-c2", true),
        ("tablut", "b3 c4 c1", "c3", "c1-c2", false),
        ("tablut", "d4 f4 e1", "e4", "e1-e3", true),
        ("tablut", "b3 d3 c4 c2 g1", "c3", "g1-g2", false),
        ("hnefatafl", "c1 e1 d4", "d1", "d4-d2", false),
        ("hnefatafl", "c1 b4", "b1", "b4-b2", true),
        ("hnefatafl", "e5 g5 f1", "f5", "f1-f4", true),
    ] {
        let flow = study(spec, ATTACKERS, attackers, &format!("{king} h8")).play(token);
        assert_eq!(flow == Flow::win(ATTACKERS), falls, "{spec} {attackers}");
    }
}

#[test]
fn the_king_wins_on_any_edge_in_tablut_but_needs_a_corner_in_hnefatafl() {
    assert_eq!(study("tablut", DEFENDERS, "h8", "c3").play("c3-c1"), Flow::win(DEFENDERS));
    let mut game = study("hnefatafl", DEFENDERS, "h8", "c3");
    assert_eq!(game.play("c3-c1"), Flow::NextTurn);
    assert_eq!(game.play("h8-h7 c1-a1"), Flow::win(DEFENDERS));
}

#[test]
fn a_side_with_no_move_loses_and_crossing_the_throne_is_a_move() {
    assert_eq!(study("tablut", DEFENDERS, "a1", "g7 a2 b4").play("b4-b1"), Flow::win(DEFENDERS));
    assert_eq!(study("tablut", DEFENDERS, "e4", "g7 d4 f4 e3").play("g7-g6"), Flow::NextTurn);
    assert_eq!(study("tablut", DEFENDERS, "e4", "e7 d4 f4 e3").play("e7-e6"), Flow::win(DEFENDERS));
}

#[test]
fn open_ways_are_announced_in_tablut() {
    let call = |spec, attackers| {
        let Study { game, state, .. } = study(spec, ATTACKERS, attackers, "c3");
        game.scene(&state).announcement
    };
    assert_eq!(call("tablut", "a3 c1 h3 c8"), None);
    assert_eq!(call("tablut", "a3 c1 h3").as_deref(), Some("raichi: the king has a way out"));
    assert_eq!(call("tablut", "a3 c1").as_deref(), Some("tuichi: the king has two ways out, or more"));
    assert_eq!(call("hnefatafl", "a3 c1"), None);
}

#[test]
fn the_start_counts_toward_a_repetition() {
    let there_and_back = ["d1-d2", "e3-d3", "d2-d1", "d3-e3"];
    let end = Rules::parse("tablut").unwrap().after(there_and_back.repeat(2)).unwrap();
    assert_eq!((end.outcome(), end.cause()), (Some(Outcome::Draw), Some(Cause::Repetition)));
}

#[test]
fn the_score_compares_shares_and_not_counts() {
    let rules = Rules::parse("tablut:max_turns=4,at_limit=score").unwrap();
    let outcome = |steps: &str| rules.after(steps.split(' ')).unwrap().outcome();
    assert_eq!(outcome("d1-d2 e3-d3 d2-d1 d3-c3"), Some(Outcome::Draw));
    assert_eq!(outcome("d1-d4 e3-d3 f1-f2 c5-c6"), Some(Outcome::Win(DEFENDERS)));
}

#[test]
fn the_soldiers_marked_as_under_attack_are_those_that_some_move_captures() {
    let mut rng = Rng::with_seed(1);
    for game in
        [Tafl::tablut(&options("tablut")), Tafl::tablut(&options(ARMED)), Tafl::hnefatafl(&options("hnefatafl"))]
    {
        let mut state = game.start();
        for _ in 0..1000 {
            let (mover, mut actions, mut lost) = (state.mover, Vec::new(), Cells::EMPTY);
            game.legal(&state, &mut actions);
            for &action in &actions {
                let mut next = state;
                game.play(&mut next, action);
                lost |= state.soldiers(mover.other()) - next.soldiers(mover.other());
            }
            assert_eq!(game.under_attack(&state, mover.other()), lost, "{state:?}");
            if game.play(&mut state, rng.choice(actions).unwrap()) != Flow::NextTurn {
                state = game.start();
            }
        }
    }
}
