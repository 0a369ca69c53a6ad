//! Each solver against brute force, which plays real positions and so leaves the limits to the referee.

mod endgames;
mod maze;

use std::collections::HashMap;

use tavola_env::{Action, Actor, Outcome, Player, Position, Rng, Rules};

use super::judge::{Judge, children};
use super::proof::Prover;
use super::table::Table;
use super::{Solver, SolverBudget};

const WIN: i32 = 10_000;

/// Plain minimax, with no memory and no pruning. A win for player 0 is [`WIN`] less the turn on which it comes.
fn minimax(position: &Position) -> i32 {
    let values = children(position).map(|(_, child)| minimax(&child));
    match (position.outcome(), position.actor()) {
        (Some(end), _) => end.value_for(Player::Zero).0 as i32 * (WIN - position.turns() as i32),
        (None, Actor::Player(Player::Zero)) => values.max().unwrap(),
        (None, _) => values.min().unwrap(),
    }
}

/// The least and the most that player 0 can expect, looking `turns` ahead. For games without repetition.
fn expectimax(position: &Position, turns: u32, known: &mut HashMap<(u64, u32), [f64; 2]>) -> [f64; 2] {
    let key = (position.key(), turns);
    match position.outcome() {
        Some(end) => return [end.value_for(Player::Zero).0.into(); 2],
        None if turns == 0 => return [-1.0, 1.0],
        None if known.contains_key(&key) => return known[&key],
        None => {}
    }
    let ahead = |(action, child): (Action, Position)| {
        (action, expectimax(&child, turns - (child.turns() - position.turns()), known))
    };
    let steps: Vec<_> = children(position).map(ahead).collect();
    let bounds = [0, 1].map(|side| match position.actor() {
        Actor::Player(Player::Zero) => steps.iter().map(|step| step.1[side]).fold(-1.0, f64::max),
        Actor::Player(Player::One) => steps.iter().map(|step| step.1[side]).fold(1.0, f64::min),
        _ => steps.iter().map(|(throw, bounds)| position.odds(*throw) * bounds[side]).sum(),
    });
    known.extend((position.actor() == Actor::Chance).then_some((key, bounds)));
    bounds
}

/// The positions of a random game, but for its end.
fn random_game(rules: &Rules, seed: usize) -> Vec<Position> {
    let mut rng = Rng::with_seed(seed as u64);
    let next = |position: &Position| {
        let mut next = position.clone();
        next.play(position.random_action(&mut rng, &mut Vec::new()));
        next.outcome().is_none().then_some(next)
    };
    std::iter::successors(Some(rules.start()), next).collect()
}

fn tireless() -> Prover {
    let mut prover = Prover::default();
    prover.nodes_left = usize::MAX;
    prover
}

/// Holds the search alone, and the table, to minimax: in the result, its turn, the steps' values and the best steps.
/// Gives how many of the results the limits have changed from the table's own.
fn check_against_minimax(rules: &Rules, positions: &[Position]) -> usize {
    let table = Table::build(&rules.start(), 1_000_000, &|| false).unwrap();
    let (mut provers, mut changed) = ([tireless(), tireless()], 0);
    for position in positions {
        let mover = position.actor().player().unwrap();
        let sign = Outcome::Win(mover).value_for(Player::Zero).0 as i32;
        let steps: Vec<_> = children(position).map(|(action, child)| (action, sign * minimax(&child))).collect();
        let value = steps.iter().map(|step| step.1).max().unwrap();
        let turns = (value != 0).then(|| (WIN - value.abs()) as u32 - position.turns());
        let best: Vec<Action> = steps.iter().filter(|step| step.1 == value).map(|step| step.0).collect();
        let values: Vec<_> = steps.iter().map(|&(action, value)| (action, f64::from(value.signum()))).collect();
        for (table, prover) in [None, Some(&table)].into_iter().zip(&mut provers) {
            let place = format!("{position:?}, with a table: {}", table.is_some());
            let mut judge = Judge { table, prover, stop: &|| false };
            let (found, solution) = judge.best_by_result(position, mover).unwrap();
            assert_eq!((solution.value, solution.turns), (f64::from(sign * value.signum()), turns), "{place}");
            assert_eq!(found, best, "{place}");
            assert_eq!(judge.values(position, mover).unwrap(), values, "{place}");
        }
        let key = position.states().canonical_key(0);
        let distance = Player::BOTH.map(|player| table.distance(key, player).unwrap()).into_iter().min();
        changed += usize::from(distance.filter(|&turns| turns <= super::turns_left(position)) != turns);
    }
    changed
}

#[test]
fn search_and_table_agree_with_minimax_in_small_games() {
    for (spec, first) in [
        ("hex:size=3", 0),
        ("hex:size=3,swap=true", 1),
        ("othello:size=4", 0),
        ("reversi:size=4", 5),
        ("konane:files=4,ranks=4", 0),
        ("trippples:max_turns=13", 4),
    ] {
        let rules = Rules::parse(spec).unwrap();
        let positions = (0..6).flat_map(|seed| random_game(&rules, seed).into_iter().skip(first + seed.min(2)));
        check_against_minimax(&rules, &positions.collect::<Vec<_>>());
    }
}

#[test]
fn search_and_table_agree_with_minimax_under_every_kind_of_limit() {
    for repeats in ["freely", "exactly", "twins"] {
        for at_limit in ["draw", "score"] {
            let check = |seed| {
                let rules = maze::rules(seed, &format!("repeats={repeats},at_limit={at_limit},max_turns=11"));
                let late = |game| random_game(&rules, game).into_iter().skip(if game == 0 { 0 } else { 3 });
                check_against_minimax(&rules, &(0..6).flat_map(late).collect::<Vec<_>>())
            };
            let changed: usize = (0..150).map(check).sum();
            // The turn limit alone leaves a table exact, and each other rule is really put to the test.
            assert_eq!(changed == 0, (repeats, at_limit) == ("freely", "draw"), "{repeats}, {at_limit}");
        }
    }
}

#[test]
fn search_agrees_with_minimax_late_in_large_games() {
    for (spec, last) in [("quarto", 7), ("othello", 8), ("knight-chase", 3), ("fanorona:max_turns=4", 3)] {
        let rules = Rules::parse(spec).unwrap();
        let mut solver = Solver::new(&rules, SolverBudget::default(), None);
        let longest = (0..200).map(|seed| random_game(&rules, seed)).max_by_key(Vec::len).unwrap();
        for position in longest.iter().rev().take(last) {
            let (value, solution) = (minimax(position), solver.solve(position, &|| false).unwrap());
            assert_eq!(solution.value, f64::from(value.signum()), "{position:?}");
            assert_eq!(solution.turns, (value != 0).then(|| (WIN - value.abs()) as u32 - position.turns()));
        }
    }
}

#[test]
fn value_iteration_agrees_with_expectimax_at_any_distance_from_the_limit() {
    let limits = ["max_turns=7", "max_turns=9,at_limit=score"];
    let mazes = (0..100).flat_map(|seed| limits.map(|limit| maze::rules(seed, &format!("dice=true,{limit}"))));
    let pulucs = ["max_turns=12", "max_turns=150"].map(|limit| format!("puluc:pieces=1,{limit}"));
    for rules in mazes.chain(pulucs.map(|spec| Rules::parse(&spec).unwrap())) {
        let (mut solver, mut known) = (Solver::new(&rules, SolverBudget::default(), None), HashMap::new());
        let mut exact = |position: &Position| expectimax(position, super::turns_left(position), &mut known)[0];
        for position in (0..3).flat_map(|seed| random_game(&rules, seed)) {
            assert!(
                (solver.solve(&position, &|| false).unwrap().value - exact(&position)).abs() < 1e-7,
                "{position:?}"
            );
            let Some(mover) = position.actor().player() else { continue };
            let sign = f64::from(Outcome::Win(mover).value_for(Player::Zero).0);
            for ((_, value), (_, child)) in
                solver.values(&position, &|| false).unwrap().into_iter().zip(children(&position))
            {
                assert!((value - sign * exact(&child)).abs() < 1e-7, "{position:?}");
            }
        }
    }
}

#[test]
#[ignore = "a second method for the manual's table"]
fn expectimax_bounds_close_on_the_value_of_puluc() {
    for (pieces, turns) in [(1, 300), (2, 250)] {
        let rules = Rules::parse(&format!("puluc:pieces={pieces}")).unwrap();
        let value = Solver::new(&rules, SolverBudget::default(), None).solve(&rules.start(), &|| false).unwrap().value;
        let [low, high] = expectimax(&rules.start(), turns, &mut HashMap::new());
        println!("{}: {value} against {low} to {high}", rules.spec());
        assert!(low - 1e-9 <= value && value <= high + 1e-9 && high - low < 1e-6);
    }
}

#[test]
#[ignore = "a second method for the manual's table"]
fn search_alone_and_retrograde_analysis_alone_give_the_same_values() {
    let games = ["l-game", "trippples", "columns-and-rows", "hex:size=4", "othello:size=4", "reversi:size=4"];
    for spec in games.into_iter().chain(["konane:files=4,ranks=4"]) {
        let start = Rules::parse(spec).unwrap().start();
        let table = Table::build(&start, SolverBudget::default().table, &|| false).unwrap();
        let solve = |table| Judge { table, prover: &mut tireless(), stop: &|| false }.solve(&start).unwrap();
        let (searched, tabled) = (solve(None), solve(Some(&table)));
        println!("{spec}: {tabled:?}");
        assert_eq!((searched.outcome, searched.turns), (tabled.outcome, tabled.turns), "{spec}");
    }
}
