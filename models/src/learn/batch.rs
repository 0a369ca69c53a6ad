//! The samples of one training step, packed end to end.

use std::ops::Range;

use tavola_env::{Action, Feature};

/// What the value heads should say of one position, for the mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Targets {
    /// The probabilities of a win, a draw and a loss.
    pub outcome: [f32; 3],
    pub lead: f32,
}

impl Targets {
    /// Stands in where they are not known.
    pub const NONE: Targets = Targets { outcome: [0.0, 1.0, 0.0], lead: 0.0 };
}

#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) features: Vec<Feature>,
    pub(super) legal: Vec<Action>,
    /// The policy's target for each of `legal`.
    pub(super) policy: Vec<f32>,
    /// The features of the positions in which the samples' games ended, where they are given.
    pub(super) endings: Vec<u32>,
    pub(super) samples: Vec<Sample>,
}

#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub features: Range<usize>,
    pub legal: Range<usize>,
    pub ending: Range<usize>,
    pub targets: Targets,
}

impl Batch {
    /// Adds a position. The probabilities of its legal actions sum to 1.
    pub fn push(
        &mut self,
        features: impl Iterator<Item = Feature>,
        policy: impl Iterator<Item = (Action, f32)> + Clone,
        targets: Targets,
    ) {
        let (first_feature, first_action) = (self.features.len(), self.legal.len());
        self.features.extend(features);
        self.legal.extend(policy.clone().map(|(action, _)| action));
        self.policy.extend(policy.map(|(_, probability)| probability));
        self.samples.push(Sample {
            features: first_feature..self.features.len(),
            legal: first_action..self.legal.len(),
            ending: 0..0,
            targets,
        });
    }

    /// Gives the newest position the active features of its game's last one, as the same player sees that.
    pub fn end_with(&mut self, features: impl Iterator<Item = u32>) {
        let first = self.endings.len();
        self.endings.extend(features);
        self.samples.last_mut().expect("a position has been added").ending = first..self.endings.len();
    }

    /// Each position's features and policy.
    pub fn positions(&self) -> impl Iterator<Item = (&[Feature], impl Iterator<Item = (Action, f32)>)> {
        self.samples.iter().map(|sample| {
            (&self.features[sample.features.clone()], sample.legal.clone().map(|i| (self.legal[i], self.policy[i])))
        })
    }

    pub(super) fn most_legal(&self) -> usize {
        self.samples.iter().map(|sample| sample.legal.len()).max().unwrap_or(0)
    }

    /// Copies of its samples in order, in the fewest batches of at most `most`, which are of about one size.
    pub(super) fn chunks(&self, most: usize) -> impl Iterator<Item = Batch> {
        let count = self.samples.len().div_ceil(most).max(1);
        let size = self.samples.len().div_ceil(count).max(1);
        self.samples.chunks(size).map(|samples| {
            let mut chunk = Batch::default();
            for sample in samples {
                let policy = sample.legal.clone().map(|i| (self.legal[i], self.policy[i]));
                chunk.push(self.features[sample.features.clone()].iter().copied(), policy, sample.targets);
                chunk.end_with(self.endings[sample.ending.clone()].iter().copied());
            }
            chunk
        })
    }
}
