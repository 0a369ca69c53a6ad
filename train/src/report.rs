//! What a run tells its caller.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tavola_arena::Comparison;
use tavola_env::{Cause, Outcome, Player};
use tavola_models::learn::Losses;

use crate::play::Played;

/// The totals of a run, over all the times that it was started.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    pub spec: String,
    pub games: u64,
    pub samples: u64,
    pub checkpoints: u64,
    pub seconds: f64,
    pub model: PathBuf,
    #[serde(flatten)]
    pub assessment: Assessment,
}

/// How the run's model stands. Each part is there if there was time to play for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    pub strength: Option<Strength>,
    pub gain: Option<Gain>,
    /// Against the zoo's agent at equal thinking time, where there is one.
    pub zoo: Option<Comparison>,
}

/// The result against the run at about half its age, at equal thinking time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gain {
    /// The seconds for which that checkpoint was trained.
    pub since: f64,
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// Elo with `random` at 0, and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Strength {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug)]
pub enum Report {
    /// Something that the user should know: a run taken up again, or a damaged file.
    Notice(String),
    /// A round of play and learning is done. Both figures count from this start of the run.
    Round {
        elapsed: Duration,
        games: u64,
    },
    Checkpoint(Checkpoint),
}

/// A checkpoint that has just been saved. Its figures count over the whole run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Checkpoint {
    pub number: u64,
    pub seconds: f64,
    pub games: u64,
    pub metrics: Metrics,
    pub strength: Option<Strength>,
}

/// Sums over the time between two checkpoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    pub(crate) seconds: f64,
    games: u64,
    steps: u64,
    samples: u64,
    simulations: u64,
    first_player_wins: u64,
    draws: u64,
    at_limit: u64,
    batches: u64,
    losses: [f64; 3],
    #[serde(default)]
    ownership_loss: f64,
}

impl Metrics {
    pub(crate) fn count_game(&mut self, played: &Played) {
        self.games += 1;
        self.steps += played.episode.steps.len() as u64;
        self.samples += played.episode.samples.len() as u64;
        self.simulations += played.simulations;
        if let Some((outcome, cause)) = played.episode.ending {
            self.first_player_wins += u64::from(outcome == Outcome::Win(Player::Zero));
            self.draws += u64::from(outcome == Outcome::Draw);
            self.at_limit += u64::from(cause == Cause::TurnLimit);
        }
    }

    pub(crate) fn count_steps(&mut self, steps: u64, Losses { policy, outcome, lead, ownership }: Losses) {
        self.batches += steps;
        let sums = self.losses.iter_mut().chain([&mut self.ownership_loss]);
        sums.zip([policy, outcome, lead, ownership]).for_each(|(sum, loss)| *sum += steps as f64 * f64::from(loss));
    }

    pub fn games_per_second(&self) -> f64 {
        self.games as f64 / self.seconds.max(1e-9)
    }

    /// Each figure that has data, under its TensorBoard tag.
    pub fn scalars(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let games = self.games as f64;
        let batches = self.batches as f64;
        let ratios = [
            ("loss/policy", self.losses[0], batches),
            ("loss/outcome", self.losses[1], batches),
            ("loss/lead", self.losses[2], batches),
            ("loss/ownership", self.ownership_loss, if self.ownership_loss > 0.0 { batches } else { 0.0 }),
            ("self_play/steps_per_game", self.steps as f64, games),
            ("self_play/player_0_score", self.first_player_wins as f64 + self.draws as f64 / 2.0, games),
            ("self_play/draws", self.draws as f64, games),
            ("self_play/ended_by_limit", self.at_limit as f64, games),
            ("speed/games_per_second", games, self.seconds),
            ("speed/samples_per_second", self.samples as f64, self.seconds),
            ("speed/simulations_per_second", self.simulations as f64, self.seconds),
            ("speed/batches_per_second", batches, self.seconds),
        ];
        ratios.into_iter().filter(|&(.., count)| count > 0.0).map(|(tag, sum, count)| (tag, sum / count))
    }
}
