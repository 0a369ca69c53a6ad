//! How hard an agent tries. A request picks one of these, and never a budget of its own.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use tavola_arena::{Agent, AnalysedStep, Analysis, Forfeit, Stop};
use tavola_env::{Action, Actor, InputError, Player, Position, Rng, Value, random_index};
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
/// Where chance has more steps than this, only some of them are judged.
const MOST_THROWS: usize = 6;
const MOST_MOVES: usize = 4;
/// Without a network, a value is the mean of the best step's rollouts. Fewer than this leave it 10% or more astray.
const FEWEST_ROLLOUTS: f32 = 25.0;

#[derive(Default, Serialize)]
pub struct Judgement {
    /// For player 0.
    value: Value,
    /// Whether the search was long enough for the value to mean something.
    sure: bool,
    /// These are empty unless a player is to move.
    best: Option<String>,
    /// The steps that the search cannot tell from `best`.
    rivals: Vec<String>,
    policy: BTreeMap<String, f32>,
    proven: bool,
    /// The best few, with values for the player to move.
    moves: Vec<AnalysedStep>,
}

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
        if agent.model().is_none() || self.sims.is_none() || position.turns() >= OPENING_TURNS {
            return Ok(position.token(best));
        }
        let top = top_probability(&policy);
        let good: Vec<Action> = policy.iter().filter(|(_, p)| *p >= top / 2.0).map(|step| step.0).collect();
        Ok(position.token(if good.is_empty() { best } else { good[random_index(rng, good.len())] }))
    }

    /// Judges any position. Where chance is to act, it averages over the throws, so that luck is never a mistake.
    pub fn judge(
        self,
        opponent: &Opponent,
        position: &Position,
        steps: &[String],
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<Judgement, Forfeit> {
        let bare = |value, sure| Judgement { value, sure, ..Judgement::default() };
        if let Some(outcome) = position.outcome() {
            return Ok(bare(outcome.value_for(Player::Zero), true));
        }
        if let Some(mover) = position.actor().player() {
            let (result, sims) = self.think(opponent, position, steps, rng, stop)?;
            let sure = opponent.agent.model().is_some() || top_probability(&result.policy) * sims >= FEWEST_ROLLOUTS;
            let value = result.value.handed(mover, Player::Zero);
            let Analysis { best, rivals, policy, proven, mut moves, .. } = Analysis::of(position, result);
            moves.truncate(MOST_MOVES);
            return Ok(Judgement { value, sure, best, rivals, policy: policy.into_iter().collect(), proven, moves });
        }
        let mut throws = position.legal();
        rng.shuffle(&mut throws);
        throws.truncate(MOST_THROWS);
        let part = self.shortened(1.0 / throws.len() as f32);
        let mut sum = 0.0;
        let mut weight = 0.0;
        let mut sure = true;
        for throw in throws {
            let mut after = position.clone();
            let mut steps = steps.to_vec();
            let mut next = Some(throw);
            while let Some(throw) = next {
                steps.push(after.token(throw));
                after.play(throw);
                next = (after.actor() == Actor::Chance).then(|| after.random_action(rng, &mut Vec::new()));
            }
            let odds = position.odds(throw) as f32;
            let judgement = part.judge(opponent, &after, &steps, rng, stop)?;
            sum += odds * judgement.value.0;
            weight += odds;
            sure &= judgement.sure;
        }
        Ok(bare(Value(sum / weight), sure))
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
