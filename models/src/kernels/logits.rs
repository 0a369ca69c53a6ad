//! The logits of the legal actions.

use tavola_env::Action;

use super::LANES;
use super::vector::{Lanes, Vector, vectors, with_width};
#[cfg(any(feature = "learn", test))]
use super::vector::{add_scaled, vectors_mut};

dispatch! {
    fn logits(policy: Policy, legal: &[Action], logits: &mut [f32]);
}

#[cfg(any(feature = "learn", test))]
dispatch! {
    fn logits_back(policy: Policy, legal: &[Action], logits: &[f32], gradients: PolicyGradients);
    fn exponentiate(numbers: &mut [f32]);
}

/// A shape of step has a reader for each of its two cells, and one for their product.
pub const READERS: usize = 3;

/// What one action's logit is made of.
#[derive(Clone, Copy)]
pub struct PolicyEntry {
    /// How many cells the step touches. With one, it is the second of `sites`, and with fewer than two there is one key.
    pub ends: u16,
    pub keys: [u16; 3],
    pub sites: [u16; 2],
    pub queries: [u16; 2],
    pub shape: u16,
}

impl PolicyEntry {
    #[inline(always)]
    pub fn keys(&self) -> &[u16] {
        &self.keys[..if self.ends == 2 { 3 } else { 1 }]
    }
}

/// The policy head's weights, and its inputs for one position.
#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub dense: &'a [f32],
    pub keys: &'a [f32],
    pub queries: &'a [f32],
    pub cells: &'a [f32],
    pub readers: &'a [f32],
    pub channels: usize,
    pub entries: &'a [PolicyEntry],
}

#[inline(always)]
fn row(table: &[Lanes], index: impl Into<usize>, width: usize) -> &[Lanes] {
    &table[index.into() * width..][..width]
}

#[inline(always)]
pub fn logits<V: Vector>(policy: Policy, legal: &[Action], logits: &mut [f32]) {
    with_width!(policy.channels / LANES, logits_with_channels::<V>(policy, legal, logits));
}

#[inline(always)]
fn logits_with_channels<V: Vector>(width: usize, policy: Policy, legal: &[Action], logits: &mut [f32]) {
    with_width!(policy.dense.len() / LANES, logits_of::<V>(width, policy, legal, logits));
}

#[inline(always)]
fn logits_of<V: Vector>(units: usize, width: usize, policy: Policy, legal: &[Action], logits: &mut [f32]) {
    let (dense, keys, readers) = (&vectors(policy.dense)[..units], vectors(policy.keys), vectors(policy.readers));
    let (queries, cells) = (vectors(policy.queries), vectors(policy.cells));
    for (&action, logit) in legal.iter().zip(logits) {
        let entry = &policy.entries[usize::from(action)];
        let mut sum = dot::<V>(dense, row(keys, entry.keys[0], units));
        if entry.ends > 0 {
            sum = sum.add(dot(row(queries, entry.queries[1], width), row(cells, entry.sites[1], width)));
        }
        if entry.ends == 2 {
            sum = sum.add(dot(dense, row(keys, entry.keys[1], units)));
            sum = sum.add(dot(dense, row(keys, entry.keys[2], units)));
            let (from, to) = (row(cells, entry.sites[0], width), row(cells, entry.sites[1], width));
            let (query, readers) = (row(queries, entry.queries[0], width), row(readers, entry.shape, READERS * width));
            for column in 0..width {
                let to = V::load(&to[column]);
                let reader = V::load(&query[column]).add(V::load(&readers[column]));
                sum = sum
                    .add_product(V::load(&from[column]), reader.add_product(V::load(&readers[2 * width + column]), to));
                sum = sum.add_product(to, V::load(&readers[width + column]));
            }
        }
        *logit = sum.sum();
    }
}

#[inline(always)]
fn dot<V: Vector>(left: &[Lanes], right: &[Lanes]) -> V {
    let mut sum = V::splat(0.0);
    for (left, right) in left.iter().zip(right) {
        sum = sum.add_product(V::load(left), V::load(right));
    }
    sum
}

#[cfg(any(feature = "learn", test))]
pub struct PolicyGradients<'a> {
    pub dense: &'a mut [f32],
    pub keys: &'a mut [f32],
    pub queries: &'a mut [f32],
    pub cells: &'a mut [f32],
    pub readers: &'a mut [f32],
}

#[cfg(any(feature = "learn", test))]
#[inline(always)]
fn row_mut(table: &mut [Lanes], index: impl Into<usize>, width: usize) -> &mut [Lanes] {
    &mut table[index.into() * width..][..width]
}

/// `logits` is their gradient, and the results are added to what is there.
#[cfg(any(feature = "learn", test))]
#[inline(always)]
pub fn logits_back<V: Vector>(policy: Policy, legal: &[Action], logits: &[f32], gradients: PolicyGradients) {
    let PolicyGradients { dense, keys, queries, cells, readers } = gradients;
    with_width!(dense.len() / LANES, keys_back::<V>(policy, legal, logits, [vectors_mut(dense), vectors_mut(keys)]));
    let gradients = [vectors_mut(queries), vectors_mut(cells), vectors_mut(readers)];
    if policy.channels > 0 {
        with_width!(policy.channels / LANES, cells_back::<V>(policy, legal, logits, gradients));
    }
}

#[cfg(any(feature = "learn", test))]
#[inline(always)]
fn keys_back<V: Vector>(
    units: usize,
    policy: Policy,
    legal: &[Action],
    logits: &[f32],
    [to_dense, to_keys]: [&mut [Lanes]; 2],
) {
    let (dense, keys, to_dense) = (&vectors(policy.dense)[..units], vectors(policy.keys), &mut to_dense[..units]);
    for (&action, &logit) in legal.iter().zip(logits) {
        for &key in policy.entries[usize::from(action)].keys() {
            add_scaled::<V>(to_dense, logit, row(keys, key, units));
            add_scaled::<V>(row_mut(to_keys, key, units), logit, dense);
        }
    }
}

#[cfg(any(feature = "learn", test))]
#[inline(always)]
fn cells_back<V: Vector>(
    width: usize,
    policy: Policy,
    legal: &[Action],
    logits: &[f32],
    [to_queries, to_cells, to_readers]: [&mut [Lanes]; 3],
) {
    let (queries, cells, readers) = (vectors(policy.queries), vectors(policy.cells), vectors(policy.readers));
    for (&action, &logit) in legal.iter().zip(logits) {
        let PolicyEntry { ends, sites, queries: asked, shape, .. } = policy.entries[usize::from(action)];
        for end in 2 - usize::from(ends)..2 {
            add_scaled::<V>(row_mut(to_queries, asked[end], width), logit, row(cells, sites[end], width));
            add_scaled::<V>(row_mut(to_cells, sites[end], width), logit, row(queries, asked[end], width));
        }
        if ends == 2 {
            let (readers, to_readers) =
                (row(readers, shape, READERS * width), row_mut(to_readers, shape, READERS * width));
            let (from, to) = (row(cells, sites[0], width), row(cells, sites[1], width));
            for column in 0..width {
                let (logit, both) = (V::splat(logit), V::load(&readers[2 * width + column]));
                let values = [V::load(&from[column]), V::load(&to[column])];
                for end in 0..2 {
                    let derivative = V::load(&readers[end * width + column]).add_product(both, values[1 - end]);
                    add_to(&mut to_cells[usize::from(sites[end]) * width + column], logit, derivative);
                    add_to(&mut to_readers[end * width + column], logit, values[end]);
                }
                add_to(&mut to_readers[2 * width + column], logit, values[0].times(values[1]));
            }
        }
    }
}

#[cfg(any(feature = "learn", test))]
#[inline(always)]
fn add_to<V: Vector>(target: &mut Lanes, a: V, b: V) {
    *target = V::load(target).add_product(a, b).lanes();
}

/// e to the power of numbers that are at most 0, within 1e-5 of the result. It stops at e^−40, since products of
/// smaller numbers become subnormal, which is slow.
#[cfg(any(feature = "learn", test))]
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the compiler vectorises it for the caller's instructions")]
pub fn exponentiate<V: Vector>(numbers: &mut [f32]) {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    for number in numbers {
        let power = if *number < -40.0 { -40.0 } else { *number };
        let rounded = power * std::f32::consts::LOG2_E + ROUNDER;
        let rest = power - (rounded - ROUNDER) * std::f32::consts::LN_2;
        let series =
            ((((rest * (1.0 / 120.0) + 1.0 / 24.0) * rest + 1.0 / 6.0) * rest + 0.5) * rest + 1.0) * rest + 1.0;
        *number = series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    }
}
