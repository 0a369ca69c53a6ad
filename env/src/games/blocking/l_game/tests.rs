use std::collections::HashSet;

use super::*;
use crate::games::study::options;
use crate::{Cause, Outcome, Position, Rules};

fn after(spec: &str, steps: &str) -> Position {
    Rules::parse(spec).unwrap().after(steps.split_whitespace()).unwrap()
}

/// Blue goes into a corner, and Red shuts it in.
const BLOCK: &str = "c2+c3+c4+d4 a4-d3 a1+a2+a3+b1 stop b2+b3+b4+c2 d1-c1";
/// Both Ls leave the start and come back.
const THERE_AND_BACK: &str = "c2+c3+c4+d4 stop a1+b1+b2+b3 stop b4+c2+c3+c4 stop b1+b2+b3+c1 stop ";

#[test]
fn there_are_18368_placements_2296_up_to_symmetry_and_15_of_those_blocked() {
    let game = LGame::new(&options("l-game"));
    let mut placements = Vec::new();
    for ells in (0..ELLS as u8).flat_map(|zero| (0..ELLS as u8).map(move |one| [zero, one])) {
        for neutrals in GRID.cells().flat_map(|high| (0..high).map(move |low| [low, high])) {
            let pieces = Pieces::new(ells, neutrals);
            let [zero, one] = game.cells(pieces);
            placements.extend(((zero | one | CellSet::from_iter(neutrals)).len() == 10).then_some(pieces));
        }
    }
    assert_eq!(placements.len(), 18_368);

    let (symmetries, mut seen) = (game.symmetries(), HashSet::new());
    placements.retain(|&pieces| {
        let unseen = !seen.contains(&pieces);
        seen.extend(symmetries.iter().map(|symmetry| game.image(pieces, symmetry)));
        unseen
    });
    let moves: Vec<usize> = placements.iter().map(|&pieces| game.moves(pieces, Player::Zero).len()).collect();
    assert_eq!(moves.len(), 2_296);
    assert_eq!(moves.iter().filter(|&&count| count == 0).count(), 15);
    assert_eq!(moves.iter().max(), Some(&(MOST_MOVES as usize)));
}

#[test]
fn the_l_must_move_and_a_neutral_piece_may() {
    let first = after("l-game", "").legal_tokens();
    assert_eq!(first.len(), 5);
    assert!(!first.contains(&"b4+c2+c3+c4".to_string()));
    assert_eq!(after("l-game", "c2+c3+c4+d4").legal().len(), 2 * 6 + 1);
}

#[test]
fn a_blocked_player_loses() {
    assert_eq!(after("l-game", BLOCK).outcome(), Some(Outcome::Win(Player::Zero)));
}

#[test]
fn repetition_draws_only_without_points() {
    let steps = THERE_AND_BACK.repeat(2);
    assert_eq!(after("l-game", &steps).cause(), Some(Cause::Repetition));
    assert_eq!(after("l-game:points=20", &steps).outcome(), None);
}

#[test]
fn the_two_neutral_pieces_are_alike() {
    let exchanged = "c2+c3+c4+d4 a4-a3 a1+b1+b2+b3 d1-a4 b4+c2+c3+c4 a3-d1 b1+b2+b3+c1 stop";
    assert_eq!(after("l-game", exchanged).key(), after("l-game", "").key());
}

#[test]
fn a_corner_scores_under_the_l_and_for_a_neutral_piece_moved_onto_it() {
    assert_eq!(after("l-game:points=20", "c2+c3+c4+d4 stop").score(), [1, 0]);
    assert_eq!(after("l-game:points=20", "c2+c3+c4+d4 a4-a1").score(), [2, 0]);
    assert_eq!(after("l-game:points=20", "c2+c3+c4+d2 a4-a2").score(), [0, 0]);
}

#[test]
fn a_block_scores_five_and_the_blocked_player_moves_from_the_start() {
    let position = after("l-game:points=20", BLOCK);
    assert_eq!((position.score(), position.actor()), ([6, 1], Player::One.into()));
    assert_eq!(position.scene().pieces, after("l-game:points=20", "").scene().pieces);
}

#[test]
fn reaching_or_passing_the_points_wins() {
    for (points, outcome) in [(4, Some(Outcome::Win(Player::Zero))), (6, Some(Outcome::Win(Player::Zero))), (7, None)] {
        assert_eq!(after(&format!("l-game:points={points}"), BLOCK).outcome(), outcome);
    }
}

#[test]
fn points_decide_at_the_limit_only_when_asked() {
    let outcome = |spec| after(spec, "c2+c3+c4+d4 stop").outcome();
    assert_eq!(outcome("l-game:points=20,max_turns=1"), Some(Outcome::Draw));
    assert_eq!(outcome("l-game:points=20,max_turns=1,at_limit=score"), Some(Outcome::Win(Player::Zero)));
}
