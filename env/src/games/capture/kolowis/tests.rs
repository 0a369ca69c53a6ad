use super::*;
use crate::games::capture::leaping::State;
use crate::games::study::{Study, options};
use crate::{Flow, Player};

fn study(white: &str, black: &str) -> Study<Leaping> {
    Study::new(kolowis(&options("kolowis")), State::new([GRID.named(white), GRID.named(black)], Player::Zero))
}

#[test]
fn the_start_leaves_only_the_ends_and_the_middle_of_the_second_row_empty() {
    let study = Study::from_start(kolowis(&options("kolowis")));
    let [white, black] = study.state.pieces;
    assert_eq!((white.len(), black.len(), lattice().points() - white - black), (23, 23, GRID.named("a2 i2 q2")));
    assert_eq!(study.legal(), "a1-a2 h1-i2 i1-i2 j2-i2 p1-q2 p2-q2");
}

#[test]
fn pieces_move_along_the_rows_and_slants_in_any_direction() {
    assert_eq!(study("c2", "p3").legal(), "c2-b1 c2-b2 c2-b3 c2-c1 c2-c3 c2-d2");
    assert_eq!(study("q2", "a3").legal(), "q2-p1 q2-p2 q2-p3");
}

#[test]
fn a_jump_is_forced_follows_its_slant_and_must_go_on() {
    let mut study = study("c1 p1", "c2 d2 e2");
    assert_eq!(study.legal(), "c1-b3 c1-d3");
    assert_eq!(study.play("c1-d3"), Flow::SameTurn);
    assert_eq!(study.legal(), "d3-e1");
}

#[test]
fn no_jump_bends_round_the_end_of_the_board() {
    assert_eq!(study("a1", "a2").legal(), "a1-b1 a1-b2");
}

#[test]
fn a_player_with_no_piece_or_no_move_loses() {
    assert_eq!(study("c1", "c2").play("c1-b3"), Flow::win(Player::Zero));
    assert_eq!(study("a1 a3 b2 d2", "a2").play("d2-c2"), Flow::win(Player::Zero));
}
