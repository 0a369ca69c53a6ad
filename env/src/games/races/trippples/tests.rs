use super::*;
use crate::games::study::Study;
use crate::{Cause, Outcome, Position, Rng, Rules};

fn after(spec: &str, steps: &str) -> Position {
    Rules::parse(spec).unwrap().after(steps.split_whitespace()).unwrap()
}

/// A position with Red to move, on tiles that show only the given directions.
fn worked(red: (&str, &[u8]), blue: (&str, &[u8])) -> Study<Trippples<0>> {
    let mut game = Trippples::new(Tiling::fixed(), Limits::NONE);
    for (cell, ways) in [red, blue] {
        game.tiling.arrows[GRID.at(cell)] = ways.iter().map(|way| 1 << way).sum();
    }
    let state = State { pieces: [red, blue].map(|(cell, _)| GRID.at(cell) as u8), ..game.start() };
    Study::new(game, state)
}

#[test]
fn the_fixed_layout_takes_every_37th_tile() {
    let ways = |cell| directions(Tiling::fixed().arrows[GRID.at(cell)]).collect::<Vec<_>>();
    assert_eq!([ways("b1"), ways("c1"), ways("d1")], [[0, 1, 2], [2, 3, 5], [0, 5, 6]]);
}

#[test]
fn a_piece_follows_the_tile_under_the_other() {
    assert_eq!(after("trippples", "").legal_tokens(), ["a1-b1", "a1-a2", "a1-b2"]);
    assert_eq!(after("trippples", "a1-b1").legal_tokens(), ["h1-h2"]);
}

#[test]
fn blanks_the_other_piece_and_foreign_corners_are_closed() {
    let study = worked(("c4", &[0, 1, 2]), ("c5", &[0, 2, 4]));
    assert_eq!(study.legal(), "c4-c3");
    for (red, ways, only) in [("b2", [5, 6], "b2-a2"), ("g2", [3, 6], "g2-f2"), ("b7", [7, 6], "b7-a7")] {
        let study = worked((red, &[0]), ("f6", &ways));
        assert_eq!(study.legal(), only);
    }
}

#[test]
fn reaching_the_goal_wins() {
    let mut study = worked(("g7", &[0]), ("c2", &[1]));
    assert_eq!(study.legal(), "g7-h8");
    assert_eq!(study.play("g7-h8"), Flow::win(Player::Zero));
}

#[test]
fn after_a_pass_the_other_follows_their_own_tile() {
    let mut study = worked(("a4", &[0, 1, 2]), ("g4", &[5, 6, 7]));
    assert_eq!(study.legal(), "pass");
    assert_eq!(study.play("pass"), Flow::NextTurn);
    assert_eq!(study.legal(), "g4-f3 g4-f4 g4-f5");
    let Study { game, state, .. } = study;
    assert_eq!(game.repetition_key(&state), game.repetition_key(&State { passed: false, ..state }));
}

#[test]
fn two_passes_in_a_row_draw() {
    let mut study = worked(("a4", &[0, 1, 2]), ("a6", &[5, 6, 7]));
    study.play("pass");
    assert_eq!(study.legal(), "pass");
    assert_eq!(study.play("pass"), Flow::DRAW);
}

#[test]
fn the_deal_belongs_to_the_first_turn() {
    for (layout, throws) in [("dealt", 56), ("loose", 60)] {
        let mut position = after(&format!("trippples:layout={layout},max_turns=1"), "");
        let (_, steps) = position.play_out(&mut Rng::with_seed(1), &mut Vec::new());
        assert_eq!((steps, position.cause()), (throws + 1, Some(Cause::TurnLimit)));
        assert_eq!(position.outcome(), Some(Outcome::Draw));
    }
}

#[test]
fn a_blank_is_as_likely_as_the_number_left() {
    let position = after("trippples:layout=loose", "blank tile3");
    let odds = |token| position.action(token).ok().map(|throw| position.odds(throw));
    assert_eq!([odds("blank"), odds("tile0"), odds("tile3")], [Some(3.0 / 58.0), Some(1.0 / 58.0), None]);
    assert!(after("trippples:layout=loose", "blank blank blank blank").action("blank").is_err());
    assert!(after("trippples:layout=dealt", "").action("blank").is_err());
}

#[test]
fn blue_sees_a_mirrored_board_as_red_sees_the_board() {
    let game = Trippples::<1>::new(Tiling::fixed(), Limits::NONE);
    let (view, layout) = (game.second_view().unwrap(), game.layout());
    let red = State { pieces: [GRID.at("c3") as u8, GRID.at("g6") as u8], ..game.start() };
    let mut blue = State { pieces: [GRID.at("b6") as u8, GRID.at("f3") as u8], mover: Player::One, ..red };
    for cell in GRID.cells() {
        let mirror = |way: usize| ADJACENT.iter().position(|&(x, y)| (-x, y) == ADJACENT[way]).unwrap();
        blue.dealt[0].arrows[view.cell(cell)] = directions(game.tiling.arrows[cell]).map(|w| 1 << mirror(w)).sum();
    }
    let encoding =
        crate::Encoding::new(layout.clone(), layout.globals.len(), game.steps(), Some(view), Box::new(Vec::new));
    let [seen_by_red, seen_by_blue] = [red, blue].map(|state| {
        let (mut features, mut actions) = (Features::default(), Vec::new());
        features.begin(GRID.len(), layout.planes.len());
        game.observe(&state, state.mover, &mut features);
        encoding.view(state.mover).inspect(|view| features.relabel(&view.features));
        let mut tensor = vec![0.0; encoding.shape().iter().product()];
        encoding.write_dense(features.active(), &mut tensor);
        game.legal(&state, &mut actions);
        (
            tensor,
            actions
                .iter()
                .map(|&action| encoding.turned(state.mover, action))
                .collect::<std::collections::BTreeSet<_>>(),
        )
    });
    assert_eq!(seen_by_red, seen_by_blue);
}
