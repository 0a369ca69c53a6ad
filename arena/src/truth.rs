//! An agent against exact answers: how often it throws a result away.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use serde::Serialize;
use tavola_env::{Action, Error, Position, Rng, Rules, derive_seed};
use tavola_search::{Solver, SolverBudget};

use crate::statistics::Z_95;
use crate::{Agent, AgentPlayer, Forfeit, Stop};

/// A step is a mistake if its value is so far below the best. Only dice make a gap of less than 1.
const MISTAKE: f64 = 0.01;

/// So many random games may be played for each position that is wanted.
const TRIES: usize = 100;

/// Which positions to ask about. Each comes from a random game of its own, at a random step that has a choice, and is
/// kept if that choice matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub positions: usize,
    /// How many steps may have been made, chance's too.
    pub steps: RangeInclusive<usize>,
    pub seed: u64,
}

impl Sample {
    pub const DEFAULT_POSITIONS: usize = 1000;

    /// From every stage of the game.
    pub fn whole(seed: u64) -> Sample {
        Sample { positions: Sample::DEFAULT_POSITIONS, steps: 0..=usize::MAX, seed }
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} positions of random games", self.positions)?;
        match (*self.steps.start(), *self.steps.end()) {
            (0, usize::MAX) => {}
            (first, usize::MAX) => write!(f, " after {first} steps or more")?,
            (first, last) if first == last => write!(f, " after {first} steps")?,
            (first, last) => write!(f, " after {first} to {last} steps")?,
        }
        write!(f, ", seed {}", self.seed)
    }
}

/// Positions in which the choice matters, each with the exact value of every step.
pub struct Truth {
    sample: Sample,
    cases: Vec<Case>,
}

struct Case {
    position: Position,
    steps: Vec<String>,
    /// What each legal step gives away, against the best.
    losses: Vec<(Action, f64)>,
}

/// The fraction of positions in which an agent threw the result away, with its 95% Wilson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MistakeRate {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
    pub mistakes: usize,
    pub positions: usize,
    /// The mean value given away in a position: 1 for a win turned into a draw, and 2 into a loss.
    pub mean_loss: f64,
}

impl Truth {
    /// The truth for [`Sample::whole`], if the whole game is solved already or can be in a second or so.
    pub fn if_cheap(rules: &Rules, tables: Option<&Path>, seed: u64, stop: Stop) -> Option<Truth> {
        let mut solver = Solver::new(rules, SolverBudget::default(), tables.map(Path::to_path_buf));
        solver.is_cheap(stop).then(|| Truth::new(&mut solver, Sample::whole(seed), stop).ok()).flatten()
    }

    /// Draws the sample and solves it. One position beyond the solver refuses them all: to skip it would be a bias.
    pub fn new(solver: &mut Solver, sample: Sample, stop: Stop) -> Result<Truth, Error> {
        let mut cases = Vec::new();
        let games = sample.positions.saturating_mul(TRIES);
        for game in 0..games {
            let mut rng = Rng::with_seed(derive_seed(sample.seed, game as u64));
            let Some((position, steps)) = random_choice(solver.rules(), &sample.steps, &mut rng) else { continue };
            let values = solver.values(&position, stop)?;
            let best = values.iter().fold(-1.0, |best, &(_, value)| value.max(best));
            let losses: Vec<_> = values.into_iter().map(|(action, value)| (action, best - value)).collect();
            if losses.iter().any(|&(_, loss)| loss > MISTAKE) {
                cases.push(Case { position, steps, losses });
            }
            if cases.len() == sample.positions {
                return Ok(Truth { sample, cases });
            }
        }
        let spec = solver.rules().spec();
        let found = cases.len();
        Err(Error::input(format!(
            "{games} games of {spec} gave only {found} positions in which the choice matters, for a sample of {sample}; \
             ask for earlier steps"
        )))
    }

    pub fn sample(&self) -> &Sample {
        &self.sample
    }

    /// Asks `agent` about every position, on the current rayon pool. The threads do not change the result.
    pub fn mistake_rate(&self, agent: &Agent, stop: Stop) -> Result<MistakeRate, Error> {
        let loss = |player: &mut AgentPlayer, (number, case): (usize, &Case)| {
            let mut rng = Rng::with_seed(derive_seed(!self.sample.seed, number as u64));
            let result = player.think(&case.position, &case.steps, &mut rng, stop);
            // A search that was cut short makes mistakes that are not the agent's.
            let result = if stop() { Err(Forfeit::Stopped) } else { result }.map_err(|forfeit| {
                let name = agent.name();
                let spec = agent.rules().spec();
                let steps = case.steps.join(" ");
                Error::Failure(format!("{name} gave no step for `{spec} {steps}`: {forfeit}"))
            })?;
            let picked = player.pick(&case.position, &result, &mut rng);
            Ok(case.losses.iter().find(|&&(action, _)| action == picked).expect("result is legal").1)
        };
        // A player may be a process, so few are made.
        let each = self.cases.len().div_ceil(4 * rayon::current_num_threads()).max(crate::least_share(agent.rules()));
        let cases = self.cases.par_iter().enumerate().with_min_len(each);
        let losses: Vec<f64> = cases.map_init(|| agent.player(), loss).collect::<Result<_, Error>>()?;
        Ok(MistakeRate::of(&losses))
    }
}

/// One of the positions of a random game that lie within `window` and offer a choice, and the steps to it.
fn random_choice(rules: &Rules, window: &RangeInclusive<usize>, rng: &mut Rng) -> Option<(Position, Vec<String>)> {
    let mut position = rules.start();
    let mut actions = Vec::new();
    let mut choices = Vec::new();
    let mut legal = Vec::new();
    while position.outcome().is_none() && actions.len() <= *window.end() {
        position.legal_into(&mut legal);
        if window.contains(&actions.len()) && position.actor().player().is_some() && legal.len() > 1 {
            choices.push(actions.len());
        }
        let action = position.random_action(rng, &mut legal);
        position.play(action);
        actions.push(action);
    }
    let chosen = *choices.get(rng.u32(..choices.len().max(1) as u32) as usize)?;
    let mut position = rules.start();
    let mut steps = Vec::new();
    for &action in &actions[..chosen] {
        steps.push(position.token(action));
        position.play(action);
    }
    Some((position, steps))
}

impl MistakeRate {
    fn of(losses: &[f64]) -> MistakeRate {
        let positions = losses.len();
        let mistakes = losses.iter().filter(|&&loss| loss > MISTAKE).count();
        let count = positions as f64;
        let rate = mistakes as f64 / positions as f64;
        let widening = Z_95 * Z_95;
        let centre = (mistakes as f64 + widening / 2.0) / (count + widening);
        let reach = Z_95 * (count * rate * (1.0 - rate) + widening / 4.0).sqrt() / (count + widening);
        let low = (centre - reach).clamp(0.0, rate);
        let high = (centre + reach).clamp(rate, 1.0);
        MistakeRate { rate, low, high, mistakes, positions, mean_loss: losses.iter().sum::<f64>() / count }
    }
}

impl fmt::Display for MistakeRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rate, low, high] = [self.rate, self.low, self.high].map(|fraction| 100.0 * fraction);
        write!(f, "{rate:.1}% ({low:.1} to {high:.1})")
    }
}
