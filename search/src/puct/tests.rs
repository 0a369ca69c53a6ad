use std::collections::HashSet;

use tavola_env::{Outcome, Rng, Rules, Value};

use super::*;
use crate::testing::{Blank, Blind, Misled, SHORTEST_OTHELLO, late_positions, truth};
use crate::{Solver, SolverBudget};

const NEVER: Stop = &|| false;

fn search<E: Evaluator + Send>(position: &Position, evaluators: &mut [E], sims: u32) -> SearchResult {
    Puct::new(PuctSettings::default()).search(position, evaluators, Budget::Sims(sims), NEVER)
}

fn after(position: &Position, action: Action) -> Position {
    let mut next = position.clone();
    next.play(action);
    next
}

/// Quarto's player moves twice running, Othello's passes, and Hex turns the board for player 1.
#[test]
fn endgames_are_proven_as_brute_force_has_them_on_any_threads_and_with_or_without_the_games_solver() {
    for (spec, turns) in [("quarto", 13), ("othello:size=4", 5), ("reversi:size=4", 9), ("hex:size=3", 3)] {
        let mut seen = HashSet::new();
        for (number, (position, mover)) in late_positions(spec, turns, 40).into_iter().enumerate() {
            let mut puct = Puct::new(PuctSettings { solve: (number % 2) as f32, ..PuctSettings::default() });
            let networks = &mut vec![Misled; 1 + number % 3];
            let result = puct.search(&position, networks, Budget::Sims(1_000_000), NEVER);
            let value = truth(&position);
            assert!(result.is_proven && result.value.handed(mover, Player::Zero).0 == value, "{spec}: {result:?}");
            assert_eq!(truth(&after(&position, result.best)), value, "{spec}");
            for step in result.moves.iter().filter(|step| step.is_proven) {
                assert_eq!(step.value.handed(mover, Player::Zero).0, truth(&after(&position, step.action)), "{spec}");
            }
            seen.insert(value as i32);
        }
        assert!(seen.len() > 1, "{spec} has only one value");
    }
}

#[test]
fn the_games_own_solver_settles_what_the_simulations_alone_cannot() {
    for (position, mover) in late_positions("othello", 48, 4) {
        let solved = search(&position, &mut [Blank::default()], 2000);
        let mut plain = Puct::new(PuctSettings { solve: 0.0, ..PuctSettings::default() });
        let long = plain.search(&position, &mut [Blank::default()], Budget::Sims(10_000_000), NEVER);
        assert!(solved.is_proven && solved.simulations < long.simulations, "{mover:?}");
        assert_eq!(solved.value, long.value);
    }
}

/// One search follows whole games, so it meets its own nodes again by other paths and with other pasts.
#[test]
fn what_is_proven_under_repetition_and_a_turn_limit_is_what_the_solver_finds() {
    for spec in ["trippples:max_turns=30", "l-game:max_turns=12"] {
        let rules = Rules::parse(spec).unwrap();
        let mut solver = Solver::new(&rules, SolverBudget::default(), None);
        let mut puct = Puct::new(PuctSettings::default());
        let mut rng = Rng::with_seed(1);
        let mut proven = 0;
        for _ in 0..12 {
            let mut position = rules.start();
            while position.outcome().is_none() {
                if let Some(mover) = position.actor().player() {
                    let result = puct.search(&position, &mut [Misled], Budget::Sims(300), NEVER);
                    if result.is_proven {
                        let value = solver.solve(&position, NEVER).unwrap().value as f32;
                        assert_eq!(result.value.handed(mover, Player::Zero).0, value, "{spec}");
                        proven += 1;
                    }
                }
                position.play(position.random_action(&mut rng, &mut Vec::new()));
            }
        }
        assert!(proven > 10, "{spec}: {proven}");
    }
}

#[test]
fn a_position_that_has_occurred_twice_has_another_key_and_a_draw_by_repetition_is_no_proof() {
    let rules = Rules::parse("tablut").unwrap();
    let start = rules.start();
    // A step of each side that can be taken back.
    let back = |token: &str| token.rsplit('-').collect::<Vec<_>>().join("-");
    let there = start.legal_tokens();
    let reply = rules.after([&there[0]]).unwrap().legal_tokens().pop().unwrap();
    let round = |first: &String| [first.clone(), reply.clone(), back(first), back(&reply)];
    let place = |steps: &[String]| Place::new(&rules.after(steps).unwrap());
    assert_eq!(place(&round(&there[0])).key(), place(&round(&there[1])).key());
    let [same, other] = [0, 1].map(|first| [&round(&there[first])[..], &round(&there[0])[..3]].concat());
    assert_eq!(place(&same).position.key(), place(&other).position.key());
    assert_ne!(place(&same).key(), place(&other).key());
    let drawn = place(&[round(&there[0]), round(&there[0])].concat());
    assert_eq!(drawn.position.outcome(), Some(Outcome::Draw));
    assert!(drawn.ending().unwrap().proof.is_none());
}

#[test]
fn dice_are_weighed_by_their_odds() {
    let mut uncertain = 0;
    for (position, mover) in late_positions("puluc:pieces=2,max_turns=8,at_limit=score", 4, 60) {
        let found = search(&position, &mut [Blank::default()], 20_000).value.handed(mover, Player::Zero).0;
        let value = truth(&position);
        assert!((found - value).abs() < 0.02, "{found} is not {value}");
        uncertain += u32::from(value.abs() > 0.1 && value.abs() < 0.9);
    }
    assert!(uncertain >= 5, "only {uncertain} positions depend on the dice");
}

/// Notes each position that it is asked about.
#[derive(Clone, Default)]
struct Noting(Vec<u64>);

impl Evaluator for Noting {
    fn evaluate(&mut self, position: &Position, _: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        self.0.push(position.key());
        // So that the search goes deep.
        legal.iter().zip(logits).for_each(|(&action, logit)| *logit = -f32::from(action % 7));
        Value(Rng::with_seed(position.key()).f32() - 0.5)
    }
}

#[test]
fn positions_are_evaluated_once_whatever_path_or_earlier_step_has_reached_them() {
    let mut position = Rules::parse("hex:size=5").unwrap().start();
    let mut puct = Puct::new(PuctSettings::default());
    let mut network = [Noting::default()];
    for step in 0..4 {
        let result = puct.search(&position, &mut network, Budget::Sims(4000), NEVER);
        let visits: u64 = result.moves.iter().map(|step| step.visits).sum();
        assert!(result.simulations == 4000 && (visits > 4000) == (step > 0), "{visits}");
        position.play(result.best);
    }
    let asked = &network[0].0;
    // A few nodes give way to others in a full bucket.
    assert!(asked.iter().collect::<HashSet<_>>().len() * 100 > asked.len() * 97);
    assert!(asked.len() < 15_500, "only {} of the simulations may be evaluations", asked.len());
}

#[test]
fn a_second_search_of_a_position_goes_on_from_the_first_whatever_came_between() {
    let position = Rules::parse("othello").unwrap().start();
    let mut puct = Puct::new(PuctSettings::default());
    let first = puct.search(&position, &mut [Misled], Budget::Sims(1000), NEVER);
    puct.search(&after(&position, first.best), &mut [Misled], Budget::Sims(10), NEVER);
    let again = puct.search(&position, &mut [Misled], Budget::Sims(10), NEVER);
    assert_eq!(again.moves.iter().map(|step| step.visits).sum::<u64>(), 1010);
}

#[test]
fn a_throw_that_changes_nothing_is_not_drawn_for_ever() {
    let rules = Rules::parse("puluc").unwrap();
    let settings = PuctSettings::default();
    let mut node = node::Node::default();
    node.set_chance(1, &rules.start());
    // A descent that comes back to the node finds its own visits still pending.
    let mut thrown = HashSet::new();
    for _ in 0..40 {
        let edge = node.choose(&settings);
        node.edges[edge].pending += 1;
        thrown.insert(edge);
    }
    assert_eq!(thrown.len(), rules.start().legal().len());
}

#[test]
fn a_budget_far_beyond_the_memory_is_spent_in_full_on_any_threads_and_within_that_memory() {
    for (spec, threads) in [("hex", 1), ("tablut", 3), ("puluc", 2)] {
        let (position, _) = late_positions(spec, 2, 1).remove(0);
        let mut puct = Puct::new(PuctSettings { mb: 1.0, ..PuctSettings::default() });
        let mut networks = vec![Noting::default(); threads];
        let result = puct.search(&position, &mut networks, Budget::Sims(60_000), NEVER);
        assert_eq!(result.simulations, 60_000);
        assert_eq!(result.moves.iter().map(|step| step.visits).sum::<u64>(), 60_000);
        let evaluations: usize = networks.iter().map(|network| network.0.len()).sum();
        assert!(evaluations > 4 * puct.graph.table.len(), "{spec}: {evaluations}");
        assert!((300_000..1_000_000).contains(&puct.graph.table.bytes()), "{spec}: {}", puct.graph.table.bytes());
    }
}

#[test]
fn a_search_that_recycles_still_proves_what_brute_force_does() {
    for (position, mover) in late_positions("hex:size=4", 7, 10) {
        let mut puct = Puct::new(PuctSettings { mb: 0.0, ..PuctSettings::default() });
        let result = puct.search(&position, &mut [Misled], Budget::Sims(10_000_000), NEVER);
        assert_eq!(puct.graph.table.len(), Table::FEWEST_SLOTS);
        assert!(result.is_proven && result.value.handed(mover, Player::Zero).0 == truth(&position));
    }
}

#[test]
fn the_best_step_tops_both_lists_and_every_line_can_be_played_in_every_game() {
    for entry in tavola_env::entries() {
        for ((position, _), sims) in late_positions(entry.name, 3, 4).into_iter().zip([0, 1, 40, 300]) {
            let mut puct = Puct::new(PuctSettings::default());
            let result = puct.search(&position, &mut [Misled], Budget::Sims(sims), NEVER);
            let top = result.policy.iter().find(|(action, _)| *action == result.best).unwrap().1;
            assert!(result.moves[0].action == result.best && result.policy.iter().all(|&(_, other)| other <= top));
            for step in result.moves.iter().filter(|step| step.visits > 0) {
                let line = puct.line(&position, step.action);
                assert_eq!(line[0], position.token(step.action));
                let mut end = position.clone();
                line.iter().for_each(|token| end.step(token).unwrap());
                assert!(line.len() > 1 || step.visits < 20 || step.is_proven, "{}: {line:?}", entry.name);
            }
        }
    }
}

#[test]
fn the_policy_is_a_distribution_whatever_the_network_says() {
    for position in ["othello", "hex"].map(|spec| Rules::parse(spec).unwrap().start()) {
        for number in [f32::NAN, f32::NEG_INFINITY, f32::INFINITY, f32::MIN, 0.0] {
            for sims in [0, 1, 3, 64] {
                let result = search(&position, &mut [Blank { logit: number, value: number, ..Blank::default() }], sims);
                assert_eq!(result.policy.iter().map(|&(action, _)| action).collect::<Vec<_>>(), position.legal());
                assert!((result.policy.iter().map(|&(_, p)| p).sum::<f32>() - 1.0).abs() < 1e-4, "{result:?}");
                assert!(position.legal().contains(&result.best) && result.value.0.abs() <= 1.0);
            }
        }
    }
}

#[test]
fn a_win_that_the_prior_is_blind_to_is_both_taken_and_avoided() {
    let rules = Rules::parse("othello").unwrap();
    let position = rules.after(&SHORTEST_OTHELLO[..8]).unwrap();
    let result = search(&position, &mut [Blind], 1);
    assert_eq!((position.token(result.best).as_str(), result.is_proven), ("c5", true));
    assert_ne!(search(&position, &mut [Blind], 0).best, result.best, "the bare network does not look ahead");
    let position = rules.after(&SHORTEST_OTHELLO[..7]).unwrap();
    let result = search(&position, &mut [Blind], 200);
    let fatal = result.moves.last().unwrap();
    assert_eq!((position.token(fatal.action).as_str(), fatal.value, fatal.is_proven), ("f5", Value(-1.0), true));
}

#[test]
fn a_search_that_has_forgotten_answers_as_a_new_one_does() {
    let positions = late_positions("konane", 4, 5);
    let mut puct = Puct::new(PuctSettings::default());
    for (position, _) in &positions {
        puct.forget();
        assert_eq!(
            puct.search(position, &mut [Misled], Budget::Sims(500), NEVER),
            search(position, &mut [Misled], 500)
        );
    }
}

#[test]
fn a_search_with_no_time_still_gives_a_legal_step() {
    let position = Rules::parse("tablut").unwrap().start();
    for budget in [Budget::Time(Duration::ZERO), Budget::Clock { usual: Duration::ZERO, most: Duration::ZERO }] {
        let result = Puct::new(PuctSettings::default()).search(&position, &mut [Misled, Misled], budget, NEVER);
        assert!(position.legal().contains(&result.best));
    }
}
