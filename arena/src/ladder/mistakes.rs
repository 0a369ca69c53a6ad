//! Each agent's mistake rate, in the games that are solved.

use super::Ladder;
use crate::{Stop, Truth};

/// One sample of positions for all ladders, so that a stored rate compares with any other.
const SEED: u64 = 0;

impl Ladder {
    /// Measures the agents that can play and have no rate yet, on the current rayon pool, if the game is cheap to
    /// solve. Call [`Ladder::save`] to keep the rates. `watch` hears how many of how many are done. Gives the reasons
    /// for which any agents failed.
    pub fn measure_mistakes(&mut self, stop: Stop, mut watch: impl FnMut(usize, usize)) -> Vec<String> {
        let lacking = self.entrants.iter_mut().filter(|entrant| entrant.mistake_rate.is_none());
        let lacking: Vec<_> =
            lacking.filter_map(|entrant| Some((entrant.agent.as_ref()?, &mut entrant.mistake_rate))).collect();
        let (count, mut failures) = (lacking.len(), Vec::new());
        let Some(truth) = (count > 0 && !stop()).then(|| Truth::if_cheap(&self.rules, SEED)).flatten() else {
            return failures;
        };
        for (done, (agent, rate)) in lacking.into_iter().enumerate() {
            watch(done, count);
            match truth.mistake_rate_until(agent, stop) {
                Ok(measured) => *rate = Some(measured.rate),
                Err(_) if stop() => break,
                Err(error) => {
                    failures.push(format!("no mistake rate, as {}", crate::report::printable(&error.to_string())))
                }
            }
        }
        failures
    }
}
