//! An architecture laid out for one game: where each matrix lies among the weights, and the index tables.

use std::collections::HashMap;
use std::ops::Range;

use tavola_env::{Feature, Rules};

use crate::kernels::{LANES, NO_CELL, Reading, TAPS, Touch};
use crate::{Architecture, Kernels, patterns};

/// The heads' first outputs are the logits of a win, a draw and a loss, then the final lead. The queries that read
/// cells start at the next whole vector.
pub const LEAD: usize = 3;
/// How many weighted sums over the cells reach the trunk.
pub const POOLS: usize = 4;
/// In a larger action space, a move between two cells has no weights of its own, only those of its ends.
const MOST_OWN_KEYS: usize = 2048;

/// One matrix among the weights.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub rows: usize,
    pub columns: usize,
    offset: usize,
    /// Its first weights are uniform with this mean and deviation.
    pub initial: (f32, f32),
}

impl Part {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.rows * self.columns
    }
}

/// The matrices, or something for each. Where a layer has a bias, that is its last row.
#[derive(Clone, Debug)]
pub struct Layers<T> {
    pub features: T,
    pub dense: T,
    pub heads: T,
    pub keys: T,
    pub cells: Option<CellLayers<T>>,
}

#[derive(Clone, Debug)]
pub struct CellLayers<T> {
    /// A row for each pattern, then each cell, then each plane.
    pub embeddings: T,
    pub convolutions: Vec<T>,
    pub pools: T,
    pub pooled: T,
}

impl<T> Layers<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let cells =
            self.cells.iter().flat_map(|c| [&c.embeddings, &c.pools, &c.pooled].into_iter().chain(&c.convolutions));
        [&self.features, &self.dense, &self.heads, &self.keys].into_iter().chain(cells)
    }
}

pub struct Plan {
    pub rules: Rules,
    pub architecture: Architecture,
    pub layers: Layers<Part>,
    pub weight_count: usize,
    /// For each action, the rows of `keys` whose sum is its key.
    pub key_rows: Vec<Vec<Feature>>,
    /// For each action, the cells that its logit reads.
    pub readings: Vec<Reading>,
    /// For each cell, its 3×3 neighbourhood. Opposite taps are mirrored in the list.
    pub neighbours: Vec<[u16; TAPS]>,
    /// For each feature on the board, its plane and its cell.
    pub places: Vec<(u16, u16)>,
}

impl Plan {
    pub fn new(rules: &Rules, architecture: Architecture) -> Plan {
        let Architecture { hidden, dense, channels, patterns, convolutions } = architecture;
        let encoding = rules.encoding();
        let (grid, cells, planes) = (encoding.layout().grid, encoding.cell_count(), encoding.layout().planes.len());
        let (key_rows, key_count) = key_rows(rules);
        let (readings, queries) = readings(rules);

        let mut weight_count = 0;
        let mut part = |name: &str, rows: usize, columns: usize, initial: (f32, f32)| {
            weight_count += rows * columns;
            Part { name: name.into(), rows, columns, offset: weight_count - rows * columns, initial }
        };
        let fed_by = |inputs: usize, gain: f32| (0.0, gain / (inputs as f32).sqrt());
        let layers = Layers {
            features: part("features", encoding.feature_count() + 1, hidden, fed_by(cells.max(16), 0.5)),
            dense: part("dense", hidden + 1, dense, fed_by(hidden, 1.4)),
            heads: part("heads", dense + 1, LANES + queries * channels, fed_by(dense, 0.1)),
            keys: part("keys", key_count, dense, fed_by(dense, 0.05)),
            cells: (channels > 0).then(|| CellLayers {
                embeddings: part(
                    "cells",
                    usize::from(patterns) * patterns::ROWS + cells + planes,
                    channels,
                    (0.01, 0.05),
                ),
                convolutions: (0..convolutions)
                    .map(|i| {
                        part(&format!("convolution{i}"), TAPS * channels + 1, channels, fed_by(TAPS * channels, 0.7))
                    })
                    .collect(),
                pools: part("pools", cells, POOLS * channels, (0.3, 0.1)),
                pooled: part("pooled", POOLS * channels, hidden, fed_by(POOLS * channels, 0.5)),
            }),
        };
        let tap = |cell, tap: usize| grid.neighbour(cell, (tap as i32 % 3 - 1, tap as i32 / 3 - 1));
        Plan {
            rules: rules.clone(),
            architecture,
            layers,
            weight_count,
            key_rows,
            readings,
            neighbours: grid
                .cells()
                .map(|c| std::array::from_fn(|t| tap(c, t).map_or(NO_CELL, |c| c as u16)))
                .collect(),
            places: (0..planes * cells).map(|index| ((index / cells) as u16, (index % cells) as u16)).collect(),
        }
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        self.neighbours.len()
    }

    /// Adds to each action's key its rows of `table`.
    pub fn fold_keys(&self, kernels: Kernels, table: &[f32], keys: &mut [f32]) {
        for (rows, key) in self.key_rows.iter().zip(keys.chunks_exact_mut(self.architecture.dense)) {
            kernels.add_rows(table, rows, key);
        }
    }

    /// The feature that is always on: the trunk's bias.
    #[inline]
    pub fn bias_feature(&self) -> Feature {
        Feature { index: self.layers.features.rows as u32 - 1, value: 1.0 }
    }

    /// What the pools' sums are multiplied by, to keep them of one size on any board.
    #[inline]
    pub fn pool_scale(&self) -> f32 {
        (self.cell_count() as f32).sqrt().recip()
    }
}

/// Gives each distinct `key` the next number.
fn numbered<K: std::hash::Hash + Eq>(numbers: &mut HashMap<K, u32>, key: K) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(key).or_insert(next)
}

fn key_rows(rules: &Rules) -> (Vec<Vec<Feature>>, usize) {
    let (steps, mut rows) = (rules.encoding().steps(), HashMap::new());
    let of_each = steps.iter().map(|step| {
        let (kind, from, to) = (step.kind, step.from, step.to);
        let parts = match from.and(to) {
            None => vec![(kind, from, to)],
            Some(_) if steps.len() > MOST_OWN_KEYS => vec![(kind, from, None), (kind, None, to)],
            Some(_) => vec![(kind, from, None), (kind, None, to), (kind, from, to)],
        };
        parts.into_iter().map(|part| Feature { index: numbered(&mut rows, part), value: 1.0 }).collect()
    });
    (of_each.collect(), rows.len())
}

/// Each kind of step has one query for the cell that it leaves, and one for the cell that it reaches.
fn readings(rules: &Rules) -> (Vec<Reading>, usize) {
    let mut queries = HashMap::new();
    let of_each = rules.encoding().steps().iter().map(|step| {
        [(0, step.from), (1, step.to)].map(|(end, cell)| match cell {
            Some(cell) => Touch { query: numbered(&mut queries, (step.kind, end)) as u16, cell: cell as u16 },
            None => Touch { query: 0, cell: NO_CELL },
        })
    });
    (of_each.collect(), queries.len())
}
