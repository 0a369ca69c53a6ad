//! The same network in burn's stock operations alone, on dense observations. It is the truth that the kernels are
//! tested against, and the baseline of the training benchmark.

use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Device, Int, Tensor, TensorData};

use super::network::{self, Parameters, constant};
use super::{Batch, Losses};
use crate::Model;
use crate::kernels::{LANES, POOLS, READERS, Reading};
use crate::patterns;
use crate::plan::{Plan, TowerLayers};
use crate::sites::Sites;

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
    let (features, actions) = (plan.layers.features.rows - 1, plan.readings.of_action.len());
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
    let (loss, losses) = network::loss(batch, heads.clone(), policy, loss_weights, samples);
    let mut gradient = vec![0.0; plan.weight_count];
    parameters.differentiate(&loss, &mut gradient);
    let floats = |tensor: Tensor<2>| tensor.into_data().try_into_vec().expect("the network is f32");
    Pass { heads: floats(heads), logits: floats(logits), losses, gradient }
}

fn forward(plan: &Plan, parameters: &mut Parameters, inputs: Vec<f32>, samples: usize) -> (Tensor<2>, Tensor<2>) {
    let (layers, sites, width) = (&plan.layers, plan.sites.len(), plan.architecture.channels);
    let cells = layers.tower.as_ref().map(|tower| (tower, cells(plan, tower, parameters, &inputs, samples)));
    let mut hidden = parameters.linear(&layers.features, constant(inputs, samples));
    if let Some((tower, cells)) = &cells {
        let weights = parameters.matrix(&tower.pools).reshape([1, sites, width / LANES, POOLS, LANES]);
        let pooled = (cells.clone().reshape([samples, sites, width / LANES, 1, LANES]) * weights).sum_dim(1);
        let pooled = pooled.reshape([samples, POOLS * width]) * plan.pool_scale();
        hidden = hidden + pooled.matmul(parameters.matrix(&tower.pooled));
    }
    let dense = relu(parameters.linear(&layers.dense, relu(hidden)));
    let heads = parameters.linear(&layers.heads, dense.clone());

    let readings = &plan.readings.of_action;
    let of_each = |table: Tensor<2>, row: &dyn Fn(&Reading) -> Option<u16>| {
        select(table, &readings.iter().map(|reading| row(reading).map(usize::from)).collect::<Vec<_>>())
    };
    let table = parameters.matrix(&layers.keys);
    let [first, second, third] =
        [0, 1, 2].map(|nth| of_each(table.clone(), &|reading| reading.keys().get(nth).copied()));
    let mut logits = dense.matmul((first + second + third).transpose());
    if let Some((tower, cells)) = cells {
        // Actions × samples × channels, of a table with a row for each site or query.
        let at_end = |table: Tensor<3>, end: usize, row: &dyn Fn(&Reading) -> u16| {
            let table = table.swap_dims(0, 1).flatten(1, 2);
            let rows = of_each(table, &|reading| (usize::from(reading.ends) + end >= 2).then(|| row(reading)));
            rows.reshape([readings.len(), samples, width])
        };
        let [from, to] = [0, 1].map(|end| at_end(cells.clone(), end, &|reading| reading.sites[end]));
        let readers =
            of_each(parameters.matrix(&tower.readers), &|reading| (reading.ends == 2).then_some(reading.shape));
        let reader = |nth: usize| readers.clone().reshape([readings.len(), READERS, width]).narrow(1, nth, 1);
        let mut read = from.clone() * reader(0) + to.clone() * reader(1) + from.clone() * to.clone() * reader(2);
        for (end, cell) in [from, to].into_iter().enumerate().filter(|_| plan.readings.queries > 0) {
            let queries = heads.clone().narrow(1, LANES, plan.readings.queries * width);
            let queries = queries.reshape([samples, plan.readings.queries, width]);
            read = read + cell * at_end(queries, end, &|reading| reading.queries[end]);
        }
        logits = logits + read.sum_dim(2).reshape([readings.len(), samples]).transpose();
    }
    (heads, logits)
}

/// Samples × sites × channels. It works on the whole grid, and keeps the cells out of play at zero.
fn cells(plan: &Plan, tower: &TowerLayers, parameters: &mut Parameters, inputs: &[f32], samples: usize) -> Tensor<3> {
    let (encoding, width, sites) = (plan.rules.encoding(), plan.architecture.channels, &plan.sites);
    let (grid, count, [planes, ..]) = (encoding.layout().grid, encoding.cell_count(), encoding.shape());
    let observations = || inputs.chunks_exact(inputs.len() / samples);
    let table = parameters.matrix(&tower.embeddings);
    let first = tower.embeddings.rows - planes - sites.len();

    let mut board = vec![0.0; samples * count * planes];
    for (observation, board) in observations().zip(board.chunks_exact_mut(count * planes)) {
        for (index, value) in observation.iter().enumerate().filter(|&(_, &value)| value != 0.0) {
            let (plane, cell) = match index.checked_sub(encoding.first_global()) {
                Some(global) => (encoding.layout().planes.len() + global, None),
                None => (index / count, sites.at(index % count).map(|_| index % count)),
            };
            cell.map_or(0..count, |cell| cell..cell + 1).for_each(|cell| board[cell * planes + plane] += value);
        }
    }
    let mut sum = constant(board, samples * count).matmul(table.clone().narrow(0, first + sites.len(), planes));
    let mut first_row = 0;
    for shape in patterns::shapes().iter().filter(|_| plan.architecture.patterns) {
        let state = |observation: &[f32], cell: Option<usize>| {
            let board = &observation[..encoding.first_global()];
            let on = |plane: usize, cell| {
                usize::from(board.get(plane * count + cell).is_some_and(|&value: &f32| value != 0.0))
            };
            cell.filter(|&cell| sites.at(cell).is_some()).map_or(3, |cell| on(0, cell) + 2 * on(1, cell))
        };
        let code =
            |board, cell| shape.iter().rev().fold(0, |code, &way| 4 * code + state(board, grid.neighbour(cell, way)));
        let rows: Vec<_> =
            observations().flat_map(|b| grid.cells().map(move |cell| Some(first_row + code(b, cell)))).collect();
        sum = sum + select(table.clone(), &rows);
        first_row += 4_usize.pow(shape.len() as u32);
    }
    let own = select(table, &grid.cells().map(|cell| sites.at(cell).map(|site| first + site)).collect::<Vec<_>>());
    let in_play =
        constant(grid.cells().map(|cell| f32::from(sites.at(cell).is_some())).collect(), 1).reshape([1, count, 1]);
    let mut cells = relu(sum.reshape([samples, count, width]) + own.reshape([1, count, width])) * in_play.clone();

    for (number, block) in tower.blocks.iter().enumerate() {
        let (taps, spacing) =
            (parameters.matrix(&block.taps).transpose().reshape([width, 1, 3, 3]), Sites::spacing(number));
        let image = cells.clone().swap_dims(1, 2).reshape([samples, width, grid.ranks, grid.files]);
        let filtered = conv2d(image, taps, None, ConvOptions::new([1, 1], [spacing; 2], [spacing; 2], width));
        let filtered = filtered.reshape([samples, width, count]).swap_dims(1, 2).reshape([samples * count, width]);
        cells =
            relu(cells + parameters.linear(&block.mix, filtered).reshape([samples, count, width])) * in_play.clone();
    }
    let kept: Vec<_> = sites.cells.iter().map(|&cell| Some(cell)).collect();
    select(cells.swap_dims(0, 1).flatten(1, 2), &kept).reshape([sites.len(), samples, width]).swap_dims(0, 1)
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
