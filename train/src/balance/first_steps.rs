//! What each of the first steps is worth.

use rayon::prelude::*;
use tavola_arena::{Agent, Stop, least_share};
use tavola_env::{Action, Actor, Error, Player, Position, Record, Rng};
use tavola_search::Solver;

use super::FirstStep;

/// The value of a step that dice follow is the mean over so many throws.
const THROWS: usize = 8;

/// The first position in which a player has a choice, unless the game ends before one.
pub struct FirstChoice {
    pub position: Position,
    /// The throws and the forced steps that lead to it.
    pub after: Vec<String>,
    /// The best first, once they are judged.
    pub steps: Vec<FirstStep>,
    pub is_exact: bool,
}

impl FirstChoice {
    pub fn after(start: &Record, seed: u64) -> FirstChoice {
        let mut position = start.end().clone();
        let mut rng = Rng::with_seed(seed);
        let mut after = Vec::new();
        while position.actor() == Actor::Chance || position.legal().len() == 1 {
            let action = position.random_action(&mut rng, &mut Vec::new());
            after.push(position.token(action));
            position.play(action);
        }
        FirstChoice { position, after, steps: Vec::new(), is_exact: false }
    }

    /// The most that judging it takes.
    pub fn searches(&self) -> u64 {
        (self.position.legal().len() * if self.position.rules().throws().is_empty() { 1 } else { THROWS }) as u64
    }

    /// The solver judges if it can, and otherwise the agent.
    pub fn judged(mut self, solver: Option<Solver>, agent: &Agent, stop: Stop) -> Result<FirstChoice, Error> {
        let Some(mover) = self.position.actor().player() else { return Ok(self) };
        let exact = solver.and_then(|mut solver| solver.values(&self.position, stop).ok());
        self.is_exact = exact.is_some();
        let estimate = |action| Ok((action, self.estimate(action, mover, agent, stop)?));
        let steps = self.position.legal().into_par_iter().with_min_len(least_share(agent.rules()));
        let estimates = || steps.map(estimate).collect::<Result<Vec<_>, Error>>();
        let mut values = exact.map_or_else(estimates, Ok)?;
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        let step = |(action, value): (Action, f64)| FirstStep {
            step: self.position.token(action),
            score: (1.0 + value) / 2.0,
        };
        self.steps = values.into_iter().map(step).collect();
        Ok(self)
    }

    /// Each step gets a search of its own, as one from the root would hardly look at the poor ones.
    fn estimate(&self, action: Action, mover: Player, agent: &Agent, stop: Stop) -> Result<f64, Error> {
        let mut child = self.position.clone();
        child.play(action);
        let mut player = agent.player();
        let mut rng = Rng::with_seed(0);
        let tries = if child.actor() == Actor::Chance { THROWS } else { 1 };
        let values = (0..tries).map(|_| {
            let mut position = child.clone();
            while position.actor() == Actor::Chance {
                position.play(position.random_action(&mut rng, &mut Vec::new()));
            }
            let value = match (position.outcome(), position.actor().player()) {
                (None, Some(next)) => {
                    let result = player.think(&position, &[], &mut rng, stop).map_err(|why| player.error(why))?;
                    result.value.handed(next, mover)
                }
                (outcome, _) => outcome.expect("nobody is to act").value_for(mover),
            };
            Ok(f64::from(value.0) / tries as f64)
        });
        values.sum()
    }
}
