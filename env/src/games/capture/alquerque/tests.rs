use super::*;
use crate::games::capture::leaping::State;
use crate::games::study::{Study, options};
use crate::{Flow, Outcome, Player, Rules};

fn study(settings: &str, white: &str, black: &str) -> Study<Leaping> {
    let state = State::new([GRID.named(white), GRID.named(black)], Player::Zero);
    Study::new(alquerque(&options(&format!("alquerque:{settings}"))), state)
}

#[test]
fn plain_moves_follow_the_lines_and_go_backward_only_if_free() {
    assert_eq!(study("movement=forward", "b2", "e5").legal(), "b2-a2 b2-a3 b2-b3 b2-c2 b2-c3");
    assert_eq!(study("movement=forward", "c2", "e5").legal(), "c2-b2 c2-c3 c2-d2");
    assert_eq!(study("movement=free", "c2", "e5").legal(), "c2-b2 c2-c1 c2-c3 c2-d2");
}

#[test]
fn a_jump_may_go_backward_and_taking_the_last_piece_wins() {
    assert_eq!(study("movement=forward", "c3", "c2").play("c3-c1"), Flow::win(Player::Zero));
}

#[test]
fn only_the_piece_that_jumped_may_jump_on_and_it_may_stop() {
    let mut study = study("capture=optional", "a1 e1", "a2 b3 e2");
    assert_eq!(study.play("a1-a3"), Flow::SameTurn);
    assert_eq!(study.legal(), "a3-c3 stop");
    assert_eq!(study.play("a3-c3"), Flow::NextTurn);
    assert_eq!(study.state.pieces[1], GRID.named("e2"));
}

#[test]
fn forced_capture_allows_neither_a_plain_move_nor_a_stop() {
    let mut study = study("capture=forced", "a1 e1", "a2 b3 e5");
    assert_eq!(study.legal(), "a1-a3");
    study.play("a1-a3");
    assert_eq!(study.legal(), "a3-c3");
}

#[test]
fn a_huff_takes_a_piece_that_could_have_jumped_where_it_now_stands() {
    let mut study = study("capture=huff", "a1 c1 e1", "a2 e2");
    study.play("a1-b1");
    assert_eq!(study.legal(), "xb1 xe1");
    assert_eq!((study.play("xb1"), study.state.mover), (Flow::SameTurn, Player::One));
}

#[test]
fn after_a_stop_only_the_piece_that_stopped_can_be_huffed() {
    let mut study = study("capture=huff", "a1 e1", "a2 b3 e2");
    study.play("a1-a3 stop");
    assert_eq!(study.legal(), "xa3");
}

#[test]
fn having_no_piece_or_no_move_is_judged_after_the_huff() {
    assert_eq!(study("capture=huff", "a1", "a2").play("a1-b1 xb1"), Flow::win(Player::One));
    // White declines a1-c1 and shuts b1 in. The huff of a1 opens a way out.
    let mut shut_in = study("capture=huff,movement=free", "a1 b2 b3 c2 d1", "b1");
    assert_eq!([shut_in.play("c2-c1"), shut_in.play("xa1")], [Flow::NextTurn, Flow::SameTurn]);
    assert_eq!(shut_in.legal(), "b1-a1");
}

#[test]
fn a_player_with_no_move_loses_unless_both_are_stuck_with_equal_numbers() {
    let (white, black) = ("a5 b5 c5 d5 e4", "a1 b1 c1 d1 e1");
    assert_eq!(study("movement=forward", white, black).play("e4-e5"), Flow::DRAW);
    assert_eq!(study("movement=forward", white, black).play("e4-d4"), Flow::win(Player::Zero));
}

#[test]
fn the_pieces_decide_at_the_limit_only_if_asked() {
    for (at_limit, outcome) in [("score", Outcome::Win(Player::One)), ("draw", Outcome::Draw)] {
        let rules = Rules::parse(&format!("alquerque:max_turns=2,at_limit={at_limit}")).unwrap();
        let position = rules.after(["d2-c3", "b4-d2"]).unwrap();
        assert_eq!((position.score(), position.outcome()), ([11, 12], Some(outcome)));
    }
}
