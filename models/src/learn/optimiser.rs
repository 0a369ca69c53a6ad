//! The weights in training, the optimiser's moments, and the average of the weights that plays.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tavola_env::InputError;

use super::network::{self, Parameters};
use super::operations::Context;
use super::{Batch, Losses};
use crate::file::{self, Unreadable};
use crate::floats::Floats;
use crate::kernels::AdamStep;
use crate::plan::Plan;
use crate::{Card, Kernels, Model};

pub(super) const BETAS: [f32; 2] = [0.9, 0.99];
pub(super) const EPSILON: f32 = 1e-6;
/// The average is not stored with these: it is the model.
const STORED: [&str; 3] = ["weights", "first_moments", "second_moments"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LearningSettings {
    pub rate: f32,
    pub weight_decay: f32,
    /// The model that plays is the average of the weights over about this many steps.
    pub averaging: f32,
    /// The weights of these losses, beside the policy's 1.
    pub outcome_weight: f32,
    pub lead_weight: f32,
}

pub struct Learner {
    plan: Arc<Plan>,
    kernels: Kernels,
    steps: u64,
    /// The three that are [`STORED`], then the average.
    state: [Floats; 4],
    pub(super) gradient: Floats,
}

#[derive(Serialize, Deserialize)]
struct Header<P> {
    steps: u64,
    progress: P,
}

/// Why a learner's file cannot be used.
#[derive(Debug)]
pub struct Unrestorable {
    /// It was spoilt, as against being a sound file from a newer release.
    pub damaged: bool,
    pub error: InputError,
}

impl From<Unreadable> for Unrestorable {
    fn from(unreadable: Unreadable) -> Unrestorable {
        Unrestorable { damaged: matches!(unreadable, Unreadable::Damaged(_)), error: unreadable.into() }
    }
}

impl Learner {
    pub fn new(model: &Model, kernels: Kernels) -> Learner {
        let zeros = || Floats::zeros(model.weight_count());
        let state = [model.weights.clone(), zeros(), zeros(), model.weights.clone()];
        Learner { plan: Arc::clone(&model.plan), kernels, steps: 0, state, gradient: zeros() }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Learns from one batch. If the loss or its gradient is not finite, nothing changes and there is no result.
    pub fn step(&mut self, batch: Batch, settings: &LearningSettings) -> Option<Losses> {
        let context = Context::new(Arc::clone(&self.plan), batch, self.kernels);
        let mut parameters = Parameters::new(&self.state[0]);
        let (heads, logits) = network::forward(&context, &mut parameters);
        let policy = network::policy_loss(&context, logits);
        let (loss, losses) =
            network::loss(&context.batch, heads, policy, [settings.outcome_weight, settings.lead_weight]);
        parameters.differentiate(&loss, &mut self.gradient);
        // Without a short cut the test vectorises. The bound keeps the gradient's square finite, and NaN fails it.
        let sound = self.gradient.iter().fold(true, |sound, gradient| sound & (gradient.abs() < 1e15));
        (sound && (losses.policy + losses.outcome + losses.lead).is_finite()).then(|| {
            self.descend(settings);
            losses
        })
    }

    /// One fused pass, where burn's AdamW makes over a dozen.
    pub(super) fn descend(&mut self, settings: &LearningSettings) {
        self.steps += 1;
        let steps = self.steps as f32;
        let step = AdamStep {
            betas: BETAS,
            corrections: BETAS.map(|beta| (1.0 - beta.powf(steps)).recip()),
            epsilon: EPSILON,
            rate: settings.rate,
            kept: 1.0 - settings.rate * settings.weight_decay,
            // A young network changes fast, so the average never reaches back over more than a twentieth of its life.
            blend: settings.averaging.min(steps / 20.0).max(1.0).recip(),
        };
        self.kernels.adam(step, &self.gradient, self.state.each_mut().map(|floats| &mut floats[..]));
    }

    /// The averaged weights.
    pub fn model(&self, card: Card) -> Model {
        Model::new(Arc::clone(&self.plan), self.state[3].clone(), card)
    }

    /// What [`Learner::model`] leaves out, with the caller's `progress`, as a safetensors file.
    pub fn to_bytes(&self, progress: &impl Serialize) -> Vec<u8> {
        let tensors = STORED.iter().zip(&self.state).map(|(&name, floats)| (name, vec![floats.len()], &floats[..]));
        file::pack("learner", &Header { steps: self.steps, progress }, tensors)
    }

    /// The learner that gave `model` and `bytes`, and the progress that was stored with it.
    pub fn restore<P: DeserializeOwned>(model: &Model, bytes: &[u8]) -> Result<(Learner, P), Unrestorable> {
        let (header, tensors): (Header<P>, _) = file::unpack("learner", bytes)?;
        let mut learner = Learner { steps: header.steps, ..Learner::new(model, Kernels::best()) };
        for (name, floats) in STORED.iter().zip(&mut learner.state) {
            file::decode(file::find(&tensors, name, &[floats.len()])?, floats)?;
        }
        Ok((learner, header.progress))
    }
}
