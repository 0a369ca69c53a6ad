//! A tower's weights in integers, scaled by the ranges that its boards have in some positions.

use tavola_env::Feature;

use super::Tower;
use crate::Kernels;
use crate::kernels::integer::{IntegerBlock, IntegerTower, Margined, Mix, NARROWED, Shorts};
use crate::kernels::{LANES, TAPS};

/// A channel of the board has room for this multiple of the largest value that it was seen to have.
const HEADROOM: f32 = 3.0;
/// No channel's range is less than this part of the widest, in case it is merely quiet in the positions that were seen.
const NARROWEST: f32 = 1.0 / 32.0;
const LARGEST: f32 = i16::MAX as f32;

/// The largest magnitude in each channel: of any board, and of what each block has filtered.
struct Ranges {
    board: Vec<f32>,
    filtered: Vec<Vec<f32>>,
}

fn widen(ranges: &mut [f32], rows: &[f32]) {
    for row in rows.chunks_exact(ranges.len()) {
        ranges
            .iter_mut()
            .zip(row)
            .for_each(|(range, value)| *range = if value.abs() > *range { value.abs() } else { *range });
    }
}

/// Rows of channels as vectors.
fn rounded(rows: &[f32], factors: &[f32]) -> Vec<Shorts> {
    let scaled =
        rows.iter().zip(factors.iter().cycle()).map(|(value, factor)| (value * factor).clamp(-LARGEST, LARGEST));
    let shorts: Vec<i16> = scaled.map(|value| (value + 0.5_f32.copysign(value)) as i16).collect();
    shorts.as_chunks::<LANES>().0.iter().map(|&lanes| Shorts(lanes)).collect()
}

impl Tower {
    pub fn has_blocks(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn quantise<'a>(&self, weights: &[f32], positions: impl Iterator<Item = &'a [Feature]>) -> IntegerTower {
        let channels = self.channels;
        let table = &weights[self.embedding.table.range()];
        let Ranges { mut board, filtered } = self.ranges(weights, positions);
        widen(&mut board, table);
        let least = NARROWEST * board.iter().fold(f32::EPSILON, |widest, &range| widest.max(range));
        let scales: Vec<f32> = board.iter().map(|range| HEADROOM * range.max(least) / LARGEST).collect();
        let blocks = self.blocks.iter().zip(filtered).map(|(block, filtered)| {
            let [taps, pointwise, bias] = block.ranges().map(|range| &weights[block.span.range()][range]);
            // What a byte of each filtered channel stands for: enough for its range, and for its taps to stay below 1.
            let finer = f32::from(1_u16 << NARROWED);
            let steps = (0..channels).map(|channel| {
                let tap = (0..TAPS).map(|tap| taps[tap * channels + channel].abs()).fold(f32::EPSILON, f32::max);
                (filtered[channel] / 127.0).max(tap * scales[channel] * finer)
            });
            let steps: Vec<f32> = steps.collect();
            let factors: Vec<f32> =
                scales.iter().zip(&steps).map(|(scale, step)| scale / step * finer * 32_768.0).collect();
            let weight =
                |input: usize, output: usize| pointwise[input * channels + output] * steps[input] / scales[output];
            IntegerBlock {
                dilation: block.dilation,
                taps: rounded(taps, &factors),
                mix: Mix::new(channels, weight, |output| bias[output] / scales[output]),
            }
        });
        let factors: Vec<f32> = scales.iter().map(|scale| scale.recip()).collect();
        let layout = Margined::new(self.sites.grid, &self.sites.cells);
        IntegerTower { layout, table: rounded(table, &factors), blocks: blocks.collect(), scales }
    }

    fn ranges<'a>(&self, weights: &[f32], positions: impl Iterator<Item = &'a [Feature]>) -> Ranges {
        let zeros = vec![0.0; self.channels];
        let mut ranges = Ranges { filtered: vec![zeros.clone(); self.blocks.len()], board: zeros };
        let super::Activations { mut coder, mut cells, mut next, mut scratch, .. } = self.activations();
        let kernels = Kernels::best();
        for features in positions {
            self.embedding.evaluate(kernels, &weights[self.embedding.table.range()], features, &mut coder, &mut cells);
            widen(&mut ranges.board, &cells);
            for (block, filtered) in self.blocks.iter().zip(&mut ranges.filtered) {
                block.evaluate(kernels, &weights[block.span.range()], &cells, &mut scratch, &mut next);
                std::mem::swap(&mut cells, &mut next);
                widen(filtered, &scratch);
                widen(&mut ranges.board, &cells);
            }
        }
        ranges
    }
}
