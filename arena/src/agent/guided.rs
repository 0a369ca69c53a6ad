//! A network at work: its search, and an evaluator for each thread.

use tavola_env::Rng;
use tavola_search::{Budget, Evaluator, Move, Puct, PuctSettings, SearchResult};

use super::{Choice, Forfeit, Query, Strategy};

/// An agent that varies its steps picks among those that are this near the best in value.
const GOOD_ENOUGH: f32 = 0.15;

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
    let good =
        || moves.iter().filter(|step| step.value.0 >= best.value.0 - GOOD_ENOUGH && step.is_proven == best.is_proven);
    let weight = |step: &Move| (step.visits as f32).sqrt() + step.prior;
    let mut left = rng.f32() * good().map(weight).sum::<f32>();
    let drawn = good().find(|step| {
        left -= weight(step);
        left < 0.0
    });
    drawn.unwrap_or(best)
}
