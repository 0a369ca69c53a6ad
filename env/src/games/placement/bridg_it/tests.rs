use super::super::worked::*;
use super::*;
use crate::Outcome;

#[test]
fn every_empty_cell_is_open_border_and_corners_too() {
    assert_eq!(legal(&after("bridg-it:size=2", "")), "a1 a3 a5 b2 b4 c1 c3 c5 d2 d4 e1 e3 e5");
    assert_eq!(after("bridg-it", "").legal().len(), 61);
}

#[test]
fn a_chain_runs_through_the_fixed_pieces_and_never_diagonally() {
    assert_eq!(after("bridg-it:size=2", "b2 a1 b4").outcome(), Some(Outcome::Win(Player::Zero)));
    assert_eq!(after("bridg-it:size=2", "a1 b2 a3 d2").outcome(), Some(Outcome::Win(Player::One)));
    assert_eq!(after("bridg-it:size=2", "b2 a1 d4 e1 c3").outcome(), Some(Outcome::Win(Player::Zero)));
    assert_eq!(after("bridg-it:size=2", "a1 c1 a3 c5 a5").outcome(), None);
}

#[test]
fn games_end_on_the_first_crossing() {
    for spec in ["bridg-it:size=2", "bridg-it", "bridg-it:size=6", "bridg-it:size=9"] {
        ends_on_the_first_crossing(spec, &ORTHOGONAL);
    }
}

#[test]
fn random_steps_are_uniform() {
    ["bridg-it", "bridg-it:size=9"].into_iter().for_each(draws_as_from_the_list);
}
