//! Which pair to play next: the one that takes most off the summed variance of the ratings that matter.

use super::Fit;
use super::elo::REACH;

/// A pair is looked for among each agent's nearest neighbours in strength, this many each way.
const NEIGHBOURS: usize = 5;

pub struct Planner<'a> {
    fit: &'a Fit,
    /// The agents that can play, weakest first. The rest of the planner goes by places in this list.
    players: Vec<usize>,
    targets: Vec<usize>,
    /// As it will be once the pairs that are planned so far have been played.
    covariance: Vec<Vec<f64>>,
}

impl<'a> Planner<'a> {
    /// All `players` must be anchored. The `targets` are those of them whose intervals are to be narrowed.
    pub fn new(fit: &'a Fit, players: &[usize], targets: &[usize]) -> Planner<'a> {
        let mut players = players.to_vec();
        players.sort_by(|&a, &b| fit.values[a].total_cmp(&fit.values[b]).then(a.cmp(&b)));
        players.dedup();
        let targets = (0..players.len()).filter(|&place| targets.contains(&players[place])).collect();
        let row = |response: Vec<f64>| players.iter().map(|&agent| response[agent]).collect();
        let covariance = players.iter().map(|&agent| row(fit.response(agent))).collect();
        Planner { fit, players, targets, covariance }
    }

    /// The two agents whose pair gains most for its `cost`, among those that have one. It is then counted as played.
    pub fn next(&mut self, cost: impl Fn([usize; 2]) -> Option<f64>) -> Option<[usize; 2]> {
        let count = self.players.len();
        let couples =
            (0..count).flat_map(|low| (low + 1..count.min(low + 1 + NEIGHBOURS)).map(move |high| [low, high]));
        let gap = |[low, high]: [usize; 2]| self.fit.values[self.players[high]] - self.fit.values[self.players[low]];
        let couples = couples.filter(|&[low, high]| high == low + 1 || gap([low, high]) < REACH);
        let worths = couples.filter_map(|couple| Some((self.gain(couple) / cost(self.agents(couple))?, couple)));
        let (_, [low, high]) = worths.max_by(|a, b| a.0.total_cmp(&b.0))?;
        // The Sherman–Morrison formula.
        let weight = self.weight([low, high]);
        let shared: Vec<f64> = self.covariance.iter().map(|row| row[low] - row[high]).collect();
        for (row, along) in self.covariance.iter_mut().zip(&shared) {
            row.iter_mut().zip(&shared).for_each(|(value, across)| *value -= weight * along * across);
        }
        Some(self.agents([low, high]))
    }

    /// Each agent but the weakest, after the one just below it.
    pub fn neighbours(&self) -> impl Iterator<Item = [usize; 2]> {
        self.players.windows(2).map(|couple| [couple[0], couple[1]])
    }

    fn agents(&self, couple: [usize; 2]) -> [usize; 2] {
        couple.map(|place| self.players[place])
    }

    fn gain(&self, [low, high]: [usize; 2]) -> f64 {
        let shared = self.targets.iter().map(|&target| self.covariance[low][target] - self.covariance[high][target]);
        self.weight([low, high]) * shared.map(|value| value * value).sum::<f64>()
    }

    fn weight(&self, [low, high]: [usize; 2]) -> f64 {
        let news = self.fit.information(self.agents([low, high]));
        let variance = self.covariance[low][low] + self.covariance[high][high] - 2.0 * self.covariance[low][high];
        news / (1.0 + news * variance)
    }
}
