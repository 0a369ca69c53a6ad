//! The weights in training, the optimiser's moments, and the average of the weights that plays.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tavola_env::{Error, InputError, Rng};

use super::loss::Objective;
use super::operations::Context;
use super::share::Share;
use super::{Batch, Device, Losses, growth, memory, muon};
use crate::file::{self, Precision, Unreadable};
use crate::floats::Floats;
use crate::kernels::AdamStep;
use crate::plan::{Part, Plan};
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
    plan: Arc<Plan>,
    kernels: Kernels,
    /// Where the gradient is worked out. The optimiser always runs on the CPU.
    pub device: Device,
    steps: u64,
    /// The three that are [`STORED`], then the average.
    state: [Floats; 4],
    /// One for each part of a batch. The first ends with the whole gradient.
    pub(super) shares: Vec<Share>,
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
        let (plan, steps) = (Arc::clone(&model.plan), model.card().steps);
        Learner { plan, kernels, device: Device::default(), steps, state, shares: Vec::new() }
    }

    /// Gives the tower the channels and blocks of `wanted`, where it has fewer. What it computes stays as it is.
    pub fn grow(&mut self, wanted: Architecture, rng: &mut Rng) {
        let had = self.plan.architecture;
        let (channels, blocks) = (wanted.channels.max(had.channels), wanted.blocks.max(had.blocks));
        if had.channels == 0 || (channels, blocks) == (had.channels, had.blocks) {
            return;
        }
        let plan = Plan::new(&self.plan.rules, Architecture { channels, blocks, ..had });
        let (seeds, zeros) = (growth::seeds(&plan, rng), Floats::zeros(plan.weight_count));
        for (floats, fresh) in self.state.iter_mut().zip([seeds.clone(), zeros.clone(), zeros, seeds]) {
            *floats = growth::transplant(&self.plan, floats, &plan, fresh);
        }
        self.plan = Arc::new(plan);
        self.shares.clear();
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Learns from one batch, with a thread for each of its parts, in memory that does not grow with the batch.
    /// After a setback the weights are as they were.
    pub fn step(&mut self, parts: Vec<Batch>, settings: &LearningSettings) -> Result<Losses, Setback> {
        let (plan, kernels, device, weights) = (&self.plan, self.kernels, &self.device, &self.state[0][..]);
        let samples = parts.iter().map(|part| part.samples.len()).sum();
        let objective =
            Objective { outcome_weight: settings.outcome_weight, lead_weight: settings.lead_weight, samples };
        let threads = parts.len();
        self.shares.resize_with(threads, || Share::new(plan));
        let work = |(share, batch): (&mut Share, Batch)| {
            let chunk = memory::learning_chunk(plan, device, &batch, threads);
            share.differentiate(Context { plan: Arc::clone(plan), batch, kernels }, chunk, device, weights, objective)
        };
        let worked = std::thread::scope(|scope| {
            let mut jobs = self.shares.iter_mut().zip(parts);
            let own = jobs.next();
            let others: Vec<_> = jobs.map(|job| scope.spawn(|| work(job))).collect();
            own.into_iter().try_for_each(work)?;
            others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        worked.map_err(Setback::Device)?;
        let (whole, others) = self.shares.split_first_mut().expect("a batch has a part");
        others.iter().for_each(|share| whole.add(share));
        let losses = whole.losses;
        if !(kernels.is_sound(&whole.gradient) && (losses.policy + losses.outcome + losses.lead).is_finite()) {
            return Err(Setback::Diverged);
        }
        self.descend(settings);
        Ok(losses)
    }

    /// The matrices that Muon moves, in order, with their columns. AdamW moves the rest.
    pub(super) fn matrices(&self) -> Vec<(Range<usize>, usize)> {
        let (layers, without_bias) =
            (&self.plan.layers, |part: &Part| (part.weights_and_bias()[0].clone(), part.columns));
        let mut matrices = vec![without_bias(&layers.dense)];
        if let Some(tower) = &layers.tower {
            matrices.push((tower.pooled.range(), tower.pooled.columns));
            matrices.extend(tower.blocks.iter().map(|block| without_bias(&block.mix)));
        }
        matrices
    }

    /// AdamW is one fused pass, where burn's makes over a dozen.
    pub(super) fn descend(&mut self, settings: &LearningSettings) {
        self.steps += 1;
        let steps = self.steps as f32;
        let step = AdamStep {
            betas: BETAS,
            corrections: BETAS.map(|beta| (1.0 - beta.powf(steps)).recip()),
            epsilon: EPSILON,
            rate: settings.rate,
            kept: 1.0 - settings.rate * settings.weight_decay,
            // A young network changes fast, so the average never reaches back over more than a fortieth of its life.
            blend: settings.averaging.min(steps / 40.0).max(1.0).recip(),
        };
        let (mut done, end) = (0, self.plan.weight_count);
        for (matrix, columns) in self.matrices().into_iter().chain([(end..end, 0)]) {
            let before = done..matrix.start;
            self.kernels.adam(
                step,
                &self.shares[0].gradient[before.clone()],
                self.state.each_mut().map(|f| &mut f[before.clone()]),
            );
            if !matrix.is_empty() {
                let state = self.state.each_mut().map(|floats| &mut floats[matrix.clone()]);
                muon::step(self.kernels, step, columns, &self.shares[0].gradient[matrix.clone()], state);
            }
            done = matrix.end;
        }
    }

    /// The averaged weights. The learner fills in the card's steps.
    pub fn model(&self, card: Card) -> Model {
        Model::new(Arc::clone(&self.plan), self.state[3].clone(), Card { steps: self.steps, ..card })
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
        for (name, floats) in STORED.iter().zip(&mut learner.state) {
            file::decode(file::find(&tensors, name, &[floats.len()])?, floats)?;
        }
        Ok((learner, header.progress))
    }
}
