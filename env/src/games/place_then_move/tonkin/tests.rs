use super::*;
use crate::games::study::{Study, options};
use crate::{Cause, Outcome, Position, Rules};

/// All twenty pieces, placed without a line.
const PLACED: &str = "a13 a1 d13 d1 g13 g1 j13 j1 m10 m4 d10 d4 f10 f4 g10 g4 h10 h4 k9 k5";

fn after(spec: &str, steps: &str) -> Position {
    Rules::parse(spec).unwrap().after(steps.split_whitespace()).unwrap()
}

#[test]
fn there_are_45_points_on_24_straight_lines() {
    let game = Tonkin::new(&options("tonkin"));
    assert_eq!(after("tonkin", "").legal().len(), 45);
    assert_eq!([3, 5, 7].map(|points| game.lines.iter().filter(|line| line.len() == points).count()), [4, 14, 6]);
    let mut scene = game.scene(&game.start());
    for three in game.lines.iter().flat_map(|line| line.windows(3)) {
        let [a, b, c] = [0, 1, 2].map(|i| scene.spot(three[i]).at);
        assert_eq!((b[0] - a[0]) * (c[1] - b[1]), (b[1] - a[1]) * (c[0] - b[0]));
    }
}

#[test]
fn a_line_wins_while_placing() {
    assert_eq!(after("tonkin", "g7 a4 g10 b2 g13 d1").outcome(), Some(Outcome::Win(Player::One)));
}

#[test]
fn part_of_a_long_line_does_not_win() {
    assert_eq!(after("tonkin", "a1 a13 b2 d13 d4 g13 g7 j13 j10 m1 l12").outcome(), None);
}

#[test]
fn a_line_wins_while_moving() {
    assert_eq!(after("tonkin", &format!("{PLACED} k9-j10")).outcome(), Some(Outcome::Win(Player::Zero)));
}

#[test]
fn a_piece_moves_to_the_next_point_on_any_of_its_lines() {
    let mut moves = after("tonkin", PLACED).legal_tokens();
    moves.retain(|token| token.starts_with("k9"));
    moves.sort();
    assert_eq!(moves, ["k9-j10", "k9-j8", "k9-m7"]);
}

#[test]
fn a_player_shut_in_passes() {
    let game = Tonkin::new(&options("tonkin"));
    let cell = |name| game.points.iter().position(|&point| point == Some(NAMING.at(name))).unwrap();
    let pieces = ["a1 b2 a4 d1 c5 e3 d4 d6 f4 g4", "a7 g1 g7 d7 h4 m1 m4 m7 m10 m13"];
    let state = State { pieces: pieces.map(|names| names.split(' ').map(cell).collect()), mover: Player::Zero };
    let mut study = Study::new(game, state);
    assert_eq!(study.legal(), "pass");
    assert_eq!(study.play("pass"), Flow::NextTurn);
}

#[test]
fn repetition_and_the_turn_limit_draw() {
    let steps = format!("{PLACED} {}", "a13-a10 a1-a4 a10-a13 a4-a1 ".repeat(2));
    assert_eq!(after("tonkin", &steps).cause(), Some(Cause::Repetition));
    assert_eq!(after("tonkin:max_turns=20", PLACED).cause(), Some(Cause::TurnLimit));
}
