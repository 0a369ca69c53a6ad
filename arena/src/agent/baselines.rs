//! The agents that know nothing but the rules.

use tavola_env::{InputError, Position, Rng, Rules, Value};
use tavola_search::{Advice, Budget, Uct};

use super::{Advisor, Agent, Forfeit, Kind};

impl Agent {
    /// `mcts` with so many simulations, or `random` with none.
    pub(crate) fn yardstick(rules: &Rules, sims: u32) -> Agent {
        let budget = Some(Budget::Sims(sims));
        match mcts(budget) {
            Ok(kind) => Agent::new(format!("mcts:sims={sims}"), rules, budget, kind),
            Err(_) => Agent::new("random", rules, None, random()),
        }
    }
}

pub fn random() -> Kind {
    Kind { identity: "random".into(), default_budget: None, advisor: Box::new(|| Box::new(Random)) }
}

pub fn mcts(budget: Option<Budget>) -> Result<Kind, InputError> {
    if budget == Some(Budget::Sims(0)) {
        return Err(InputError::new("`mcts` has no network, so it needs `sims=1` or more; or use `random`"));
    }
    let default_budget = Some(Budget::Sims(1000));
    Ok(Kind { identity: "mcts".into(), default_budget, advisor: Box::new(|| Box::new(Uct::new())) })
}

struct Random;

impl Advisor for Random {
    fn advise(&mut self, position: &Position, _: &[String], _: Budget, rng: &mut Rng) -> Result<Advice, Forfeit> {
        let legal = position.legal();
        let policy = legal.iter().map(|&action| (action, 1.0 / legal.len() as f32)).collect();
        Ok(Advice { best: legal[rng.u32(..legal.len() as u32) as usize], value: Value(0.0), policy })
    }
}

impl Advisor for Uct {
    fn advise(&mut self, position: &Position, _: &[String], budget: Budget, rng: &mut Rng) -> Result<Advice, Forfeit> {
        Ok(self.search(position, budget, rng).clone())
    }
}
