//! One agent's results against another, and what they say of the difference in strength.
//!
//! The two games of a pair are not independent, so the unit is the pair, with its five possible scores. Intervals come
//! from the likelihood ratio of that five-way distribution. Unlike a standard error, it does not shrink to nothing when
//! every pair has ended alike.

use super::elo::{Estimate, Z_95, elo_of_score, normal_cdf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The losses, draws and wins as player 0, and as player 1.
    pub by_seat: [[u64; 3]; 2],
    /// The games, by the score of their pair in quarters. A game without its twin is half a pair.
    by_pair_score: [u64; 5],
}

impl Tally {
    /// Adds a pair: the half points won as player 0, and then those won as player 1.
    pub fn add(&mut self, half_points: impl IntoIterator<Item = usize>) {
        let (mut games, mut total) = (0, 0);
        for (seat, points) in self.by_seat.iter_mut().zip(half_points) {
            seat[points] += 1;
            games += 1;
            total += points;
        }
        self.by_pair_score[2 * total / games.max(1)] += games as u64;
    }

    /// The same games from the opponent's view.
    pub fn flipped(mut self) -> Tally {
        self.by_seat.reverse();
        self.by_seat.iter_mut().for_each(|seat| seat.reverse());
        self.by_pair_score.reverse();
        self
    }

    pub fn losses(&self) -> u64 {
        self.by_seat[0][0] + self.by_seat[1][0]
    }

    pub fn draws(&self) -> u64 {
        self.by_seat[0][1] + self.by_seat[1][1]
    }

    pub fn wins(&self) -> u64 {
        self.by_seat[0][2] + self.by_seat[1][2]
    }

    pub fn games(&self) -> u64 {
        self.by_pair_score.iter().sum()
    }

    /// How many pairs scored 0, ½, 1, 1½ and 2 points.
    pub fn pairs(&self) -> [f64; 5] {
        self.by_pair_score.map(|games| games as f64 / 2.0)
    }

    /// The fraction of the points, a draw being half a point. It is ½ before any game.
    pub fn score(&self) -> f64 {
        score_of([self.losses(), self.draws(), self.wins()]).unwrap_or(0.5)
    }

    /// The fraction of the points as player 0, and as player 1.
    pub fn score_by_seat(&self) -> [Option<f64>; 2] {
        self.by_seat.map(score_of)
    }

    /// The games that player 0 won, drew and lost, whichever agent it was.
    pub fn sides(&self) -> [u64; 3] {
        [0, 1, 2].map(|result| self.by_seat[0][2 - result] + self.by_seat[1][result])
    }

    /// The 95% interval of the score.
    pub fn score_interval(&self) -> [f64; 2] {
        [0.0, 1.0].map(|end| bisect(self.score(), end, |score| 2.0 * self.evidence_against(score) < Z_95 * Z_95))
    }

    /// The 95% interval of the score as player 0, and of that as player 1. A seat's games are independent.
    pub fn score_intervals_by_seat(&self) -> [Option<[f64; 2]>; 2] {
        self.by_seat.map(|results| (results != [0; 3]).then(|| Tally::interval_of(results)))
    }

    /// The 95% interval of the score of so many losses, draws and wins, in games that are independent.
    pub fn interval_of([losses, draws, wins]: [u64; 3]) -> [f64; 2] {
        let by_pair_score = [2 * losses, 0, 2 * draws, 0, 2 * wins];
        Tally { by_seat: [[losses, draws, wins]; 2], by_pair_score }.score_interval()
    }

    /// The difference in Elo, always finite. A score of 100% counts as if a quarter point had been lost; it has no true
    /// upper bound, so `high` mirrors `low`. Likewise at 0%.
    pub fn elo(&self) -> Estimate {
        let margin = 0.25 / self.games().max(1) as f64;
        let elo = elo_of_score(self.score().clamp(margin, 1.0 - margin));
        let [low, high] = self.score_interval().map(|score| elo_of_score(score.clamp(1e-12, 1.0 - 1e-12)));
        match self.score() {
            1.0 => Estimate { elo, low, high: 2.0 * elo - low },
            0.0 => Estimate { elo, low: 2.0 * elo - high, high },
            _ => Estimate { elo, low, high },
        }
    }

    /// The likelihood of superiority: how probable it is that this agent is the stronger.
    pub fn superiority(&self) -> f64 {
        normal_cdf((2.0 * self.evidence_against(0.5)).sqrt().copysign(self.score() - 0.5))
    }

    /// The log-likelihood of the best distribution of pair scores, less that of the best whose mean is `score`. It is
    /// found through its dual, which has one unknown (Owen, Empirical Likelihood, 2001).
    pub(super) fn evidence_against(&self, score: f64) -> f64 {
        let gaps = (0..5).map(|quarters| f64::from(quarters) / 4.0 - score);
        let seen = || self.pairs().into_iter().zip(gaps.clone()).filter(|&(pairs, _)| pairs > 0.0);
        let rises = |tilt: f64| seen().map(|(pairs, gap)| pairs * gap / (1.0 + tilt * gap)).sum::<f64>() > 0.0;
        let tilt = bisect(-1.0 / (1.0 - score), 1.0 / score, rises);
        seen().map(|(pairs, gap)| pairs * (tilt * gap).ln_1p()).sum::<f64>().max(0.0)
    }
}

pub(crate) fn score_of([losses, draws, wins]: [u64; 3]) -> Option<f64> {
    let games = losses + draws + wins;
    (games > 0).then(|| (wins as f64 + draws as f64 / 2.0) / games as f64)
}

/// The point between `from` and `to` at which `holds` turns false.
pub(super) fn bisect(mut from: f64, mut to: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..if from == to { 0 } else { 44 } {
        let middle = from.midpoint(to);
        *(if holds(middle) { &mut from } else { &mut to }) = middle;
    }
    from.midpoint(to)
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        let own = self.by_seat.as_flattened_mut().iter_mut().chain(&mut self.by_pair_score);
        own.zip(other.by_seat.as_flattened().iter().chain(&other.by_pair_score)).for_each(|(own, more)| *own += more);
    }
}
