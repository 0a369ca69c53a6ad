use std::time::Duration;

use tavola_env::{Rng, Rules};
use tavola_search::{Budget, Uct};

fn own_game(spec: &str, sims: u32, steps: usize) -> String {
    let (mut position, mut uct, mut rng) = (Rules::parse(spec).unwrap().start(), Uct::new(), Rng::with_seed(1));
    let tokens = (0..steps).map(|_| {
        let action = match position.actor().player() {
            Some(_) => uct.search(&position, Budget::Sims(sims), &mut rng, &|| false).best,
            None => position.random_action(&mut rng, &mut Vec::new()),
        };
        let token = position.token(action);
        position.play(action);
        token
    });
    tokens.collect::<Vec<_>>().join(" ")
}

/// Every published rating rests on this search. If this test fails, undo the change.
#[test]
fn the_yardstick_plays_as_it_always_has() {
    assert_eq!(
        [own_game("othello", 200, 12), own_game("hex:size=5", 1000, 8)],
        ["e6 f6 d3 d6 d7 e3 f5 c6 f3 c3 e7 f2", "e1 d3 c2 c3 b3 b4 a4 a5"]
    );
}

#[test]
fn it_finds_a_winning_opening_of_small_hex() {
    let start = Rules::parse("hex:size=3").unwrap().start();
    for seed in 0..5 {
        let result = Uct::new().search(&start, Budget::Sims(5000), &mut Rng::with_seed(seed), &|| false).clone();
        assert!(["c1", "a2", "b2", "c2", "a3"].contains(&start.token(result.best).as_str()));
        assert!(result.value.0 > 0.6, "{result:?}");
    }
}

#[test]
fn the_policy_covers_the_legal_steps_at_any_budget() {
    let position = Rules::parse("hex:size=5").unwrap().after(["a2"]).unwrap();
    let mut uct = Uct::new();
    for budget in [Budget::Sims(0), Budget::Sims(3), Budget::Sims(300), Budget::Time(Duration::ZERO)] {
        let result = uct.search(&position, budget, &mut Rng::with_seed(0), &|| false);
        assert_eq!(result.policy.iter().map(|&(action, _)| action).collect::<Vec<_>>(), position.legal());
        assert!((result.policy.iter().map(|&(_, probability)| probability).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}
