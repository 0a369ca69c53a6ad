use std::collections::HashSet;

use super::*;
use crate::{Cause, Outcome, Position, Rules};

fn after(steps: &str) -> Position {
    Rules::parse("tiko").unwrap().after(steps.split_whitespace()).unwrap()
}

#[test]
fn there_are_59_figures_of_four_cells() {
    assert_eq!(lines_of_four(GRID).count(), 28);
    assert_eq!(figures().count(), 59);
    assert_eq!(figures().filter(|figure| figure.len() == 4).collect::<HashSet<_>>().len(), 59);
}

#[test]
fn a_move_into_a_line_a_square_or_the_rhombus_wins() {
    for steps in ["b2 a5 c3 b5 d4 a4 e4 e1 e4-e5", "a1 b2 d1 c2 a4 b3 e4 e5 e4-d4", "c1 a1 a3 a2 e3 b1 c4 e5 c4-c5"] {
        assert_eq!(after(steps).outcome(), Some(Outcome::Win(Player::Zero)), "{steps}");
    }
}

#[test]
fn a_smaller_rhombus_does_not_win() {
    assert_eq!(after("c2 a1 b3 a2 d3 b1 c5 e5 c5-c4").outcome(), None);
}

#[test]
fn a_figure_made_while_placing_wins_only_when_it_is_made_again() {
    let placed = "a1 a5 b1 c5 c1 e5 d1 e3";
    assert_eq!(after(placed).outcome(), None);
    assert_eq!(after(&format!("{placed} a1-a2 a5-a4 a2-a1")).outcome(), Some(Outcome::Win(Player::Zero)));
}

#[test]
fn a_player_shut_in_passes_and_the_pass_makes_no_figure() {
    let mut position = after("a1 a3 a2 b3 b1 c1 b2 c2");
    assert_eq!(position.legal_tokens(), ["pass"]);
    position.step("pass").unwrap();
    assert_eq!(position.outcome(), None);
}

#[test]
fn fifty_turns_of_moving_draw() {
    let mut position = after("a1 a5 b1 b5 d1 d5 e1 e5");
    for step in ["a1-a2", "a5-a4", "a2-a1", "a4-a5"].iter().cycle().take(50) {
        position.step(step).unwrap();
    }
    assert_eq!((position.outcome(), position.cause()), (Some(Outcome::Draw), Some(Cause::TurnLimit)));
}
