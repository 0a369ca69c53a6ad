//! Each agent's mistake rate, in the games that are solved.

use std::time::Instant;

use super::Ladder;
use crate::report::printable;
use crate::{Stop, Truth};

/// One sample of positions for all ladders, so that a stored rate compares with any other.
const SEED: u64 = 0;

impl Ladder {
    /// Measures the agents that can play and have no rate yet, on the current rayon pool, if the game is cheap to
    /// solve. `watch` hears how many of how many are done. Gives the reasons for which any got no rate.
    pub(super) fn measure_mistakes(
        &mut self,
        deadline: Option<Instant>,
        stop: Stop,
        mut watch: impl FnMut(usize, usize),
    ) -> Vec<String> {
        let lacking = self.entrants.iter_mut().filter(|entrant| entrant.mistake_rate.is_none());
        let mut lacking: Vec<_> = lacking.filter(|entrant| entrant.agent.is_some()).collect();
        // The quickest go first, so that what they save goes to the others.
        lacking.sort_by(|a, b| a.thinking.unwrap_or(f64::MAX).total_cmp(&b.thinking.unwrap_or(f64::MAX)));
        let count = lacking.len();
        let is_past = |due: Option<Instant>| stop() || due.is_some_and(|due| Instant::now() >= due);
        let truth =
            (count > 0).then(|| Truth::if_cheap(&self.rules, self.tables.as_deref(), SEED, &|| is_past(deadline)));
        let Some(truth) = truth.flatten() else { return Vec::new() };
        let mut failures = Vec::new();
        let mut late = 0;
        for (done, entrant) in lacking.into_iter().enumerate() {
            watch(done, count);
            let now = Instant::now();
            let due = deadline.map(|deadline| now + deadline.saturating_duration_since(now) / (count - done) as u32);
            match truth.mistake_rate(entrant.agent.as_ref().expect("it can play"), &|| is_past(due)) {
                Ok(measured) => entrant.mistake_rate = Some(measured.rate),
                Err(_) if stop() => break,
                Err(_) if is_past(due) => late += 1,
                Err(error) => failures.push(format!("no mistake rate, as {}", printable(&error.to_string()))),
            }
        }
        failures.extend((late > 0).then(|| format!("there was no time for the mistake rates of {late} of the agents")));
        failures
    }
}
