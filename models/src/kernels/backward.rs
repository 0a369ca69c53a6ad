//! The layers backward, and the optimiser's step. Arguments are gradients where they share a name with the forward
//! kernel's output, and results are added to what is there.

use tavola_env::{Action, Feature};

use super::forward::{add_scaled, add_taps, vectors, vectors_mut, with_width};
use super::vector::{Lanes, Vector};
use super::{Board, LANES, NO_CELL, Policy, TAPS};
use crate::patterns;
use crate::plan::POOLS;

#[inline(always)]
pub fn add_rows_back<V: Vector>(table: &mut [f32], rows: &[Feature], sum: &[f32]) {
    let (table, sum) = (vectors_mut(table), vectors(sum));
    for row in rows {
        add_scaled::<V>(&mut table[row.index as usize * sum.len()..][..sum.len()], row.value, sum);
    }
}

/// `cells` has already been through [`gate`].
#[inline(always)]
pub fn embed_cells_back<V: Vector>(table: &mut [f32], board: Board, cells: &[f32]) {
    with_width!(cells.len() / LANES / board.cells, embed_cells_back_of::<V>(vectors_mut(table), board, vectors(cells)));
}

#[inline(always)]
fn embed_cells_back_of<V: Vector>(width: usize, table: &mut [Lanes], board: Board, cells: &[Lanes]) {
    let (by_pattern, rest) = table.split_at_mut(if board.codes.is_empty() { 0 } else { patterns::ROWS * width });
    let (by_cell, by_plane) = rest.split_at_mut(cells.len());
    add_scaled::<V>(by_cell, 1.0, cells);
    for feature in board.features {
        if let Some(&(plane, cell)) = board.places.get(feature.index as usize) {
            let row = &mut by_plane[usize::from(plane) * width..][..width];
            add_scaled::<V>(row, feature.value, &cells[usize::from(cell) * width..][..width]);
        }
    }
    for (codes, cell) in board.codes.iter().zip(cells.chunks_exact(width)) {
        for &code in codes {
            add_scaled::<V>(&mut by_pattern[usize::from(code) * width..][..width], 1.0, cell);
        }
    }
}

/// `mirrored` is the weights with their taps reversed, and inputs and outputs exchanged.
#[inline(always)]
pub fn convolve_back_to_input<V: Vector>(
    mirrored: &[f32],
    neighbours: &[[u16; TAPS]],
    sums: &[f32],
    input: &mut [f32],
) {
    add_taps::<V>(mirrored, neighbours, sums, input);
}

#[inline(always)]
pub fn convolve_back_to_weights<V: Vector>(
    weights: &mut [f32],
    neighbours: &[[u16; TAPS]],
    input: &[f32],
    sums: &[f32],
) {
    let (weights, input, sums) = (vectors_mut(weights), vectors(input), vectors(sums));
    let width = input.len() / neighbours.len();
    let (taps, bias) = weights.split_at_mut(weights.len() - width);
    for sum in sums.chunks_exact(width) {
        add_scaled::<V>(bias, 1.0, sum);
    }
    if V::ROOMY {
        add_outer_products::<V, 16>(taps, neighbours, input, sums);
    } else {
        add_outer_products::<V, 4>(taps, neighbours, input, sums);
    }
}

/// A tile is `M` inputs by one vector of outputs, and stays in registers over all the cells.
#[inline(always)]
fn add_outer_products<V: Vector, const M: usize>(
    taps: &mut [Lanes],
    neighbours: &[[u16; TAPS]],
    input: &[Lanes],
    sums: &[Lanes],
) {
    let width = input.len() / neighbours.len();
    for (first_row, rows) in (0..).step_by(M).zip(taps.chunks_exact_mut(M * width)) {
        let (tap, block, part) = (first_row / (width * LANES), first_row / LANES % width, first_row % LANES / M);
        for column in 0..width {
            let mut tile = [V::splat(0.0); M];
            for (around, sum) in neighbours.iter().zip(sums.chunks_exact(width)) {
                if let Some(source) = input.get(usize::from(around[tap]) * width + block) {
                    let (source, sum) = (&source[part * M..][..M], V::load(&sum[column]));
                    for m in 0..M {
                        tile[m] = tile[m].add_product(V::splat(source[m]), sum);
                    }
                }
            }
            for m in 0..M {
                rows[m * width + column] = tile[m].add(V::load(&rows[m * width + column])).lanes();
            }
        }
    }
}

/// `pooled` has already been multiplied by the scale.
#[inline(always)]
pub fn pool_back<V: Vector>(
    weights: &[f32],
    cells: &[f32],
    pooled: &[f32],
    to_weights: &mut [f32],
    to_cells: &mut [f32],
) {
    let pooled = vectors(pooled).as_chunks::<POOLS>().0;
    let weights =
        vectors(weights).as_chunks::<POOLS>().0.iter().zip(vectors_mut(to_weights).as_chunks_mut::<POOLS>().0);
    let cells = vectors(cells).iter().zip(vectors_mut(to_cells));
    for (((weights, to_weights), (cell, to_cell)), pooled) in weights.zip(cells).zip(pooled.iter().cycle()) {
        let mut sum = V::load(to_cell);
        for pool in 0..POOLS {
            sum = sum.add_product(V::load(&pooled[pool]), V::load(&weights[pool]));
            to_weights[pool] = V::load(&to_weights[pool]).add_product(V::load(&pooled[pool]), V::load(cell)).lanes();
        }
        *to_cell = sum.lanes();
    }
}

pub struct PolicyGradients<'a> {
    pub dense: &'a mut [f32],
    pub keys: &'a mut [f32],
    pub queries: &'a mut [f32],
    pub cells: &'a mut [f32],
}

#[inline(always)]
pub fn logits_back<V: Vector>(policy: Policy, legal: &[Action], logits: &[f32], gradients: PolicyGradients) {
    with_width!(policy.channels / LANES, logits_back_of::<V>(policy, legal, logits, gradients));
}

#[inline(always)]
fn logits_back_of<V: Vector>(width: usize, policy: Policy, legal: &[Action], logits: &[f32], to: PolicyGradients) {
    let (dense, keys, queries, cells) =
        (vectors(policy.dense), vectors(policy.keys), vectors(policy.queries), vectors(policy.cells));
    let [to_dense, to_keys, to_queries, to_cells] = [to.dense, to.keys, to.queries, to.cells].map(vectors_mut);
    for (&action, &logit) in legal.iter().zip(logits) {
        let key = usize::from(action) * dense.len();
        add_scaled::<V>(to_dense, logit, &keys[key..][..dense.len()]);
        add_scaled::<V>(&mut to_keys[key..][..dense.len()], logit, dense);
        for touch in policy.readings[usize::from(action)] {
            if width > 0 && touch.cell != NO_CELL {
                let (query, cell) = (usize::from(touch.query) * width, usize::from(touch.cell) * width);
                add_scaled::<V>(&mut to_queries[query..][..width], logit, &cells[cell..][..width]);
                add_scaled::<V>(&mut to_cells[cell..][..width], logit, &queries[query..][..width]);
            }
        }
    }
}

/// A ReLU backward: keeps the gradient where `output` rose above `floor`, or above 0.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the compiler vectorises it for the caller's instructions")]
pub fn gate<V: Vector>(gradient: &[f32], output: &[f32], floor: Option<&[f32]>, gated: &mut [f32]) {
    let (gradient, output) = (&gradient[..gated.len()], &output[..gated.len()]);
    let floor = floor.map(|floor| &floor[..gated.len()]);
    for i in 0..gated.len() {
        gated[i] = if output[i] > floor.map_or(0.0, |floor| floor[i]) { gradient[i] } else { 0.0 };
    }
}

/// e to the power of numbers that are at most 0, within 1e-5 of the result. It stops at e^−40, since products of
/// smaller numbers become subnormal, which is slow.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the compiler vectorises it for the caller's instructions")]
pub fn exponentiate<V: Vector>(numbers: &mut [f32]) {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    for number in numbers {
        let power = if *number < -40.0 { -40.0 } else { *number };
        let rounded = power * std::f32::consts::LOG2_E + ROUNDER;
        let rest = power - (rounded - ROUNDER) * std::f32::consts::LN_2;
        let series = [24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 120.0, |sum, factorial| sum * rest + 1.0 / factorial);
        *number = series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    }
}

/// One step of AdamW (Loshchilov and Hutter, 2019), and of the running average of the weights.
#[derive(Clone, Copy)]
pub struct AdamStep {
    pub betas: [f32; 2],
    /// 1 / (1 − betaᵗ)
    pub corrections: [f32; 2],
    pub epsilon: f32,
    pub rate: f32,
    /// What weight decay leaves of a weight.
    pub kept: f32,
    /// How far the average moves toward the new weights.
    pub blend: f32,
}

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the compiler vectorises it for the caller's instructions")]
pub fn adam<V: Vector>(step: AdamStep, gradient: &[f32], [weights, first, second, average]: [&mut [f32]; 4]) {
    let AdamStep { betas, corrections, epsilon, rate, kept, blend } = step;
    // The moments of a feature that is no longer seen would decay into subnormal numbers, which are slow.
    let flushed = |moment: f32| if moment.abs() < 1e-30 { 0.0 } else { moment };
    for ((((weight, first), second), average), &gradient) in
        weights.iter_mut().zip(first).zip(second).zip(average).zip(gradient)
    {
        *first = flushed(*first * betas[0] + gradient * (1.0 - betas[0]));
        *second = flushed(*second * betas[1] + gradient * gradient * (1.0 - betas[1]));
        *weight =
            flushed(*weight * kept - rate * corrections[0] * *first / ((*second * corrections[1]).sqrt() + epsilon));
        *average = flushed(*average + (*weight - *average) * blend);
    }
}
