use super::*;
use crate::games::study::Study;

fn study(black: &str, white: &str, markers: &str, mover: Player) -> Study<KnightChase> {
    let game = KnightChase::new();
    let knights = [black, white].map(|cell| GRID.at(cell) as u8);
    let state = State { knights, markers: GRID.named(markers), mover, ..game.start() };
    Study::new(game, state)
}

#[test]
fn a_leap_leaves_a_marker_and_earns_another() {
    let mut study = Study::from_start(KnightChase::new());
    assert_eq!(study.legal(), "a1-b3 a1-c2");
    assert_eq!(study.play("a1-b3"), Flow::SameTurn);
    assert_eq!(study.legal().split(' ').count(), 61);
    assert_eq!(study.play("f7"), Flow::NextTurn);
    assert_eq!((study.state.markers, study.legal().as_str()), (GRID.named("a1 f7"), "h8-g6"));
}

#[test]
fn only_white_captures() {
    assert_eq!(study("a1", "b3", "", WHITE).play("b3-a1"), Flow::win(WHITE));
    assert_eq!(study("a1", "b3", "", BLACK).legal(), "a1-c2");
}

#[test]
fn the_second_marker_may_not_take_the_other_knights_last_move() {
    let mut study = study("a1", "h8", "f7", BLACK);
    study.play("a1-b3");
    assert!(!study.legal().contains("g6"));
}

#[test]
fn the_capture_counts_as_one_of_whites_moves() {
    let mut study = study("e5", "h8", "", BLACK);
    study.play("e5-f7");
    assert!(study.legal().contains("g6"));
}

#[test]
fn a_knight_without_a_move_loses_unless_both_are_stuck() {
    assert_eq!(study("d4", "h8", "f7 g6", BLACK).play("d4-b3 h1"), Flow::win(BLACK));
    assert_eq!(study("a1", "e5", "b3 c2", WHITE).play("e5-f7 h1"), Flow::win(WHITE));
    assert_eq!(study("a1", "f7", "b3 c2", WHITE).play("f7-h8 g6"), Flow::win(BLACK));
}

#[test]
fn markers_last_15_turns_and_black_wins_after_whites_17th_move() {
    let mut study = Study::from_start(KnightChase::new());
    study.play("a1-b3 a8 h8-g6 b8 b3-c1 c8 g6-f8 a7 c1-a2 b7 f8-h7 c7 a2-b4 a6 h7-g5 b6");
    study.play("b4-c2 h1 g5-f7 h2 c2-a3 h3 f7-h6 g1 a3-b1 g2 h6-g8 g3 b1-d2 f1");
    assert_eq!(study.state.markers.len(), 30);
    for step in ["g8-f6", "d2-c4", "f6-g8", "c4-d2"].iter().cycle().take(18) {
        assert_eq!(study.play(step), Flow::NextTurn);
    }
    assert_eq!(study.play("f6-g8"), Flow::win(BLACK));
}
