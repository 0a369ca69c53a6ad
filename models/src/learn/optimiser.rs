//! The weights in training, the optimiser's moments, and the average of the weights that plays.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tavola_env::{Error, InputError, Rng};

use super::resident::Resident;
use super::shard::{self, Shard, StepInputs};
use super::{Batch, Device, Losses, Objective};
use crate::file::{self, Precision, Unreadable};
use crate::floats::Floats;
use crate::kernels::AdamStep;
use crate::network::Network;
use crate::{Architecture, Card, Kernels, Model};

pub(super) const BETAS: [f32; 2] = [0.9, 0.99];
pub(super) const EPSILON: f32 = 1e-6;
/// A network changes less as it ages, so the average never reaches back over more than this part of its life.
const AVERAGED_LIFE: f32 = 1.0 / 20.0;
/// The average is not stored with these: it is the model.
const STORED: [&str; 3] = ["weights", "first_moments", "second_moments"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LearningSettings {
    pub rate: f32,
    pub weight_decay: f32,
    /// The model that plays is the average of the weights over about this many steps.
    pub averaging: f32,
    /// How many steps this one counts as. A batch of several times the usual size counts as several, so that a count
    /// of steps always says how much a network has learnt from.
    pub stride: u64,
    pub objective: Objective,
}

pub struct Learner {
    network: Arc<Network>,
    kernels: Kernels,
    device: Device,
    steps: u64,
    /// The three that are [`STORED`], then the average.
    state: [Floats; 4],
    /// One for each part of a batch. The first ends with the whole gradient.
    pub(super) shards: Vec<Shard>,
    /// The state on the device, which is ahead of `state` from a step to the next fetch.
    resident: Option<Resident>,
    is_fetched: bool,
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
        Learner {
            network,
            kernels,
            device: Device::default(),
            steps,
            state,
            shards: Vec::new(),
            resident: None,
            is_fetched: true,
        }
    }

    /// It takes its steps there. Call [`Learner::fetch`] after them, before asking for its model or its bytes.
    pub fn on(self, device: &Device) -> Learner {
        Learner { device: device.clone(), ..self }
    }

    /// Copies what the steps on a device have changed.
    pub fn fetch(&mut self) -> Result<(), Error> {
        if let Some(resident) = self.resident.as_ref().filter(|_| !self.is_fetched) {
            self.state.iter_mut().zip(resident.fetch()?).for_each(|(floats, fetched)| floats.copy_from_slice(&fetched));
        }
        self.is_fetched = true;
        Ok(())
    }

    /// Gives the tower the channels and blocks of `wanted`, where it has fewer. What it computes stays as it is.
    pub fn grow(&mut self, wanted: Architecture, rng: &mut Rng) -> Result<(), Error> {
        let had = self.network.architecture;
        let channels = wanted.channels.max(had.channels);
        let blocks = wanted.blocks.max(had.blocks);
        if had.channels == 0 || (channels, blocks) == (had.channels, had.blocks) {
            return Ok(());
        }
        self.fetch()?;
        let network = Network::new(&self.network.mix, Architecture { channels, blocks, ..had });
        let weights = network.fresh_weights(rng);
        let zeros = Floats::zeros(weights.len());
        for (floats, fresh) in self.state.iter_mut().zip([weights.clone(), zeros.clone(), zeros, weights]) {
            *floats = self.network.matrices.transplant(floats, &network.matrices, fresh);
        }
        self.network = Arc::new(network);
        self.shards.clear();
        self.resident = None;
        Ok(())
    }

    pub fn architecture(&self) -> Architecture {
        self.network.architecture
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Learns from one batch, in memory that does not grow with it. On the CPU, the current rayon pool takes its parts
    /// side by side. After a setback the weights are as they were.
    pub fn step(&mut self, parts: Vec<Batch>, settings: &LearningSettings) -> Result<Losses, Setback> {
        let Learner { network, kernels, state, shards, .. } = self;
        let objective = settings.objective;
        let step = adam_step(self.steps + settings.stride, settings);
        let are_finite = |losses: &[f32]| losses.iter().all(|loss| loss.is_finite());
        let losses = if let Some(device) = &self.device.0 {
            let resident = self.resident.get_or_insert_with(|| Resident::new(state, device));
            let (losses, gradient) = resident.differentiate(network, objective, &parts).map_err(Setback::Device)?;
            resident.update(network, step, gradient.filter(|_| are_finite(&losses)).ok_or(Setback::Diverged)?);
            self.is_fetched = false;
            losses
        } else {
            let samples = parts.iter().map(|part| part.samples.len()).sum();
            let inputs = StepInputs { network, weights: &state[0], kernels: *kernels, objective, samples };
            if !(shard::differentiate(inputs, parts, shards) && are_finite(&shards[0].losses)) {
                return Err(Setback::Diverged);
            }
            shard::update(network, *kernels, step, shards, state);
            shards[0].losses
        };
        self.steps += settings.stride;
        Ok(losses.into())
    }

    /// The averaged weights. The learner fills in the card's steps.
    pub fn model(&self, card: Card) -> Model {
        assert!(self.is_fetched, "the newest weights are on the device");
        Model::new(Arc::clone(&self.network), self.state[3].clone(), Card { steps: self.steps, ..card })
    }

    /// What [`Learner::model`] leaves out, with the caller's `progress`, as a safetensors file.
    pub fn to_bytes(&self, progress: &impl Serialize) -> Vec<u8> {
        assert!(self.is_fetched, "the newest weights are on the device");
        let tensors = STORED.iter().zip(&self.state).map(|(&name, floats)| (name, vec![floats.len()], &floats[..]));
        file::pack(("learner", 1), &Header { progress }, Precision::Full, tensors)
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

/// The step that brings their count to `steps`.
pub(super) fn adam_step(steps: u64, settings: &LearningSettings) -> AdamStep {
    let steps = steps as f32;
    AdamStep {
        betas: BETAS,
        corrections: BETAS.map(|beta| (1.0 - beta.powf(steps)).recip()),
        epsilon: EPSILON,
        rate: settings.rate,
        decay_factor: 1.0 - settings.rate * settings.weight_decay,
        blend: (settings.stride as f32 / settings.averaging.min(steps * AVERAGED_LIFE)).min(1.0),
    }
}
