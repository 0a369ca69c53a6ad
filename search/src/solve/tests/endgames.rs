//! Othello's own solver against plain alpha-beta through the rules, and against the general search. The harness holds
//! it to minimax in positions that are smaller than these.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tavola_env::{EndgameBudget, Error, Goal, Player, Position, Rules};

use super::super::judge::{Judge, children};
use super::super::{Solution, Solver, SolverBudget};
use super::{random_game, tireless};

fn empties(position: &Position) -> i32 {
    position.rules().encoding().cell_count() as i32 - position.score().iter().sum::<i32>()
}

/// Positions of random games that get so far.
fn late(spec: &str, cells: i32) -> impl Iterator<Item = Position> {
    let rules = Rules::parse(spec).unwrap();
    (0..).filter_map(move |seed| random_game(&rules, seed).into_iter().find(|position| empties(position) == cells))
}

/// The margin for player 0, from the discs alone.
fn alpha_beta(position: &Position, [mut low, mut high]: [i32; 2], empties_count: bool) -> i32 {
    if position.outcome().is_some() {
        let lead = position.score()[0] - position.score()[1];
        return lead + if empties_count { lead.signum() * empties(position) } else { 0 };
    }
    let raises = position.actor() == Player::Zero.into();
    for (_, child) in children(position) {
        let value = alpha_beta(&child, [low, high], empties_count);
        (low, high) = if raises { (low.max(value), high) } else { (low, high.min(value)) };
        if low >= high {
            break;
        }
    }
    if raises { low } else { high }
}

#[test]
fn the_games_own_solver_agrees_with_alpha_beta_and_with_the_general_search() {
    for game in ["othello", "reversi"] {
        for (size, cells, count) in [(4, 12, 4), (4, 7, 30), (6, 10, 30), (6, 13, 2), (8, 9, 40), (8, 13, 2)] {
            for position in late(&format!("{game}:size={size}"), cells).take(count) {
                let mut judge = Judge { table: None, prover: &mut tireless(), stop: &|| false };
                let mover = position.actor().player().unwrap();
                let truth = judge.solve_by_rules(&position).unwrap();
                let margin = alpha_beta(&position, [-99, 99], game == "othello");
                let found = judge.solve(&position).unwrap();
                assert_eq!((found.outcome, found.turns, found.margin), (truth.outcome, truth.turns, Some(margin)));

                let (mut values, mut best) = (Vec::new(), Vec::new());
                for (action, child) in children(&position) {
                    let after = judge.solve_by_rules(&child).unwrap();
                    values.push((action, f64::from(after.outcome.unwrap().value_for(mover).0)));
                    let is_best = after.outcome == truth.outcome && after.turns.map(|turns| turns + 1) == truth.turns;
                    best.extend(is_best.then_some(action));
                }
                assert_eq!(judge.values(&position, mover).unwrap(), values);
                assert_eq!(judge.best_by_result(&position, mover).unwrap(), (best, truth));
                let keeps_margin =
                    |(_, child): &(_, Position)| alpha_beta(child, [-99, 99], game == "othello") == margin;
                let by_margin: Vec<_> = children(&position).filter(keeps_margin).map(|(action, _)| action).collect();
                assert_eq!(judge.best(&position, mover).unwrap().0, by_margin);

                let (outcome, action) = position.solve_endgame(u64::MAX, &|| false).unwrap();
                assert!(
                    values.contains(&(action, outcome.value_for(mover).0.into())) && Some(outcome) == truth.outcome
                );
            }
        }
    }
}

#[test]
fn small_reversi_has_its_margin_before_the_centre_is_full() {
    let rules = Rules::parse("reversi:size=4").unwrap();
    let found = Solver::new(&rules, SolverBudget::default(), None).solve(&rules.start(), &|| false).unwrap();
    assert_eq!(found.margin, Some(alpha_beta(&rules.start(), [-99, 99], false)));
}

#[test]
fn the_margin_is_left_out_before_the_result_is_refused() {
    let position = late("othello", 16).next().unwrap();
    let solve = |search| {
        let budget = SolverBudget { search, ..SolverBudget::default() };
        Solver::new(position.rules(), budget, None).solve(&position, &|| false).ok()
    };
    let whole = solve(usize::MAX).unwrap();
    let answers = std::iter::successors(Some(100), |nodes| Some(nodes * 5 / 4)).map(solve);
    let mut answers: Vec<_> = answers.take_while(|&answer| answer != Some(whole)).collect();
    answers.dedup();
    assert_eq!(answers, [None, Some(Solution { margin: None, ..whole })]);
}

#[test]
fn the_games_own_solver_keeps_to_its_budget_and_heeds_a_stop() {
    let position = late("othello", 24).next().unwrap();
    let polls = AtomicU64::new(0);
    let stop_at_poll = |last| {
        polls.store(0, Relaxed);
        let polls = &polls;
        move || polls.fetch_add(1, Relaxed) + 1 >= last
    };
    assert_eq!(position.solve_endgame(1_050_000, &stop_at_poll(u64::MAX)), None);
    assert_eq!(polls.load(Relaxed), 10);
    assert_eq!(position.solve_endgame(u64::MAX, &stop_at_poll(3)), None);
    assert_eq!(polls.load(Relaxed), 3);
    let mut solver = Solver::new(position.rules(), SolverBudget::default(), None);
    assert!(matches!(solver.solve(&position, &stop_at_poll(5)), Err(Error::Failure(_))));
}

#[test]
fn the_typical_cost_is_near_the_mean_of_what_is_spent() {
    for cells in [6, 10, 14] {
        let (mut budget, mut expected) = (EndgameBudget::new(u64::MAX, &|| false), 0);
        for position in late("othello", cells).take(100) {
            position.solve_endgame_for(Goal::Outcome, &mut budget).unwrap();
            expected += position.endgame_cost().unwrap();
        }
        let ratio = (u64::MAX - budget.left()) as f64 / expected as f64;
        assert!((0.4..2.5).contains(&ratio), "{cells}: {ratio}");
    }
}
