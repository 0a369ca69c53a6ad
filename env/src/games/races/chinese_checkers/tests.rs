use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::games::study::{Study, options};
use crate::{Cell, Outcome, Rules};

fn game(spec: &str) -> ChineseCheckers {
    ChineseCheckers::new(&options(spec))
}

fn study(red: &str, blue: &str) -> Study<ChineseCheckers> {
    let holes = |names| GRID.named::<5>(names).into_iter().map(|cell| hole_at(cell).unwrap()).collect();
    Study::new(game("chinese-checkers"), State { pieces: [holes(red), holes(blue)], mover: Player::Zero })
}

/// Some pieces anywhere on the star, with Red to move.
fn scattered(game: &ChineseCheckers, each: usize, rng: &mut Rng) -> State {
    let mut holes: Vec<Hole> = game.board.into_iter().collect();
    rng.shuffle(&mut holes);
    let pieces = [0, each].map(|first| holes[first..][..each].iter().copied().collect());
    State { pieces, mover: Player::Zero }
}

/// The moves of the piece on `from`, found hole by hole.
fn plain_moves(from: Cell, others: &BTreeSet<Cell>) -> BTreeSet<Cell> {
    let open = |cell: &Cell| hole_at(*cell).is_some() && !others.contains(cell);
    let (mut ends, mut pending) = (BTreeSet::from([from]), vec![from]);
    while let Some(cell) = pending.pop() {
        for way in HEXAGONAL {
            let over = GRID.neighbour(cell, way).filter(|over| others.contains(over));
            let end = over.and_then(|over| GRID.neighbour(over, way)).filter(open);
            pending.extend(end.filter(|&end| ends.insert(end)));
        }
    }
    ends.remove(&from);
    ends.extend(HEXAGONAL.into_iter().filter_map(|way| GRID.neighbour(from, way)).filter(open));
    ends
}

#[test]
fn the_star_has_121_holes_and_camps_of_10_or_15() {
    for pieces in [10, 15] {
        let game = game(&format!("chinese-checkers:pieces={pieces}"));
        assert_eq!((game.board.len(), game.camps.map(|camp| camp.len())), (121, [pieces; 2]));
    }
}

#[test]
fn the_moves_are_those_found_hole_by_hole() {
    let (game, mut rng) = (game("chinese-checkers"), Rng::with_seed(1));
    for round in 0..400 {
        let state = scattered(&game, 10 + round % 40, &mut rng);
        let mut expected = Vec::new();
        for from in cells_of(state.pieces[0]) {
            let others = cells_of(state.occupied()).filter(|&cell| cell != from).collect();
            expected.extend(plain_moves(from, &others).into_iter().map(|to| game.moves.action(from, to)));
        }
        let mut legal = Vec::new();
        game.legal(&state, &mut legal);
        legal.sort_unstable();
        expected.sort_unstable();
        assert_eq!(legal, expected, "{state:?}");
    }
}

#[test]
fn random_actions_are_uniform_over_the_legal_ones() {
    const DRAWS_EACH: usize = 400;
    let (game, mut rng) = (game("chinese-checkers"), Rng::with_seed(2));
    for state in [game.start(), scattered(&game, 10, &mut rng), scattered(&game, 15, &mut rng)] {
        let (mut legal, mut counts) = (Vec::new(), BTreeMap::new());
        game.legal(&state, &mut legal);
        legal.sort_unstable();
        for _ in 0..legal.len() * DRAWS_EACH {
            *counts.entry(game.random_action(&state, &mut rng, &mut Vec::new())).or_insert(0.0) += 1.0;
        }
        assert_eq!(counts.keys().copied().collect::<Vec<_>>(), legal);
        let (expected, freedom) = (DRAWS_EACH as f64, legal.len() as f64 - 1.0);
        let chi_squared: f64 = counts.values().map(|count: &f64| (count - expected).powi(2) / expected).sum();
        assert!(chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(), "{chi_squared} with {freedom} degrees");
    }
}

#[test]
fn a_chain_turns_over_either_colour_and_never_ends_where_it_began() {
    let legal = study("i9 j9", "j10 i10").legal();
    let of_i9: Vec<&str> = legal.split(' ').filter_map(|token| token.strip_prefix("i9-")).collect();
    assert_eq!(of_i9, ["h10", "h9", "i11", "i8", "j8", "k9"]);
}

#[test]
fn filling_the_other_camp_wins() {
    let mut study = study("e17 e16 f16 e15 f15 g15 e14 f14 g14 h13", "i9");
    assert_eq!(study.play("h13-h14"), Flow::win(Player::Zero));
}

#[test]
fn a_player_who_can_neither_step_nor_hop_loses() {
    assert_eq!(study("l2 m2 k3 m4", "m1").play("m4-m3"), Flow::win(Player::Zero));
    assert_eq!(study("l2 m2 k3 m4", "m1").play("m4-m5"), Flow::NextTurn);
}

#[test]
fn the_ranks_advanced_decide_at_the_limit_unless_it_is_a_draw() {
    for (at_limit, outcome) in [("score", Outcome::Win(Player::One)), ("draw", Outcome::Draw)] {
        let rules = Rules::parse(&format!("chinese-checkers:max_turns=2,at_limit={at_limit}")).unwrap();
        let position = rules.after(["k4-k5", "g15-g13"]).unwrap();
        assert_eq!((position.score(), position.outcome()), ([1, 2], Some(outcome)));
    }
}
