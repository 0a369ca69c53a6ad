//! Games between agents that the caller has paired, and what they say of groups of them.

use std::collections::BTreeMap;
use std::time::Instant;

use tavola_env::Error;

use super::{Ladder, ordered};
use crate::statistics::groups;
use crate::{Agent, Estimate, Stop, Tally};

/// Two agents that are to meet, and their share of the games, in any unit.
pub struct Fixture {
    pub agents: [Agent; 2],
    pub weight: f64,
}

impl Ladder {
    /// Plays on the current rayon pool until the fixtures have so many games in all, with those that are stored, and
    /// each has a pair. It saves as it goes, and tells `watch` the count so far. Gives that count.
    pub fn play_fixtures(
        &mut self,
        fixtures: Vec<Fixture>,
        games: u64,
        stop: Stop,
        mut watch: impl FnMut(u64) + Send,
    ) -> Result<u64, Error> {
        let mut weights = BTreeMap::<[usize; 2], f64>::new();
        for Fixture { agents, weight } in fixtures {
            let couple = ordered(agents.map(|agent| self.invite_checkpoint(agent)));
            // Runs that have learnt nothing yet may have the same weights.
            if couple[0] != couple[1] {
                *weights.entry(couple).or_default() += weight;
            }
        }
        let played = |ladder: &Ladder, couple: &[usize; 2]| ladder.results.get(couple).map_or(0, Tally::games);
        let total = |ladder: &Ladder| weights.keys().map(|couple| played(ladder, couple)).sum::<u64>();
        let mut pairs: Vec<_> =
            weights.iter().map(|(couple, &weight)| (*couple, played(self, couple), weight)).collect();
        let mut planned = total(self);
        let next = std::iter::from_fn(|| {
            let neediest = pairs.iter_mut().min_by(|a, b| (a.1 as f64 / a.2).total_cmp(&(b.1 as f64 / b.2)));
            let (couple, count, _) = neediest.filter(|(_, count, _)| (planned < games || *count == 0) && !stop())?;
            *count += 2;
            planned += 2;
            Some(*couple)
        });
        let mut saved = Instant::now();
        let result = self.play_round(next, stop, |ladder| {
            watch(total(ladder));
            ladder.save_if_due(&mut saved)
        });
        result.and(self.save())?;
        Ok(total(self))
    }

    /// How much stronger the first group is on average, if games link all the agents. The groups are of one size, and
    /// the interval takes in the spread within them.
    pub fn difference(&self, groups: [&[Agent]; 2]) -> Option<Estimate> {
        let found = groups.map(|group| group.iter().map(|agent| self.find(agent)).collect::<Option<Vec<_>>>());
        let [Some(first), Some(second)] = found else { return None };
        let fit = self.fit();
        let are_linked = first.iter().chain(&second).all(|&agent| fit.are_linked([first[0], agent]));
        are_linked.then(|| groups::difference(&fit, [&first, &second]))
    }
}
