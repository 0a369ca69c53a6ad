//! What changes as a run gets older. All of it depends on the number of training steps and not on when the run is to
//! end, so a run may stop and go on at any time.

use tavola_models::Architecture;
use tavola_models::learn::{LearningSettings, Objective};

use crate::Config;
use crate::config::Auto;

/// What a young run has, where its settings leave it open.
const SIMS: u32 = 20;
const BATCH: usize = 128;
const ROUND: u64 = 1024;
/// The simulations and the batch grow with the square root of the age, counted in so many steps.
const MATURITY: f64 = 10_000.0;
const MOST_SIMS: u32 = 400;
const MOST_STRIDE: u64 = 16;
/// A round is this part of the age, so the network that plays is always about as fresh.
const ROUNDS_IN_A_LIFE: u64 = 100;
const LARGEST_ROUND: u64 = 16_384;
/// A smaller share of a batch is not worth a thread.
pub const SMALLEST_SHARD: usize = 32;
/// A young network needs many small steps, so the batch grows to suit the cores by no more than one in so many.
const STEPS_FOR_A_STRIDE: u64 = 500;
/// A network pays for its slowness once the steps have grown by this power of its cost.
const GROWTH_POWER: f64 = 2.3;
/// More channels slow the search more than they improve it, until a run is so many times as old again: beyond 32, and in a
/// shallow tower, which small boards have, beyond 16.
const WAIT_WHEN_WIDE: f64 = 8.0;
const WAIT_WHEN_SHALLOW: f64 = 20.0;
/// The learning rate rises from nothing over this many first steps.
const WARM_UP: f64 = 50.0;
/// So many samples are varied enough for any network to learn from at the full rate.
const ENOUGH_SAMPLES: u64 = 100_000;
/// On another board a network has much to learn again, so it counts as no older than this.
pub const STEPS_ON_A_NEW_BOARD: u64 = 20_000;

fn maturity(steps: u64) -> f64 {
    (1.0 + steps as f64 / MATURITY).sqrt()
}

impl Config {
    /// The samples that one step counts for.
    pub(crate) fn batch(&self) -> usize {
        self.learner.batch.or(BATCH)
    }

    /// How many samples it takes to earn so many steps.
    pub(crate) fn age_at(&self, steps: u64) -> u64 {
        (steps as f64 * self.batch() as f64 / self.learner.reuse) as u64
    }

    /// A young network gains most from many games, and an old one from better ones. So does one whose players outrun
    /// its learner by a `surplus`.
    pub(crate) fn sims_at(&self, steps: u64, surplus: f64) -> u32 {
        self.self_play.sims.or(((f64::from(SIMS) * maturity(steps).max(surplus)) as u32).min(MOST_SIMS))
    }

    /// A run that starts from a trained network is old before it has `played` any samples, and must not wait for many.
    pub(crate) fn round_at(&self, steps: u64, played: u64) -> u64 {
        let round = (self.age_at(steps) / ROUNDS_IN_A_LIFE).min(played / 10);
        self.self_play.round.or(round.clamp(ROUND, LARGEST_ROUND))
    }

    /// The first games are poor, so a young run keeps only its newer ones.
    pub(crate) fn window_at(&self, steps: u64) -> u64 {
        (2 * self.round_at(steps, u64::MAX) + self.age_at(steps) / 5).min(self.learner.window)
    }

    /// How many steps are taken as one, by a learner that has so many threads.
    pub(crate) fn stride_at(&self, steps: u64, threads: usize) -> u64 {
        let for_threads = ((threads * SMALLEST_SHARD).div_ceil(BATCH) as u64).min(1 + steps / STEPS_FOR_A_STRIDE);
        if self.learner.batch == Auto::Auto { for_threads.max(maturity(steps) as u64).min(MOST_STRIDE) } else { 1 }
    }

    /// What a network has grown into after so many steps.
    pub(crate) fn grown(&self, network: Architecture, steps: u64) -> Architecture {
        let pays = |larger: &Architecture| {
            let wait = match (larger.channels, larger.blocks) {
                (17.., ..=4) => WAIT_WHEN_SHALLOW,
                (33.., _) => WAIT_WHEN_WIDE,
                _ => 1.0,
            };
            self.learner.growth_steps as f64 * larger.cost().powf(GROWTH_POWER) * wait <= steps as f64
        };
        let sizes = std::iter::successors(Some(network), |network| network.next_toward(self.network).filter(pays));
        sizes.last().unwrap_or(network)
    }

    /// The settings of a step that brings their count to `steps`, in a run that has played so many samples. One that
    /// starts from a trained network has few for its age, and goes gently until it has enough.
    pub(crate) fn learning_at(&self, steps: u64, stride: u64, samples: u64) -> LearningSettings {
        let settings = self.learner;
        let filled = samples as f64 / self.window_at(steps).min(ENOUGH_SAMPLES) as f64;
        // A larger batch has less noise, and can go further.
        let scale = (stride as f64 / (1.0 + steps as f64 / settings.rate_steps as f64)).sqrt();
        LearningSettings {
            rate: (settings.rate * (steps as f64 / WARM_UP).min(filled).min(1.0) * scale) as f32,
            weight_decay: settings.weight_decay as f32,
            averaging: settings.averaging as f32,
            stride,
            objective: Objective {
                outcome_weight: settings.outcome_weight as f32,
                lead_weight: settings.lead_weight as f32,
                ownership_weight: settings.ownership_weight as f32,
                ownership_plane: settings.ownership_plane,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use tavola_env::Rules;

    use super::*;

    fn config(spec: &str) -> Config {
        Config::for_rules(&Rules::parse(spec).unwrap(), 1)
    }

    #[test]
    fn a_network_gains_its_blocks_and_then_its_channels_and_ends_at_its_limits() {
        let config = config("hex");
        let mut sizes: Vec<_> = (0..30).map(|power| config.grown(config.network.smallest(), 1 << power)).collect();
        sizes.dedup();
        let sizes: Vec<_> = sizes.iter().map(|size| [size.channels, size.blocks]).collect();
        assert_eq!(sizes, [[16, 0], [16, 2], [16, 4], [16, 6], [16, 8], [32, 8], [48, 8], [64, 8]]);
    }

    #[test]
    fn a_small_board_keeps_its_narrow_network_through_its_first_minutes() {
        let config = config("othello");
        let channels = [100_000, 400_000].map(|steps| config.grown(config.network.smallest(), steps).channels);
        assert_eq!(channels, [16, 32]);
    }

    #[test]
    fn a_network_that_has_come_by_another_way_waits_until_its_next_size_pays() {
        let config = config("hex");
        let wide = Architecture { channels: 32, blocks: 6, ..config.network };
        assert_eq!(config.grown(wide, 60_000), wide);
    }

    #[test]
    fn in_time_every_learning_thread_has_a_share_worth_its_while_unless_the_batch_is_fixed() {
        let mut config = config("othello");
        for threads in 1..=64 {
            assert_eq!(config.stride_at(0, threads), 1);
            assert!(config.stride_at(10_000, threads) as usize * config.batch() >= threads * SMALLEST_SHARD);
        }
        config.learner.batch = Auto::Fixed(128);
        assert_eq!(config.stride_at(1_000_000, 64), 1);
    }
}
