//! The tower in integers, for play: a board of 16 bits, filtered down to 8 bits, and mixed by weights of 8 bits.

mod margin;
mod mix;
#[cfg(test)]
mod tests;
mod vector;
#[cfg(target_feature = "simd128")]
mod wasm;

use super::vector::{Lanes, vectors, vectors_mut, with_width};
use super::{Board, LANES};
use crate::patterns;
pub use margin::Margined;
pub use mix::Mix;
use vector::Ints;
pub use vector::{NARROWED, Shorts};

/// An instruction set for integers that this machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerKernels(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    AvxVnni,
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    #[cfg(target_arch = "aarch64")]
    NeonDot,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_feature = "simd128")]
    RelaxedSimd {
        unsigned: bool,
    },
}

/// A tower's weights. The board has a scale of its own for each channel, which every layer keeps to.
pub struct IntegerTower {
    pub layout: Margined,
    /// The embedding's rows.
    pub table: Vec<Shorts>,
    pub blocks: Vec<IntegerBlock>,
    /// What 1 stands for in each channel.
    pub scales: Vec<f32>,
}

pub struct IntegerBlock {
    /// 1 or 2.
    pub dilation: usize,
    /// In units of 2^−15, and above −1.
    pub taps: Vec<Shorts>,
    pub mix: Mix,
}

/// What a tower works in.
pub struct IntegerBoards {
    cells: Vec<Shorts>,
    filtered: Vec<[u8; LANES]>,
}

impl IntegerBoards {
    pub fn new(tower: &IntegerTower) -> IntegerBoards {
        let width = tower.scales.len() / LANES;
        IntegerBoards {
            cells: vec![Shorts::default(); tower.layout.len() * width],
            filtered: vec![[0; LANES]; tower.layout.sites().len() * width],
        }
    }
}

impl IntegerKernels {
    /// The portable kernels first, and the fastest last.
    pub fn available() -> Vec<IntegerKernels> {
        #[allow(unused_mut, reason = "other machines have only the portable set")]
        let mut sets = vec![Set::Portable];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            let evex = is_x86_feature_detected!("avx512vnni")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512bw");
            sets.push(Set::Avx2);
            sets.extend(is_x86_feature_detected!("avxvnni").then_some(Set::AvxVnni));
            sets.extend(evex.then_some(Set::Avx512Vnni));
        }
        #[cfg(target_arch = "aarch64")]
        sets.extend(std::arch::is_aarch64_feature_detected!("dotprod").then_some(Set::NeonDot));
        #[cfg(target_feature = "simd128")]
        {
            sets.push(Set::Simd128);
            sets.extend(
                super::HAS_RELAXED_SIMD.get().map(|()| Set::RelaxedSimd { unsigned: wasm::takes_unsigned_inputs() }),
            );
        }
        sets.into_iter().map(IntegerKernels).collect()
    }

    /// `None` where there are only the portable ones, which are slower than floats.
    pub fn best() -> Option<IntegerKernels> {
        IntegerKernels::available().pop().filter(|kernels| kernels.0 != Set::Portable)
    }

    /// Writes the last board to `output`, as floats.
    pub fn tower(self, tower: &IntegerTower, board: Board, boards: &mut IntegerBoards, output: &mut [f32]) {
        /// Runs the tower with these instructions enabled.
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        macro_rules! with {
            ($ints:ty, $features:literal) => {{
                #[target_feature(enable = $features)]
                fn enabled(tower: &IntegerTower, board: Board, boards: &mut IntegerBoards, output: &mut [f32]) {
                    run::<$ints>(tower, board, boards, output)
                }
                // SAFETY: only `IntegerKernels::available` makes this value, after detecting the instructions.
                unsafe { enabled(tower, board, boards, output) }
            }};
        }
        #[cfg(target_arch = "x86_64")]
        use vector::x86::{Avx2, EVEX_VNNI, PLAIN, VEX_VNNI};
        match self.0 {
            Set::Portable => run::<vector::Portable>(tower, board, boards, output),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => with!(Avx2<PLAIN>, "avx2"),
            #[cfg(target_arch = "x86_64")]
            Set::AvxVnni => with!(Avx2<VEX_VNNI>, "avx2,avxvnni"),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512Vnni => with!(Avx2<EVEX_VNNI>, "avx2,avx512vl,avx512bw,avx512vnni"),
            #[cfg(target_arch = "aarch64")]
            Set::NeonDot => with!(vector::arm::NeonDot, "neon,dotprod"),
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => run::<wasm::Simd128<false, false>>(tower, board, boards, output),
            #[cfg(target_feature = "simd128")]
            Set::RelaxedSimd { unsigned: true } => wasm::relaxed_simd::<true>(tower, board, boards, output),
            #[cfg(target_feature = "simd128")]
            Set::RelaxedSimd { unsigned: false } => wasm::relaxed_simd::<false>(tower, board, boards, output),
        }
    }
}

#[inline(always)]
fn run<I: Ints>(tower: &IntegerTower, board: Board, boards: &mut IntegerBoards, output: &mut [f32]) {
    with_width!(tower.scales.len() / LANES, run_of::<I>(tower, board, boards, vectors_mut(output)));
}

#[inline(always)]
fn run_of<I: Ints>(width: usize, tower: &IntegerTower, board: Board, boards: &mut IntegerBoards, output: &mut [Lanes]) {
    let IntegerBoards { cells, filtered } = boards;
    let layout = &tower.layout;
    embed::<I>(width, tower, board, cells);
    for block in &tower.blocks {
        match block.dilation {
            1 => layout.filter::<I, 1>(width, &block.taps, cells, filtered),
            _ => layout.filter::<I, 2>(width, &block.taps, cells, filtered),
        }
        block.mix.add_to::<I>(width, layout.sites(), filtered, cells);
    }
    let scales = &vectors(&tower.scales)[..width];
    for (&row, output) in layout.sites().iter().zip(output.chunks_exact_mut(width)) {
        let cell = &cells[row as usize * width..][..width];
        for column in 0..width {
            let mut floats = scales[column];
            for lane in 0..LANES {
                floats[lane] *= f32::from(cell[column].0[lane]);
            }
            output[column] = floats;
        }
    }
}

/// As [`super::tower::embed`].
#[inline(always)]
fn embed<I: Ints>(
    width: usize,
    IntegerTower { layout, table, .. }: &IntegerTower,
    mut board: Board,
    cells: &mut [Shorts],
) {
    let (by_pattern, rest) = table.split_at(if board.coder.is_some() { patterns::ROWS * width } else { 0 });
    let (by_site, by_plane) = rest.split_at(board.sites * width);
    if let Some(coder) = &mut board.coder {
        coder.encode(board.features);
    }
    cells.fill(Shorts::default());
    for feature in board.features {
        let (plane, site) = board.places[feature.index as usize];
        let row = &by_plane[usize::from(plane) * width..][..width];
        let cell = &mut cells[layout.row(site.into()) * width..][..width];
        let value = I::splat(((feature.value * 32_767.0) as i16).max(-i16::MAX));
        for column in 0..width {
            cell[column] = I::load(&cell[column]).add(I::load(&row[column]).scale(value)).lanes();
        }
    }
    let (cells, everywhere) = cells.split_at_mut(layout.row(board.sites) * width);
    let everywhere = &everywhere[..width];
    for (site, (&row, own)) in layout.sites().iter().zip(by_site.chunks_exact(width)).enumerate() {
        let cell = &mut cells[row as usize * width..][..width];
        let mut shapes = [own; patterns::SHAPES];
        if let Some(coder) = &board.coder {
            for (shape, row) in shapes.iter_mut().zip(coder.rows(site)) {
                *shape = &by_pattern[row * width..][..width];
            }
        }
        for column in 0..width {
            let mut sum = I::load(&cell[column]).add(I::load(&own[column])).add(I::load(&everywhere[column]));
            if board.coder.is_some() {
                for shape in &shapes {
                    sum = sum.add(I::load(&shape[column]));
                }
            }
            cell[column] = sum.relu().lanes();
        }
    }
}
