//! The agents that know nothing but the rules.

use tavola_env::{InputError, Rng, Rules};
use tavola_search::{Budget, SearchResult, Uct};

use super::{Agent, Choice, Forfeit, Kind, Query, Strategy, levels};

pub const RANDOM: &str = "random";
const DEFAULT_SIMS: u32 = 1000;

impl Agent {
    /// `mcts` with as many simulations as a moment allows, for an opinion where no network has one. They are counted
    /// from the length of the game and not by the clock, so that a seed fixes the opinion.
    #[doc(hidden)]
    pub fn rollout_analyst(rules: &Rules) -> Agent {
        const STEPS: u32 = 2_000_000;
        const GAMES: u32 = 8;
        // A continuous step is a simulation in itself, and costs hundreds of others.
        if !rules.controls().is_empty() {
            return Agent::yardstick(rules, DEFAULT_SIMS);
        }
        let mut rng = Rng::with_seed(0);
        let steps: u32 = (0..GAMES).map(|_| rules.start().play_out(&mut rng, &mut Vec::new()).1).sum();
        Agent::yardstick(rules, (STEPS * GAMES / steps / rules.slowness() as u32).max(1).next_multiple_of(DEFAULT_SIMS))
    }

    /// `mcts` with so many simulations, or `random` with none.
    #[doc(hidden)]
    pub fn yardstick(rules: &Rules, sims: u32) -> Agent {
        let budget = Some(Budget::Sims(sims));
        match mcts(budget) {
            Ok(kind) => Agent::new(format!("mcts:sims={sims}"), rules, budget, kind),
            Err(_) => Agent::new(RANDOM, rules, None, random()),
        }
    }
}

pub fn random() -> Kind {
    Kind::new(RANDOM, None, || Random)
}

pub fn mcts(budget: Option<Budget>) -> Result<Kind, InputError> {
    if budget == Some(Budget::Sims(0)) {
        return Err(InputError::new("`mcts` has no network, so it needs `sims=1` or more; or use `random`"));
    }
    Ok(Kind { levels: &levels::OF_MCTS, ..Kind::new("mcts", Some(Budget::Sims(DEFAULT_SIMS)), Uct::new) })
}

struct Random;

impl Strategy for Random {
    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit> {
        let mut rivals = query.position.legal();
        let policy = rivals.iter().map(|&action| (action, 1.0 / rivals.len() as f32)).collect();
        let best = rivals.remove(query.rng.u32(..rivals.len() as u32) as usize);
        Ok(SearchResult { best, rivals, policy, ..SearchResult::default() })
    }
}

impl Strategy for Uct {
    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit> {
        let result = self.search(query.position, query.budget, query.rng, query.stop).clone();
        Ok(SearchResult { moves: self.moves(query.position), ..result })
    }

    fn choose(&mut self, query: Query) -> Result<Choice, Forfeit> {
        Ok(Choice::Action(self.search(query.position, query.budget, query.rng, query.stop).best))
    }
}
