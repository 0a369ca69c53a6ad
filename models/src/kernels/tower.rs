//! The layers of per-cell vectors. Each board of vectors ends in a row that belongs to no site: zeros on the way
//! forward, and the sum of the others' gradients on the way back.

use tavola_env::Feature;

use super::LANES;
use super::vector::{Lanes, Vector, add_scaled, vectors, vectors_mut, with_width};
use crate::patterns::{self, PatternCoder};

dispatch! {
    fn embed(table: &[f32], board: Board, cells: &mut [f32]);
    fn depthwise(taps: &[f32], bias: &[f32], around: &Neighbours, input: &[f32], filtered: &mut [f32], sum: &mut [f32]);
    fn pool(weights: &[f32], cells: &[f32], scale: f32, pooled: &mut [f32]);
}

#[cfg(any(feature = "learn", test))]
dispatch! {
    fn embed_back(table: &mut [f32], board: Board, cells: &[f32]);
    fn depthwise_back(taps: &[f32], around: &Neighbours, input: &[f32], filtered: &[f32], gradients: [&mut [f32]; 2]);
    fn relu_back(output: &[f32], channels: usize, gradient: &mut [f32]);
    fn pool_back(weights: &[f32], cells: &[f32], pooled: &[f32], to_weights: &mut [f32], to_cells: &mut [f32]);
}

pub const TAPS: usize = 9;
/// How many weighted sums over the cells reach the trunk.
pub const POOLS: usize = 2;

/// For each site, the rows of its 3×3 neighbourhood. Opposite taps are mirrored in the list.
pub struct Neighbours(Vec<[u16; TAPS]>);

impl Neighbours {
    pub fn new(rows: Vec<[u16; TAPS]>) -> Neighbours {
        assert!(rows.as_flattened().iter().all(|&row| usize::from(row) <= rows.len()), "a board has every row");
        Neighbours(rows)
    }

    /// The width of a board, in vectors.
    #[inline(always)]
    fn width_of(&self, board: &[f32]) -> usize {
        board.len() / LANES / (self.0.len() + 1)
    }
}

/// What the cells' embeddings are looked up by.
pub struct Board<'a> {
    pub features: &'a [Feature],
    pub places: &'a [(u16, u16)],
    pub sites: usize,
    /// `None` in a network without patterns.
    pub coder: Option<&'a mut PatternCoder>,
}

/// Each site becomes the ReLU of the sum of its own row, its patterns' rows, its planes' rows and the globals' rows.
#[inline(always)]
pub fn embed<V: Vector>(table: &[f32], board: Board, cells: &mut [f32]) {
    with_width!(cells.len() / LANES / (board.sites + 1), embed_of::<V>(vectors(table), board, vectors_mut(cells)));
}

#[inline(always)]
fn embed_of<V: Vector>(width: usize, table: &[Lanes], mut board: Board, cells: &mut [Lanes]) {
    let (by_pattern, rest) = table.split_at(if board.coder.is_some() { patterns::ROWS * width } else { 0 });
    let (by_site, by_plane) = rest.split_at(board.sites * width);
    if let Some(coder) = &mut board.coder {
        coder.encode(board.features);
    }
    cells.fill([0.0; LANES]);
    for feature in board.features {
        let (plane, site) = board.places[feature.index as usize];
        let row = &by_plane[usize::from(plane) * width..][..width];
        add_scaled::<V>(&mut cells[usize::from(site) * width..][..width], feature.value, row);
    }
    let (cells, everywhere) = cells.split_at_mut(by_site.len());
    let everywhere = &mut everywhere[..width];
    for (site, (cell, own)) in cells.chunks_exact_mut(width).zip(by_site.chunks_exact(width)).enumerate() {
        let mut shapes = [own; patterns::SHAPES];
        if let Some(coder) = &board.coder {
            for (shape, row) in shapes.iter_mut().zip(coder.rows(site)) {
                *shape = &by_pattern[row * width..][..width];
            }
        }
        for column in 0..width {
            let mut sum = V::load(&cell[column]).add(V::load(&own[column])).add(V::load(&everywhere[column]));
            if board.coder.is_some() {
                for shape in &shapes {
                    sum = sum.add(V::load(&shape[column]));
                }
            }
            cell[column] = sum.max(V::splat(0.0)).lanes();
        }
    }
    everywhere.fill([0.0; LANES]);
}

/// `cells` has been through [`relu_back`].
#[cfg(any(feature = "learn", test))]
#[inline(always)]
pub fn embed_back<V: Vector>(table: &mut [f32], board: Board, cells: &[f32]) {
    with_width!(cells.len() / LANES / (board.sites + 1), embed_back_of::<V>(vectors_mut(table), board, vectors(cells)));
}

#[cfg(any(feature = "learn", test))]
#[inline(always)]
fn embed_back_of<V: Vector>(width: usize, table: &mut [Lanes], board: Board, cells: &[Lanes]) {
    let (by_pattern, rest) = table.split_at_mut(if board.coder.is_some() { patterns::ROWS * width } else { 0 });
    let (by_site, by_plane) = rest.split_at_mut(board.sites * width);
    add_scaled::<V>(by_site, 1.0, cells);
    for feature in board.features {
        let (plane, site) = board.places[feature.index as usize];
        let row = &mut by_plane[usize::from(plane) * width..][..width];
        add_scaled::<V>(row, feature.value, &cells[usize::from(site) * width..][..width]);
    }
    if let Some(coder) = board.coder {
        coder.encode(board.features);
        for (site, cell) in cells.chunks_exact(width).take(board.sites).enumerate() {
            for row in coder.rows(site) {
                add_scaled::<V>(&mut by_pattern[row * width..][..width], 1.0, cell);
            }
        }
    }
}

/// Writes each channel of `input` filtered over its neighbourhood, and starts the block's `sum` as `input + bias`.
#[inline(always)]
pub fn depthwise<V: Vector>(
    taps: &[f32],
    bias: &[f32],
    around: &Neighbours,
    input: &[f32],
    filtered: &mut [f32],
    sum: &mut [f32],
) {
    let (width, outputs) = (around.width_of(input), [vectors_mut(filtered), vectors_mut(sum)]);
    with_width!(width, depthwise_of::<V>(vectors(taps), vectors(bias), around, vectors(input), outputs));
}

#[inline(always)]
fn depthwise_of<V: Vector>(
    width: usize,
    taps: &[Lanes],
    bias: &[Lanes],
    around: &Neighbours,
    input: &[Lanes],
    [filtered, sum]: [&mut [Lanes]; 2],
) {
    assert!(input.len() >= (around.0.len() + 1) * width);
    for column in 0..width {
        let (weights, bias) = (column_of::<V>(taps, width, column), V::load(&bias[column]));
        for (rows, (filtered, sum)) in
            around.0.iter().zip(filtered.chunks_exact_mut(width).zip(sum.chunks_exact_mut(width)))
        {
            let mut total = V::splat(0.0);
            for tap in 0..TAPS {
                // SAFETY: `Neighbours::new` has checked the rows, and the assertion that `input` has them all.
                let source = V::load(unsafe { input.get_unchecked(usize::from(rows[tap]) * width + column) });
                total = total.add_product(weights[tap], source);
                if tap == TAPS / 2 {
                    sum[column] = source.add(bias).lanes();
                }
            }
            filtered[column] = total.lanes();
        }
    }
}

#[inline(always)]
fn column_of<V: Vector>(taps: &[Lanes], width: usize, column: usize) -> [V; TAPS] {
    let mut weights = [V::splat(0.0); TAPS];
    for tap in 0..TAPS {
        weights[tap] = V::load(&taps[tap * width + column]);
    }
    weights
}

/// Adds to the gradients of the taps and of the input. `filtered` is a gradient, and its last row is zeros.
#[cfg(any(feature = "learn", test))]
#[inline(always)]
pub fn depthwise_back<V: Vector>(
    taps: &[f32],
    around: &Neighbours,
    input: &[f32],
    filtered: &[f32],
    [to_taps, to_input]: [&mut [f32]; 2],
) {
    let (width, gradients) = (around.width_of(input), [vectors_mut(to_taps), vectors_mut(to_input)]);
    with_width!(width, depthwise_back_of::<V>(vectors(taps), around, vectors(input), vectors(filtered), gradients));
}

#[cfg(any(feature = "learn", test))]
#[inline(always)]
fn depthwise_back_of<V: Vector>(
    width: usize,
    taps: &[Lanes],
    around: &Neighbours,
    input: &[Lanes],
    filtered: &[Lanes],
    [to_taps, to_input]: [&mut [Lanes]; 2],
) {
    assert!(filtered.len() >= (around.0.len() + 1) * width);
    for column in 0..width {
        let (weights, mut sums) = (column_of::<V>(taps, width, column), column_of::<V>(to_taps, width, column));
        for (rows, (input, to_input)) in
            around.0.iter().zip(input.chunks_exact(width).zip(to_input.chunks_exact_mut(width)))
        {
            let (input, mut total) = (V::load(&input[column]), V::load(&to_input[column]));
            for tap in 0..TAPS {
                let reader = usize::from(rows[TAPS - 1 - tap]);
                // SAFETY: `Neighbours::new` has checked the rows, and the assertion that `filtered` has them all.
                let gradient = V::load(unsafe { filtered.get_unchecked(reader * width + column) });
                total = total.add_product(weights[tap], gradient);
                sums[tap] = sums[tap].add_product(input, gradient);
            }
            to_input[column] = total.lanes();
        }
        for tap in 0..TAPS {
            to_taps[tap * width + column] = sums[tap].lanes();
        }
    }
}

/// A ReLU backward: keeps the gradient where `output` is above 0, and sums it into the last row.
#[cfg(any(feature = "learn", test))]
#[inline(always)]
pub fn relu_back<V: Vector>(output: &[f32], channels: usize, gradient: &mut [f32]) {
    let (gradient, sums) = gradient.split_at_mut(output.len() - channels);
    for (gradient, &output) in gradient.iter_mut().zip(output) {
        // A choice between the two would become a masked store, which is slow on AMD.
        *gradient *= f32::from(output > 0.0);
    }
    for (column, sum) in vectors_mut(sums).iter_mut().enumerate() {
        let mut total = V::splat(0.0);
        for row in vectors(gradient).chunks_exact(channels / LANES) {
            total = total.add(V::load(&row[column]));
        }
        *sum = total.lanes();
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
            pooled[column * POOLS + pool] = sums[pool].times(V::splat(scale)).lanes();
        }
    }
}

/// `pooled` has already been multiplied by the scale.
#[cfg(any(feature = "learn", test))]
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
