use super::super::worked::*;
use super::*;
use crate::Outcome;

#[test]
fn a_piece_goes_within_a_rooks_move_of_the_last() {
    assert_eq!(after("columns-and-rows", "").legal().len(), 25);
    assert_eq!(legal(&after("columns-and-rows", "c3")), "a3 b3 c1 c2 c4 c5 d3 e3");
    assert_eq!(legal(&after("columns-and-rows", "c3 c2 b2 b3")), "a3 b4 b5");
}

#[test]
fn the_moves_are_those_found_by_walking_from_the_last_piece() {
    for size in [5, 6, 8] {
        let (grid, mut rng) = (Grid::square(size), Rng::with_seed(1));
        for _ in 0..100 {
            let (mut position, mut filled) = (after(&format!("columns-and-rows:size={size}"), ""), Vec::new());
            while let Some(action) = rng.choice(position.legal()) {
                let last = Cell::from(action);
                position.play(action);
                filled.push(last);
                let open = |way| grid.ray(last, way).take_while(|cell| !filled.contains(cell));
                let walked: CellSet =
                    ORTHOGONAL.into_iter().flat_map(open).filter(|_| filled.len() < size * size / 2 * 2).collect();
                assert_eq!(CellSet::from_iter(position.legal().into_iter().map(Cell::from)), walked);
            }
        }
    }
}

#[test]
fn a_player_with_nowhere_to_place_loses() {
    let before = after("columns-and-rows", "b1 b2 a2");
    assert_eq!(marked(&before, Player::One, "winning moves"), "a1");
    assert_eq!(after("columns-and-rows", "b1 b2 a2 a1").outcome(), Some(Outcome::Win(Player::One)));
}

#[test]
fn black_runs_out_of_pieces_with_a_cell_still_in_line() {
    let snake = "a1 b1 c1 d1 e1 e2 d2 c2 b2 a2 a3 b3 c3 d3 e3 e4 d4 c4 b4 a4 a5 b5 c5";
    assert_eq!(marked(&after("columns-and-rows", snake), Player::One, "winning moves"), "d5 e5");
    assert_eq!(after("columns-and-rows", &format!("{snake} d5")).outcome(), Some(Outcome::Win(Player::One)));
}

#[test]
fn positions_that_differ_only_in_colours_have_one_key() {
    let [one, other] = ["a1 c1 b1 b2", "c1 a1 b1 b2"].map(|steps| after("columns-and-rows", steps));
    assert_ne!(owners(&one), owners(&other));
    assert_eq!(one.key(), other.key());
}

#[test]
fn random_steps_are_uniform() {
    ["columns-and-rows", "columns-and-rows:size=8"].into_iter().for_each(draws_as_from_the_list);
}
