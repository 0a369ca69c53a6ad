//! A further target for the tower: who holds each cell when the game ends (Wu, 2019). It teaches a network much more
//! from each game than the result alone does. Two channels of the last board predict it, so it needs no weights.

use burn::tensor::Tensor;

use super::Batch;
use super::graph::{Operation, Pass};
use super::stock::Parameters;
use crate::network::Network;

/// The prediction is the difference of the first two channels, times this.
const SCALE: f32 = 0.5;

/// For each site of each sample: 1 if it ends on one plane, −1 if on the next, and otherwise 0.
pub struct Ownership {
    targets: Vec<f32>,
    sites: usize,
    channels: usize,
}

impl Ownership {
    pub fn new(network: &Network, batch: &Batch, own_plane: usize) -> Ownership {
        let sites = network.sites.len();
        let mut targets = vec![0.0; batch.samples.len() * sites];
        for (row, sample) in targets.chunks_exact_mut(sites).zip(&batch.samples) {
            for &feature in &batch.endings[sample.ending.clone()] {
                let (plane, site) = network.sites.places[feature as usize];
                let sign = usize::from(plane).checked_sub(own_plane).and_then(|nth| [1.0, -1.0].get(nth));
                row.get_mut(usize::from(site)).zip(sign).into_iter().for_each(|(target, sign)| *target += sign);
            }
        }
        Ownership { targets, sites, channels: network.architecture.channels }
    }

    /// The sum of each sample's mean squared error, in stock operations.
    pub fn stock_loss(self, parameters: &Parameters, cells: Tensor<2>) -> Tensor<1> {
        let predictions = (cells.clone().narrow(1, 0, 1) - cells.narrow(1, 1, 1)) * SCALE;
        (predictions - parameters.matrix(self.targets.len(), self.targets)).square().sum() / self.sites as f32
    }

    /// Where each site's channels start in the boards, and its error.
    fn errors(&self, cells: &[f32]) -> impl Iterator<Item = (usize, f32)> {
        self.targets.iter().enumerate().map(move |(index, target)| {
            // Each board has a row more than it has sites.
            let first = (index + index / self.sites) * self.channels;
            (first, (cells[first] - cells[first + 1]) * SCALE - target)
        })
    }
}

/// The same loss in our own graph.
impl Operation<1> for Ownership {
    fn shape(&self, _: &Pass) -> [usize; 2] {
        [1, 1]
    }

    fn forward(&self, _: &Pass, [cells]: [&[f32]; 1], output: &mut [f32]) {
        output[0] = self.errors(cells).map(|(_, error)| error * error).sum::<f32>() / self.sites as f32;
    }

    fn backward(&self, _: &Pass, [cells]: [&[f32]; 1], _: &[f32], gradient: &[f32], [to_cells]: [&mut [f32]; 1]) {
        let factor = gradient[0] * 2.0 * SCALE / self.sites as f32;
        for (first, error) in self.errors(cells) {
            to_cells[first] += factor * error;
            to_cells[first + 1] -= factor * error;
        }
    }
}
