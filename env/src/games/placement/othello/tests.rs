use super::super::worked::*;
use super::*;
use crate::games::study::Study;
use crate::geometry::{ADJACENT, Cell};

fn study(reversi: bool, black: &str, white: &str) -> Study<Othello<8>> {
    let discs = [black, white].map(|names| Othello::<8>::GRID.named(names));
    Study::new(
        Othello { reversi },
        State { discs, moves: Othello::<8>::moves(discs, Player::Zero), mover: Player::Zero },
    )
}

#[test]
fn perft_matches_the_published_counts() {
    let counts = [4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288];
    assert_eq!(Vec::from_iter((1..=9).map(|depth| after("othello", "").perft(depth))), counts);
}

#[test]
fn every_size_starts_with_the_same_centre() {
    for (size, black, white) in [(8, "d5 e4", "d4 e5"), (6, "c4 d3", "c3 d4"), (4, "b3 c2", "b2 c3")] {
        let start = after(&format!("othello:size={size}"), "");
        assert_eq!([black, white], ["own discs", "enemy discs"].map(|plane| marked(&start, Player::Zero, plane)));
    }
}

#[test]
fn a_player_with_no_move_passes_in_othello_and_ends_reversi() {
    let (black, white) = ("a1 a8 d4 d5 e4 e5", "b1 b8");
    let mut othello = study(false, black, white);
    assert_eq!((othello.play("c1"), othello.legal()), (Flow::NextTurn, "pass".into()));
    assert_eq!((othello.play("pass"), othello.legal()), (Flow::NextTurn, "c8".into()));
    assert_eq!(othello.play("c8"), Flow::win(Player::Zero));
    assert_eq!(study(true, black, white).play("c1"), Flow::win(Player::Zero));
}

#[test]
fn the_discs_decide_reversi_and_not_who_is_stuck() {
    assert_eq!(study(true, "a1", "b1 d4 d5 e4 e5").play("c1"), Flow::win(Player::One));
    assert_eq!(study(true, "a1 h8", "b1 d4 d5 e4 e5").play("c1"), Flow::DRAW);
}

#[test]
fn the_shortest_game_ends_without_a_pass() {
    let end = after("othello", "e6 f4 e3 f6 g5 d6 e7 f5 c5");
    assert_eq!((end.outcome(), end.score()), (Some(Outcome::Win(Player::Zero)), [13, 0]));
}

#[test]
fn reversi_first_fills_the_centre_and_flips_nothing() {
    assert_eq!(legal(&after("reversi", "")), "d4 d5 e4 e5");
    assert_eq!(legal(&after("reversi:size=4", "b2 c3")), "b3 c2");
    let filled = after("reversi", "d4 d5 e4 e5");
    assert_eq!((filled.score(), legal(&filled)), ([2, 2], "c6 d6 e6 f6".into()));
}

#[test]
fn moves_and_flips_are_those_found_by_walking_each_line() {
    for spec in ["othello", "othello:size=6", "othello:size=4"] {
        in_random_games(spec, 10, |position, mover| {
            let (grid, before) = (position.rules().encoding().layout().grid, owners(position));
            let closed = |cell: Cell, way| {
                let run: Vec<Cell> = grid.ray(cell, way).take_while(|&on| before[on] == Some(mover.other())).collect();
                if grid.ray(cell, way).nth(run.len()).is_some_and(|end| before[end] == Some(mover)) {
                    run
                } else {
                    vec![]
                }
            };
            for cell in grid.cells().filter(|&cell| before[cell].is_none()) {
                let flips: Vec<Cell> = ADJACENT.into_iter().flat_map(|way| closed(cell, way)).collect();
                let (mut next, mut expected) = (position.clone(), before.clone());
                assert_eq!(next.legal().contains(&(cell as Action)), !flips.is_empty());
                if !flips.is_empty() {
                    next.play(cell as Action);
                    flips.into_iter().chain([cell]).for_each(|turned| expected[turned] = Some(mover));
                    assert_eq!(owners(&next), expected);
                }
            }
        });
    }
}

#[test]
fn random_steps_are_uniform() {
    ["othello", "othello:size=4", "reversi:size=6"].into_iter().for_each(draws_as_from_the_list);
}
