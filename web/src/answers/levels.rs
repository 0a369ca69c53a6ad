//! How hard an agent tries. A request picks one of these, and never a budget of its own.

use std::time::Duration;

use tavola_arena::{Agent, Forfeit, Judge, Judgement, Stop};
use tavola_env::diagram::is_position;
use tavola_env::{Action, InputError, Position, Rng, random_index};
use tavola_search::{Budget, SearchResult};
use web_time::Instant;

use super::roster::Opponent;
use crate::limits::SEARCH_TIME;

#[derive(Clone, Copy)]
pub struct Level {
    pub name: &'static str,
    /// The probability of a random step.
    epsilon: f32,
    /// The simulations with a network and without one, or `None` for as many as the time allows.
    sims: Option<[u32; 2]>,
    time: Duration,
}

pub const LEVELS: [Level; 6] = [
    Level::new("Beginner", 0.75, [0, 10], 1000),
    Level::new("Novice", 0.4, [0, 50], 1000),
    Level::new("Casual", 0.15, [8, 300], 1000),
    Level::new("Club", 0.0, [32, 2000], 1000),
    Level::new("Expert", 0.0, [800, 20_000], 1500),
    Level { name: "Full strength", epsilon: 0.0, sims: None, time: SEARCH_TIME },
];
const QUICK_JUDGE: Level = Level::new("", 0.0, [800, 20_000], 300);
const DEEP_JUDGE: Level = Level::new("", 0.0, [8000, 200_000], 1200);

/// Below full strength, a network varies its steps in so many first turns. It would otherwise play one game for ever.
const OPENING_TURNS: u32 = 4;
/// Without a network, a value is the mean of the best step's rollouts. Fewer than this leave it 10% or more astray.
const FEWEST_ROLLOUTS: f32 = 25.0;

impl Level {
    const fn new(name: &'static str, epsilon: f32, sims: [u32; 2], ms: u64) -> Level {
        Level { name, epsilon, sims: Some(sims), time: Duration::from_millis(ms) }
    }

    /// Levels count from 1.
    pub fn numbered(number: usize) -> Result<Level, InputError> {
        let level = number.checked_sub(1).and_then(|index| LEVELS.get(index)).copied();
        level.ok_or_else(|| InputError::new(format!("there is no level {number}; choose 1 to {}", LEVELS.len())))
    }

    pub fn of_judge(deep: bool) -> Level {
        if deep { DEEP_JUDGE } else { QUICK_JUDGE }
    }

    /// The same, in a fraction of the time.
    pub fn shortened(self, fraction: f32) -> Level {
        Level { time: self.time.mul_f32(fraction), ..self }
    }

    /// The token of the step to make, where a player is to move.
    pub fn choose(
        self,
        opponent: &Opponent,
        position: &Position,
        steps: &[String],
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<String, Forfeit> {
        let Opponent { agent, has_levels } = opponent;
        let legal = position.legal();
        if !has_levels {
            return agent.player().step(&mut position.clone(), steps, rng, stop);
        }
        if legal.len() == 1 || rng.f32() < self.epsilon {
            return Ok(position.token(legal[random_index(rng, legal.len())]));
        }
        let (SearchResult { best, policy, .. }, _) = self.think(opponent, position, steps, rng, stop)?;
        let is_opening = position.turns() < OPENING_TURNS && !steps.first().is_some_and(|first| is_position(first));
        if agent.model().is_none() || self.sims.is_none() || !is_opening {
            return Ok(position.token(best));
        }
        let top = top_probability(&policy);
        let good: Vec<Action> = policy.iter().filter(|(_, p)| *p >= top / 2.0).map(|step| step.0).collect();
        Ok(position.token(if good.is_empty() { best } else { good[random_index(rng, good.len())] }))
    }

    /// Judges any position, and if it `solves` then exactly where the solver reaches.
    pub fn judge(
        self,
        opponent: &Opponent,
        position: &Position,
        steps: &[String],
        solves: bool,
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<Judgement, Forfeit> {
        let think = &mut |position: &Position, steps: &[String], share, rng: &mut Rng| {
            let (result, sims) = self.shortened(share).think(opponent, position, steps, rng, stop)?;
            let sure = opponent.agent.model().is_some() || top_probability(&result.policy) * sims >= FEWEST_ROLLOUTS;
            Ok((result, sure))
        };
        Judge { think, solves, table: None, stop }.judge(position, steps, rng)
    }

    /// The result, and about how many simulations are behind it, if that is known to be limited.
    fn think(
        self,
        opponent: &Opponent,
        position: &Position,
        steps: &[String],
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<(SearchResult, f32), Forfeit> {
        let agent = &opponent.agent;
        // An agent's first player takes a while to make, which must not cut its search short.
        let mut player = if self.sims.is_none() { agent.sole_player() } else { agent.player() };
        let started = Instant::now();
        let mut search = |budget| {
            player.budget = budget;
            player.think(position, steps, rng, stop)
        };
        match self.sims_of(agent) {
            _ if !opponent.has_levels => Ok((search(agent.budget())?, f32::INFINITY)),
            None => Ok((search(Budget::Time(self.time))?, f32::INFINITY)),
            // A simulation costs a thousand times as much in one game as in another, so each search is timed, to learn
            // whether a larger one still fits.
            Some(wanted) => {
                let mut sims = wanted.min(2);
                loop {
                    let before = started.elapsed();
                    let result = search(Budget::Sims(sims))?;
                    let lap = started.elapsed() - before;
                    let next = wanted.min(sims * 8);
                    let left = self.time.saturating_sub(started.elapsed());
                    if sims == wanted || left < lap || stop() {
                        return Ok((result, sims as f32));
                    }
                    if lap * 2 * next / sims > left {
                        let expected = sims as f32 * left.div_duration_f32(lap);
                        return Ok((search(Budget::Time(left))?, expected));
                    }
                    sims = next;
                }
            }
        }
    }

    fn sims_of(self, agent: &Agent) -> Option<u32> {
        self.sims.map(|[guided, plain]| if agent.model().is_some() { guided } else { plain })
    }
}

fn top_probability(policy: &[(Action, f32)]) -> f32 {
    policy.iter().fold(0.0, |top, &(_, p)| p.max(top))
}
