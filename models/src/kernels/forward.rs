//! The layers, forward.

use tavola_env::{Action, Feature};

use super::vector::{Lanes, Vector};
use super::{Board, LANES, NO_CELL, Policy, TAPS};
use crate::patterns::{self, Coder, SHAPES};
use crate::plan::POOLS;

#[inline(always)]
pub fn vectors(floats: &[f32]) -> &[Lanes] {
    floats.as_chunks().0
}

#[inline(always)]
pub fn vectors_mut(floats: &mut [f32]) -> &mut [Lanes] {
    floats.as_chunks_mut().0
}

/// `target += factor * source`
#[inline(always)]
pub fn add_scaled<V: Vector>(target: &mut [Lanes], factor: f32, source: &[Lanes]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target = V::load(target).add_product(V::splat(factor), V::load(source)).lanes();
    }
}

/// Calls `$kernel` with the width in vectors as a constant where it is small, so that its inner loops unroll.
macro_rules! with_width {
    ($width:expr, $kernel:ident::<$vector:ty>($($argument:expr),*)) => {
        match $width {
            1 => $kernel::<$vector>(1, $($argument),*),
            2 => $kernel::<$vector>(2, $($argument),*),
            width => $kernel::<$vector>(width, $($argument),*),
        }
    };
}
#[cfg(feature = "learn")]
pub(super) use with_width;

/// Adds to `sum` each named row of `table`, times its value.
#[inline(always)]
pub fn add_rows<V: Vector>(table: &[f32], rows: &[Feature], sum: &mut [f32]) {
    let (table, sum) = (vectors(table), vectors_mut(sum));
    let mut done = 0;
    while done < sum.len() {
        done += match sum.len() - done {
            16.. if V::ROOMY => add_columns::<V, 16>(table, rows, done, sum),
            8.. if V::ROOMY => add_columns::<V, 8>(table, rows, done, sum),
            4.. => add_columns::<V, 4>(table, rows, done, sum),
            3 => add_columns::<V, 3>(table, rows, done, sum),
            2 => add_columns::<V, 2>(table, rows, done, sum),
            _ => add_columns::<V, 1>(table, rows, done, sum),
        };
    }
}

#[inline(always)]
fn add_columns<V: Vector, const N: usize>(table: &[Lanes], rows: &[Feature], first: usize, sum: &mut [Lanes]) -> usize {
    let (width, sum) = (sum.len(), &mut sum[first..first + N]);
    let mut tile = [V::splat(0.0); N];
    for row in rows {
        let (value, row) = (V::splat(row.value), &table[row.index as usize * width + first..][..N]);
        for n in 0..N {
            tile[n] = tile[n].add_product(value, V::load(&row[n]));
        }
    }
    for n in 0..N {
        sum[n] = tile[n].add(V::load(&sum[n])).lanes();
    }
    N
}

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the compiler vectorises it for the caller's instructions")]
pub fn encode<V: Vector>(coder: &mut Coder, features: &[Feature], planes: usize, codes: &mut Vec<[u16; SHAPES]>) {
    coder.encode(features, planes, codes);
}

/// Each cell becomes the ReLU of the sum of its own row, its patterns' rows and its planes' rows.
#[inline(always)]
pub fn embed_cells<V: Vector>(table: &[f32], board: Board, cells: &mut [f32]) {
    with_width!(cells.len() / LANES / board.cells, embed_cells_of::<V>(vectors(table), board, vectors_mut(cells)));
}

#[inline(always)]
fn embed_cells_of<V: Vector>(width: usize, table: &[Lanes], board: Board, cells: &mut [Lanes]) {
    let (by_pattern, rest) = table.split_at(if board.codes.is_empty() { 0 } else { patterns::ROWS * width });
    let (by_cell, by_plane) = rest.split_at(cells.len());
    cells.copy_from_slice(by_cell);
    for feature in board.features {
        if let Some(&(plane, cell)) = board.places.get(feature.index as usize) {
            let row = &by_plane[usize::from(plane) * width..][..width];
            add_scaled::<V>(&mut cells[usize::from(cell) * width..][..width], feature.value, row);
        }
    }
    for (index, cell) in cells.chunks_exact_mut(width).enumerate() {
        for column in 0..width {
            let mut sum = V::load(&cell[column]);
            if let Some(codes) = board.codes.get(index) {
                for &code in codes {
                    sum = sum.add(V::load(&by_pattern[usize::from(code) * width + column]));
                }
            }
            cell[column] = sum.max(V::splat(0.0)).lanes();
        }
    }
}

/// `output = input + ReLU(convolution of input)`. The weights are taps × inputs × outputs, then the bias.
#[inline(always)]
pub fn convolve<V: Vector>(weights: &[f32], neighbours: &[[u16; TAPS]], input: &[f32], output: &mut [f32]) {
    let bias = vectors(&weights[weights.len() - input.len() / neighbours.len()..]);
    output.fill(0.0);
    add_taps::<V>(weights, neighbours, input, output);
    for (output, input) in vectors_mut(output).chunks_exact_mut(bias.len()).zip(vectors(input).chunks_exact(bias.len()))
    {
        for column in 0..bias.len() {
            let unit = V::load(&output[column]).add(V::load(&bias[column])).max(V::splat(0.0));
            output[column] = unit.add(V::load(&input[column])).lanes();
        }
    }
}

/// Adds the convolution of `input` to `output`.
#[inline(always)]
pub fn add_taps<V: Vector>(weights: &[f32], neighbours: &[[u16; TAPS]], input: &[f32], output: &mut [f32]) {
    let (weights, input, output) = (vectors(weights), vectors(input), vectors_mut(output));
    match (V::ROOMY, (input.len() / neighbours.len()) % 2) {
        (true, 0) => add_taps_in_tiles::<V, 8, 2>(weights, neighbours, input, output),
        (true, _) => add_taps_in_tiles::<V, 8, 1>(weights, neighbours, input, output),
        (false, _) => add_taps_in_tiles::<V, 6, 1>(weights, neighbours, input, output),
    }
}

/// A tile is `M` cells by `N` vectors of outputs, and stays in registers over all the taps.
#[inline(always)]
fn add_taps_in_tiles<V: Vector, const M: usize, const N: usize>(
    weights: &[Lanes],
    neighbours: &[[u16; TAPS]],
    input: &[Lanes],
    output: &mut [Lanes],
) {
    static NOTHING: Lanes = [0.0; LANES];
    let (cells, width) = (neighbours.len(), input.len() / neighbours.len());
    for first in (0..cells).step_by(M) {
        for column in (0..width).step_by(N) {
            let mut tile = [[V::splat(0.0); N]; M];
            for tap in 0..TAPS {
                for block in 0..width {
                    let mut sources = [&NOTHING; M];
                    for m in 0..M {
                        let neighbour = usize::from(neighbours[(first + m).min(cells - 1)][tap]);
                        // `NO_CELL` lies beyond any input.
                        sources[m] = input.get(neighbour * width + block).unwrap_or(&NOTHING);
                    }
                    let rows = &weights[(tap * width + block) * LANES * width..][..LANES * width];
                    for lane in 0..LANES {
                        let row = &rows[lane * width + column..][..N];
                        for m in 0..M {
                            let source = V::splat(sources[m][lane]);
                            for n in 0..N {
                                tile[m][n] = tile[m][n].add_product(source, V::load(&row[n]));
                            }
                        }
                    }
                }
            }
            for m in 0..M {
                if first + m < cells {
                    let target = &mut output[(first + m) * width + column..][..N];
                    for n in 0..N {
                        target[n] = tile[m][n].add(V::load(&target[n])).lanes();
                    }
                }
            }
        }
    }
}

/// Each pool is a sum over the cells, with a weight for every cell and channel.
#[inline(always)]
pub fn pool<V: Vector>(weights: &[f32], cells: &[f32], scale: f32, pooled: &mut [f32]) {
    let (weights, cells, pooled) = (vectors(weights), vectors(cells), vectors_mut(pooled));
    let width = pooled.len() / POOLS;
    for column in 0..width {
        let mut sums = [V::splat(0.0); POOLS];
        for (cell, weights) in cells.chunks_exact(width).zip(weights.chunks_exact(POOLS * width)) {
            let weights = &weights[column * POOLS..][..POOLS];
            for pool in 0..POOLS {
                sums[pool] = sums[pool].add_product(V::load(&cell[column]), V::load(&weights[pool]));
            }
        }
        for pool in 0..POOLS {
            pooled[column * POOLS + pool] = V::splat(0.0).add_product(sums[pool], V::splat(scale)).lanes();
        }
    }
}

#[inline(always)]
pub fn logits<V: Vector>(policy: Policy, legal: &[Action], logits: &mut [f32]) {
    with_width!(policy.channels / LANES, logits_of::<V>(policy, legal, logits));
}

#[inline(always)]
fn logits_of<V: Vector>(width: usize, policy: Policy, legal: &[Action], logits: &mut [f32]) {
    let (dense, keys) = (vectors(policy.dense), vectors(policy.keys));
    let (queries, cells) = (vectors(policy.queries), vectors(policy.cells));
    for (&action, logit) in legal.iter().zip(logits) {
        let mut sum = dot(V::splat(0.0), dense, &keys[usize::from(action) * dense.len()..][..dense.len()]);
        for touch in policy.readings[usize::from(action)] {
            if width > 0 && touch.cell != NO_CELL {
                let query = &queries[usize::from(touch.query) * width..][..width];
                sum = dot(sum, query, &cells[usize::from(touch.cell) * width..][..width]);
            }
        }
        *logit = sum.sum();
    }
}

#[inline(always)]
fn dot<V: Vector>(mut sum: V, left: &[Lanes], right: &[Lanes]) -> V {
    for (left, right) in left.iter().zip(right) {
        sum = sum.add_product(V::load(left), V::load(right));
    }
    sum
}
