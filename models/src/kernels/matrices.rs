//! Products of matrices: sparse by dense, and dense by dense.

use tavola_env::Feature;

use super::LANES;
use super::vector::{Lanes, Vector, vectors, vectors_mut};

dispatch! {
    fn add_rows(table: &[f32], rows: &[Feature], sum: &mut [f32]);
    fn multiply(left: Left, right: &[f32], floor: f32, sum: &mut [f32]);
}

#[cfg(any(feature = "learn", test))]
dispatch! {
    fn add_rows_back(table: &mut [f32], rows: &[Feature], sum: &[f32]);
}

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

#[cfg(any(feature = "learn", test))]
#[inline(always)]
pub fn add_rows_back<V: Vector>(table: &mut [f32], rows: &[Feature], sum: &[f32]) {
    let (table, sum) = (vectors_mut(table), vectors(sum));
    for row in rows {
        super::vector::add_scaled::<V>(&mut table[row.index as usize * sum.len()..][..sum.len()], row.value, sum);
    }
}

/// The left matrix of a product. All its entries lie within its floats.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    floats: &'a [f32],
    rows: usize,
    columns: usize,
    /// The distance from one row to the next, and from one column to the next.
    strides: [usize; 2],
}

impl<'a> Left<'a> {
    #[inline]
    pub fn new(floats: &'a [f32], columns: usize) -> Left<'a> {
        Left { floats, rows: floats.len() / columns, columns, strides: [columns, 1] }
    }

    #[cfg(any(feature = "learn", test))]
    #[inline]
    pub fn transposed(self) -> Left<'a> {
        Left { rows: self.columns, columns: self.rows, strides: [self.strides[1], self.strides[0]], ..self }
    }
}

/// `sum = max(sum + left × right, floor)`
#[inline(always)]
pub fn multiply<V: Vector>(left: Left, right: &[f32], floor: f32, sum: &mut [f32]) {
    let width = right.len() / LANES / left.columns;
    let (right, sum) = (vectors(right), &mut vectors_mut(sum)[..left.rows * width]);
    match (V::ROOMY, width % 2) {
        (true, 0) => multiply_in_tiles::<V, 8, 2>(left, right, floor, sum),
        (true, _) => multiply_in_tiles::<V, 8, 1>(left, right, floor, sum),
        (false, _) => multiply_in_tiles::<V, 6, 1>(left, right, floor, sum),
    }
}

#[inline(always)]
fn multiply_in_tiles<V: Vector, const M: usize, const N: usize>(
    left: Left,
    right: &[Lanes],
    floor: f32,
    sum: &mut [Lanes],
) {
    let width = sum.len() / left.rows;
    for column in (0..width).step_by(N) {
        let mut row = 0;
        while row < left.rows {
            let (corner, sum) = ([row, column], &mut sum[row * width..]);
            row += match left.rows - row {
                rest if rest >= M => tile::<V, M, N>(left, right, width, corner, floor, sum),
                4.. => tile::<V, 4, N>(left, right, width, corner, floor, sum),
                2.. => tile::<V, 2, N>(left, right, width, corner, floor, sum),
                _ => tile::<V, 1, N>(left, right, width, corner, floor, sum),
            };
        }
    }
}

/// `M` rows by `N` vectors, which stay in registers. `sum` starts at the tile's first row.
#[inline(always)]
fn tile<V: Vector, const M: usize, const N: usize>(
    left: Left,
    right: &[Lanes],
    width: usize,
    [row, column]: [usize; 2],
    floor: f32,
    sum: &mut [Lanes],
) -> usize {
    assert!(row + M <= left.rows && column + N <= width && left.columns * width <= right.len());
    let mut tile = [[V::splat(0.0); N]; M];
    for inner in 0..left.columns {
        for m in 0..M {
            // SAFETY: the row is below `left.rows` by the assertion, and `inner` is below `left.columns`.
            let factor = unsafe { *left.floats.get_unchecked((row + m) * left.strides[0] + inner * left.strides[1]) };
            for n in 0..N {
                // SAFETY: by the assertion, `right` has this row and this column.
                let entry = unsafe { right.get_unchecked(inner * width + column + n) };
                tile[m][n] = tile[m][n].add_product(V::splat(factor), V::load(entry));
            }
        }
    }
    for m in 0..M {
        let sum = &mut sum[m * width + column..][..N];
        for n in 0..N {
            sum[n] = tile[m][n].add(V::load(&sum[n])).max(V::splat(floor)).lanes();
        }
    }
    M
}
