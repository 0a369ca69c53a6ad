//! The tower: a vector of channels for each site, embedded and then passed through residual blocks.

mod block;
mod embedding;
mod quantise;

use std::sync::Arc;

use tavola_env::{Feature, FeatureCounts};

use super::{Axis, Matrices, Ops, Sites};
use crate::floats::Floats;
use crate::kernels::integer::IntegerBoards;
use crate::patterns::PatternCoder;
use crate::{Architecture, Kernels, Quantised};
#[cfg(feature = "learn")]
use crate::{
    learn::graph::{Graph, Node, Operation, Pass},
    network::Span,
};
use block::ResidualBlock;
use embedding::CellEmbedding;

#[derive(Clone)]
pub struct Tower {
    sites: Arc<Sites>,
    channels: usize,
    pub embedding: CellEmbedding,
    blocks: Vec<ResidualBlock>,
}

pub struct Activations {
    coder: Option<PatternCoder>,
    cells: Floats,
    next: Floats,
    scratch: Floats,
    /// If it has these, they stand in for the floats.
    integers: Option<(Quantised, IntegerBoards)>,
}

impl Tower {
    pub fn new(
        matrices: &mut Matrices,
        sites: &Arc<Sites>,
        counts: FeatureCounts,
        architecture: Architecture,
    ) -> Tower {
        let Architecture { channels, patterns, blocks, .. } = architecture;
        Tower {
            sites: Arc::clone(sites),
            channels,
            embedding: CellEmbedding::new(matrices, sites, counts, channels, patterns),
            blocks: (0..blocks).map(|number| ResidualBlock::new(matrices, sites, channels, number)).collect(),
        }
    }

    /// A row for each site. The layers work on the whole grid, so the cells out of play are set to zero after each.
    pub fn forward<O: Ops>(&self, ops: &O, features: O::Tensor) -> O::Tensor {
        let sites = &self.sites;
        let in_play = (sites.len() < sites.grid.len()).then(|| sites.mask(ops));
        let masked = |board: O::Tensor| in_play.iter().fold(board, |board, in_play| board * in_play.clone());
        let mut board = masked(self.embedding.forward(ops, features));
        for block in &self.blocks {
            board = masked(block.forward(ops, board));
        }
        ops.gather(board, Axis::Rows, sites.cells.iter().copied())
    }

    #[inline]
    pub fn evaluate<'a>(
        &self,
        kernels: Kernels,
        weights: &[f32],
        features: &[Feature],
        activations: &'a mut Activations,
    ) -> &'a [f32] {
        let Activations { coder, cells, next, scratch, integers } = activations;
        if let Some((quantised, boards)) = integers {
            quantised.kernels.tower(&quantised.tower, self.embedding.board(features, coder), boards, cells);
            return cells;
        }
        self.embedding.evaluate(kernels, &weights[self.embedding.table.range()], features, coder, cells);
        for block in &self.blocks {
            block.evaluate(kernels, &weights[block.span.range()], cells, scratch, next);
            std::mem::swap(cells, next);
        }
        cells
    }

    pub fn activations(&self) -> Activations {
        let [cells, next, scratch] = [self.board_size(); 3].map(Floats::zeros);
        Activations { coder: self.embedding.coder(), cells, next, scratch, integers: None }
    }

    pub fn activations_in_integers(&self, quantised: &Quantised) -> Activations {
        let boards = IntegerBoards::new(&quantised.tower);
        Activations { integers: Some((quantised.clone(), boards)), ..self.activations() }
    }

    /// The floats in one of the kernels' boards, with its row of zeros.
    pub fn board_size(&self) -> usize {
        (self.sites.len() + 1) * self.channels
    }

    #[cfg(feature = "learn")]
    pub fn record(&self, graph: &Graph) -> Node {
        let table = self.embedding.table;
        let span = table.through(self.blocks.last().map_or(table, |block| block.span));
        graph.apply(TowerOp { tower: self.clone(), span }, [graph.weights(span)])
    }
}

/// The whole tower is one operation on all its weights, so that each sample's boards stay in the fastest cache.
#[cfg(feature = "learn")]
struct TowerOp {
    tower: Tower,
    span: Span,
}

#[cfg(feature = "learn")]
impl Operation<1> for TowerOp {
    fn shape(&self, pass: &Pass) -> [usize; 2] {
        [pass.samples().len(), self.tower.board_size()]
    }

    fn forward(&self, pass: &Pass, [weights]: [&[f32]; 1], output: &mut [f32]) {
        let Tower { embedding, blocks, .. } = &self.tower;
        let Activations { mut coder, mut scratch, .. } = self.tower.activations();
        let saved_size = output.len() * blocks.len();
        let mut saved = pass.saved(saved_size);
        for sample in pass.samples() {
            let inputs = pass.row_mut(&mut saved[..saved_size], sample).chunks_exact_mut(self.tower.board_size());
            let mut boards = inputs.chain([pass.row_mut(output, sample)]);
            let mut input = boards.next().expect("the output is a board");
            let table = &weights[embedding.table.range_in(self.span)];
            embedding.evaluate(pass.kernels, table, pass.features(sample), &mut coder, input);
            for (block, output) in blocks.iter().zip(boards) {
                block.evaluate(pass.kernels, &weights[block.span.range_in(self.span)], input, &mut scratch, output);
                input = output;
            }
        }
    }

    fn backward(
        &self,
        pass: &Pass,
        [weights]: [&[f32]; 1],
        output: &[f32],
        gradient: &[f32],
        [to_weights]: [&mut [f32]; 1],
    ) {
        let Tower { embedding, blocks, channels, .. } = &self.tower;
        let Activations { mut coder, cells: mut to_board, mut next, mut scratch, .. } = self.tower.activations();
        let ranges = blocks.iter().map(|block| block.span.range_in(self.span));
        let reversed: Vec<_> =
            blocks.iter().zip(ranges).map(|(b, range)| (b.reverse(&weights[range.clone()]), range)).collect();
        let saved_size = output.len() * blocks.len();
        let saved = pass.saved(saved_size);
        for sample in pass.samples() {
            to_board.copy_from_slice(pass.row(gradient, sample));
            pass.kernels.relu_back(pass.row(output, sample), *channels, &mut to_board);
            let inputs = pass.row(&saved[..saved_size], sample).chunks_exact(self.tower.board_size());
            for ((block, range), input) in reversed.iter().zip(inputs).rev() {
                let to_block = &mut to_weights[range.clone()];
                block.backward(pass.kernels, input, [&mut scratch, &mut next], to_block, &mut to_board);
                pass.kernels.relu_back(input, *channels, &mut to_board);
            }
            let to_table = &mut to_weights[embedding.table.range_in(self.span)];
            pass.kernels.embed_back(to_table, embedding.board(pass.features(sample), &mut coder), &to_board);
        }
    }
}
