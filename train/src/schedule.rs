//! What changes as a run gets older. All of it depends on the number of training steps and not on when the run is to
//! end, so a run may stop and go on at any time.

use tavola_models::Architecture;
use tavola_models::learn::LearningSettings;

use crate::Config;

/// The learning rate rises from nothing over this many first steps.
const WARM_UP: f64 = 50.0;
/// More than any network has.
const MOST_STAGES: usize = 16;

impl Config {
    /// How many samples it takes to earn so many steps.
    pub(crate) fn age_at(&self, steps: u64) -> u64 {
        (steps as f64 * self.learner.batch as f64 / self.learner.reuse) as u64
    }

    /// The first games are poor, so a young run keeps only its newer ones.
    pub(crate) fn window_at(&self, steps: u64) -> u64 {
        (2 * self.self_play.round + self.age_at(steps) / 5).min(self.learner.window)
    }

    /// A young agent gains more from many games than from a large network, so the network grows in stages.
    pub(crate) fn network_after(&self, steps: u64) -> Architecture {
        let starts = std::iter::successors(Some(self.learner.growth_steps), |start| Some(start.saturating_mul(5) / 2));
        self.network.at_stage(starts.take(MOST_STAGES).take_while(|&start| start <= steps).count())
    }

    /// The settings of one step, in a run that has played so many samples. One that starts from a trained network has
    /// few for its age, and goes gently until it has filled its window.
    pub(crate) fn learning_at(&self, step: u64, samples: u64) -> LearningSettings {
        let settings = self.learner;
        let filled = samples as f64 / self.window_at(step) as f64;
        let decay = (1.0 + step as f64 / settings.rate_steps as f64).sqrt();
        LearningSettings {
            rate: (settings.rate * (step as f64 / WARM_UP).min(filled).min(1.0) / decay) as f32,
            weight_decay: settings.weight_decay as f32,
            averaging: settings.averaging as f32,
            outcome_weight: settings.outcome_weight as f32,
            lead_weight: settings.lead_weight as f32,
        }
    }
}
