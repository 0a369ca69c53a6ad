use super::*;
use crate::games::study::Study;
use crate::{Rng, Rules};

fn opening(files: usize, ranks: usize) -> Study<Konane<7>> {
    Study::from_start(Konane::new(Grid::new(files, ranks)))
}

fn study(black: &str, white: &str) -> Study<Konane<1>> {
    let grid = Grid::square(8);
    let pieces = [grid.named(black), grid.named(white)];
    Study::new(Konane::new(grid), State { pieces, mover: Player::Zero, phase: Phase::Jumping })
}

#[test]
fn black_opens_in_the_centre_beside_it_or_in_a_corner() {
    assert_eq!(opening(8, 8).legal(), "xa8 xc4 xd3 xd5 xe4 xe6 xf5 xh1");
    assert_eq!(opening(5, 4).legal(), "xa4 xb3 xc2 xc4 xd3 xe4");
}

#[test]
fn white_answers_next_to_the_gap_and_from_the_centre_if_the_gap_is_beside_it() {
    for (first, answers) in [("xd5", "xc5 xd4 xd6 xe5"), ("xc4", "xd4"), ("xa8", "xa7 xb8")] {
        let mut study = opening(8, 8);
        study.play(first);
        assert_eq!(study.legal(), answers);
    }
}

#[test]
fn a_piece_jumps_on_in_one_direction_only_and_may_end_early() {
    let mut study = study("a2", "a3 a5 b4");
    assert_eq!(study.legal(), "a2-a4 a2-a6");
    study.play("a2-a6");
    assert_eq!(study.state.pieces[1], Grid::square(8).named("b4"));
}

#[test]
fn a_player_with_no_jump_loses() {
    assert_eq!(study("a2", "a3 h8 f8").play("a2-a4"), Flow::win(Player::Zero));
}

#[test]
fn an_odd_number_of_cells_is_refused() {
    let error = Rules::parse("konane:files=5,ranks=7").unwrap_err().to_string();
    assert!(error.contains("make `files` or `ranks` even"), "{error}");
}

#[test]
fn the_jumps_are_those_found_cell_by_cell_on_boards_of_every_shape() {
    let mut rng = Rng::with_seed(1);
    for (files, ranks) in [(4, 4), (4, 20), (20, 4), (5, 4), (19, 20), (20, 20)] {
        let mut study = opening(files, ranks);
        let grid = study.game.grid;
        while study.play(rng.choice(study.legal().split(' ').collect::<Vec<_>>()).unwrap()) == Flow::NextTurn {
            let State { pieces, mover, phase } = study.state;
            let mut expected = Vec::new();
            for (from, way) in pieces[mover.index()].into_iter().flat_map(|from| ORTHOGONAL.map(|way| (from, way))) {
                let ray: Vec<Cell> = grid.ray(from, way).collect();
                let open = |pair: &&[Cell]| {
                    pieces[mover.other().index()].contains(pair[0]) && !(pieces[0] | pieces[1]).contains(pair[1])
                };
                let ends = ray.chunks_exact(2).take_while(open);
                expected.extend(ends.map(|pair| format!("{}-{}", grid.name(from), grid.name(pair[1]))));
            }
            expected.sort();
            assert!(phase != Phase::Jumping || study.legal() == expected.join(" "), "{:?}", study.state);
        }
    }
}
