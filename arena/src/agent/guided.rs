//! A network at work: its search, and an evaluator for each thread.

use std::sync::Arc;

use tavola_env::Rng;
use tavola_models::{Inference, Model, Quantised};
use tavola_search::{Budget, Move, Puct, PuctSettings, SearchResult};

use super::{Choice, Forfeit, Query, Strategy};

/// An agent that varies its steps picks among those that are this near the best in value.
const GOOD_ENOUGH: f32 = 0.15;

pub struct Guided {
    search: Puct,
    model: Arc<Model>,
    quantised: Option<Quantised>,
    threads: usize,
    networks: Vec<Inference>,
    /// The steps before its last choice, if the search still holds what that found.
    followed: Option<Vec<String>>,
}

impl Guided {
    pub fn new(model: Arc<Model>, quantised: Option<Quantised>, settings: PuctSettings) -> Guided {
        Guided { search: Puct::new(settings), model, quantised, threads: 1, networks: Vec::new(), followed: None }
    }

    /// Under a budget of simulations it keeps only what it found earlier in the same game, so that an answer does not
    /// depend on what else it has been asked.
    fn search(&mut self, query: &Query, goes_on: bool) -> SearchResult {
        let Query { position, budget, stop, .. } = *query;
        let floats = || Inference::new(Arc::clone(&self.model));
        if budget == Budget::Sims(0) {
            // The bare network is just as it is exported.
            return self.search.search(position, &mut [floats()], budget, stop);
        }
        if !goes_on && matches!(budget, Budget::Sims(_)) {
            self.search.forget();
        }
        let threads = Puct::threads_for(budget, self.threads);
        self.networks.resize_with(threads, || self.quantised.iter().fold(floats(), Inference::in_integers));
        self.search.search(position, &mut self.networks, budget, stop)
    }
}

impl Strategy for Guided {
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
