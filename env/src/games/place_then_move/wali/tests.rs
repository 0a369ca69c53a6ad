use super::*;
use crate::games::study::{Study, options};
use crate::geometry::ORTHOGONAL;
use crate::{Outcome, Rng, Rules};

fn study(white: &str, black: &str, in_hand: [u8; 2]) -> Study<Wali> {
    let game = Wali::new(&options("wali"));
    let state = State { pieces: [GRID.named(white), GRID.named(black)], in_hand, ..game.start() };
    Study::new(game, state)
}

fn moving(white: &str, black: &str) -> Study<Wali> {
    study(white, black, [0, 0])
}

#[test]
fn no_row_of_three_may_be_placed() {
    let legal = study("a1 b1 d3 d5 e2 f2", "", [6, 6]).legal();
    let barred: Vec<String> = GRID.cells().map(|cell| GRID.name(cell)).filter(|name| !legal.contains(name)).collect();
    assert_eq!(barred.join(" "), "a1 b1 c1 d2 e2 f2 d3 d4 d5");
}

#[test]
fn a_piece_with_nowhere_to_go_stays_out_and_is_no_capture() {
    let mut study = study("a1 b1 a2 b2 d1 d2 e2 a4 b4 d4 e4", "e1 f1 c3 e3 f3 a5 b5 d5 e5 f5 c5", [1, 1]);
    assert_eq!(study.legal(), "pass");
    study.play("pass c1");
    assert!(!study.state.placing());
    assert_eq!((study.state.pieces.map(|pieces| pieces.len()), study.state.captured), ([11, 12], [0, 0]));
}

#[test]
fn a_row_of_three_takes_a_piece_and_may_be_made_again() {
    let mut study = moving("a1 b1 c2", "a5 b5 d5 e5 f3");
    assert_eq!(study.play("c2-c1"), Flow::SameTurn);
    assert_eq!(study.legal(), "xa5 xb5 xd5 xe5 xf3");
    assert_eq!(study.play("xa5"), Flow::NextTurn);
    assert_eq!(study.play("f3-f2 c1-c2 f2-f3 c2-c1"), Flow::SameTurn);
}

#[test]
fn two_rows_take_two_pieces() {
    let mut study = moving("a1 b1 c2 c3 d1", "a5 b5 d5 e5 f3");
    assert_eq!([study.play("d1-c1 xa5"), study.play("xb5")], [Flow::SameTurn, Flow::NextTurn]);
    assert_eq!(study.state.captured, [2, 0]);
}

#[test]
fn a_row_of_four_takes_nothing_and_nor_does_leaving_it() {
    let mut study = moving("a1 b1 c1 d2", "a5 b5 f3");
    assert_eq!([study.play("d2-d1"), study.play("f3-f2 d1-d2")], [Flow::NextTurn; 2]);
}

#[test]
fn being_down_to_two_loses_even_between_two_removals() {
    assert_eq!(moving("a1 b1 c2 c3 d1", "a5 b5 f3").play("d1-c1 xa5"), Flow::win(Player::Zero));
}

#[test]
fn a_player_who_cannot_move_passes() {
    let mut study = moving("a1 a2 b1", "a3 b2 c1");
    assert_eq!(study.legal(), "pass");
    assert_eq!(study.play("pass"), Flow::NextTurn);
}

#[test]
fn captures_decide_at_the_limit_only_when_asked() {
    let steps = "a1 a5 b1 b5 c2 d5 e1 e5 f1 a4 a2 b4 e2 d4 f2 e4 b3 f3 d3 c3 c5 c1 f5 d1 c2-b2 xa5";
    let outcome = |spec| Rules::parse(spec).unwrap().after(steps.split(' ')).unwrap().outcome();
    assert_eq!(outcome("wali:max_turns=25"), Some(Outcome::Draw));
    assert_eq!(outcome("wali:max_turns=25,at_limit=score"), Some(Outcome::Win(Player::Zero)));
}

#[test]
fn capturing_cells_are_those_found_by_trying_each_slide() {
    let (mut rng, neighbours) = (Rng::with_seed(1), GRID.neighbours::<1>(&ORTHOGONAL));
    for _ in 0..500 {
        let pieces = CellSet([rng.u64(..) & CELLS]);
        let captures = |from: Cell, to: Cell| {
            let run = |way| GRID.ray(to, way).take_while(|&cell| cell != from && pieces.contains(cell)).count();
            run((1, 0)) + run((-1, 0)) == 2 || run((0, 1)) + run((0, -1)) == 2
        };
        let tried = GRID.cells().filter(|&to| (neighbours[to] & pieces).into_iter().any(|from| captures(from, to)));
        assert_eq!(capturing_cells(pieces) - pieces, tried.collect::<CellSet>() - pieces);
    }
}
