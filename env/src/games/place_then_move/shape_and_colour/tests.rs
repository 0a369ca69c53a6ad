use super::*;
use crate::games::study::{Study, options};
use crate::{Cause, Rules};

const COLOUR_WINS: Flow = Flow::win(Player::Zero);
const SHAPE_WINS: Flow = Flow::win(Player::One);

fn study() -> Study<ShapeAndColour> {
    Study::from_start(ShapeAndColour::new(&options("shape-and-colour")))
}

#[test]
fn a_line_of_one_colour_wins_for_colour_whoever_made_it() {
    assert_eq!(study().play("a1:circle b2:square c3:circle d4:square"), COLOUR_WINS);
}

#[test]
fn a_line_of_one_shape_wins_for_shape_whoever_made_it() {
    assert_eq!(study().play("a1:square a2:square a3:square d4:circle a4:square"), SHAPE_WINS);
}

#[test]
fn the_mover_loses_when_both_have_a_line() {
    assert_eq!(study().play("a1:circle a3:circle b1:circle b4:circle c1:circle d3:square d1:circle"), SHAPE_WINS);
    let shapes_own = "a3:circle a1:circle b4:circle b1:circle d3:square c1:circle c4:square d1:circle";
    assert_eq!(study().play(shapes_own), COLOUR_WINS);
}

#[test]
fn turning_a_piece_over_changes_its_shape_and_its_colour() {
    let mut study = study();
    assert_eq!(study.play("a1:square b1:square c1:circle d1:square"), Flow::NextTurn);
    assert!(study.legal().contains("a1:flip") && !study.legal().contains("b1:flip"));
    assert_eq!(study.play("a1:flip"), COLOUR_WINS);
}

#[test]
fn a_player_with_eight_on_the_board_can_only_turn_them_over() {
    let mut study = study();
    study.state.pieces[0] = GRID.named("a1 b1 c1 a2 b2 c2 a3 b3");
    assert_eq!(study.legal(), "a1:flip a2:flip a3:flip b1:flip b2:flip b3:flip c1:flip c2:flip");
}

#[test]
fn repetition_and_the_turn_limit_draw() {
    let cause = |spec, flips| {
        let steps = ["a1:circle", "b1:circle"].iter().chain(["a1:flip", "b1:flip"].iter().cycle().take(flips));
        Rules::parse(spec).unwrap().after(steps).unwrap().cause()
    };
    assert_eq!([7, 8].map(|flips| cause("shape-and-colour", flips)), [None, Some(Cause::Repetition)]);
    assert_eq!(cause("shape-and-colour:max_turns=3", 1), Some(Cause::TurnLimit));
}

#[test]
fn there_are_64_symmetries() {
    assert_eq!(study().game.symmetries().len(), 64);
}
