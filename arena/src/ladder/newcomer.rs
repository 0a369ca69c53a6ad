//! Rating one new checkpoint at little cost, while training goes on.
//!
//! Only close agents tell much about each other, so the scale is carried up from `random` in steps: the `mcts` levels
//! that are cheap enough, a checkpoint's bridge, and then earlier checkpoints.

use std::time::{Duration, Instant};

use serde::Serialize;
use tavola_env::Error;

use super::{Ladder, Rating, chain, ordered};
use crate::statistics::{ELO_PER_LOGIT, Fit, Planner, Uncertainty};
use crate::{Agent, Estimate, Stop, StopCondition, Tally};

/// Checkpoints stay in memory as opponents at most this far apart.
pub(super) const STEP: f64 = 250.0 / ELO_PER_LOGIT;
/// A level is affordable if the time would do for this many of its pairs.
const PAIRS_OF_A_LEVEL: f64 = 8.0;
/// The fewest pairs between two fits.
const ROUND: usize = 6;
/// In seconds. A laptop that sleeps in the middle of a pair must not owe the night.
const MOST_OVERRUN: f64 = 30.0;

/// How much stronger one agent is than another, by their games against each other alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    #[serde(flatten)]
    pub elo: Estimate,
    pub games: u64,
}

impl Ladder {
    /// Enters a checkpoint, and plays the pairs that narrow its interval most for their cost, on the current rayon
    /// pool. A pair that runs over the time is finished, and the next checkpoint gets that much less. Call
    /// [`Ladder::save`] to keep the games.
    pub fn rate(&mut self, newcomer: Agent, until: StopCondition, stop: Stop) -> Result<(), Error> {
        let started = Instant::now();
        let newcomer = self.invite_checkpoint(newcomer);
        let last_pair = self.next_pair + until.pairs();
        let allowed = until.time.map_or(f64::INFINITY, |time| time.as_secs_f64()) - self.overrun;
        let left = || allowed - started.elapsed().as_secs_f64();
        while self.next_pair < last_pair && left() > 0.0 && !stop() {
            let mut round = self.plan_for(newcomer, until, left());
            if round.is_empty() {
                break;
            }
            round.truncate((last_pair - self.next_pair) as usize);
            self.play_round(round.into_iter().take_while(|_| left() > 0.0), stop, |_| Ok(()))?;
        }
        self.retire_rivals(newcomer);
        self.overrun = (-left()).clamp(0.0, MOST_OVERRUN);
        Ok(())
    }

    /// Plays a checkpoint against one opponent, on the current rayon pool. Call [`Ladder::save`] to keep the games.
    pub fn challenge(
        &mut self,
        checkpoint: Agent,
        opponent: Agent,
        until: StopCondition,
        stop: Stop,
    ) -> Result<(), Error> {
        let started = Instant::now();
        let couple = [self.ready(checkpoint), self.ready(opponent)];
        // No pair is started that would end long after the time.
        let pair_time = Duration::from_secs_f64(self.entrants[couple[0]].thinking.unwrap_or(0.0));
        let in_time = |_: &_| until.time.is_none_or(|time| started.elapsed() + pair_time < time);
        let pairs = if couple[0] == couple[1] { 0 } else { until.pairs() as usize };
        self.play_round(std::iter::repeat_n(couple, pairs).take_while(in_time), stop, |_| Ok(()))
    }

    /// The agent's rating, if games link it to `random`.
    pub fn rating_of(&self, agent: &Agent) -> Option<Rating> {
        let fit = self.fit();
        let index = self.find(agent).filter(|&index| fit.is_anchored(index))?;
        Some(self.rating(index, &Uncertainty::new(&fit)))
    }

    /// `None` unless the two have met.
    pub fn comparison(&self, agent: &Agent, opponent: &Agent) -> Option<Comparison> {
        let couple = [self.find(agent)?, self.find(opponent)?];
        let tally = *self.results.get(&ordered(couple))?;
        let tally = if couple == ordered(couple) { tally } else { tally.flipped() };
        Some(Comparison { elo: tally.elo(), games: tally.games() })
    }

    /// The next pairs, none of which should take more than the seconds that are `left`.
    fn plan_for(&mut self, newcomer: usize, until: StopCondition, left: f64) -> Vec<[usize; 2]> {
        let fit = self.fit();
        let threads = crate::playing_threads(&self.rules);
        let core_seconds = until.time.map(|time| time.as_secs_f64() * threads as f64);
        let affordable = |seconds| self.pace.affordable_sims(&self.rules, seconds / PAIRS_OF_A_LEVEL);
        let top = core_seconds.map_or(u32::MAX, affordable).min(self.top);
        let levels = self.chain(&fit, &[newcomer], top);
        let rivals = self.rivals(&fit);
        if !fit.is_anchored(newcomer) {
            let rated_level = levels.iter().rfind(|&&level| fit.is_anchored(level));
            return vec![[*rivals.last().or(rated_level).expect("`random` is rated"), newcomer]; threads];
        }
        let bridge = self.bridge(&fit, newcomer, &levels, &rivals);
        let per_sim = self.pace.seconds_per_sim(&self.rules);
        let seconds = |agent: usize| match chain::level_of(&self.entrants[agent].identity) {
            Some(sims) => f64::from(sims) * per_sim,
            None => self.entrants[agent].thinking.or(self.entrants[newcomer].thinking).unwrap_or(0.0),
        };
        // Every pair also uses up one of those that are allowed.
        let cost = |[one, other]: [usize; 2]| match core_seconds {
            Some(total) if seconds(one) + seconds(other) <= left => {
                Some(seconds(one) + seconds(other) + total / until.pairs() as f64)
            }
            Some(_) => None,
            None => Some(1.0),
        };
        // A new step first meets the one next to it, often enough to be placed.
        let level_links = levels.windows(2).map(|couple| ([couple[0], couple[1]], self.games_of(couple[1])));
        let bridge_links = bridge.windows(2).rev().map(|couple| [couple[1], couple[0]]);
        let games_between = |link| self.results.get(&ordered(link)).map_or(0, Tally::games);
        let links = level_links.chain(bridge_links.map(|link| (link, games_between(link))));
        let links = links
            .filter(|&(link, _)| cost(link).is_some())
            .flat_map(|(link, games)| vec![link; chain::GAMES_OF_THE_TOP.saturating_sub(games).div_ceil(2) as usize]);
        let mut round: Vec<[usize; 2]> = links.collect();
        if round.is_empty() {
            let mut players = [levels, bridge, rivals].concat();
            players.retain(|&player| fit.is_anchored(player));
            let mut planner = Planner::new(&fit, &players, &[newcomer]);
            let size = ROUND.max(2 * threads).max(until.pairs() as usize / 32);
            round.extend(std::iter::from_fn(|| planner.next(cost)).take(size));
        }
        round
    }

    /// The checkpoints that can play and have a rating, oldest first.
    fn rivals(&self, fit: &Fit) -> Vec<usize> {
        let is_rival = |&agent: &usize| self.entrants[agent].training.is_some() && fit.is_anchored(agent);
        self.invited().into_iter().filter(is_rival).collect()
    }

    /// Frees the checkpoints that the steps can do without, those with the fewest games first.
    fn retire_rivals(&mut self, newcomer: usize) {
        let fit = self.fit();
        let mut steps = self.rivals(&fit);
        let kept = [Some(newcomer), steps.first().copied(), self.bridged(&steps)];
        steps.sort_by(|&a, &b| fit.values[a].total_cmp(&fit.values[b]));
        loop {
            let is_spare = |&place: &usize| {
                let [below, above] = [place.saturating_sub(1), (place + 1).min(steps.len() - 1)].map(|at| steps[at]);
                !kept.contains(&Some(steps[place])) && fit.values[above] - fit.values[below] < STEP
            };
            let spare = (0..steps.len()).filter(is_spare).min_by_key(|&place| self.games_of(steps[place]));
            let Some(place) = spare else { break };
            steps.remove(place);
        }
        for (index, entrant) in self.entrants.iter_mut().enumerate() {
            if entrant.training.is_some() && index != newcomer && !steps.contains(&index) {
                entrant.agent = None;
                entrant.invited = false;
            }
        }
    }
}
