//! [`Ints`] in WebAssembly. Relaxed SIMD has x86's and Arm's own products, which plain SIMD must piece together.

use std::arch::wasm32::{self as arch, v128};

use bytemuck::cast;

use super::vector::{Ints, NARROWED, Quads, SHRUNK, Shorts};
use super::{IntegerBoards, IntegerTower};
use crate::kernels::{Board, LANES};

/// `UNSIGNED` is what [`takes_unsigned_inputs`] says, and false without `RELAXED`.
#[derive(Clone, Copy)]
pub struct Simd128<const RELAXED: bool, const UNSIGNED: bool>([v128; 2]);

/// The relaxed product leaves it to the machine whether an input's top bit is a sign. On x86 it is not.
pub fn takes_unsigned_inputs() -> bool {
    #[target_feature(enable = "relaxed-simd")]
    #[inline(never)]
    fn relaxed_simd(inputs: v128) -> i16 {
        arch::i16x8_extract_lane::<0>(pairs_of_products::<true>(arch::i8x16_splat(1), inputs))
    }
    relaxed_simd(std::hint::black_box(arch::i8x16_splat(i8::MIN))) > 0
}

/// The products of bytes, with neighbours summed.
#[inline(always)]
fn pairs_of_products<const RELAXED: bool>(weights: v128, inputs: v128) -> v128 {
    if RELAXED {
        return arch::i16x8_relaxed_dot_i8x16_i7x16(weights, inputs);
    }
    let odd = |bytes| arch::i16x8_shr(bytes, 8);
    let even = |bytes| odd(arch::i16x8_shl(bytes, 8));
    arch::i16x8_add(arch::i16x8_mul(even(weights), even(inputs)), arch::i16x8_mul(odd(weights), odd(inputs)))
}

impl<const RELAXED: bool, const UNSIGNED: bool> Simd128<RELAXED, UNSIGNED> {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(v128, v128) -> v128) -> Self {
        Simd128([combine(self.0[0], other.0[0]), combine(self.0[1], other.0[1])])
    }
}

impl<const RELAXED: bool, const UNSIGNED: bool> Ints for Simd128<RELAXED, UNSIGNED> {
    const NARROW: bool = true;
    type Dots = [v128; 4];
    type Sums = [v128; 4];

    #[inline(always)]
    fn load(from: &Shorts) -> Self {
        Simd128(cast(*from))
    }

    #[inline(always)]
    fn splat(value: i16) -> Self {
        Simd128([arch::i16x8_splat(value); 2])
    }

    #[inline(always)]
    fn lanes(self) -> Shorts {
        cast(self.0)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| arch::i16x8_add_sat(a, b))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.zip(other, |a, b| arch::i16x8_add(a, b))
    }

    #[inline(always)]
    fn scale(mut self, Simd128(b): Self) -> Self {
        for n in 0..2 {
            self.0[n] = match RELAXED {
                true => arch::i16x8_relaxed_q15mulr(self.0[n], b[n]),
                false => arch::i16x8_q15mulr_sat(self.0[n], b[n]),
            };
        }
        self
    }

    #[inline(always)]
    fn relu(self) -> Self {
        self.zip(Self::splat(0), |a, b| arch::i16x8_max(a, b))
    }

    #[inline(always)]
    fn narrow(self) -> [u8; LANES] {
        let [low, high] = self.0.map(|shorts| arch::i16x8_shr(shorts, NARROWED as u32));
        let signed = arch::i8x16_narrow_i16x8(low, high);
        cast(if UNSIGNED { arch::v128_xor(signed, arch::i8x16_splat(i8::MIN)) } else { signed })
    }

    #[inline(always)]
    fn begin(halves: &Quads) -> Self::Dots {
        if UNSIGNED { cast(*halves) } else { [arch::i16x8_splat(0); 4] }
    }

    #[inline(always)]
    fn dot(mut dots: Self::Dots, inputs: [u8; 4], weights: &Quads) -> Self::Dots {
        let inputs = arch::u32x4_splat(u32::from_ne_bytes(inputs));
        let weights: [v128; 4] = cast(*weights);
        for n in 0..4 {
            dots[n] = arch::i16x8_add(dots[n], pairs_of_products::<RELAXED>(weights[n], inputs));
        }
        dots
    }

    #[inline(always)]
    fn sums(from: &Quads) -> Self::Sums {
        cast(*from)
    }

    #[inline(always)]
    fn gather(sums: Self::Sums, dots: Self::Dots, multipliers: &Quads) -> Self::Sums {
        let multipliers: [v128; 4] = cast(*multipliers);
        std::array::from_fn(|n| arch::i32x4_add(sums[n], arch::i32x4_dot_i16x8(dots[n], multipliers[n])))
    }

    #[inline(always)]
    fn shrink(sums: Self::Sums) -> Self {
        let [a, b, c, d] = sums.map(|sums| arch::i32x4_shr(sums, SHRUNK as u32));
        Simd128([arch::i16x8_narrow_i32x4(a, b), arch::i16x8_narrow_i32x4(c, d)])
    }
}

/// Runs a tower with relaxed SIMD. See [`crate::Kernels::allow_relaxed_simd`] for its name.
#[target_feature(enable = "relaxed-simd")]
#[inline(never)]
pub fn relaxed_simd<const UNSIGNED: bool>(
    tower: &IntegerTower,
    board: Board,
    boards: &mut IntegerBoards,
    output: &mut [f32],
) {
    super::run::<Simd128<true, UNSIGNED>>(tower, board, boards, output)
}
