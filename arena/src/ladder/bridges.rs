//! A checkpoint with less search, or with noise, as the steps that lead up to it.
//!
//! Where each checkpoint wins every game against the one before, those games measure no gap: the fit gives them more
//! Elo the more of them are played. A network's own weaker versions are always close to each other, and cost little.

use tavola_search::Budget;

use super::Ladder;
use super::newcomer::STEP;
use crate::Agent;
use crate::statistics::{ELO_PER_LOGIT, Fit};

/// The simulations of the upper steps.
const SIMS: [u32; 2] = [0, 6];
/// The noises of the lower ones, which have no search. The first is close to `random`.
const NOISES: [f32; 8] = [20.0, 10.0, 6.0, 4.0, 3.0, 2.0, 1.5, 1.0];
/// A checkpoint gets a whole bridge if two neighbours below it are this far apart, as after eight games without a loss.
const HOLE: f64 = 600.0 / ELO_PER_LOGIT;

impl Ladder {
    /// Readies the agents of the bridge that is in use, and gives them with its checkpoint, the weakest first. A whole
    /// bridge begins at `random`. Without one, the first checkpoint gets the upper steps if it is far above the levels.
    pub(super) fn bridge(&mut self, fit: &Fit, newcomer: usize, levels: &[usize], rivals: &[usize]) -> Vec<usize> {
        let levels: Vec<usize> = levels.iter().copied().filter(|&level| fit.is_anchored(level)).collect();
        if let Some(checkpoint) = self.checkpoint_to_bridge(fit, newcomer, &levels, rivals) {
            let noisy = NOISES.map(|noise| self.step(checkpoint, 0, noise)).map(|step| self.ready(step));
            return [&[0], &noisy[..], &self.upper_steps(checkpoint), &[checkpoint]].concat();
        }
        let first = rivals[0];
        let gap = fit.values[first] - levels.iter().map(|&level| fit.values[level]).fold(0.0, f64::max);
        let is_needed = gap > STEP || self.find(&self.step(first, SIMS[0], 0.0)).is_some();
        [if is_needed { self.upper_steps(first) } else { Vec::new() }, vec![first]].concat()
    }

    /// The newcomer if there is a hole below it, or else the checkpoint that has a whole bridge already.
    fn checkpoint_to_bridge(&self, fit: &Fit, newcomer: usize, levels: &[usize], rivals: &[usize]) -> Option<usize> {
        let bridged = self.bridged(rivals);
        let is_needed = match bridged {
            Some(checkpoint) => has_hole(fit, [checkpoint, newcomer], rivals),
            None => has_hole(fit, [0, newcomer], &[levels, &self.rated_steps(fit), rivals].concat()),
        };
        is_needed.then_some(newcomer).or(bridged)
    }

    fn upper_steps(&mut self, checkpoint: usize) -> Vec<usize> {
        let own = self.entrants[checkpoint].agent.as_ref().map(Agent::budget);
        let steps = SIMS.map(|sims| self.step(checkpoint, sims, 0.0));
        steps.into_iter().filter(|step| Some(step.budget()) != own).map(|step| self.ready(step)).collect()
    }

    /// Whether the checkpoint of this name has a bridge, whose steps can play only while it can.
    pub fn has_bridge(&self, checkpoint: &str) -> bool {
        (0..self.entrants.len()).any(|agent| self.top_of(agent) == Some(checkpoint))
    }

    /// The newest of these checkpoints that has a whole bridge.
    pub(super) fn bridged(&self, checkpoints: &[usize]) -> Option<usize> {
        checkpoints.iter().copied().rfind(|&checkpoint| self.find(&self.step(checkpoint, 0, NOISES[0])).is_some())
    }

    pub(super) fn is_step(&self, agent: usize) -> bool {
        self.top_of(agent).is_some()
    }

    /// The checkpoint that the entrant leads up to, if it is a step of a bridge, which is named after it.
    fn top_of(&self, agent: usize) -> Option<&str> {
        let step = &self.entrants[agent];
        let (name, _) = step.name.rsplit_once(":sims=").filter(|_| !step.requested)?;
        self.entrants.iter().any(|entrant| entrant.training.is_some() && entrant.name == name).then_some(name)
    }

    fn rated_steps(&self, fit: &Fit) -> Vec<usize> {
        (0..self.entrants.len()).filter(|&agent| fit.is_anchored(agent) && self.is_step(agent)).collect()
    }

    fn step(&self, checkpoint: usize, sims: u32, noise: f32) -> Agent {
        let entrant = &self.entrants[checkpoint];
        let network = entrant.agent.clone().expect("a rival can play");
        let step = network.with_budget(Budget::Sims(sims)).with_noise(noise);
        let name = format!("{}:{}", entrant.name, step.settings().expect("it has a budget"));
        step.named(name)
    }
}

/// Whether the `agents`, among which are both `ends`, leave one between those two.
fn has_hole(fit: &Fit, ends: [usize; 2], agents: &[usize]) -> bool {
    let [low, high] = ends.map(|agent| fit.values[agent]);
    let mut values: Vec<f64> = agents.iter().map(|&agent| fit.values[agent]).collect();
    values.retain(|value| (low..=high).contains(value));
    values.sort_by(f64::total_cmp);
    values.windows(2).any(|couple| couple[1] - couple[0] > HOLE)
}
