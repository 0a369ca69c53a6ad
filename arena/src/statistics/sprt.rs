//! Wald's sequential probability ratio test, in its generalised form, on the scores of pairs.

use std::str::FromStr;

use tavola_env::InputError;

use super::Tally;
use super::elo::score_of_elo;

/// A test of "the first agent is `elo0` stronger" against "it is `elo1` stronger".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Verdict {
    H0,
    H1,
}

impl Sprt {
    /// How often it may accept either hypothesis when the other is true.
    pub const ERROR_RATE: f64 = 0.05;
    const MOST_ELO: f64 = 1000.0;

    pub fn new(elo0: f64, elo1: f64) -> Result<Sprt, InputError> {
        let most = Sprt::MOST_ELO;
        if -most <= elo0 && elo0 < elo1 && elo1 <= most {
            return Ok(Sprt { elo0, elo1 });
        }
        Err(InputError::new(format!("ELO0 must be less than ELO1, and both from -{most} to {most}, as in `0,20`")))
    }

    pub fn hypotheses(&self) -> [f64; 2] {
        [self.elo0, self.elo1]
    }

    /// The test ends when the log-likelihood ratio is this far from 0.
    pub fn bound(&self) -> f64 {
        ((1.0 - Sprt::ERROR_RATE) / Sprt::ERROR_RATE).ln()
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, tally: &Tally) -> f64 {
        tally.evidence_against(score_of_elo(self.elo0)) - tally.evidence_against(score_of_elo(self.elo1))
    }

    pub fn verdict(&self, tally: &Tally) -> Option<Verdict> {
        let llr = self.llr(tally);
        (llr.abs() >= self.bound()).then_some(if llr > 0.0 { Verdict::H1 } else { Verdict::H0 })
    }
}

impl FromStr for Sprt {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Sprt, InputError> {
        match text.split_once(',').map(|(elo0, elo1)| (elo0.trim().parse(), elo1.trim().parse())) {
            Some((Ok(elo0), Ok(elo1))) => Sprt::new(elo0, elo1),
            _ => Err(InputError::new("write two numbers with a comma between them, as in `0,20`")),
        }
    }
}
