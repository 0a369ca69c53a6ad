use super::super::worked::*;
use super::*;
use crate::{Outcome, Position, Rng};

#[test]
fn the_first_turn_only_gives_and_later_ones_place_then_give() {
    assert!(after("quarto", "").legal_tokens().iter().all(|token| token.starts_with("give")));
    let placed = after("quarto", "give3 b2");
    assert_eq!((placed.actor(), placed.turns(), placed.legal().len()), (Player::One.into(), 1, 15));
    assert!(placed.action("give3").is_err());
    assert_eq!(after("quarto", "give3 b2 give4").actor(), Player::Zero.into());
}

#[test]
fn the_placer_wins_with_four_that_share_or_all_lack_a_bit() {
    for [a, b, c, d] in [["a2", "b2", "c2", "d2"], ["c1", "c2", "c3", "c4"], ["a4", "b3", "c2", "d1"]] {
        let outcome = |[p, q, r, s]: [u8; 4]| {
            after("quarto", &format!("give{p} {a} give{q} {b} give{r} {c} give{s} {d}")).outcome()
        };
        assert_eq!(outcome([1, 3, 5, 15]), Some(Outcome::Win(Player::Zero)));
        assert_eq!(outcome([0, 3, 5, 6]), Some(Outcome::Win(Player::Zero)));
        assert_eq!(outcome([0, 3, 5, 14]), None);
    }
}

#[test]
fn a_block_wins_only_with_squares_and_never_across_the_edge() {
    let block = "give1 b2 give3 c2 give5 b3 give7 c3";
    assert_eq!(after("quarto", block).outcome(), None);
    assert_eq!(after("quarto:squares=true", block).outcome(), Some(Outcome::Win(Player::Zero)));
    assert_eq!(after("quarto:squares=true", "give1 d1 give3 a2 give5 d2 give7 a3").outcome(), None);
}

#[test]
fn only_a_full_board_is_drawn() {
    let (mut rng, mut draws) = (Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let mut position = after("quarto", "");
        if let (Outcome::Draw, steps) = position.play_out(&mut rng, &mut Vec::new()) {
            assert_eq!(steps, 32);
            draws += 1;
        }
    }
    assert!(draws > 0);
}

#[test]
fn the_symmetries_are_those_of_the_board_times_those_of_the_pieces() {
    assert_eq!(Quarto::new(false).symmetries().len(), 32 * 384);
    assert_eq!(Quarto::new(true).symmetries().len(), 8 * 384);
}

#[test]
fn the_features_agree_with_looking_ahead() {
    let losing_gifts = |position: &Position| steps_where(position, |given| !steps_where(given, is_won).is_empty());
    for spec in ["quarto", "quarto:squares=true"] {
        in_random_games(spec, 6, |position, mover| {
            if flagged(position, mover, "a piece is to be given") {
                let losing = losing_gifts(position);
                for piece in 0..PIECES {
                    let loses = losing.split(' ').any(|token| token == format!("give{piece}"));
                    assert_eq!(flagged(position, mover, &format!("piece {piece} loses if given")), loses);
                }
            } else {
                assert_eq!(marked(position, mover, "the piece in hand wins here"), steps_where(position, is_won));
                let trapped = |placed: &Position| placed.outcome().is_none() && losing_gifts(placed) == legal(placed);
                assert_eq!(
                    marked(position, mover, "placing here leaves no safe piece"),
                    steps_where(position, trapped)
                );
            }
        });
    }
}
