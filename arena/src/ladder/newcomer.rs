//! Rating one new checkpoint, on one thread and at little cost, while training goes on.

use std::time::{Duration, Instant};

use super::{Ladder, Rating, chain};
use crate::statistics::{ELO_PER_LOGIT, Fit, Planner, Uncertainty};
use crate::{Agent, Stop};

/// How many checkpoints stay in memory as opponents.
const RIVALS: usize = 4;
/// The share of an allowance that goes on the newcomer's games against the chain, whatever they cost. A rating that
/// rests only on beating one's own past can rise while the play does not.
const CHAIN_SHARE: f64 = 1.0 / 3.0;
/// A level further away than this says too little.
const REACH: f64 = 500.0 / ELO_PER_LOGIT;
/// A level is affordable if the time would do for this many of its pairs.
const PAIRS_OF_A_LEVEL: f64 = 6.0;
/// However quick the games, so that the ladder's files stay small.
const MOST_PAIRS: u32 = 64;
/// In seconds. A laptop that sleeps in the middle of a pair must not owe the night.
const MOST_OVERRUN: f64 = 30.0;
/// The top of the chain when no clock may be read.
const TOP_WITHOUT_A_CLOCK: u32 = 300;

/// What the rating of one newcomer may take.
#[derive(Clone, Copy, Debug)]
pub enum Allowance {
    /// So many pairs, with the chain as the only opponents. They depend on nothing but the seed and the stored games,
    /// so a run that is stopped and resumed plays the same ones.
    Pairs(u32),
    /// About this long, against the chain and earlier newcomers. A pair that runs over is finished, and the time is
    /// taken off the next allowance.
    Time(Duration),
}

/// The account of one allowance: in seconds, or else in pairs.
struct Spending {
    timed: bool,
    total: f64,
    spent: f64,
    on_chain: f64,
    /// The seconds that the newcomer thought over its last pair.
    network: f64,
}

impl Ladder {
    /// Enters a checkpoint and plays the pairs that narrow its interval most for their cost, on the calling thread.
    /// Gives its rating, unless it got no game. Call [`Ladder::save`] to keep the games.
    pub fn rate(&mut self, newcomer: Agent, allowance: Allowance, stop: Stop) -> Option<Rating> {
        let (started, newcomer) = (Instant::now(), self.invite_checkpoint(newcomer));
        let (timed, total, most_pairs) = match allowance {
            Allowance::Pairs(pairs) => (false, pairs.into(), pairs),
            Allowance::Time(time) => (true, time.as_secs_f64(), MOST_PAIRS),
        };
        let debt = if timed { self.overrun } else { 0.0 };
        let mut spending = Spending { timed, total, spent: debt, on_chain: 0.0, network: 0.0 };
        for pairs in 1..=most_pairs {
            let Some((couple, is_chain_share)) = self.choose(newcomer, &spending) else { break };
            let Some((pair, thinking)) = self.pairing(couple, self.next_pair).play(stop) else { break };
            self.record(couple, self.next_pair, pair, thinking);
            let spent = if timed { debt + started.elapsed().as_secs_f64() } else { pairs.into() };
            spending.on_chain += if is_chain_share { spent - spending.spent } else { 0.0 };
            spending.spent = spent;
            if let Some(seat) = couple.iter().position(|&agent| agent == newcomer) {
                spending.network = thinking[seat].as_secs_f64();
            }
        }
        let fit = self.fit();
        self.retire_rivals(&fit, newcomer);
        let rating = fit.is_anchored(newcomer).then(|| self.rating(newcomer, &Uncertainty::new(&fit)));
        if timed {
            self.overrun = (debt + started.elapsed().as_secs_f64() - total).clamp(0.0, MOST_OVERRUN);
        }
        rating
    }

    /// The next pair, and whether it counts to the chain's share. `None` if nothing more can be afforded.
    fn choose(&mut self, newcomer: usize, spending: &Spending) -> Option<([usize; 2], bool)> {
        let left = Some(spending.total - spending.spent).filter(|&left| left > 0.0)?;
        let (most_sims, per_sim) = match spending.timed {
            true => (
                self.pace.affordable_sims(&self.rules, spending.total / PAIRS_OF_A_LEVEL),
                self.pace.seconds_per_sim(&self.rules),
            ),
            false => (TOP_WITHOUT_A_CLOCK, 0.0),
        };
        let fit = self.fit();
        let mut levels = self.chain(&fit, &[newcomer], most_sims);
        let rivals = if spending.timed { self.rivals(&fit, newcomer) } else { Vec::new() };
        let cost = |couple: [usize; 2]| {
            let level = |agent: usize| chain::level_of(&self.entrants[agent].identity);
            let seconds = couple.map(|agent| level(agent).map_or(spending.network, |sims| f64::from(sims) * per_sim));
            let cost =
                if spending.timed { seconds[0] + seconds[1] + spending.total / f64::from(MOST_PAIRS) } else { 1.0 };
            (cost <= left).then_some(cost)
        };
        let new_level = levels.pop_if(|&mut top| !fit.is_anchored(top));
        let top = levels[levels.len() - 1];
        if !fit.is_anchored(newcomer) {
            return Some(([rivals.last().copied().unwrap_or(top), newcomer], false));
        }
        if let Some(new_level) = new_level.filter(|&level| cost([top, level]).is_some()) {
            return Some(([top, new_level], false));
        }
        let distance = |level: usize| (fit.values[level] - fit.values[newcomer]).abs();
        let near = levels.iter().copied().filter(|&level| level != newcomer && distance(level) < REACH);
        let nearest = near
            .filter(|&level| cost([level, newcomer]).is_some())
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        if let Some(level) = nearest.filter(|_| spending.on_chain <= CHAIN_SHARE * spending.spent) {
            return Some(([level, newcomer], true));
        }
        let players = [levels, rivals, vec![newcomer]].concat();
        Some((Planner::new(&fit, &players, &[newcomer]).next(cost)?, false))
    }

    /// The other checkpoints that can play and have a rating.
    fn rivals(&self, fit: &Fit, newcomer: usize) -> Vec<usize> {
        let is_rival =
            |&agent: &usize| agent != newcomer && self.entrants[agent].training.is_some() && fit.is_anchored(agent);
        self.invited().into_iter().filter(is_rival).collect()
    }

    /// Frees all models but those of the best opponents for the next newcomer: close to this one, and well measured.
    fn retire_rivals(&mut self, fit: &Fit, newcomer: usize) {
        /// About how many pairs a newcomer plays against one rival.
        const PAIRS: f64 = 8.0;
        let error = |rival: usize| fit.response(rival)[rival] + 1.0 / (PAIRS * fit.information([rival, newcomer]));
        let mut kept: Vec<(f64, usize)> =
            self.rivals(fit, newcomer).into_iter().map(|rival| (error(rival), rival)).collect();
        kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        kept.truncate(RIVALS - 1);
        for (index, entrant) in self.entrants.iter_mut().enumerate() {
            if entrant.training.is_some() && index != newcomer && kept.iter().all(|&(_, rival)| rival != index) {
                (entrant.agent, entrant.invited) = (None, false);
            }
        }
    }
}
