//! A checkpoint with less search, or with noise, as the steps that lead up to it.
//!
//! Where each checkpoint wins every game against the one before, those games measure no gap: the fit gives them more
//! Elo the more of them are played. A network's own weaker versions are always close to each other, and cost little.

use tavola_search::Budget;

use super::Ladder;
use crate::Agent;
use crate::statistics::{ELO_PER_LOGIT, Fit};

/// The simulations of the upper steps.
const SIMS: [u32; 2] = [0, 6];
/// The noises of the lower ones, which have no search. The first is close to `random`.
const NOISES: [f32; 8] = [20.0, 10.0, 6.0, 4.0, 3.0, 2.0, 1.5, 1.0];
/// The first checkpoint gets the upper steps if it is this far above the levels.
const GAP: f64 = 250.0 / ELO_PER_LOGIT;
/// A checkpoint gets them all if two neighbours below it are this far apart, as after eight games without a loss.
const HOLE: f64 = 600.0 / ELO_PER_LOGIT;

impl Ladder {
    /// Readies the agents of the bridge that is in use, and gives them with its checkpoint, the weakest first. A whole
    /// bridge begins at `random`.
    pub(super) fn bridge(&mut self, fit: &Fit, newcomer: usize, levels: &[usize], rivals: &[usize]) -> Vec<usize> {
        let rated = || levels.iter().filter(|&&level| fit.is_anchored(level));
        let bridged = self.bridged(rivals);
        let whole = match bridged {
            Some(checkpoint) => has_hole(fit, [checkpoint, newcomer], rivals),
            None => has_hole(
                fit,
                [0, newcomer],
                &[rated().copied().collect(), self.rated_steps(fit), rivals.into()].concat(),
            ),
        };
        let whole = whole.then_some(newcomer).or(bridged);
        let checkpoint = whole.unwrap_or(rivals[0]);
        let network = self.entrants[checkpoint].agent.clone().expect("a rival can play");
        let noisy = NOISES.map(|noise| self.step(checkpoint, 0, noise)).into_iter().filter(|_| whole.is_some());
        let searching = SIMS.map(|sims| self.step(checkpoint, sims, 0.0));
        let gap = fit.values[checkpoint] - rated().map(|&level| fit.values[level]).fold(0.0, f64::max);
        let is_needed = whole.is_some() || gap > GAP || self.find(&searching[0]).is_some();
        let searching = searching.into_iter().filter(|step| is_needed && step.budget() != network.budget());
        let steps: Vec<Agent> = noisy.chain(searching).collect();
        let steps = steps.into_iter().map(|step| self.ready(step));
        whole.map(|_| 0).into_iter().chain(steps).chain([checkpoint]).collect()
    }

    /// The newest of these checkpoints that has a whole bridge.
    pub(super) fn bridged(&self, checkpoints: &[usize]) -> Option<usize> {
        checkpoints.iter().copied().rfind(|&checkpoint| self.find(&self.step(checkpoint, 0, NOISES[0])).is_some())
    }

    /// Whether the entrant is a step of a bridge, which is named after its checkpoint.
    pub(super) fn is_step(&self, agent: usize) -> bool {
        let Some((name, _)) = self.entrants[agent].name.rsplit_once(":sims=") else { return false };
        self.entrants.iter().any(|entrant| entrant.training.is_some() && entrant.name == name)
    }

    fn rated_steps(&self, fit: &Fit) -> Vec<usize> {
        (0..self.entrants.len()).filter(|&agent| fit.is_anchored(agent) && self.is_step(agent)).collect()
    }

    fn step(&self, checkpoint: usize, sims: u32, noise: f32) -> Agent {
        let entrant = &self.entrants[checkpoint];
        let network = entrant.agent.clone().expect("a rival can play");
        let step = network.with_budget(Budget::Sims(sims)).with_noise(noise);
        let noise = crate::agent::noise_text(noise).map_or_else(String::new, |text| format!(",{text}"));
        step.named(format!("{}:sims={sims}{noise}", entrant.name))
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
