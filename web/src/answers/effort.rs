//! How hard an agent tries. A request picks a level or a judge, and never a budget of its own.

use std::time::Duration;

use tavola_arena::{Agent, Forfeit, Judge, Judgement, Stop};
use tavola_env::{InputError, Position, Rng};
use tavola_search::{Budget, SearchResult};
use web_time::Instant;

use crate::limits::SEARCH_TIME;

/// Without a network, a value is the mean of the best step's rollouts. Fewer than this leave it 10% or more astray.
const FEWEST_ROLLOUTS: f32 = 25.0;

/// One more than its levels is its full strength. An agent that has none plays just as it was named.
pub fn at_level(agent: Agent, number: usize) -> Result<Agent, InputError> {
    match agent.levels().len() {
        0 => Ok(agent),
        most if number == most + 1 => Ok(agent.at_its_best(Budget::Time(SEARCH_TIME))),
        most if !(1..=most).contains(&number) => {
            Err(InputError::new(format!("there is no level {number}; choose 1 to {}", most + 1)))
        }
        _ => agent.at_level(number),
    }
}

/// The token of the step to make, where a player is to move, within a fraction of the usual time.
pub fn choose(
    agent: &Agent,
    fraction: f32,
    position: &Position,
    steps: &[String],
    rng: &mut Rng,
    stop: Stop,
) -> Result<String, Forfeit> {
    let is_timed = matches!(agent.budget(), Budget::Time(_));
    let mut player = if is_timed { agent.sole_player() } else { agent.player() };
    player.step(&mut position.clone(), steps, rng, &within(agent, SEARCH_TIME.mul_f32(fraction), stop))
}

/// Stops an agent that has levels after so long. Make its player first, as the first takes a while.
fn within<'a>(agent: &Agent, time: Duration, stop: Stop<'a>) -> impl Fn() -> bool + Sync + use<'a> {
    let (started, has_levels) = (Instant::now(), !agent.levels().is_empty());
    move || stop() || has_levels && started.elapsed() >= time
}

/// What a judgement may take: so many simulations with a network and without one, within a time.
#[derive(Clone, Copy)]
pub struct Scrutiny {
    sims: [u32; 2],
    time: Duration,
}

impl Scrutiny {
    /// In a fraction of the usual time.
    pub fn new(is_deep: bool, fraction: f32) -> Scrutiny {
        let (sims, ms) = if is_deep { ([8000, 200_000], 1200) } else { ([800, 20_000], 300) };
        Scrutiny { sims, time: Duration::from_millis(ms).mul_f32(fraction) }
    }

    /// Judges any position, and if it `solves` then exactly where the solver reaches.
    pub fn judge(
        self,
        agent: &Agent,
        position: &Position,
        steps: &[String],
        solves: bool,
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<Judgement, Forfeit> {
        let is_mcts = agent.model().is_none() && !agent.levels().is_empty();
        let think = &mut |position: &Position, steps: &[String], share, rng: &mut Rng| {
            let mut player = agent.player();
            if !agent.levels().is_empty() {
                player.budget = Budget::Sims(self.sims[usize::from(is_mcts)]);
            }
            let result = player.think(position, steps, rng, &within(agent, self.time.mul_f32(share), stop))?;
            let sure = !is_mcts || rollouts_of_the_best(&result) >= FEWEST_ROLLOUTS;
            Ok((result, sure))
        };
        Judge { think, solves, table: None, stop }.judge(position, steps, rng)
    }
}

fn rollouts_of_the_best(result: &SearchResult) -> f32 {
    result.simulations as f32 * result.policy.iter().fold(0.0, |top, &(_, share)| share.max(top))
}
