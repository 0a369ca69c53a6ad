//! The samples of one training step, packed end to end.

use std::ops::Range;

use tavola_env::{Action, Feature};

/// What the value heads should say of one position, for the mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Targets {
    /// The chances of a win, a draw and a loss.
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
    pub(super) shares: Vec<f32>,
    pub(super) samples: Vec<Sample>,
}

#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub features: Range<usize>,
    pub legal: Range<usize>,
    pub targets: Targets,
}

impl Batch {
    /// Adds a position. The shares of its legal actions sum to 1.
    pub fn push(
        &mut self,
        features: impl Iterator<Item = Feature>,
        policy: impl Iterator<Item = (Action, f32)> + Clone,
        targets: Targets,
    ) {
        let (first_feature, first_action) = (self.features.len(), self.legal.len());
        self.features.extend(features);
        self.legal.extend(policy.clone().map(|(action, _)| action));
        self.shares.extend(policy.map(|(_, share)| share));
        self.samples.push(Sample {
            features: first_feature..self.features.len(),
            legal: first_action..self.legal.len(),
            targets,
        });
    }

    /// Each position's features and policy.
    pub fn positions(&self) -> impl Iterator<Item = (&[Feature], impl Iterator<Item = (Action, f32)>)> {
        self.samples.iter().map(|sample| {
            (&self.features[sample.features.clone()], sample.legal.clone().map(|i| (self.legal[i], self.shares[i])))
        })
    }

    /// An empty batch with room for about as much as this one holds.
    pub fn emptied(&self) -> Batch {
        let room = |length: usize| length + length / 4;
        Batch {
            features: Vec::with_capacity(room(self.features.len())),
            legal: Vec::with_capacity(room(self.legal.len())),
            shares: Vec::with_capacity(room(self.shares.len())),
            samples: Vec::with_capacity(self.samples.len()),
        }
    }
}
