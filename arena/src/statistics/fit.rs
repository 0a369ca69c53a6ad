//! All ratings fitted together. Player 0's expected score is the logistic function of its rating, less its opponent's,
//! plus the advantage of its seat. Everything here is in natural log-odds.

use std::collections::BTreeMap;

use super::cholesky::Cholesky;
use super::elo::logistic;
use super::{Tally, graph};

/// The results of each two agents that have met, the lower number first and from its view. Agent 0 is the anchor.
pub type Results = BTreeMap<[usize; 2], Tally>;

/// The first agent of a matchup has the advantage in one seat, and faces it in the other.
pub const SEAT_SIGNS: [f64; 2] = [1.0, -1.0];

pub struct Matchup {
    pub agents: [usize; 2],
    pub tally: Tally,
    /// Imaginary drawn games in each seat. They keep the ratings finite.
    prior: f64,
}

impl Matchup {
    /// How far a set of ratings, with the advantage last, favours the first agent in each seat.
    pub fn leads(&self, values: &[f64]) -> [f64; 2] {
        leads(self.agents, values)
    }

    /// The games in a seat, the imaginary ones too.
    pub fn games(&self, seat: usize) -> f64 {
        self.tally.by_seat[seat].iter().sum::<u64>() as f64 + self.prior
    }

    fn points(&self, seat: usize) -> f64 {
        let [_, draws, wins] = self.tally.by_seat[seat];
        wins as f64 + (draws as f64 + self.prior) / 2.0
    }
}

fn leads([first, second]: [usize; 2], values: &[f64]) -> [f64; 2] {
    SEAT_SIGNS.map(|sign| values[first] - values[second] + sign * values[values.len() - 1])
}

/// The variance of a game without draws, and so what it tells about the lead.
pub fn information(lead: f64) -> f64 {
    logistic(lead) * logistic(-lead)
}

pub struct Fit {
    pub matchups: Vec<Matchup>,
    /// Each agent's rating, and last the advantage.
    pub values: Vec<f64>,
    /// The agent that each rating counts from: the lowest of those that games link it to.
    origins: Vec<usize>,
    curvature: Cholesky,
}

impl Fit {
    pub fn new(agents: usize, results: &Results) -> Fit {
        let matchups = with_priors(agents, results);
        let origins = graph::origins(agents, results);
        let order = elimination_order(agents, results);
        let is_free = |unknown: usize| origins.get(unknown).map_or(!results.is_empty(), |&origin| origin != unknown);
        let mut values = vec![0.0; agents + 1];
        // Newton's method. The likelihood is concave, and it cannot overshoot while no lead moves by more than 1.
        for iteration in 1.. {
            let mut slope = vec![0.0; agents + 1];
            let mut entries = Vec::new();
            for matchup in &matchups {
                let [first, second] = matchup.agents;
                let leads = matchup.leads(&values);
                let [zero, one] = [0, 1].map(|seat| matchup.points(seat) - matchup.games(seat) * logistic(leads[seat]));
                slope[first] += zero + one;
                slope[second] -= zero + one;
                slope[agents] += zero - one;
                let [zero, one] = [0, 1].map(|seat| matchup.games(seat) * information(leads[seat]));
                entries.extend([first, second, agents].map(|unknown| (unknown, unknown, zero + one)));
                entries.extend([
                    (first, second, -zero - one),
                    (first, agents, zero - one),
                    (second, agents, one - zero),
                ]);
            }
            entries.retain(|&(row, column, _)| is_free(row) && is_free(column));
            // An infinite curvature holds an unknown at 0, with no variance.
            entries
                .extend((0..=agents).filter(|&unknown| !is_free(unknown)).map(|fixed| (fixed, fixed, f64::INFINITY)));
            let curvature = Cholesky::new(&order, entries.into_iter());
            let step = curvature.solve(&slope);
            let largest = matchups.iter().flat_map(|matchup| matchup.leads(&step)).map(f64::abs).fold(0.0, f64::max);
            if largest < 1e-8 || iteration == 500 {
                return Fit { matchups, values, origins, curvature };
            }
            values.iter_mut().zip(step).for_each(|(value, step)| *value += step / largest.max(1.0));
        }
        unreachable!("the last iteration returns")
    }

    /// Whether games link the agent to the anchor. An agent that came after the fit is not linked.
    pub fn is_anchored(&self, agent: usize) -> bool {
        self.origins.get(agent) == Some(&0)
    }

    pub fn are_linked(&self, agents: [usize; 2]) -> bool {
        self.origins[agents[0]] == self.origins[agents[1]]
    }

    /// What one pair between these agents tells about the gap between them.
    pub fn information(&self, agents: [usize; 2]) -> f64 {
        leads(agents, &self.values).map(information).iter().sum()
    }

    /// A column of the inverse curvature: how each value would move if this one had earned one more point.
    pub fn response(&self, unknown: usize) -> Vec<f64> {
        let mut unit = vec![0.0; self.values.len()];
        unit[unknown] = 1.0;
        self.curvature.solve(&unit)
    }
}

/// Each agent brings half an imaginary draw, shared among its opponents, and no matchup gets more than half of one.
fn with_priors(agents: usize, results: &Results) -> Vec<Matchup> {
    let mut opponents = vec![0.0; agents];
    results.keys().flatten().for_each(|&agent| opponents[agent] += 1.0);
    let prior = |[first, second]: [usize; 2]| f64::min(1.0 / opponents[first] + 1.0 / opponents[second], 1.0) / 4.0;
    results.iter().map(|(&agents, &tally)| Matchup { agents, tally, prior: prior(agents) }).collect()
}

/// By the newest opponent, so that only the agents that were in play at one time are ever linked in the factors.
fn elimination_order(agents: usize, results: &Results) -> Vec<usize> {
    let mut newest: Vec<usize> = (0..=agents).collect();
    results.keys().for_each(|&[first, second]| newest[first] = newest[first].max(second));
    let mut order: Vec<usize> = (0..=agents).collect();
    order.sort_by_key(|&unknown| newest[unknown]);
    order
}
