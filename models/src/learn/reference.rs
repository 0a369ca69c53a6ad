//! The same network in burn's stock operations alone, on dense observations. It is the truth that the kernels are
//! tested against, and the baseline of the training benchmark.

use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Device, Int, Tensor, TensorData};
use tavola_env::geometry::Grid;

use super::network::{self, Parameters, constant};
use super::{Batch, Losses};
use crate::Model;
use crate::kernels::{LANES, NO_CELL};
use crate::patterns;
use crate::plan::{CellLayers, POOLS, Part, Plan};

/// All that one pass forward and back gives.
pub struct Pass {
    /// A row for each sample.
    pub heads: Vec<f32>,
    /// A row of every action's logit for each sample.
    pub logits: Vec<f32>,
    pub losses: Losses,
    pub gradient: Vec<f32>,
}

/// Runs `model` on `batch`, with these weights for the outcome's and the lead's losses.
pub fn pass(model: &Model, batch: &Batch, loss_weights: [f32; 2]) -> Pass {
    let (plan, samples) = (&*model.plan, batch.samples.len());
    let (features, actions) = (plan.layers.features.rows - 1, plan.key_rows.len());
    let mut inputs = vec![0.0; samples * features];
    let (mut shares, mut mask) = (vec![0.0; samples * actions], vec![-1e9; samples * actions]);
    for (row, sample) in batch.samples.iter().enumerate() {
        batch.features[sample.features.clone()]
            .iter()
            .for_each(|f| inputs[row * features + f.index as usize] = f.value);
        for index in sample.legal.clone() {
            let place = row * actions + usize::from(batch.legal[index]);
            (shares[place], mask[place]) = (batch.shares[index], 0.0);
        }
    }

    let mut parameters = Parameters::new(&model.weights);
    let (heads, logits) = forward(plan, &mut parameters, inputs, samples);
    let policy = -(log_softmax(logits.clone() + constant(mask, samples), 1) * constant(shares, samples)).sum();
    let (loss, losses) = network::loss(batch, heads.clone(), policy, loss_weights);
    let mut gradient = vec![0.0; plan.weight_count];
    parameters.differentiate(&loss, &mut gradient);
    let floats = |tensor: Tensor<2>| tensor.into_data().try_into_vec().expect("the network is f32");
    Pass { heads: floats(heads), logits: floats(logits), losses, gradient }
}

fn forward(plan: &Plan, parameters: &mut Parameters, inputs: Vec<f32>, samples: usize) -> (Tensor<2>, Tensor<2>) {
    let (layers, count, width) = (&plan.layers, plan.cell_count(), plan.architecture.channels);
    let cells = layers.cells.as_ref().map(|branch| (branch, cells(plan, branch, parameters, &inputs, samples)));
    let mut hidden = parameters.linear(&layers.features, constant(inputs, samples));
    if let Some((branch, cells)) = &cells {
        let weights = parameters.matrix(&branch.pools).reshape([1, count, width / LANES, POOLS, LANES]);
        let pooled = (cells.clone().reshape([samples, count, width / LANES, 1, LANES]) * weights).sum_dim(1);
        let pooled = pooled.reshape([samples, POOLS * width]) * plan.pool_scale();
        hidden = hidden + pooled.matmul(parameters.matrix(&branch.pooled));
    }
    let dense = relu(parameters.linear(&layers.dense, relu(hidden)));
    let heads = parameters.linear(&layers.heads, dense.clone());

    let (table, actions) = (parameters.matrix(&layers.keys), plan.key_rows.len());
    let keys = (0..3).map(|nth| {
        let rows: Vec<_> = plan.key_rows.iter().map(|rows| rows.get(nth).map(|row| row.index as usize)).collect();
        select(table.clone(), &rows)
    });
    let mut logits = dense.matmul(keys.reduce(|sum, keys| sum + keys).expect("there are three").transpose());
    if let Some((_, cells)) = cells.filter(|_| layers.heads.columns > LANES) {
        let queries = (layers.heads.columns - LANES) / width;
        let read = heads.clone().narrow(1, LANES, queries * width).reshape([samples, queries, width]);
        let read = read.matmul(cells.swap_dims(1, 2)).reshape([samples, queries * count]).transpose();
        for end in 0..2 {
            let touches = plan.readings.iter().map(|reading| reading[end]);
            let place =
                |query: u16, cell: u16| (cell != NO_CELL).then(|| usize::from(query) * count + usize::from(cell));
            let rows: Vec<_> = touches.map(|touch| place(touch.query, touch.cell)).collect();
            logits = logits + select(read.clone(), &rows).transpose().reshape([samples, actions]);
        }
    }
    (heads, logits)
}

/// Samples × cells × channels.
fn cells(
    plan: &Plan,
    branch: &CellLayers<Part>,
    parameters: &mut Parameters,
    inputs: &[f32],
    samples: usize,
) -> Tensor<3> {
    let (layout, width) = (plan.rules.encoding().layout(), plan.architecture.channels);
    let (grid, count, planes) = (layout.grid, layout.grid.len(), layout.planes.len());
    let boards = || inputs.chunks_exact(inputs.len() / samples).map(|input| &input[..planes * count]);
    let table = parameters.matrix(&branch.embeddings);
    let first = branch.embeddings.rows - planes - count;

    let board = constant(boards().flatten().copied().collect(), samples).reshape([samples, planes, count]);
    let mut sum =
        board.swap_dims(1, 2).reshape([samples * count, planes]).matmul(table.clone().narrow(0, first + count, planes));
    let mut first_row = 0;
    for shape in patterns::shapes().iter().filter(|_| plan.architecture.patterns) {
        let code = |board, cell| {
            shape.iter().rev().fold(0, |code, &way| 4 * code + state(grid, board, grid.neighbour(cell, way)))
        };
        let rows: Vec<_> =
            boards().flat_map(|b| grid.cells().map(move |cell| Some(first_row + code(b, cell)))).collect();
        sum = sum + select(table.clone(), &rows);
        first_row += 4_usize.pow(shape.len() as u32);
    }
    let cells = relu(sum.reshape([samples, count, width]) + table.narrow(0, first, count).reshape([1, count, width]));

    let mut cells = cells.swap_dims(1, 2).reshape([samples, width, grid.ranks, grid.files]);
    for layer in &branch.convolutions {
        let (weights, bias) = parameters.with_bias(layer);
        let weights = weights.reshape([3, 3, width, width]).permute([3, 2, 0, 1]);
        let options = ConvOptions::new([1, 1], [1, 1], [1, 1], 1);
        cells = cells.clone() + relu(conv2d(cells, weights, Some(bias.reshape([width])), options));
    }
    cells.reshape([samples, width, count]).swap_dims(1, 2)
}

fn state(grid: Grid, board: &[f32], cell: Option<usize>) -> usize {
    let on = |plane: usize, cell: usize| {
        usize::from(board.get(plane * grid.len() + cell).is_some_and(|&value| value != 0.0))
    };
    cell.map_or(3, |cell| on(0, cell) + 2 * on(1, cell))
}

/// These rows of `table`, with zeros for `None`.
fn select(table: Tensor<2>, rows: &[Option<usize>]) -> Tensor<2> {
    let indices = TensorData::new(rows.iter().map(|row| row.unwrap_or(0) as i32).collect(), [rows.len()]);
    let selected = table.select(0, Tensor::<1, Int>::from_data(indices, &Device::flex().autodiff()));
    if rows.contains(&None) {
        selected * constant(rows.iter().map(|row| f32::from(row.is_some())).collect(), rows.len())
    } else {
        selected
    }
}
