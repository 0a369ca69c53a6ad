//! The recent games that the learner draws from.

pub mod parquet;

use std::collections::VecDeque;

use tavola_env::{Mix, Rng};
use tavola_models::learn::Batch;

use crate::episode::Episode;

/// However large the window is set, the games in it take no more memory than this.
const MOST_BYTES: usize = 400 << 20;

#[derive(Default)]
pub struct Replay {
    /// Oldest first, each with its number among the run's games.
    episodes: VecDeque<(u64, Episode)>,
    /// For each episode, how many samples had been added up to its end.
    ends: VecDeque<u64>,
    dropped_samples: u64,
    bytes: usize,
}

impl Replay {
    pub fn first_game(&self) -> u64 {
        self.episodes.front().map_or(0, |&(number, _)| number)
    }

    /// One more than the number of the newest game.
    pub fn next_game(&self) -> u64 {
        self.episodes.back().map_or(0, |&(number, _)| number + 1)
    }

    pub fn samples(&self) -> u64 {
        self.ends.back().map_or(0, |end| end - self.dropped_samples)
    }

    /// The games from this number on that are still in the window, with their numbers.
    pub fn since(&self, game: u64) -> impl Iterator<Item = (u64, &Episode)> {
        let first = self.episodes.partition_point(|&(number, _)| number < game);
        self.episodes.range(first..).map(|(number, episode)| (*number, episode))
    }

    /// Adds a game, then drops the oldest until about `window` samples are left.
    pub fn push(&mut self, number: u64, episode: Episode, window: u64) {
        self.ends.push_back(self.dropped_samples + self.samples() + episode.samples.len() as u64);
        self.bytes += episode.bytes();
        self.episodes.push_back((number, episode));
        while self.episodes.len() > 1 && (self.samples() > window || self.bytes > MOST_BYTES) {
            self.bytes -= self.episodes.pop_front().map_or(0, |(_, oldest)| oldest.bytes());
            self.dropped_samples = self.ends.pop_front().unwrap_or(self.dropped_samples);
        }
    }

    /// So many random samples, each under a random symmetry, and with its game's ending if that is wanted. The window
    /// must hold a sample.
    pub fn draw(&self, size: usize, mix: &Mix, with_endings: bool, rng: &mut Rng) -> Batch {
        // Finding all the samples first lets their cache misses overlap.
        let found = (0..size).map(|_| {
            let index = self.dropped_samples + rng.u64(..self.samples());
            let game = self.ends.partition_point(|&end| end <= index);
            let episode = &self.episodes[game].1;
            let sample = &episode.samples[episode.samples.len() - (self.ends[game] - index) as usize];
            (episode, sample, sample.targets)
        });
        let mut batch = Batch::default();
        for (episode, sample, targets) in found.collect::<Vec<_>>() {
            let variant = &mix.variants()[episode.variant];
            let encoding = variant.rules.encoding();
            let symmetry = encoding.relabelling(rng.u32(..encoding.symmetry_count() as u32) as usize);
            let policy = episode.policy_under(sample, symmetry).map(|(action, share)| (variant.action(action), share));
            batch.push(variant.features(episode.features_under(sample, symmetry)), policy, targets);
            if with_endings {
                let ending = episode.last_features(sample.mover).iter();
                batch.end_with(ending.map(|&feature| variant.feature(symmetry.features[feature as usize])));
            }
        }
        batch
    }
}

#[cfg(test)]
mod tests;
