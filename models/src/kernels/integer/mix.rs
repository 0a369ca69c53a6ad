//! A block's pointwise layer in bytes. Its weights are scaled so that no sum can overflow, whatever the inputs are.

use bytemuck::cast;

use super::vector::{Ints, Quads, SHRUNK, Shorts};
use crate::kernels::LANES;

/// So many inputs are summed before the sums are widened.
const GROUP: usize = 32;
/// Two products with unsigned bytes must fit 16 bits.
const LARGEST_WEIGHT: f32 = 64.0;
/// So must half of a group's products with signed bytes: 128 × 255 does, and rounding 16 weights may add 8.
const LARGEST_HALF: f32 = 247.0;
/// With four groups and the bias, the sums then fit 32 bits.
const LARGEST_MULTIPLIER: f32 = 8000.0;

/// For each vector of outputs: the bias, the multipliers, and for each group its first halves and its weights.
pub struct Mix(Vec<Quads>);

impl Mix {
    /// `weight` is from an input to an output, and it and `bias` are in the units of the two boards.
    pub fn new(channels: usize, weight: impl Fn(usize, usize) -> f32, bias: impl Fn(usize) -> f32) -> Mix {
        assert!(channels <= 4 * GROUP, "the sums fit 32 bits");
        let unit = (1 << SHRUNK) as f32;
        let groups = || (0..channels).step_by(GROUP).map(|first| first..channels.min(first + GROUP));
        let half = |inputs: std::ops::Range<usize>, half: usize| inputs.filter(move |input| input % 4 / 2 == half);
        let least_step = |output| {
            let size = |input| weight(input, output).abs();
            let halves = groups().flat_map(|group| [0, 1].map(|which| half(group.clone(), which).map(size).sum()));
            let of_halves = halves.map(|sum: f32| sum / LARGEST_HALF);
            (0..channels).map(|input| size(input) / LARGEST_WEIGHT).chain(of_halves).fold(0.0, f32::max)
        };
        let mut lines = Vec::new();
        for first in (0..channels).step_by(LANES) {
            let least: [f32; LANES] = std::array::from_fn(|lane| least_step(first + lane));
            let multipliers = least.map(|step| (step * unit).ceil().clamp(1.0, LARGEST_MULTIPLIER));
            // Where the multiplier is capped, the weights still keep their limits, and come out too small.
            let byte = |input, lane: usize| {
                (weight(input, first + lane) / (multipliers[lane] / unit).max(least[lane])).round() as i8
            };
            let rounded_bias = |lane| ((bias(first + lane).clamp(-32_767.0, 32_767.0) + 0.5) * unit) as i32;
            lines.push(cast::<[i32; LANES], _>(std::array::from_fn(rounded_bias)));
            lines.push(cast(multipliers.map(|multiplier| [multiplier as i16; 2])));
            for group in groups() {
                let excess = |lane, which| half(group.clone(), which).map(|input| i16::from(byte(input, lane))).sum();
                let halves = |lane| [0, 1].map(|which| excess(lane, which)).map(|sum: i16| -128 * sum);
                lines.push(cast::<[[i16; 2]; LANES], _>(std::array::from_fn(halves)));
                let quad =
                    |input: usize| Quads(std::array::from_fn(|lane| [0, 1, 2, 3].map(|n| byte(input + n, lane))));
                lines.extend(group.clone().step_by(4).map(quad));
            }
        }
        Mix(lines)
    }

    /// `cells = ReLU(cells + filtered × weights + bias)`, where `rows` has each site's row of `cells`.
    #[inline(always)]
    pub(super) fn add_to<I: Ints>(&self, width: usize, rows: &[u32], filtered: &[[u8; LANES]], cells: &mut [Shorts]) {
        let inputs: &[[u8; 4]] = bytemuck::cast_slice(filtered);
        if I::NARROW {
            for column in 0..width {
                self.add_columns::<I, 2, 1>([width, column], rows, inputs, cells);
            }
            return;
        }
        for column in (0..width - 1).step_by(2) {
            self.add_columns::<I, 2, 2>([width, column], rows, inputs, cells);
        }
        if width % 2 == 1 {
            self.add_columns::<I, 3, 1>([width, width - 1], rows, inputs, cells);
        }
    }

    #[inline(always)]
    fn add_columns<I: Ints, const M: usize, const N: usize>(
        &self,
        [width, first]: [usize; 2],
        rows: &[u32],
        inputs: &[[u8; 4]],
        cells: &mut [Shorts],
    ) {
        let quads = width * LANES / 4;
        let lines_of_column = 2 + quads.div_ceil(GROUP / 4) + quads;
        let mut lines = [&self.0[..0]; N];
        for n in 0..N {
            lines[n] = &self.0[(first + n) * lines_of_column..][..lines_of_column];
        }
        let (tiles, rest) = rows.as_chunks::<M>();
        for (rows, inputs) in tiles.iter().zip(inputs.chunks_exact(M * quads)) {
            tile::<I, M, N>(width, lines, rows, inputs, &mut cells[first..]);
        }
        for (&row, inputs) in rest.iter().zip(inputs[tiles.len() * M * quads..].chunks_exact(quads)) {
            tile::<I, 1, N>(width, lines, &[row], inputs, &mut cells[first..]);
        }
    }
}

/// `N` vectors of outputs at `M` sites, which stay in registers.
#[inline(always)]
fn tile<I: Ints, const M: usize, const N: usize>(
    width: usize,
    lines: [&[Quads]; N],
    rows: &[u32; M],
    inputs: &[[u8; 4]],
    cells: &mut [Shorts],
) {
    let quads = width * LANES / 4;
    let mut sums = [[I::sums(&lines[0][0]); M]; N];
    for n in 1..N {
        sums[n] = [I::sums(&lines[n][0]); M];
    }
    for group in 0..quads.div_ceil(GROUP / 4) {
        let first = group * GROUP / 4;
        let mut dots = [[I::begin(&lines[0][2 + group + first]); M]; N];
        for n in 1..N {
            dots[n] = [I::begin(&lines[n][2 + group + first]); M];
        }
        for quad in first..quads.min(first + GROUP / 4) {
            for n in 0..N {
                for m in 0..M {
                    dots[n][m] = I::dot(dots[n][m], inputs[m * quads + quad], &lines[n][3 + group + quad]);
                }
            }
        }
        for n in 0..N {
            for m in 0..M {
                sums[n][m] = I::gather(sums[n][m], dots[n][m], &lines[n][1]);
            }
        }
    }
    for m in 0..M {
        let cell = &mut cells[rows[m] as usize * width..][..N];
        for n in 0..N {
            cell[n] = I::load(&cell[n]).add(I::shrink(sums[n][m])).relu().lanes();
        }
    }
}
