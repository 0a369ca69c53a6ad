//! The chain of `mcts` levels that ties strong agents to `random`. Games between agents far apart in strength say next
//! to nothing, so the scale is carried up in steps.

use std::time::{Duration, Instant};

use tavola_env::{Rng, Rules};

use super::Ladder;
use crate::Agent;
use crate::statistics::{ELO_PER_LOGIT, Fit};

/// The simulations of each level. `random` has none.
const LEVELS: [u32; 9] = [0, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000];
/// The chain grows once an agent is this far above its top, and the top has had this many games.
const GAP: f64 = 150.0 / ELO_PER_LOGIT;
pub const GAMES_OF_THE_TOP: u64 = 6;

/// The simulations of the level with this identity.
pub fn level_of(identity: &str) -> Option<u32> {
    let sims = if identity == "random" { 0 } else { identity.strip_prefix("mcts:sims=")?.parse().ok()? };
    LEVELS.contains(&sims).then_some(sims)
}

impl Ladder {
    /// Readies the level with this many simulations.
    pub(super) fn level(&mut self, sims: u32) -> usize {
        self.ready(Agent::yardstick(&self.rules, sims))
    }

    /// The levels that should play, lowest first, so that the `rated` agents find their like. Only the last may be new.
    pub(super) fn chain(&mut self, fit: &Fit, rated: &[usize], most_sims: u32) -> Vec<usize> {
        let anchored = rated.iter().filter(|&&agent| fit.is_anchored(agent));
        let best = anchored.map(|&agent| fit.values[agent]).fold(0.0, f64::max);
        let mut chain = vec![0];
        for &sims in LEVELS[1..].iter().take_while(|&&sims| sims <= most_sims) {
            let top = chain[chain.len() - 1];
            let known = self.by_identity.get(&Agent::yardstick(&self.rules, sims).identity());
            let has_played = known.is_some_and(|&level| fit.is_anchored(level));
            let is_needed = || best > fit.values[top] + GAP && self.games_of(top) >= GAMES_OF_THE_TOP;
            if !fit.is_anchored(top) || !(has_played || is_needed()) {
                break;
            }
            chain.push(self.level(sims));
        }
        chain
    }
}

/// What the levels cost on this machine. It is never stored, so that a ladder's files depend on its games alone.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    seconds: f64,
    /// Summed over the pairs that took those seconds.
    sims: f64,
}

impl Pace {
    pub fn note(&mut self, level: Option<u32>, thinking: Duration) {
        if let Some(sims @ 1..) = level {
            self.seconds += thinking.as_secs_f64();
            self.sims += f64::from(sims);
        }
    }

    /// The seconds that a level thinks over a pair, for each of its simulations.
    pub fn seconds_per_sim(&mut self, rules: &Rules) -> f64 {
        if self.sims == 0.0 {
            // A level makes about a game's worth of steps in a pair, and its mean rollout is half a game.
            let mut guesses = [1, 2, 3].map(|seed| {
                let started = Instant::now();
                let (_, steps) = rules.start().play_out(&mut Rng::with_seed(seed), &mut Vec::new());
                started.elapsed().as_secs_f64() * f64::from(steps) / 2.0
            });
            guesses.sort_by(f64::total_cmp);
            self.seconds = guesses[1];
            self.sims = 1.0;
        }
        self.seconds / self.sims
    }

    /// The most simulations of a level that thinks no longer than this over a pair.
    pub fn affordable_sims(&mut self, rules: &Rules, seconds: f64) -> u32 {
        (seconds / self.seconds_per_sim(rules)) as u32
    }
}
