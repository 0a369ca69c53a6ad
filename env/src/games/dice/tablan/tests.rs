use super::*;
use crate::games::study::{Study, options};
use crate::{Position, Rules};

fn after(spec: &str, steps: &str) -> Position {
    Rules::parse(spec).unwrap().after(steps.split_whitespace()).unwrap()
}

fn legal(spec: &str, steps: &str) -> String {
    after(spec, steps).legal_tokens().join(" ")
}

/// White has kept `throws`, and every piece has moved before.
fn study(white: &str, black: &str, throws: &[usize]) -> Study<Tablan> {
    let places = |player, names| GRID.named::<1>(names).into_iter().map(|cell| path::place(player, cell)).collect();
    let race = Race { pieces: [places(Player::Zero, white), places(Player::One, black)], unmoved: [CellSet::EMPTY; 2] };
    let kept = THROWS.map(|throw| throws.iter().filter(|&&length| length == throw.length).count() as u8);
    Study::new(
        Tablan::new(&options("tablan:fast=true")),
        State { race, kept, phase: Phase::Moving, mover: Player::Zero },
    )
}

#[test]
fn the_paths_wind_from_each_home_row_to_the_other() {
    let row_ends = |player| [0, 11, 12, 23, 24, 35, 36, 47].map(|place| GRID.name(path::cell(player, place))).join(" ");
    assert_eq!(row_ends(Player::Zero), "a1 l1 l2 a2 a3 l3 l4 a4");
    assert_eq!(row_ends(Player::One), "l4 a4 a3 l3 l2 a2 a1 l1");
}

#[test]
fn the_throws_have_the_odds_of_four_sticks() {
    let sixteenths = |spec| {
        let start = after(spec, "");
        let each =
            start.legal().into_iter().map(|throw| format!("{} {}", start.token(throw), start.odds(throw) * 16.0));
        each.collect::<Vec<_>>().join(", ")
    };
    assert_eq!(sixteenths("tablan"), "roll2 4, roll8 1, roll12 1, roll0 10");
    assert_eq!(sixteenths("tablan:fast=true"), "roll2 4, roll8 1, roll12 1, roll4 6, roll6 4");
}

#[test]
fn the_twelfth_throw_is_the_last_and_is_kept() {
    let eleven = "roll8 ".repeat(11);
    assert_eq!(after("tablan", &eleven).actor(), Actor::Chance);
    assert_eq!(legal("tablan", &format!("{eleven} roll2")), "l1:2 l1:2h");
}

#[test]
fn a_turn_with_nothing_to_play_ends_by_itself_and_its_throws_are_lost() {
    let position = after("tablan", "roll8 roll12 roll0");
    assert_eq!((position.actor(), position.turns()), (Actor::Chance, 1));
    assert_eq!(position.key(), after("tablan", "roll0").key());
}

#[test]
fn only_a_two_starts_a_piece_and_only_the_foremost() {
    assert_eq!(legal("tablan", "roll2 roll8 roll0"), "l1:2 l1:2h");
    assert_eq!(legal("tablan", "roll0 roll2 roll0"), "a4:2 a4:2h");
    assert_eq!(legal("tablan", "roll2 roll8 roll0 l1:2"), "k2:8");
    assert_eq!(legal("tablan:fast=true", "roll2 roll4 l1:2"), "k2:4");
}

#[test]
fn the_second_half_comes_at_once_and_from_another_piece() {
    assert_eq!(legal("tablan", "roll2 roll8 roll0 l1:2h"), "k1:2h");
}

#[test]
fn a_first_half_needs_a_second() {
    // Once l3 has entered the goal, k3 can follow it; the other way round, k3 would land on l3.
    assert_eq!(study("k3 l3", "a2", &[2]).legal(), "k3:2 l3:2h");
    assert_eq!(study("a3", "a2", &[8]).legal(), "a3:8");
}

#[test]
fn a_half_is_played_alone_when_nothing_else_uses_the_throw() {
    let mut game = study("f3 k3", "a2", &[8]);
    assert_eq!(game.legal(), "f3:8h");
    assert_eq!(game.play("f3:8h"), Flow::NextTurn);
}

#[test]
fn a_half_that_ends_the_game_needs_no_second() {
    let mut game = study("l4 a3", "e3", &[8]);
    assert_eq!(game.legal(), "a3:8 a3:8h");
    assert_eq!(game.play("a3:8h"), Flow::win(Player::Zero));
}

#[test]
fn enemies_are_removed_unless_they_are_in_their_goal() {
    let mut game = study("a3", "c3 b3", &[2]);
    game.play("a3:2");
    assert_eq!(game.state.race.pieces(Player::One).len(), 1);
    let race = Race { pieces: [CellSet::of(0), CellSet::of(38)], unmoved: [CellSet::EMPTY; 2] };
    assert!(race.movers(Player::Zero, 2, false).is_empty());
}

#[test]
fn a_captured_piece_no_longer_holds_back_those_that_have_never_moved() {
    let mut race = Race::START;
    race.advance(Player::One, 11, 36);
    assert_eq!(race.movers(Player::Zero, 2, true), CellSet::of(10));
}

#[test]
fn the_goal_fills_in_order_and_its_pieces_stay() {
    assert_eq!(study("l4 j3 k3 l3", "a2", &[2]).legal(), "l3:2");
    assert_eq!(study("l4 k4 i3 a2", "h2", &[6]).legal(), "a2:6 a2:6h i3:6 i3:6h");
}

#[test]
fn the_fuller_goal_wins_whoever_ends_the_game() {
    for (black, flow) in [("a2", Flow::win(Player::Zero)), ("a1 a2", Flow::DRAW), ("a1 b1 a2", Flow::win(Player::One))]
    {
        assert_eq!(study("k3", black, &[2, 8]).play("k3:2"), flow);
    }
}

#[test]
fn the_goal_decides_at_the_limit_unless_it_is_set_to_draw() {
    let steps = "roll2 roll2 roll8 roll12 roll2 roll0 l1:2 k2:12 b3:8 j3:2 l3:2h k1:2h";
    assert_eq!(after("tablan:max_turns=1", steps).outcome(), Some(Outcome::Win(Player::Zero)));
    assert_eq!(after("tablan:max_turns=1,at_limit=draw", steps).outcome(), Some(Outcome::Draw));
}
