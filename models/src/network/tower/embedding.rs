//! A site's first vector: the ReLU of the sum of its own row, its patterns' rows, its planes' rows and the globals'.

use std::sync::Arc;

use tavola_env::{Feature, FeatureCounts};

use crate::Kernels;
use crate::kernels::Board;
use crate::network::{Axis, Growth, Init, Matrices, Matrix, Ops, Sites, Span};
use crate::patterns::{self, PatternCoder};

#[derive(Clone)]
pub struct CellEmbedding {
    sites: Arc<Sites>,
    planes: usize,
    pattern_rows: usize,
    /// A row for each pattern, then each site, then each plane and each global.
    pub table: Span,
}

impl CellEmbedding {
    pub fn new(
        matrices: &mut Matrices,
        sites: &Arc<Sites>,
        counts: FeatureCounts,
        channels: usize,
        patterns: bool,
    ) -> CellEmbedding {
        let pattern_rows = if patterns { patterns::ROWS } else { 0 };
        let rows = [pattern_rows, sites.len(), counts.planes, counts.own_globals, counts.limit_globals];
        let table = Matrix::new("cells", &rows, &[channels], Init { mean: 0.01, deviation: 0.05 });
        let table = matrices.add(table.growing(Growth::Random)).span;
        CellEmbedding { sites: Arc::clone(sites), planes: counts.planes, pattern_rows, table }
    }

    /// The rows of the patterns, the sites, the planes and the globals.
    pub fn parts(&self) -> [Span; 4] {
        let [patterns, rest] = self.table.split(self.pattern_rows);
        let [sites, rest] = rest.split(self.sites.len());
        let [planes, globals] = rest.split(self.planes);
        [patterns, sites, planes, globals]
    }

    /// A row for each cell of the grid.
    pub fn forward<O: Ops>(&self, ops: &O, features: O::Tensor) -> O::Tensor {
        let sites = &*self.sites;
        let cells = sites.grid.len();
        let [by_pattern, by_site, by_plane, by_global] = self.parts();
        let [by_site, by_plane] = [by_site, by_plane.through(by_global)].map(|span| ops.weights(span));
        let mut sum = ops.gather(by_site, Axis::Rows, (0..cells).map(|cell| sites.at(cell).unwrap_or(0)));
        let mut planes = None;
        if self.planes > 0 {
            let on_board = ops.gather(features.clone(), Axis::Columns, 0..self.planes * cells);
            let planes = planes.insert(ops.transpose(ops.reshape(on_board, self.planes, cells)));
            sum = sum + ops.matmul(planes.clone(), ops.gather(by_plane.clone(), Axis::Rows, 0..self.planes));
        }
        let siteless = sites.places.iter().enumerate().filter(|(_, place)| usize::from(place.1) == sites.len());
        let (indices, rows): (Vec<_>, Vec<_>) = siteless.map(|(index, place)| (index, usize::from(place.0))).unzip();
        if !indices.is_empty() {
            sum =
                sum + ops.matmul(ops.gather(features, Axis::Columns, indices), ops.gather(by_plane, Axis::Rows, rows));
        }
        if self.pattern_rows > 0 {
            let pieces = planes.map(|planes| (planes, self.planes));
            sum = sum + ops.look_up(ops.weights(by_pattern), patterns::rows(ops, sites, pieces));
        }
        ops.relu(sum)
    }

    #[inline]
    pub fn evaluate(
        &self,
        kernels: Kernels,
        table: &[f32],
        features: &[Feature],
        coder: &mut Option<PatternCoder>,
        cells: &mut [f32],
    ) {
        kernels.embed(table, self.board(features, coder), cells);
    }

    #[inline]
    pub fn board<'a>(&'a self, features: &'a [Feature], coder: &'a mut Option<PatternCoder>) -> Board<'a> {
        Board { features, places: &self.sites.places, sites: self.sites.len(), coder: coder.as_mut() }
    }

    pub fn coder(&self) -> Option<PatternCoder> {
        (self.pattern_rows > 0).then(|| PatternCoder::new(self.sites.grid, self.planes, &self.sites.cells))
    }
}
