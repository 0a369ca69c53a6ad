//! The weights in training, the optimiser's moments, and the average of the weights that plays.

use std::panic::resume_unwind;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tavola_env::{Error, InputError, Rng};

use super::loss::Objective;
use super::shard::{Shard, StepInputs};
use super::{Batch, Device, Losses, memory, muon};
use crate::file::{self, Precision, Unreadable};
use crate::floats::Floats;
use crate::kernels::AdamStep;
use crate::network::{Network, Optimiser};
use crate::{Architecture, Card, Kernels, Model};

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
    network: Arc<Network>,
    kernels: Kernels,
    /// Where the gradient is worked out. The optimiser always runs on the CPU.
    pub device: Device,
    steps: u64,
    /// The three that are [`STORED`], then the average.
    state: [Floats; 4],
    /// One for each part of a batch. The first ends with the whole gradient.
    pub(super) shards: Vec<Shard>,
}

#[derive(Serialize, Deserialize)]
struct Header<P> {
    progress: P,
}

/// Why a step was not taken.
#[derive(Debug)]
pub enum Setback {
    /// The loss or its gradient is not a finite number.
    Diverged,
    Device(Error),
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
        // glibc hands large freed blocks back to the system, unless it has seen a larger one freed. Without this, every
        // step would fault in its tensors' pages afresh.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
        let network = Arc::clone(&model.network);
        let steps = model.card().steps;
        Learner { network, kernels, device: Device::default(), steps, state, shards: Vec::new() }
    }

    /// Gives the tower the channels and blocks of `wanted`, where it has fewer. What it computes stays as it is.
    pub fn grow(&mut self, wanted: Architecture, rng: &mut Rng) {
        let had = self.network.architecture;
        let channels = wanted.channels.max(had.channels);
        let blocks = wanted.blocks.max(had.blocks);
        if had.channels == 0 || (channels, blocks) == (had.channels, had.blocks) {
            return;
        }
        let network = Network::new(&self.network.rules, Architecture { channels, blocks, ..had });
        let weights = network.fresh_weights(rng);
        let zeros = Floats::zeros(weights.len());
        for (floats, fresh) in self.state.iter_mut().zip([weights.clone(), zeros.clone(), zeros, weights]) {
            *floats = self.network.matrices.transplant(floats, &network.matrices, fresh);
        }
        self.network = Arc::new(network);
        self.shards.clear();
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Learns from one batch, with a thread for each of its parts, in memory that does not grow with the batch.
    /// After a setback the weights are as they were.
    pub fn step(&mut self, parts: Vec<Batch>, settings: &LearningSettings) -> Result<Losses, Setback> {
        let samples = parts.iter().map(|part| part.samples.len()).sum();
        let objective =
            Objective { outcome_weight: settings.outcome_weight, lead_weight: settings.lead_weight, samples };
        let threads = parts.len();
        let inputs = StepInputs {
            network: &self.network,
            weights: &self.state[0],
            kernels: self.kernels,
            device: &self.device,
            objective,
        };
        self.shards.resize_with(threads, || Shard::new(inputs.weights.len()));
        let work = |(shard, batch): (&mut Shard, Batch)| {
            let chunk = memory::learning_chunk(inputs.network, inputs.device, &batch, threads);
            shard.differentiate(inputs, batch, chunk)
        };
        let worked = std::thread::scope(|scope| {
            let mut jobs = self.shards.iter_mut().zip(parts);
            let own = jobs.next();
            let others: Vec<_> = jobs.map(|job| scope.spawn(|| work(job))).collect();
            own.into_iter().try_for_each(work)?;
            others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        worked.map_err(Setback::Device)?;
        let (whole, others) = self.shards.split_first_mut().expect("a batch has a part");
        others.iter().for_each(|shard| whole.add(shard));
        let losses = whole.losses;
        if !(self.kernels.is_sound(&whole.gradient) && (losses.policy + losses.outcome + losses.lead).is_finite()) {
            return Err(Setback::Diverged);
        }
        self.update(settings);
        Ok(losses)
    }

    /// AdamW is one fused pass, where burn's makes over a dozen.
    pub(super) fn update(&mut self, settings: &LearningSettings) {
        self.steps += 1;
        let steps = self.steps as f32;
        let step = AdamStep {
            betas: BETAS,
            corrections: BETAS.map(|beta| (1.0 - beta.powf(steps)).recip()),
            epsilon: EPSILON,
            rate: settings.rate,
            decay_factor: 1.0 - settings.rate * settings.weight_decay,
            // A young network changes fast, so the average never reaches back over more than a fortieth of its life.
            blend: settings.averaging.min(steps / 40.0).max(1.0).recip(),
        };
        let gradient = &self.shards[0].gradient;
        for matrix in self.network.matrices.iter() {
            let mut for_adam = matrix.span.range();
            if matrix.optimiser == Optimiser::Muon {
                let [weights, bias] = matrix.weights_and_bias();
                let state = self.state.each_mut().map(|floats| &mut floats[weights.range()]);
                muon::step(self.kernels, step, weights.columns, &gradient[weights.range()], state);
                for_adam = bias.range();
            }
            let state = self.state.each_mut().map(|floats| &mut floats[for_adam.clone()]);
            self.kernels.adam(step, &gradient[for_adam], state);
        }
    }

    /// The averaged weights. The learner fills in the card's steps.
    pub fn model(&self, card: Card) -> Model {
        Model::new(Arc::clone(&self.network), self.state[3].clone(), Card { steps: self.steps, ..card })
    }

    /// What [`Learner::model`] leaves out, with the caller's `progress`, as a safetensors file.
    pub fn to_bytes(&self, progress: &impl Serialize) -> Vec<u8> {
        let tensors = STORED.iter().zip(&self.state).map(|(&name, floats)| (name, vec![floats.len()], &floats[..]));
        file::pack("learner", &Header { progress }, Precision::Full, tensors)
    }

    /// The learner that gave `model` and `bytes`, and the progress that was stored with it.
    pub fn restore<P: DeserializeOwned>(model: &Model, bytes: &[u8]) -> Result<(Learner, P), Unrestorable> {
        let (header, tensors): (Header<P>, _) = file::unpack("learner", bytes)?;
        let mut learner = Learner::new(model, Kernels::best());
        // The file does not name its encoding, but each version has its own number of weights.
        let mut versions = model.network.versions().map(|(_, matrices)| matrices);
        let stored = versions.find(|matrices| file::find(&tensors, STORED[0], &[matrices.weight_count()]).is_ok());
        let stored = stored.as_ref().unwrap_or(&model.network.matrices);
        let mut numbers = Floats::zeros(stored.weight_count());
        for (name, floats) in STORED.iter().zip(&mut learner.state) {
            file::decode(file::find(&tensors, name, &[numbers.len()])?, &mut numbers)?;
            *floats = stored.transplant(&numbers, &model.network.matrices, Floats::zeros(floats.len()));
        }
        Ok((learner, header.progress))
    }
}
