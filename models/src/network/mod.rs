//! The network: which layers it has, and how they are joined.
//!
//! A layer declares its matrices in `new`, and runs in three ways. `forward` is its definition, in plain [`Ops`].
//! `evaluate` takes one position through the kernels, and `record` adds the same kernels to the CPU learner's graph.

mod carry;
mod linear;
mod ops;
mod policy;
mod policy_map;
mod pool;
mod sites;
mod tower;
mod weights;

use std::sync::Arc;

use tavola_env::{Action, Feature, FeatureCounts, Mix};

use crate::floats::Floats;
use crate::kernels::LANES;
#[cfg(feature = "learn")]
use crate::learn::graph::{Graph, Node};
use crate::{Architecture, Kernels, patterns};
use linear::{Linear, Sparsifier};
pub use ops::{Axis, Depthwise, Ops, as_range};
use policy::PolicyHead;
use pool::Pool;
pub use sites::Sites;
use tower::Tower;
pub use weights::{Growth, Init, Matrices, Matrix, Optimiser, Span};

/// The heads' first outputs are the logits of a win, a draw and a loss, then the final lead. The policy's queries
/// start at the next whole vector.
pub const LEAD: usize = 3;

/// An architecture laid out for one game, or for several of its variants.
pub struct Network {
    pub mix: Mix,
    pub architecture: Architecture,
    pub matrices: Matrices,
    pub sites: Arc<Sites>,
    pub features: Linear,
    pub tower: Option<(Tower, Pool)>,
    dense: Linear,
    pub heads: Linear,
    pub policy: PolicyHead,
}

pub struct Outputs<T> {
    pub heads: T,
    pub logits: T,
    /// The tower's last board, if there is one.
    #[cfg_attr(not(feature = "learn"), allow(dead_code, reason = "only a loss reads it"))]
    pub cells: Option<T>,
}

/// What [`Network::evaluate`] works in, so that it allocates nothing.
pub struct Activations {
    pub tower: Option<tower::Activations>,
    pooled: Floats,
    hidden: Floats,
    dense: Floats,
    pub heads: Floats,
    sparse: Sparsifier,
}

impl Network {
    pub fn new(mix: impl Into<Mix>, architecture: Architecture) -> Network {
        let mix = mix.into();
        Network::with_features(&mix, architecture, mix.encoding().feature_counts())
    }

    /// Its matrices in each version of the encoding whose weights it can take over, the newest first.
    pub fn versions(&self) -> impl Iterator<Item = (u32, Matrices)> {
        let encoding = self.mix.encoding();
        // A new plane among those that patterns read would change their codes.
        let read = |counts: FeatureCounts| self.architecture.patterns.then_some(counts.planes.min(patterns::PLANES));
        let usable = encoding.versions().filter(move |&(_, counts)| read(counts) == read(encoding.feature_counts()));
        usable.map(|(version, counts)| (version, Network::with_features(&self.mix, self.architecture, counts).matrices))
    }

    /// The order of the matrices is that of the learner's file.
    fn with_features(mix: &Mix, architecture: Architecture, counts: FeatureCounts) -> Network {
        let Architecture { hidden, dense: units, channels, .. } = architecture;
        let encoding = mix.encoding();
        let sites = Arc::new(Sites::new(encoding));
        let map = policy_map::PolicyMap::new(encoding, &sites);
        let mut matrices = Matrices::default();

        let inputs = [counts.planes * encoding.cell_count(), counts.own_globals, counts.limit_globals];
        let features = Matrix::new("features", &inputs, &[hidden], Init::fan_in(sites.len().max(16), 0.5));
        let features = Linear::new(&mut matrices, features.with_bias());
        let dense = Matrix::new("dense", &[hidden], &[units], Init::fan_in(hidden, 1.4));
        let dense = Linear::new(&mut matrices, dense.with_bias().trained_by(Optimiser::Muon));
        let outputs = [vec![LANES], vec![channels; map.queries]].concat();
        let heads = Matrix::new("heads", &[units], &outputs, Init::fan_in(units, 0.1));
        let heads = Linear::new(&mut matrices, heads.with_bias());
        let mut policy = PolicyHead::new(&mut matrices, map, units);
        let tower = (channels > 0).then(|| {
            let pool = Pool::new(&mut matrices, sites.len(), channels, hidden);
            policy.read_cells(&mut matrices, sites.len(), channels);
            (Tower::new(&mut matrices, &sites, counts, architecture), pool)
        });
        Network { mix: mix.clone(), architecture, matrices, sites, features, tower, dense, heads, policy }
    }

    /// `features` is a row of every feature's value. The logits are a column.
    pub fn forward<O: Ops>(&self, ops: &O, features: O::Tensor) -> Outputs<O::Tensor> {
        let mut hidden = self.features.forward(ops, features.clone());
        let mut cells = None;
        if let Some((tower, pool)) = &self.tower {
            let cells = cells.insert(tower.forward(ops, features));
            hidden = hidden + pool.forward(ops, cells.clone());
        }
        let dense = ops.relu(self.dense.forward(ops, ops.relu(hidden)));
        let heads = self.heads.forward(ops, dense.clone());
        Outputs { logits: self.policy.forward(ops, dense, heads.clone(), cells.clone()), heads, cells }
    }

    /// Writes a logit for each of `legal`, and leaves the heads in `activations`.
    #[inline]
    pub fn evaluate(
        &self,
        kernels: Kernels,
        weights: &[f32],
        features: &[Feature],
        legal: &[Action],
        activations: &mut Activations,
        logits: &mut [f32],
    ) {
        let Activations { tower: boards, pooled, hidden, dense, heads, sparse } = activations;
        self.features.evaluate(kernels, weights, features, hidden);
        let mut cells = &[][..];
        if let Some(((tower, pool), boards)) = self.tower.as_ref().zip(boards.as_mut()) {
            cells = tower.evaluate(kernels, weights, features, boards);
            pool.evaluate(kernels, weights, cells, pooled, sparse, hidden);
        }
        self.dense.evaluate(kernels, weights, sparse.relu(hidden), dense);
        self.heads.evaluate(kernels, weights, sparse.relu(dense), heads);
        dense.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        self.policy.evaluate(kernels, weights, [dense, heads, cells], legal, logits);
    }

    pub fn activations(&self) -> Activations {
        let Architecture { hidden, dense, .. } = self.architecture;
        let pooled = self.tower.as_ref().map_or(0, |(_, pool)| pool.width());
        Activations {
            tower: self.tower.as_ref().map(|(tower, _)| tower.activations()),
            pooled: Floats::zeros(pooled),
            hidden: Floats::zeros(hidden),
            dense: Floats::zeros(dense),
            heads: Floats::zeros(self.heads.outputs()),
            sparse: Sparsifier::new(hidden.max(dense).max(pooled)),
        }
    }
}

#[cfg(feature = "learn")]
impl Network {
    /// The heads have a row for each sample. The logits of all the legal actions are end to end.
    pub fn record(&self, graph: &Graph) -> Outputs<Node> {
        let mut hidden = self.features.record_sparse(graph);
        let mut cells = None;
        if let Some((tower, pool)) = &self.tower {
            let cells = cells.insert(tower.record(graph));
            hidden = graph.add(hidden, pool.record(graph, cells.clone()));
        }
        let dense = graph.relu(self.dense.record(graph, graph.relu(hidden)));
        let heads = self.heads.record(graph, dense.clone());
        Outputs { logits: self.policy.record(graph, dense, heads.clone(), cells.clone()), heads, cells }
    }

    /// What this network's weights start as, where the network that grows into it has none.
    pub fn fresh_weights(&self, rng: &mut tavola_env::Rng) -> Floats {
        let mut weights = Floats::zeros(self.matrices.weight_count());
        // The blocks draw first. Another order would change the run that a seed gives.
        let blocks = self.tower.as_ref().map_or(0, |(tower, _)| tower.embedding.table.range().end);
        let mut random: Vec<_> = self.matrices.iter().filter(|matrix| matrix.growth == Growth::Random).collect();
        random.sort_by_key(|matrix| matrix.span.range().start < blocks);
        random.iter().for_each(|matrix| matrix.initialise(&mut weights, rng));
        weights
    }
}
