//! The difference between two recipes, each of which has made a few agents from different seeds.

use super::elo::{ELO_PER_LOGIT, Z_95};
use super::tally::bisect;
use super::{Estimate, Fit, Uncertainty};

/// How much stronger the agents of the first recipe are, on average over all seeds and not only these. The groups are
/// of one size.
///
/// The interval joins Student's, from the spread within the groups, to that of the games. The spread holds some of the
/// games' error too, but not what a group's agents share, so the interval errs on the wide side.
pub fn difference(fit: &Fit, groups: [&[usize]; 2]) -> Estimate {
    if groups[0] == groups[1] {
        return Estimate::default();
    }
    let size = groups[0].len();
    let terms = |(group, sign): (&[usize], f64)| group.iter().map(|&agent| (agent, sign / size as f64)).collect();
    let terms: Vec<Vec<_>> = groups.into_iter().zip([1.0, -1.0]).map(terms).collect();
    let by_games = Uncertainty::new(fit).contrast(&terms.concat());
    if size < 2 {
        return by_games;
    }
    let squares = groups.map(|group| {
        let ratings = group.iter().map(|&agent| fit.values[agent] * ELO_PER_LOGIT);
        let mean = ratings.clone().sum::<f64>() / size as f64;
        ratings.map(|rating| (rating - mean).powi(2)).sum::<f64>()
    });
    let deviation = ((squares[0] + squares[1]) / (size * (size - 1)) as f64).sqrt();
    by_games.with_error(deviation * student_95(size - 1) / Z_95)
}

/// The bound that holds 95% of Student's distribution with twice so many degrees of freedom. An even number has a
/// closed form (Abramowitz and Stegun, 26.7.4).
fn student_95(half_degrees: usize) -> f64 {
    let degrees = 2.0 * half_degrees as f64;
    let within = |t: f64| {
        let cosine_squared = degrees / (degrees + t * t);
        let terms = (1..=half_degrees)
            .scan(1.0, |term, k| Some(std::mem::replace(term, *term * cosine_squared * (1.0 - 0.5 / k as f64))));
        (1.0 - cosine_squared).sqrt() * terms.sum::<f64>()
    };
    bisect(0.0, 10.0, |t| within(t) < 0.95)
}

#[cfg(test)]
mod tests {
    use tavola_env::Rng;

    use super::*;
    use crate::statistics::Results;
    use crate::statistics::elo::score_of_elo;

    #[test]
    fn students_bounds_are_those_of_the_tables() {
        for (degrees, bound) in [(2, 4.303), (4, 2.776), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((student_95(degrees / 2) - bound).abs() < 5e-4, "{degrees}");
        }
    }

    /// How often the interval holds the true gap of 80 Elo, and how often it shows that there is one.
    fn coverage_and_power(seeds: usize, spread: f64, pairs: usize) -> [f64; 2] {
        const TRIALS: usize = 400;
        let mut rng = Rng::with_seed(1);
        let groups = [(0..seeds).collect::<Vec<_>>(), (seeds..2 * seeds).collect()];
        let trials = (0..TRIALS).map(|_| {
            let mut normal = || (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0;
            let elo: Vec<f64> =
                (0..2 * seeds).map(|agent| f64::from(agent < seeds) * 80.0 + spread * normal()).collect();
            let mut results = Results::new();
            for couple in groups[0].iter().flat_map(|&a| groups[1].iter().map(move |&b| [a, b])) {
                let chance = score_of_elo(elo[couple[0]] - elo[couple[1]]);
                for _ in 0..pairs {
                    results.entry(couple).or_default().add([(); 2].map(|()| 2 * usize::from(rng.f64() < chance)));
                }
            }
            difference(&Fit::new(2 * seeds, &results), [&groups[0], &groups[1]])
        });
        let trials: Vec<Estimate> = trials.collect();
        let share = |holds: fn(&&Estimate) -> bool| trials.iter().filter(holds).count() as f64 / TRIALS as f64;
        [share(|gap| (gap.low..gap.high).contains(&80.0)), share(|gap| gap.low > 0.0)]
    }

    #[test]
    fn the_interval_holds_the_truth_whether_seeds_or_games_make_most_of_the_error() {
        for (seeds, spread, pairs) in [(2, 100.0, 200), (3, 100.0, 200), (5, 60.0, 5), (3, 0.0, 10)] {
            let [coverage, _] = coverage_and_power(seeds, spread, pairs);
            assert!(coverage > 0.925, "{seeds} seeds, a spread of {spread}: {coverage}");
        }
        assert!(coverage_and_power(1, 100.0, 200)[0] < 0.5, "the games alone cannot do it");
        assert!(coverage_and_power(5, 20.0, 30)[1] > 0.9);
    }
}
