use tavola_env::{Action, Rules};

use super::*;
use crate::testing::{Blank, Blind, Misled, SHORTEST_OTHELLO, late_positions, truth};

fn search(position: &Position, evaluator: &mut Blank, sims: u32) -> SearchResult {
    Gumbel::new(GumbelSettings::default()).search(position, evaluator, sims, &mut Rng::with_seed(1), &|| false).clone()
}

/// Quarto's player moves twice running, Othello's passes, and Hex turns the board for player 1.
#[test]
fn endgames_get_the_value_and_a_best_step_of_brute_force() {
    for (spec, turns) in [("quarto", 13), ("othello:size=4", 6), ("hex:size=3", 3), ("hex:size=3", 4)] {
        let mut seen = Vec::new();
        for (mut position, mover) in late_positions(spec, turns, 40) {
            let (result, value) = (search(&position, &mut Blank::default(), 20_000), truth(&position));
            assert!(
                (result.value.handed(mover, Player::Zero).0 - value).abs() < 0.05,
                "{spec}: {result:?} is not {value}"
            );
            position.play(result.best);
            assert_eq!(truth(&position), value, "{spec}");
            seen.push(value);
        }
        assert!(seen.iter().any(|&value| value != seen[0]), "{spec} has only one value");
    }
}

#[test]
fn dice_are_weighed_by_their_odds() {
    let mut uncertain = 0;
    for (position, mover) in late_positions("puluc:pieces=2,max_turns=8,at_limit=score", 4, 60) {
        let (found, value) = (search(&position, &mut Blank::default(), 20_000).value, truth(&position));
        assert!((found.handed(mover, Player::Zero).0 - value).abs() < 0.04, "{found:?} is not {value}");
        uncertain += u32::from(value.abs() > 0.1 && value.abs() < 0.9);
    }
    assert!(uncertain >= 5, "only {uncertain} positions depend on the dice");
}

#[test]
fn the_policy_is_a_distribution_whatever_the_network_says() {
    let broken = [f32::NAN, f32::NEG_INFINITY, f32::INFINITY, f32::MIN, 0.0];
    // Othello opens with four steps, which is fewer than the search would consider.
    for position in ["othello", "hex"].map(|spec| Rules::parse(spec).unwrap().start()) {
        for (number, sims, noise) in
            broken.into_iter().flat_map(|n| [(n, 0, 0.0), (n, 1, 1.0), (n, 3, 1.0), (n, 64, 1.0)])
        {
            let mut network = Blank { logit: number, value: number, ..Blank::default() };
            let mut search = Gumbel::new(GumbelSettings { noise, ..GumbelSettings::default() });
            let result = search.search(&position, &mut network, sims, &mut Rng::with_seed(1), &|| false);
            assert_eq!(result.policy.iter().map(|&(action, _)| action).collect::<Vec<_>>(), position.legal());
            assert!(
                (result.policy.iter().map(|&(_, probability)| probability).sum::<f32>() - 1.0).abs() < 1e-4,
                "{result:?}"
            );
            assert!(position.legal().contains(&result.best) && result.value.0.abs() <= 1.0);
            assert_eq!(network.calls, sims + 1);
        }
    }
}

#[test]
fn with_no_simulations_noise_samples_from_the_prior() {
    struct Sloped;
    impl Evaluator for Sloped {
        fn evaluate(&mut self, _: &Position, _: Player, legal: &[Action], logits: &mut [f32]) -> Value {
            legal.iter().zip(logits).for_each(|(&action, logit)| *logit = f32::from(action + 1).ln());
            Value(0.0)
        }
    }
    let (position, mut rng, mut counts) = (Rules::parse("hex:size=2").unwrap().start(), Rng::with_seed(1), [0; 4]);
    let mut search = Gumbel::new(GumbelSettings { noise: 1.0, ..GumbelSettings::default() });
    (0..10_000)
        .for_each(|_| counts[usize::from(search.search(&position, &mut Sloped, 0, &mut rng, &|| false).best)] += 1);
    assert!(
        counts.iter().zip([1000, 2000, 3000, 4000]).all(|(count, wanted): (&i32, i32)| (count - wanted).abs() < 200),
        "{counts:?}"
    );
}

#[test]
fn a_forced_pass_is_a_step_of_its_own_and_costs_no_evaluation() {
    let mut passes = 0;
    for (mut position, _) in late_positions("othello:size=4", 3, 50) {
        while position.outcome().is_none() {
            let (mut network, forced) = (Blank::default(), position.legal().len() == 1);
            let best = search(&position, &mut network, 50).best;
            assert_eq!(network.forced_calls, u32::from(forced), "only a root may be evaluated with no choice");
            passes += u32::from(position.token(best) == "pass");
            position.try_play(best).unwrap();
        }
    }
    assert!(passes > 0);
}

#[test]
fn a_line_thousands_of_steps_deep_fits_a_tiny_stack() {
    /// Sure of one quiet step in every position, so that the tree is a single line.
    struct Stubborn {
        deepest: u32,
    }
    impl Evaluator for Stubborn {
        fn evaluate(&mut self, position: &Position, _: Player, _: &[Action], logits: &mut [f32]) -> Value {
            self.deepest = self.deepest.max(position.turns());
            logits.fill(-30.0);
            logits[position.key() as usize % logits.len()] = 0.0;
            Value(0.0)
        }
    }
    let position = Rules::parse("chinese-checkers:max_turns=10000").unwrap().start();
    let deepest = move || {
        let (mut network, mut tree) = (Stubborn { deepest: 0 }, Tree::default());
        tree.reset(&position);
        tree.evaluate(&mut network);
        for _ in 0..3000 {
            if tree.select(0, 1.0, &mut Rng::with_seed(1)) {
                tree.evaluate(&mut network);
            }
            tree.forget_visits();
        }
        network.deepest
    };
    assert_eq!(std::thread::Builder::new().stack_size(64 << 10).spawn(deepest).unwrap().join().unwrap(), 3000);
}

#[test]
fn a_long_search_recovers_from_priors_and_values_that_are_sure_and_wrong() {
    let mut search = Gumbel::new(GumbelSettings::default());
    for (mut position, _) in late_positions("hex:size=3", 1, 20) {
        let value = truth(&position);
        position.play(search.search(&position, &mut Misled, 20_000, &mut Rng::with_seed(1), &|| false).best);
        assert_eq!(truth(&position), value);
    }
}

#[test]
fn a_win_that_the_prior_is_blind_to_is_both_taken_and_avoided() {
    let (rules, game) = (Rules::parse("othello").unwrap(), SHORTEST_OTHELLO);
    assert_eq!(rules.after(game).unwrap().outcome(), Some(tavola_env::Outcome::Win(Player::Zero)));
    let think = |steps: usize, sims| {
        let (position, mut search) = (rules.after(&game[..steps]).unwrap(), Gumbel::new(GumbelSettings::default()));
        (search.search(&position, &mut Blind, sims, &mut Rng::with_seed(1), &|| false).clone(), position)
    };
    let (result, position) = think(8, 1);
    assert_eq!((position.token(result.best).as_str(), result.value), ("c5", Value(1.0)));
    let (result, position) = think(8, 0);
    assert_ne!(position.token(result.best), "c5", "the bare network does not look ahead");
    let (result, position) = think(7, 200);
    assert!(result.policy.iter().any(|&(action, probability)| position.token(action) == "f5" && probability < 1e-6));
}
