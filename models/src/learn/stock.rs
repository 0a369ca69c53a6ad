//! The network in burn's stock operations alone, on dense observations. It is what runs on a GPU, and the truth that
//! our own kernels are tested against.

use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Device, Int, Tensor, TensorData};
use tavola_env::Error;

use super::Batch;
use super::loss::{Losses, Objective};
use super::parameters::{Parameters, constant};
use crate::kernels::{LANES, POOLS, READERS, Reading};
use crate::patterns;
use crate::plan::{Plan, TowerLayers};
use crate::sites::Sites;

/// Runs a batch forward and back.
pub fn differentiate(
    plan: &Plan,
    batch: &Batch,
    mut parameters: Parameters,
    objective: Objective,
    gradient: &mut [f32],
) -> Result<Losses, Error> {
    let (heads, logits) = forward(plan, batch, &mut parameters);
    let (samples, device) = (batch.samples.len(), &parameters.device);
    // Each sample's legal actions fill the start of a row.
    let width = batch.samples.iter().map(|sample| sample.legal.len()).max().unwrap_or(0);
    let places = batch.samples.iter().flat_map(|sample| (0..width).map(|nth| sample.legal.clone().nth(nth)));
    let places: Vec<_> = places.collect();
    let mask = constant(places.iter().map(|place| place.map_or(-1e9, |_| 0.0)).collect(), samples, device);
    let shares = places.iter().map(|place| place.map_or(0.0, |place| batch.shares[place])).collect();
    let logits = select(logits, places).reshape([samples, width]) + mask;
    let policy = -(log_softmax(logits, 1) * constant(shares, samples, device)).sum();
    objective.differentiate(batch, (heads, policy), parameters, gradient)
}

/// The heads of each sample, and a column of the logits of all the legal actions.
pub fn forward(plan: &Plan, batch: &Batch, parameters: &mut Parameters) -> (Tensor<2>, Tensor<2>) {
    let (layers, sites, width) = (&plan.layers, plan.sites.len(), plan.architecture.channels);
    let (samples, features) = (batch.samples.len(), layers.features.rows - 1);
    let mut inputs = vec![0.0; samples * features];
    for (row, (active, _)) in inputs.chunks_exact_mut(features).zip(batch.positions()) {
        active.iter().for_each(|feature| row[feature.index as usize] = feature.value);
    }
    let cells = layers.tower.as_ref().map(|tower| (tower, cells(plan, tower, parameters, &inputs, samples)));
    let mut hidden = parameters.linear(&layers.features, constant(inputs, samples, &parameters.device));
    if let Some((tower, cells)) = &cells {
        let weights = parameters.matrix(&tower.pools).reshape([1, sites, width / LANES, POOLS, LANES]);
        let pooled = (cells.clone().reshape([samples, sites, width / LANES, 1, LANES]) * weights).sum_dim(1);
        let pooled = pooled.reshape([samples, POOLS * width]) * plan.pool_scale();
        hidden = hidden + pooled.matmul(parameters.matrix(&tower.pooled));
    }
    let dense = relu(parameters.linear(&layers.dense, relu(hidden)));
    let heads = parameters.linear(&layers.heads, dense.clone());

    // A row of `table` for each legal action, chosen by the number of its sample and by its reading.
    let of_each = |table: Tensor<2>, row: &dyn Fn(usize, &Reading) -> Option<usize>| {
        let actions = batch.samples.iter().enumerate().flat_map(|(number, sample)| {
            batch.legal[sample.legal.clone()].iter().map(move |&action| (number, usize::from(action)))
        });
        select(table, actions.map(|(sample, action)| row(sample, &plan.readings.of_action[action])).collect())
    };
    let [first, second, third] = [0, 1, 2].map(|nth| {
        of_each(parameters.matrix(&layers.keys), &|_, reading| reading.keys().get(nth).map(|&key| key.into()))
    });
    let mut logits = (of_each(dense, &|sample, _| Some(sample)) * (first + second + third)).sum_dim(1);
    if let Some((tower, cells)) = cells {
        // For a table in which each sample has a row for each site or query.
        let at_end = |table: Tensor<2>, end: usize, row: &dyn Fn(&Reading) -> u16| {
            let rows = table.dims()[0] / samples;
            let has_end = |reading: &Reading| usize::from(reading.ends) + end >= 2;
            of_each(table, &|sample, reading| has_end(reading).then(|| sample * rows + usize::from(row(reading))))
        };
        let [from, to] = [0, 1].map(|end| at_end(cells.clone(), end, &|reading| reading.sites[end]));
        let readers = parameters.matrix(&tower.readers);
        let readers = of_each(readers, &|_, reading| (reading.ends == 2).then_some(reading.shape.into()));
        let reader: [_; READERS] = std::array::from_fn(|nth| readers.clone().narrow(1, nth * width, width));
        let [of_from, of_to, of_both] = reader;
        let mut read = from.clone() * of_from + to.clone() * of_to + from.clone() * to.clone() * of_both;
        for (end, cell) in [from, to].into_iter().enumerate().filter(|_| plan.readings.queries > 0) {
            let queries = heads.clone().narrow(1, LANES, plan.readings.queries * width);
            let queries = queries.reshape([samples * plan.readings.queries, width]);
            read = read + cell * at_end(queries, end, &|reading| reading.queries[end]);
        }
        logits = logits + read.sum_dim(1);
    }
    (heads, logits)
}

/// A row of channels for each site of each sample. It works on the whole grid, and keeps the cells out of play at zero.
fn cells(plan: &Plan, tower: &TowerLayers, parameters: &mut Parameters, inputs: &[f32], samples: usize) -> Tensor<2> {
    let (encoding, width, sites) = (plan.rules.encoding(), plan.architecture.channels, &plan.sites);
    let (grid, count, [planes, ..]) = (encoding.layout().grid, encoding.cell_count(), encoding.shape());
    let observations = || inputs.chunks_exact(inputs.len() / samples);
    let (table, device) = (parameters.matrix(&tower.embeddings), &parameters.device.clone());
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
    let mut sum = constant(board, samples * count, device).matmul(table.clone().narrow(0, first + sites.len(), planes));
    let mut first_row = 0;
    for shape in patterns::shapes().iter().filter(|_| plan.architecture.patterns) {
        let in_play = |cell, way| grid.neighbour(cell, way).filter(|&cell| sites.at(cell).is_some());
        let around: Vec<Vec<_>> =
            grid.cells().map(|cell| shape.iter().rev().map(|&way| in_play(cell, way)).collect()).collect();
        let state = |observation: &[f32], cell: Option<usize>| {
            let board = &observation[..encoding.first_global()];
            let on = |plane: usize, cell| {
                usize::from(board.get(plane * count + cell).is_some_and(|&value: &f32| value != 0.0))
            };
            cell.map_or(3, |cell| on(0, cell) + 2 * on(1, cell))
        };
        let code = |board, cells: &[Option<usize>]| cells.iter().fold(0, |code, &cell| 4 * code + state(board, cell));
        let rows = observations().flat_map(|b| around.iter().map(move |cells| Some(first_row + code(b, cells))));
        sum = sum + select(table.clone(), rows.collect());
        first_row += 4_usize.pow(shape.len() as u32);
    }
    let own = select(table, grid.cells().map(|cell| sites.at(cell).map(|site| first + site)).collect());
    let in_play = grid.cells().map(|cell| f32::from(sites.at(cell).is_some())).collect();
    let in_play = constant(in_play, 1, device).reshape([1, count, 1]);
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
    cells.select(1, indices(sites.cells.iter().copied(), device)).reshape([samples * sites.len(), width])
}

/// These rows of `table`, with zeros for `None`.
fn select(table: Tensor<2>, rows: Vec<Option<usize>>) -> Tensor<2> {
    let device = &table.device();
    let selected = table.select(0, indices(rows.iter().map(|row| row.unwrap_or(0)), device));
    if rows.contains(&None) {
        selected * constant(rows.iter().map(|row| f32::from(row.is_some())).collect(), rows.len(), device)
    } else {
        selected
    }
}

fn indices(indices: impl ExactSizeIterator<Item = usize>, device: &Device) -> Tensor<1, Int> {
    let count = indices.len();
    Tensor::from_data(TensorData::new(indices.map(|index| index as i32).collect(), [count]), device)
}
