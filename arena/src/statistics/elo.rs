//! The Elo scale, on which 400 points are odds of ten to one.

use serde::Serialize;

/// Elo points for each unit of natural log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// 95% of a normal distribution lies within this many standard deviations of its mean.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// In log-odds, the widest gap that games measure truly. Beyond it the weaker agent's points come from lucky openings
/// and from particular weaknesses, and follow no scale.
pub const REACH: f64 = 400.0 / ELO_PER_LOGIT;

/// A rating or a difference of ratings, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// With one more independent error, of this standard deviation.
    pub(crate) fn with_error(self, deviation: f64) -> Estimate {
        let [below, above] = [self.low, self.high].map(|end| (end - self.elo).hypot(Z_95 * deviation));
        Estimate { low: self.elo - below, high: self.elo + above, ..self }
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [elo, low, high] = [self.elo, self.low, self.high].map(|value| value.round() as i64);
        write!(f, "{elo:+} ({low:+} to {high:+})")
    }
}

pub fn elo_of_score(score: f64) -> f64 {
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}

pub fn score_of_elo(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

pub fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// The probability that a standard normal variable is below `z`.
pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}
