//! A network at work: its search, and an evaluator for each thread.

use tavola_env::{Action, Outcome, Position, Rng, random_by_weight};
use tavola_search::{Budget, Evaluator, Move, Puct, PuctSettings, SearchResult};

use super::{Choice, Forfeit, Query, Strategy};

/// An agent that varies its steps picks among those that are this near the best in value.
const GOOD_ENOUGH: f32 = 0.15;
/// In Gomoku, seeing every win at once is by itself worth more than a little search, so the first level must miss some.
const MOST_ALERT_NOISE: f32 = 20.0;

pub struct Guided<E> {
    search: Puct,
    /// Makes an evaluator that suits the budget.
    make: Box<dyn Fn(Budget) -> E + Send>,
    threads: usize,
    networks: Vec<E>,
    /// The steps before its last choice, if the search still holds what that found.
    followed: Option<Vec<String>>,
}

impl<E: Evaluator + Send> Guided<E> {
    pub fn new(settings: PuctSettings, make: impl Fn(Budget) -> E + Send + 'static) -> Guided<E> {
        Guided { search: Puct::new(settings), make: Box::new(make), threads: 1, networks: Vec::new(), followed: None }
    }

    /// Under a budget of simulations it keeps only what it found earlier in the same game, so that an answer does not
    /// depend on what else it has been asked.
    fn search(&mut self, query: &Query, goes_on: bool) -> SearchResult {
        let Query { position, budget, stop, .. } = *query;
        if budget == Budget::Sims(0) {
            return self.search.search(position, &mut [(self.make)(budget)], budget, stop);
        }
        if !goes_on && matches!(budget, Budget::Sims(_)) {
            self.search.forget();
        }
        let threads = Puct::threads_for(budget, self.threads);
        self.networks.resize_with(threads, || (self.make)(budget));
        self.search.search(position, &mut self.networks, budget, stop)
    }
}

impl<E: Evaluator + Send> Strategy for Guided<E> {
    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit> {
        self.followed = None;
        let mut result = self.search(&query, false);
        for step in result.moves.iter_mut().filter(|step| step.visits > 0) {
            step.line = self.search.line(query.position, step.action);
        }
        Ok(result)
    }

    fn choose(&mut self, query: Query) -> Result<Choice, Forfeit> {
        // A level keeps nothing from step to step, so that it is as strong for a page, which cannot.
        if query.noise > 0.0 {
            self.followed = None;
            let result = self.search(&query, false);
            return Ok(Choice::Action(noisy(query.position, &result, query.noise, query.rng)));
        }
        let earlier =
            self.followed.take().filter(|steps| steps.len() < query.steps.len() && query.steps.starts_with(steps));
        let result = self.search(&query, earlier.is_some());
        let followed = self.followed.insert(earlier.unwrap_or_default());
        followed.extend_from_slice(&query.steps[followed.len()..]);
        Ok(Choice::Action(if query.varies { varied(&result.moves, query.rng).action } else { result.best }))
    }

    fn use_threads(&mut self, threads: usize) {
        self.threads = threads;
    }
}

/// One of the good steps, by its visits and its prior.
fn varied<'a>(moves: &'a [Move], rng: &mut Rng) -> &'a Move {
    let best = &moves[0];
    let is_good = |step: &&Move| step.value.0 >= best.value.0 - GOOD_ENOUGH && step.is_proven == best.is_proven;
    let drawn = random_by_weight(rng, moves.iter().filter(is_good), |step| (step.visits as f32).sqrt() + step.prior);
    drawn.unwrap_or(best)
}

/// A step by the policy. Only the greatest noise overlooks a win at once, or throws away a result that is worked out.
pub fn noisy(position: &Position, result: &SearchResult, noise: f32, rng: &mut Rng) -> Action {
    let alertness = MOST_ALERT_NOISE / noise;
    let is_alert = alertness >= 1.0 || rng.f32() < alertness * alertness * alertness;
    if is_alert && result.is_proven {
        return result.best;
    }
    let win = position.actor().player().map(Outcome::Win);
    let wins = |action: &Action| {
        let mut next = position.clone();
        next.play(*action);
        next.outcome() == win
    };
    let top = result.policy.iter().fold(0.0, |top, &(_, share)| share.max(top));
    // This power is the same to the bit in a browser.
    let weight = |&(_, share): &(Action, f32)| libm::powf(share / top, noise.recip());
    let drawn = || random_by_weight(rng, result.policy.iter().copied(), weight).map(|(action, _)| action);
    result
        .policy
        .iter()
        .map(|&(action, _)| action)
        .find(|action| is_alert && wins(action))
        .or_else(drawn)
        .unwrap_or(result.best)
}
