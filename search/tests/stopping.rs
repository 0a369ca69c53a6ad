//! Each search and each way of solving ends when it is told to. None of these would end by itself in hours.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use tavola_env::{Action, Error, Player, Position, Rng, Rules, Value};
use tavola_search::{Budget, Evaluator, Gumbel, GumbelSettings, Puct, PuctSettings, Solver, SolverBudget, Uct};

const DAY: Duration = Duration::from_secs(86_400);

/// Says to stop once it has been asked so often.
fn after(questions: u32) -> impl Fn() -> bool + Sync {
    let asked = AtomicU32::new(0);
    move || asked.fetch_add(1, Relaxed) >= questions
}

struct Counting(u32);

impl Evaluator for Counting {
    fn evaluate(&mut self, _: &Position, _: Player, _: &[Action], logits: &mut [f32]) -> Value {
        self.0 += 1;
        logits.fill(0.0);
        Value(0.0)
    }
}

#[test]
fn a_search_that_is_stopped_gives_a_legal_step_from_the_simulations_so_far() {
    let (start, rng) = (Rules::parse("hex").unwrap().start(), &mut Rng::with_seed(1));
    for budget in [Budget::Sims(Uct::MOST_SIMS), Budget::Time(DAY), Budget::Time(Duration::MAX)] {
        let result = Uct::new().search(&start, budget, rng, &after(9)).clone();
        assert_eq!(result.policy.iter().filter(|(_, probability)| *probability > 0.0).count(), 10);
        let mut networks = [Counting(0), Counting(0)];
        let best = Puct::new(PuctSettings::default()).search(&start, &mut networks, budget, &after(100)).best;
        assert!(start.legal().contains(&best) && (30..110).contains(&(networks[0].0 + networks[1].0)));
    }
    let mut network = Counting(0);
    let best = Gumbel::new(GumbelSettings::default()).search(&start, &mut network, 100_000, rng, &after(100)).best;
    assert!(start.legal().contains(&best) && (50..=101).contains(&network.0), "{}", network.0);
}

#[test]
fn a_solver_that_is_stopped_gives_up_a_search_or_a_table_that_is_far_too_large() {
    for (spec, questions) in [("hex:size=9", 2000), ("tablut", 2000), ("puluc", 5000)] {
        let rules = Rules::parse(spec).unwrap();
        let mut solver = Solver::new(&rules, SolverBudget::of_gigabytes(32.0), None);
        let answer = solver.solve(&rules.start(), &after(questions));
        assert!(matches!(answer, Err(Error::Failure(_))), "{spec}: {answer:?}");
    }
}

#[test]
fn a_solver_that_was_stopped_at_any_point_still_finds_the_right_value() {
    for spec in ["l-game", "puluc:pieces=1", "hex:size=3"] {
        let rules = Rules::parse(spec).unwrap();
        let solver = || Solver::new(&rules, SolverBudget::default(), None);
        let (expected, mut stopped) = (solver().solve(&rules.start(), &|| false).unwrap(), solver());
        let mut tries = (0..).map(|power| stopped.solve(&rules.start(), &after((1 << power) - 1)));
        assert!(tries.next().unwrap().is_err());
        assert_eq!(tries.find_map(Result::ok), Some(expected), "{spec}");
    }
}
