//! The defaults of version 1 of the format, where they differ from today's. With them, the command that made such a run
//! is still known to be the same experiment.

use super::{Auto, Config};

pub fn defaults(mut config: Config, game: &str) -> Config {
    let Config { version, network, self_play, targets, learner, .. } = &mut config;
    *version = 1;
    network.blocks = if network.channels > 0 { 8 } else { 0 };
    (self_play.sims, self_play.round, self_play.solve) = (Auto::Fixed(20), Auto::Fixed(1024), 0.0);
    (learner.batch, learner.window, learner.rate) = (Auto::Fixed(128), 300_000, 0.007);
    (learner.growth_steps, learner.averaging, learner.lead_weight) = (1500, 500, 1.0);
    (learner.ownership_weight, learner.ownership_plane) = (0.0, 0);
    learner.reuse = if game == "carrom" { 8.0 } else { 4.0 };
    if game == "tiko" {
        (self_play.opening_steps, self_play.explore, targets.lambda) = (50, 0.1, 0.9);
    }
    config
}
