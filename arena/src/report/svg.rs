//! A ladder's plot: the checkpoints as a curve, and every other agent as a level line.

use std::collections::BTreeMap;

use super::{Curve, Plot, Point};
use crate::{Estimate, Standings};

pub fn svg(standings: &Standings) -> String {
    // Checkpoints that search alike make one curve.
    let mut curves = BTreeMap::<&str, Vec<Point>>::new();
    let mut levels = Vec::new();
    for rating in standings.ratings.iter().filter(|rating| rating.games > 0 && !rating.superseded && !rating.bridge) {
        let name = rating.agent.clone();
        let elo = Estimate { elo: rating.elo, low: rating.low, high: rating.high };
        match rating.budget.as_deref().zip(rating.training) {
            Some((budget, card)) => {
                curves.entry(budget).or_default().push(Point { name, seconds: card.seconds.clamp(0.0, 1e9), elo });
            }
            None => levels.push((name, elo)),
        }
    }
    let curves = curves.into_iter().map(|(budget, mut points)| {
        points.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Curve { name: format!("checkpoints, {budget}"), points }
    });
    let caption = format!("Elo above random with 95% intervals, from {} games", standings.games);
    Plot { title: standings.spec.clone(), caption, measure: "Elo", curves: curves.collect(), levels }.svg()
}
