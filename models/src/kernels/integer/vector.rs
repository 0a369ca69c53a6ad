//! Sixteen small integers at once, in each instruction set. Every set gives the same results to the bit.

use bytemuck::{Pod, Zeroable};

use crate::kernels::LANES;

/// The bits that [`Ints::narrow`] and [`Ints::shrink`] drop.
pub const NARROWED: i32 = 4;
pub const SHRUNK: i32 = 9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Shorts(pub [i16; LANES]);

/// Four bytes for each lane: the weights of four inputs, two halves of a sum, or one whole.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Quads(pub [[i8; 4]; LANES]);

/// As with [`crate::kernels::vector::Vector`], a type is named only where its instructions have been detected.
pub trait Ints: Copy {
    /// Whether the registers may hold only two sets of `Dots` at once.
    const NARROW: bool = false;
    /// Sums of products of bytes. AVX2 keeps each in two halves of 16 bits, so [`super::Mix`] limits the weights.
    type Dots: Copy;
    /// Sums of 32 bits.
    type Sums: Copy;
    fn load(from: &Shorts) -> Self;
    fn splat(value: i16) -> Self;
    fn lanes(self) -> Shorts;
    /// It saturates.
    fn add(self, other: Self) -> Self;
    /// More of a core's units can do this than `add`.
    fn wrapping_add(self, other: Self) -> Self;
    /// `self * factor / 2^15`, rounded. The two are never both −2^15.
    fn scale(self, factor: Self) -> Self;
    fn relu(self) -> Self;
    /// To saturated bytes, in the form that `dot` takes. x86 multiplies unsigned bytes, so there they have 128 added.
    fn narrow(self) -> [u8; LANES];
    /// Zeros, or on x86 the `halves` that make up for the added 128.
    fn begin(halves: &Quads) -> Self::Dots;
    fn dot(dots: Self::Dots, inputs: [u8; 4], weights: &Quads) -> Self::Dots;
    fn sums(from: &Quads) -> Self::Sums;
    /// `sums + dots * multipliers`, where each multiplier is written twice in 16 bits.
    fn gather(sums: Self::Sums, dots: Self::Dots, multipliers: &Quads) -> Self::Sums;
    /// It saturates.
    fn shrink(sums: Self::Sums) -> Self;
}

#[derive(Clone, Copy)]
pub struct Portable(Shorts);

impl Portable {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> i16) -> Portable {
        Portable(Shorts(std::array::from_fn(lane)))
    }
}

impl Ints for Portable {
    type Dots = [i32; LANES];
    type Sums = [i32; LANES];

    fn load(from: &Shorts) -> Self {
        Portable(*from)
    }

    fn splat(value: i16) -> Self {
        Portable::from_fn(|_| value)
    }

    fn lanes(self) -> Shorts {
        self.0
    }

    fn add(self, other: Self) -> Self {
        Portable::from_fn(|lane| self.0.0[lane].saturating_add(other.0.0[lane]))
    }

    fn wrapping_add(self, other: Self) -> Self {
        Portable::from_fn(|lane| self.0.0[lane].wrapping_add(other.0.0[lane]))
    }

    fn scale(self, factor: Self) -> Self {
        Portable::from_fn(|lane| ((i32::from(self.0.0[lane]) * i32::from(factor.0.0[lane]) + (1 << 14)) >> 15) as i16)
    }

    fn relu(self) -> Self {
        Portable::from_fn(|lane| self.0.0[lane].max(0))
    }

    fn narrow(self) -> [u8; LANES] {
        self.0.0.map(|short| (short >> NARROWED).clamp(-128, 127) as u8)
    }

    fn begin(_: &Quads) -> Self::Dots {
        [0; LANES]
    }

    fn dot(dots: Self::Dots, inputs: [u8; 4], weights: &Quads) -> Self::Dots {
        let product = |lane: usize, input: usize| i32::from(inputs[input] as i8) * i32::from(weights.0[lane][input]);
        std::array::from_fn(|lane| dots[lane] + (0..4).map(|input| product(lane, input)).sum::<i32>())
    }

    fn sums(from: &Quads) -> Self::Sums {
        bytemuck::cast(*from)
    }

    fn gather(sums: Self::Sums, dots: Self::Dots, multipliers: &Quads) -> Self::Sums {
        let multipliers: [[i16; 2]; LANES] = bytemuck::cast(*multipliers);
        std::array::from_fn(|lane| sums[lane] + dots[lane] * i32::from(multipliers[lane][0]))
    }

    fn shrink(sums: Self::Sums) -> Self {
        Portable::from_fn(|lane| (sums[lane] >> SHRUNK).clamp(i16::MIN.into(), i16::MAX.into()) as i16)
    }
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::x86_64::{self as arch, __m256i};

    use bytemuck::cast;

    use super::{Ints, LANES, NARROWED, Quads, SHRUNK, Shorts};

    /// How the products are summed: by AVX2 alone, or by VNNI in either of its encodings.
    pub const PLAIN: u8 = 0;
    pub const VEX_VNNI: u8 = 1;
    pub const EVEX_VNNI: u8 = 2;

    #[derive(Clone, Copy)]
    pub struct Avx2<const DOT: u8>(__m256i);

    impl<const DOT: u8> Ints for Avx2<DOT> {
        type Dots = [__m256i; 2];
        type Sums = [__m256i; 2];

        #[inline(always)]
        fn load(from: &Shorts) -> Self {
            Avx2(cast(*from))
        }

        #[inline(always)]
        fn splat(value: i16) -> Self {
            // SAFETY: AVX2 was detected; see `Ints`.
            Avx2(unsafe { arch::_mm256_set1_epi16(value) })
        }

        #[inline(always)]
        fn lanes(self) -> Shorts {
            cast(self.0)
        }

        #[inline(always)]
        fn add(self, other: Self) -> Self {
            // SAFETY: AVX2 was detected; see `Ints`.
            Avx2(unsafe { arch::_mm256_adds_epi16(self.0, other.0) })
        }

        #[inline(always)]
        fn wrapping_add(self, other: Self) -> Self {
            // SAFETY: AVX2 was detected; see `Ints`.
            Avx2(unsafe { arch::_mm256_add_epi16(self.0, other.0) })
        }

        #[inline(always)]
        fn scale(self, factor: Self) -> Self {
            // SAFETY: AVX2 was detected; see `Ints`.
            Avx2(unsafe { arch::_mm256_mulhrs_epi16(self.0, factor.0) })
        }

        #[inline(always)]
        fn relu(self) -> Self {
            // SAFETY: AVX2 was detected; see `Ints`.
            Avx2(unsafe { arch::_mm256_max_epi16(self.0, arch::_mm256_setzero_si256()) })
        }

        #[inline(always)]
        fn narrow(self) -> [u8; LANES] {
            // SAFETY: AVX2 was detected; see `Ints`.
            unsafe {
                let shifted = arch::_mm256_srai_epi16::<NARROWED>(self.0);
                let high = arch::_mm256_extracti128_si256::<1>(shifted);
                let signed = arch::_mm_packs_epi16(arch::_mm256_castsi256_si128(shifted), high);
                cast(arch::_mm_xor_si128(signed, arch::_mm_set1_epi8(i8::MIN)))
            }
        }

        #[inline(always)]
        fn begin(halves: &Quads) -> Self::Dots {
            let mut dots: Self::Dots = cast(*halves);
            if DOT != PLAIN {
                for dot in &mut dots {
                    // SAFETY: AVX2 was detected; see `Ints`.
                    *dot = unsafe { arch::_mm256_madd_epi16(*dot, arch::_mm256_set1_epi16(1)) };
                }
            }
            dots
        }

        #[inline(always)]
        fn dot(mut dots: Self::Dots, inputs: [u8; 4], weights: &Quads) -> Self::Dots {
            let weights: [__m256i; 2] = cast(*weights);
            for n in 0..2 {
                // SAFETY: AVX2 was detected, and the VNNI that `DOT` names; see `Ints`.
                dots[n] = unsafe {
                    let inputs = arch::_mm256_set1_epi32(i32::from_ne_bytes(inputs));
                    match DOT {
                        // A half may wrap on the way, and still ends right.
                        PLAIN => arch::_mm256_add_epi16(dots[n], arch::_mm256_maddubs_epi16(inputs, weights[n])),
                        VEX_VNNI => arch::_mm256_dpbusd_avx_epi32(dots[n], inputs, weights[n]),
                        _ => arch::_mm256_dpbusd_epi32(dots[n], inputs, weights[n]),
                    }
                };
            }
            dots
        }

        #[inline(always)]
        fn sums(from: &Quads) -> Self::Sums {
            cast(*from)
        }

        #[inline(always)]
        fn gather(mut sums: Self::Sums, dots: Self::Dots, multipliers: &Quads) -> Self::Sums {
            let multipliers: [__m256i; 2] = cast(*multipliers);
            for n in 0..2 {
                // SAFETY: AVX2 was detected; see `Ints`.
                sums[n] = unsafe {
                    let product = match DOT {
                        PLAIN => arch::_mm256_madd_epi16(dots[n], multipliers[n]),
                        _ => arch::_mm256_mullo_epi32(dots[n], arch::_mm256_srli_epi32::<16>(multipliers[n])),
                    };
                    arch::_mm256_add_epi32(sums[n], product)
                };
            }
            sums
        }

        #[inline(always)]
        fn shrink([low, high]: Self::Sums) -> Self {
            // SAFETY: AVX2 was detected; see `Ints`.
            Avx2(unsafe {
                let low = arch::_mm256_srai_epi32::<SHRUNK>(low);
                let high = arch::_mm256_srai_epi32::<SHRUNK>(high);
                // Packing works within each half of a register, which leaves the middle quarters exchanged.
                arch::_mm256_permute4x64_epi64::<0b11_01_10_00>(arch::_mm256_packs_epi32(low, high))
            })
        }
    }
}

#[cfg(target_arch = "aarch64")]
pub mod arm {
    use std::arch::aarch64::{self as arch, int8x16_t, int16x8_t, int32x4_t};

    use bytemuck::cast;

    use super::{Ints, LANES, NARROWED, Quads, SHRUNK, Shorts};

    #[derive(Clone, Copy)]
    pub struct NeonDot([int16x8_t; 2]);

    /// Stable Rust has no intrinsic for this instruction.
    #[inline]
    #[target_feature(enable = "dotprod")]
    fn sdot(mut sums: int32x4_t, inputs: int8x16_t, weights: int8x16_t) -> int32x4_t {
        // SAFETY: the instruction is enabled here, and touches only these registers.
        unsafe {
            std::arch::asm!(
                "sdot {:v}.4s, {:v}.16b, {:v}.16b",
                inout(vreg) sums, in(vreg) inputs, in(vreg) weights,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sums
    }

    impl Ints for NeonDot {
        type Dots = [int32x4_t; 4];
        type Sums = [int32x4_t; 4];

        #[inline(always)]
        fn load(from: &Shorts) -> Self {
            NeonDot(cast(*from))
        }

        #[inline(always)]
        fn splat(value: i16) -> Self {
            NeonDot(cast([value; LANES]))
        }

        #[inline(always)]
        fn lanes(self) -> Shorts {
            cast(self.0)
        }

        #[inline(always)]
        fn add(self, NeonDot(b): Self) -> Self {
            // SAFETY: NEON was detected; see `Ints`.
            unsafe { NeonDot([arch::vqaddq_s16(self.0[0], b[0]), arch::vqaddq_s16(self.0[1], b[1])]) }
        }

        #[inline(always)]
        fn wrapping_add(self, NeonDot(b): Self) -> Self {
            // SAFETY: NEON was detected; see `Ints`.
            unsafe { NeonDot([arch::vaddq_s16(self.0[0], b[0]), arch::vaddq_s16(self.0[1], b[1])]) }
        }

        #[inline(always)]
        fn scale(self, NeonDot(b): Self) -> Self {
            // SAFETY: NEON was detected; see `Ints`.
            unsafe { NeonDot([arch::vqrdmulhq_s16(self.0[0], b[0]), arch::vqrdmulhq_s16(self.0[1], b[1])]) }
        }

        #[inline(always)]
        fn relu(self) -> Self {
            let NeonDot([zero, _]) = NeonDot::splat(0);
            // SAFETY: NEON was detected; see `Ints`.
            unsafe { NeonDot([arch::vmaxq_s16(self.0[0], zero), arch::vmaxq_s16(self.0[1], zero)]) }
        }

        #[inline(always)]
        fn narrow(self) -> [u8; LANES] {
            // SAFETY: NEON was detected; see `Ints`.
            cast(unsafe { arch::vqshrn_high_n_s16::<NARROWED>(arch::vqshrn_n_s16::<NARROWED>(self.0[0]), self.0[1]) })
        }

        #[inline(always)]
        fn begin(_: &Quads) -> Self::Dots {
            cast([0_i32; LANES])
        }

        #[inline(always)]
        fn dot(mut dots: Self::Dots, inputs: [u8; 4], weights: &Quads) -> Self::Dots {
            let weights: [int8x16_t; 4] = cast(*weights);
            for n in 0..4 {
                // SAFETY: NEON and its dot product were detected; see `Ints`.
                dots[n] = unsafe { sdot(dots[n], cast(arch::vdupq_n_u32(u32::from_ne_bytes(inputs))), weights[n]) };
            }
            dots
        }

        #[inline(always)]
        fn sums(from: &Quads) -> Self::Sums {
            cast(*from)
        }

        #[inline(always)]
        fn gather(mut sums: Self::Sums, dots: Self::Dots, multipliers: &Quads) -> Self::Sums {
            let multipliers: [int32x4_t; 4] = cast(*multipliers);
            for n in 0..4 {
                // SAFETY: NEON was detected; see `Ints`.
                sums[n] = unsafe { arch::vmlaq_s32(sums[n], dots[n], arch::vshrq_n_s32::<16>(multipliers[n])) };
            }
            sums
        }

        #[inline(always)]
        fn shrink([a, b, c, d]: Self::Sums) -> Self {
            // SAFETY: NEON was detected; see `Ints`.
            NeonDot(unsafe {
                [
                    arch::vqshrn_high_n_s32::<SHRUNK>(arch::vqshrn_n_s32::<SHRUNK>(a), b),
                    arch::vqshrn_high_n_s32::<SHRUNK>(arch::vqshrn_n_s32::<SHRUNK>(c), d),
                ]
            })
        }
    }
}
