use super::super::worked::*;
use super::*;
use crate::Outcome;

#[test]
fn red_joins_the_ranks_and_blue_the_files() {
    assert_eq!(after("hex:size=3", "b1 a1 b2 a2 b3").outcome(), Some(Outcome::Win(Player::Zero)));
    assert_eq!(after("hex:size=3", "a1 a2 b1 b2 c1 c2").outcome(), Some(Outcome::Win(Player::One)));
}

#[test]
fn only_the_short_diagonal_is_a_chain() {
    assert_eq!(after("hex:size=3", "c1 a1 b2 a2 a3").outcome(), Some(Outcome::Win(Player::Zero)));
    assert_eq!(after("hex:size=3", "a1 c1 b2 a3 c3").outcome(), None);
}

#[test]
fn games_end_on_the_first_crossing() {
    for spec in ["hex:size=2,swap=true", "hex:size=8", "hex", "hex:size=12,swap=true", "hex:size=19"] {
        ends_on_the_first_crossing(spec, &HEXAGONAL);
    }
}

#[test]
fn swap_is_only_blues_first_step_and_only_with_the_option() {
    let offered = |spec, steps| after(spec, steps).action("swap").is_ok();
    assert!(offered("hex:swap=true", "b5") && !offered("hex", "b5"));
    for steps in ["", "b5 c3", "b5 c3 d4", "b5 swap", "b5 swap d4"] {
        assert!(!offered("hex:swap=true", steps), "{steps}");
    }
}

#[test]
fn swap_mirrors_the_stone_and_gives_it_to_blue() {
    let swapped = after("hex:swap=true", "b5 swap");
    assert_eq!(swapped.actor(), Player::Zero.into());
    assert_eq!(marked(&swapped, Player::Zero, "own stones"), "");
    assert_eq!(marked(&swapped, Player::Zero, "enemy stones"), "e2");
    assert_eq!(after("hex:size=2,swap=true", "b1 swap a1 b1").outcome(), Some(Outcome::Win(Player::One)));
}

#[test]
fn blue_sees_and_plays_the_board_as_red_would_after_a_swap() {
    let (blue, red) = (after("hex:swap=true", "b5 c1 a7"), after("hex:swap=true", "b5 swap a3 g1"));
    assert_eq!(marked(&blue, Player::One, "enemy stones"), "e2 g1");
    for plane in PLANES {
        assert_eq!(marked(&blue, Player::One, plane), marked(&red, Player::Zero, plane), "{plane}");
    }
    assert_eq!(blue.action("d9").unwrap(), red.action("i4").unwrap());
}

#[test]
fn the_winning_cells_are_those_that_win() {
    in_random_games("hex:size=5", 20, |position, mover| {
        if mover == Player::Zero {
            assert_eq!(marked(position, mover, "own winning cells"), steps_where(position, is_won));
        }
    });
}

#[test]
fn random_steps_are_uniform() {
    ["hex:size=2,swap=true", "hex", "hex:size=19,swap=true"].into_iter().for_each(draws_as_from_the_list);
}
