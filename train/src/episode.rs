//! One game of self-play, as the learner keeps it.

use std::ops::Range;

use tavola_env::diagram::is_position;
use tavola_env::{Action, Cause, Feature, Features, Outcome, Player, Position, Relabelling, Rules, Value};
use tavola_models::learn::Targets;

/// A policy's probabilities are kept as whole numbers of this many parts, which rounds the tail to nothing.
pub const PARTS: f32 = 4096.0;

/// A position that was searched.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The number of steps before it.
    pub ply: u32,
    pub mover: Player,
    /// What the search found it worth to the mover.
    pub value: Value,
    pub targets: Targets,
    features: Range<u32>,
    policy: Range<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Episode {
    /// The number of its rules in the run's mix. Its features and actions are in that variant's own encoding.
    pub variant: usize,
    /// The word of the position that it was set up in, if there is one.
    pub start: Option<Box<str>>,
    /// Every step, dice and forced ones included.
    pub steps: Vec<Action>,
    pub samples: Vec<Sample>,
    pub ending: Option<(Outcome, Cause)>,
    /// The active features of the last position, as each player sees it.
    last_features: [Vec<u32>; 2],
    features: Vec<Feature>,
    /// Every legal action, with its parts.
    policies: Vec<(Action, u16)>,
}

impl Episode {
    /// Begins a game with the legal [tokens](tavola_env::Record::tokens) of an opening, and gives where they lead.
    pub fn open(&mut self, rules: &Rules, tokens: &[String]) -> Position {
        self.clear();
        let (start, steps) = tokens.split_at(usize::from(tokens.first().is_some_and(|first| is_position(first))));
        let mut position = rules.after(start).expect("an opening is legal");
        self.start = start.first().map(|word| word.as_str().into());
        for token in steps {
            let action = position.action(token);
            position.step(token).expect("an opening is legal");
            match action {
                Ok(action) => self.steps.push(action),
                // A continuous step may have no action, so the game begins anew after it.
                Err(_) => {
                    self.steps.clear();
                    self.start = position.word().ok().map(Into::into);
                    position = rules.after(&self.start).expect("a position reads back");
                }
            }
        }
        position
    }

    /// Adds a sample of `position`, which the steps so far have reached. Its targets are set later.
    pub fn observe(
        &mut self,
        position: &Position,
        mover: Player,
        value: Value,
        policy: impl Iterator<Item = (Action, f32)>,
        scratch: &mut Features,
    ) -> &mut Sample {
        let first_feature = self.features.len() as u32;
        let first_action = self.policies.len() as u32;
        position.observe(mover, scratch);
        self.features.extend(scratch.active());
        self.policies.extend(policy.map(|(action, probability)| (action, (probability * PARTS + 0.5) as u16)));
        self.samples.push_mut(Sample {
            ply: self.steps.len() as u32,
            mover,
            value,
            targets: Targets::NONE,
            features: first_feature..self.features.len() as u32,
            policy: first_action..self.policies.len() as u32,
        })
    }

    /// Notes the position that its steps have reached.
    pub fn end(&mut self, position: &Position, scratch: &mut Features) {
        self.ending = position.outcome().zip(position.cause());
        self.last_features = Player::BOTH.map(|viewer| {
            position.observe(viewer, scratch);
            scratch.active().iter().map(|feature| feature.index).collect()
        });
    }

    pub fn last_features(&self, viewer: Player) -> &[u32] {
        &self.last_features[viewer.index()]
    }

    pub fn features(&self, sample: &Sample) -> &[Feature] {
        &self.features[sample.features.start as usize..sample.features.end as usize]
    }

    pub fn policy(&self, sample: &Sample) -> &[(Action, u16)] {
        &self.policies[sample.policy.start as usize..sample.policy.end as usize]
    }

    pub fn features_under(&self, sample: &Sample, symmetry: &Relabelling) -> impl Iterator<Item = Feature> {
        self.features(sample).iter().map(|f| Feature { index: symmetry.features[f.index as usize], ..*f })
    }

    /// Every legal action, with its probability.
    pub fn policy_under(&self, sample: &Sample, symmetry: &Relabelling) -> impl Iterator<Item = (Action, f32)> + Clone {
        let policy = self.policy(sample);
        let part = (policy.iter().map(|&(_, parts)| u32::from(parts)).sum::<u32>().max(1) as f32).recip();
        policy.iter().map(move |&(action, parts)| (symmetry.actions[usize::from(action)], f32::from(parts) * part))
    }

    /// The memory that it holds, were there no spare capacity.
    pub fn bytes(&self) -> usize {
        size_of::<Episode>()
            + self.start.as_ref().map_or(0, |start| start.len())
            + size_of_val(&*self.steps)
            + size_of_val(&*self.samples)
            + size_of_val(&*self.features)
            + size_of_val(&*self.policies)
            + self.last_features.iter().map(|features| size_of_val(&**features)).sum::<usize>()
    }

    /// Empties it, and keeps its capacity.
    pub fn clear(&mut self) {
        self.variant = 0;
        self.start = None;
        self.steps.clear();
        self.samples.clear();
        self.features.clear();
        self.policies.clear();
        self.ending = None;
    }
}
