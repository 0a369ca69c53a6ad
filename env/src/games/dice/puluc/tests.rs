use super::*;
use crate::{Outcome, Position, Rules};

fn after(spec: &str, steps: &str) -> Position {
    Rules::parse(spec).unwrap().after(steps.split_whitespace()).unwrap()
}

fn legal(spec: &str, steps: &str) -> String {
    after(spec, steps).legal_tokens().join(" ")
}

/// Red's piece stands on e1, and Blue's lands on it from g1.
const BLUE_CAPTURES: &str = "roll3 in roll4 in roll2 c1 roll2 g1";

#[test]
fn no_marked_face_counts_as_five() {
    let start = after("puluc", "");
    let sixteenths = ["roll1", "roll2", "roll3", "roll4", "roll5"].map(|t| start.odds(start.action(t).unwrap()) * 16.0);
    assert_eq!(sixteenths, [4.0, 6.0, 4.0, 1.0, 1.0]);
    assert_eq!(after("puluc", "roll5").scene().sticks, [false; 4]);
}

#[test]
fn each_side_enters_from_its_own_end() {
    assert_eq!(legal("puluc", "roll1 in roll2 in roll3"), "a1 in");
    assert_eq!(legal("puluc", "roll1 in roll2 in roll3 a1 roll1"), "i1 in");
    assert_eq!(legal("puluc:track=20", "roll1 in roll2 in roll3 a1 roll1"), "s1 in");
}

#[test]
fn a_piece_passes_its_own_but_may_not_land_on_it() {
    assert_eq!(legal("puluc", "roll2 in roll1 in roll2"), "b1");
    assert_eq!(legal("puluc", "roll2 in roll1 in roll3"), "b1 in");
}

#[test]
fn a_lone_piece_that_runs_off_the_far_end_goes_home() {
    let steps = "roll5 in roll1 in roll3 e1 roll1 j1 roll5 h1 roll1 i1 roll1";
    assert_eq!((legal("puluc:pieces=1", steps).as_str(), after("puluc:pieces=1", steps).score()), ("in", [1, 1]));
}

#[test]
fn a_captor_turns_back_and_wins_by_carrying_off_the_last_enemy() {
    let nearly = format!("{BLUE_CAPTURES} roll1 pass roll5 e1");
    assert_eq!(after("puluc:pieces=1", &nearly).outcome(), None);
    let end = after("puluc:pieces=1", &format!("{nearly} roll1 pass roll4 j1"));
    assert_eq!((end.outcome(), end.score()), (Some(Outcome::Win(Player::One)), [0, 1]));
}

#[test]
fn capturing_a_pile_rescues_its_prisoners() {
    let steps = format!("{BLUE_CAPTURES} roll5 in roll1 in roll5 e1");
    assert_eq!(after("puluc:pieces=2", &steps).score(), [2, 1]);
    let both_enter_again = format!("{steps} roll1 j1 roll1 in roll1 i1 roll2");
    assert_eq!(legal("puluc:pieces=2", &both_enter_again), "a1 in");
}

#[test]
fn prisoners_still_count_at_the_limit() {
    assert_eq!(after("puluc:max_turns=4,at_limit=score", BLUE_CAPTURES).outcome(), Some(Outcome::Draw));
    let steps = format!("{BLUE_CAPTURES} roll5 in roll1 in roll5 e1");
    assert_eq!(after("puluc:max_turns=7,at_limit=score", &steps).outcome(), Some(Outcome::Win(Player::Zero)));
    assert_eq!(after("puluc:max_turns=7", &steps).outcome(), Some(Outcome::Draw));
}

#[test]
fn the_order_of_arrival_leaves_no_trace_in_the_state() {
    let key = |steps| after("puluc", steps).key();
    assert_eq!(key("roll1 in roll2 in roll3 in roll4 in"), key("roll3 in roll4 in roll1 in roll2 in"));
}

#[test]
fn a_pile_can_hold_all_twenty_pieces() {
    let game = Puluc::new(&crate::games::study::options("puluc:pieces=10"));
    let mut state = State { home: [1, 0], tops: [CellSet::EMPTY, CellSet::of(0)], ..game.start() };
    state.piles[0] = Pile(9 * Pile::lone(Player::Zero).0 + 10 * Pile::lone(Player::One).0);
    game.advance(&mut state, game.enter(), 1);
    game.advance(&mut state, 0, 1);
    assert_eq!((state.home, state.alive), ([10, 0], [10, 0]));
}
