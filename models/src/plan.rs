//! An architecture laid out for one game: where each matrix lies among the weights.

use std::ops::Range;

use tavola_env::{Feature, Rng, Rules};

use crate::kernels::{LANES, POOLS, READERS};
use crate::readings::Readings;
use crate::sites::Sites;
use crate::{Architecture, kernels, patterns};

/// The heads' first outputs are the logits of a win, a draw and a loss, then the final lead. The queries that read
/// cells start at the next whole vector.
pub const LEAD: usize = 3;

/// One matrix among the weights.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub rows: usize,
    pub columns: usize,
    offset: usize,
    /// Its first weights are uniform with this mean and deviation.
    initial: (f32, f32),
}

impl Part {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.rows * self.columns
    }

    /// The ranges of all its rows but the last, and of the last.
    #[inline]
    pub fn weights_and_bias(&self) -> [Range<usize>; 2] {
        let Range { start, end } = self.range();
        [start..end - self.columns, end - self.columns..end]
    }

    pub fn initialise(&self, weights: &mut [f32], rng: &mut Rng) {
        let (mean, deviation) = self.initial;
        weights[self.range()].fill_with(|| mean + (rng.f32() - 0.5) * 12.0_f32.sqrt() * deviation);
    }
}

/// The matrices. Where a layer has a bias, that is its last row.
pub struct Layers {
    pub features: Part,
    pub dense: Part,
    pub heads: Part,
    pub keys: Part,
    pub tower: Option<TowerLayers>,
}

pub struct TowerLayers {
    pub pools: Part,
    pub pooled: Part,
    /// For each shape of step, what it reads of the cell that it leaves, of the one it reaches, and of their product.
    pub readers: Part,
    /// A row for each pattern, then each site, then each plane and each global.
    pub embeddings: Part,
    /// These follow the embeddings, and end the weights.
    pub blocks: Vec<Block>,
}

/// `ReLU(input + mix(taps(input)))`: the taps filter each channel over 3×3 cells, and the mix joins the channels.
pub struct Block {
    pub taps: Part,
    pub mix: Part,
}

impl Layers {
    pub fn iter(&self) -> impl Iterator<Item = &Part> {
        let tower = self.tower.iter().flat_map(|tower| {
            let blocks = tower.blocks.iter().flat_map(|block| [&block.taps, &block.mix]);
            [&tower.pools, &tower.pooled, &tower.readers, &tower.embeddings].into_iter().chain(blocks)
        });
        [&self.features, &self.dense, &self.heads, &self.keys].into_iter().chain(tower)
    }
}

pub struct Plan {
    pub rules: Rules,
    pub architecture: Architecture,
    pub layers: Layers,
    pub weight_count: usize,
    pub sites: Sites,
    pub readings: Readings,
}

impl Plan {
    pub fn new(rules: &Rules, architecture: Architecture) -> Plan {
        let Architecture { hidden, dense, channels, patterns, blocks } = architecture;
        let (encoding, sites) = (rules.encoding(), Sites::new(rules.encoding()));
        let readings = Readings::new(encoding, &sites);

        let mut weight_count = 0;
        let mut part = |name: &str, rows: usize, columns: usize, initial: (f32, f32)| {
            weight_count += rows * columns;
            Part { name: name.into(), rows, columns, offset: weight_count - rows * columns, initial }
        };
        let fed_by = |inputs: usize, gain: f32| (0.0, gain / (inputs as f32).sqrt());
        let embeddings = usize::from(patterns) * patterns::ROWS + sites.len() + encoding.shape()[0];
        let layers = Layers {
            features: part("features", encoding.feature_count() + 1, hidden, fed_by(sites.len().max(16), 0.5)),
            dense: part("dense", hidden + 1, dense, fed_by(hidden, 1.4)),
            heads: part("heads", dense + 1, LANES + readings.queries * channels, fed_by(dense, 0.1)),
            keys: part("keys", readings.keys, dense, fed_by(dense, 0.05)),
            tower: (channels > 0).then(|| TowerLayers {
                pools: part("pools", sites.len(), POOLS * channels, (0.3, 0.1)),
                pooled: part("pooled", POOLS * channels, hidden, fed_by(POOLS * channels, 0.5)),
                readers: part("readers", readings.shapes.max(1), READERS * channels, (0.0, 0.01)),
                embeddings: part("cells", embeddings, channels, (0.01, 0.05)),
                // A new block changes nothing until its mix has learnt.
                blocks: (0..blocks)
                    .map(|block| Block {
                        taps: part(&format!("taps{block}"), kernels::TAPS, channels, (0.0, 0.4)),
                        mix: part(&format!("mix{block}"), channels + 1, channels, (0.0, 0.0)),
                    })
                    .collect(),
            }),
        };
        Plan { rules: rules.clone(), architecture, layers, weight_count, sites, readings }
    }

    /// The floats in one board of the tower, with its row of zeros.
    #[inline]
    pub fn board_size(&self) -> usize {
        (self.sites.len() + 1) * self.architecture.channels
    }

    /// The feature that is always on: the trunk's bias.
    #[inline]
    pub fn bias_feature(&self) -> Feature {
        Feature { index: self.layers.features.rows as u32 - 1, value: 1.0 }
    }

    /// What the pools' sums are multiplied by, to keep them of one size on any board.
    #[inline]
    pub fn pool_scale(&self) -> f32 {
        (self.sites.len() as f32).sqrt().recip()
    }
}
