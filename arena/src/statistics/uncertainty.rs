//! How far the fitted ratings can be trusted: a sandwich estimate, whose unit is the pair.
//!
//! Draws make a result vary less, by Davidson's rule that the square of their probability is proportional to that of a
//! win times that of a loss. A matchup starts with the variance of that model, and moves to the variance that its own
//! pairs show as they add up. So a lopsided opening, shared dice and a poor fit are all accounted for.
//!
//! More games do not mend a link between agents that are far apart: its error is one of the model. So it has a floor.

use super::elo::{ELO_PER_LOGIT, Estimate, REACH, Z_95, logistic, normal_cdf};
use super::fit::{Fit, Matchup, SEAT_SIGNS, information};
use super::tally::bisect;

/// The weight of the model against a matchup's own pairs: the variance of 16 even pairs without draws.
const MODEL_WEIGHT: f64 = 8.0;

/// The least standard deviation of a link's gap, for each unit by which the gap is beyond reach.
const MISFIT: f64 = 0.6;

pub struct Uncertainty<'a> {
    fit: &'a Fit,
    /// The fraction of draws between equal agents in equal seats.
    pub draw_rate: f64,
    noises: Vec<Noise>,
}

struct Noise {
    /// The variance of the points in each seat, by the model.
    by_seat: [f64; 2],
    /// The standard deviation of the pairs, as a multiple of the model's.
    scale: f64,
}

impl Uncertainty<'_> {
    pub fn new(fit: &Fit) -> Uncertainty<'_> {
        let draw_rate = fit_draw_rate(fit);
        let noises = fit.matchups.iter().map(|matchup| noise(matchup, matchup.leads(&fit.values), draw_rate)).collect();
        Uncertainty { fit, draw_rate, noises }
    }

    pub fn rating(&self, agent: usize) -> Estimate {
        self.contrast(&[(agent, 1.0)])
    }

    /// The sum of some agents' ratings, each times its weight.
    pub fn contrast(&self, terms: &[(usize, f64)]) -> Estimate {
        let mut response = vec![0.0; self.fit.values.len()];
        for &(agent, weight) in terms {
            response.iter_mut().zip(self.fit.response(agent)).for_each(|(sum, term)| *sum += weight * term);
        }
        let elo: f64 = terms.iter().map(|&(agent, weight)| weight * self.fit.values[agent]).sum();
        let margin = Z_95 * self.deviation(&response);
        let [elo, low, high] = [elo, elo - margin, elo + margin].map(|value| value * ELO_PER_LOGIT);
        Estimate { elo, low, high }
    }

    /// What it is worth to be player 0.
    pub fn advantage(&self) -> Estimate {
        self.rating(self.fit.values.len() - 1)
    }

    /// How probable it is that `first` is stronger than `second`.
    pub fn superiority(&self, first: usize, second: usize) -> f64 {
        let [mut response, other] = [first, second].map(|agent| self.fit.response(agent));
        response.iter_mut().zip(other).for_each(|(value, other)| *value -= other);
        normal_cdf((self.fit.values[first] - self.fit.values[second]) / self.deviation(&response).max(1e-12))
    }

    fn deviation(&self, response: &[f64]) -> f64 {
        let variances = self.fit.matchups.iter().zip(&self.noises).flat_map(|(matchup, noise)| {
            let gap = noise.scale * (response[matchup.agents[0]] - response[matchup.agents[1]]);
            [0, 1].map(|seat| noise.by_seat[seat] * (gap + SEAT_SIGNS[seat] * response[response.len() - 1]).powi(2))
        });
        (variances.sum::<f64>() + self.misfit(response).powi(2)).sqrt()
    }

    /// How far an estimate moves if every lopsided gap is misjudged in the same way, as they tend to be.
    fn misfit(&self, response: &[f64]) -> f64 {
        let shifts = self.fit.matchups.iter().map(|matchup| {
            let [first, second] = matchup.agents;
            let gap = self.fit.values[first] - self.fit.values[second];
            let leads = matchup.leads(&self.fit.values);
            let weight = matchup.games(0) * information(leads[0]) + matchup.games(1) * information(leads[1]);
            let floor = MISFIT * (gap - gap.clamp(-REACH, REACH));
            // The link's own games have the variance 1 / weight, which is counted already.
            let missing = (floor.powi(2) - 1.0 / weight).max(0.0).sqrt();
            (response[first] - response[second]) * weight * missing.copysign(gap)
        });
        shifts.sum()
    }
}

fn noise(matchup: &Matchup, leads: [f64; 2], draw_rate: f64) -> Noise {
    let variances = leads.map(|lead| information(lead) - draw_chance(lead, draw_rate) / 4.0);
    let expected = logistic(leads[0]) + logistic(leads[1]);
    let pairs = matchup.tally.pairs();
    let seen: f64 = (0..).zip(pairs).map(|(halves, count)| count * (f64::from(halves) / 2.0 - expected).powi(2)).sum();
    let modelled = pairs.iter().sum::<f64>() * (variances[0] + variances[1]);
    let weight = MODEL_WEIGHT * (1.0 - draw_rate);
    let by_seat = [0, 1].map(|seat| matchup.games(seat) * variances[seat]);
    Noise { by_seat, scale: ((seen + weight) / (modelled + weight)).sqrt() }
}

/// The probability of a draw under Davidson's rule, given the expected score.
fn draw_chance(lead: f64, draw_rate: f64) -> f64 {
    let spread = information(lead);
    let decisive_odds = (1.0 - draw_rate) / draw_rate;
    2.0 * spread / (0.5 + (0.25 + (decisive_odds.powi(2) - 1.0) * spread).max(0.0).sqrt())
}

/// The rate at which the model expects as many draws as there were. Two imaginary decisive games keep it below 1.
fn fit_draw_rate(fit: &Fit) -> f64 {
    let draws = fit.matchups.iter().map(|matchup| matchup.tally.draws()).sum::<u64>() as f64;
    if draws == 0.0 {
        return 0.0;
    }
    let seats = fit.matchups.iter().flat_map(|matchup| {
        let games = matchup.tally.by_seat.map(|seat| seat.iter().sum::<u64>() as f64);
        games.into_iter().zip(matchup.leads(&fit.values))
    });
    let seats: Vec<(f64, f64)> = seats.collect();
    let expected = |rate| seats.iter().map(|&(games, lead)| games * draw_chance(lead, rate)).sum::<f64>();
    bisect(0.0, draws / (draws + 2.0), |rate| expected(rate) < draws)
}
