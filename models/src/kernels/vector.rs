//! Sixteen floats at once, in each instruction set. Every kernel is written once, over this trait.

use super::LANES;

pub type Lanes = [f32; LANES];

/// The types that need special instructions are private to the kernels, and are named only inside functions that
/// enable those instructions, which [`super::Kernels`] calls only after detecting them.
pub trait Vector: Copy {
    /// Whether there are registers for sixteen of these at once.
    const ROOMY: bool;
    fn load(from: &Lanes) -> Self;
    fn splat(value: f32) -> Self;
    fn lanes(self) -> Lanes;
    fn add(self, other: Self) -> Self;
    /// `self + a * b`
    fn add_product(self, a: Self, b: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn sum(self) -> f32;

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self::splat(0.0).add_product(self, other)
    }
}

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
            3 => $kernel::<$vector>(3, $($argument),*),
            4 => $kernel::<$vector>(4, $($argument),*),
            width => $kernel::<$vector>(width, $($argument),*),
        }
    };
}
pub(super) use with_width;

/// Plain Rust. The compiler vectorises it, but never fuses a product with a sum.
#[derive(Clone, Copy)]
pub struct Portable(Lanes);

impl Portable {
    #[inline(always)]
    fn zip(mut self, other: Portable, combine: impl Fn(f32, f32) -> f32) -> Portable {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl Vector for Portable {
    const ROOMY: bool = false;

    #[inline(always)]
    fn load(from: &Lanes) -> Self {
        Portable(*from)
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Portable([value; LANES])
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        self.0
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    #[inline(always)]
    fn add_product(self, a: Self, b: Self) -> Self {
        self.add(a.zip(b, |a, b| a * b))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        let quarter = |lane: usize| (self.0[lane] + self.0[lane + 8]) + (self.0[lane + 4] + self.0[lane + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::x86_64 as arch;

    use bytemuck::cast;

    use super::{Lanes, Vector};

    #[derive(Clone, Copy)]
    pub struct Avx2([arch::__m256; 2]);

    impl Vector for Avx2 {
        const ROOMY: bool = false;

        #[inline(always)]
        fn load(from: &Lanes) -> Self {
            Avx2(cast(*from))
        }

        #[inline(always)]
        fn splat(value: f32) -> Self {
            // SAFETY: AVX2 was detected; see `Vector`.
            Avx2([unsafe { arch::_mm256_set1_ps(value) }; 2])
        }

        #[inline(always)]
        fn lanes(self) -> Lanes {
            cast(self.0)
        }

        #[inline(always)]
        fn add(self, Avx2(b): Self) -> Self {
            // SAFETY: AVX2 was detected; see `Vector`.
            unsafe { Avx2([arch::_mm256_add_ps(self.0[0], b[0]), arch::_mm256_add_ps(self.0[1], b[1])]) }
        }

        #[inline(always)]
        fn add_product(self, Avx2(a): Self, Avx2(b): Self) -> Self {
            // SAFETY: FMA was detected; see `Vector`.
            unsafe {
                Avx2([arch::_mm256_fmadd_ps(a[0], b[0], self.0[0]), arch::_mm256_fmadd_ps(a[1], b[1], self.0[1])])
            }
        }

        #[inline(always)]
        fn max(self, Avx2(b): Self) -> Self {
            // SAFETY: AVX2 was detected; see `Vector`.
            unsafe { Avx2([arch::_mm256_max_ps(self.0[0], b[0]), arch::_mm256_max_ps(self.0[1], b[1])]) }
        }

        #[inline(always)]
        fn sum(self) -> f32 {
            // SAFETY: AVX2 was detected; see `Vector`.
            unsafe {
                let eight = arch::_mm256_add_ps(self.0[0], self.0[1]);
                let four =
                    arch::_mm_add_ps(arch::_mm256_castps256_ps128(eight), arch::_mm256_extractf128_ps::<1>(eight));
                let two = arch::_mm_add_ps(four, arch::_mm_movehl_ps(four, four));
                arch::_mm_cvtss_f32(arch::_mm_add_ss(two, arch::_mm_movehdup_ps(two)))
            }
        }
    }

    #[derive(Clone, Copy)]
    pub struct Avx512(arch::__m512);

    impl Vector for Avx512 {
        const ROOMY: bool = true;

        #[inline(always)]
        fn load(from: &Lanes) -> Self {
            // SAFETY: AVX-512F was detected (see `Vector`), and `from` is sixteen floats.
            Avx512(unsafe { arch::_mm512_loadu_ps(from.as_ptr()) })
        }

        #[inline(always)]
        fn splat(value: f32) -> Self {
            // SAFETY: AVX-512F was detected; see `Vector`.
            Avx512(unsafe { arch::_mm512_set1_ps(value) })
        }

        #[inline(always)]
        fn lanes(self) -> Lanes {
            // SAFETY: both types are sixteen floats, and any bits are valid in either.
            unsafe { std::mem::transmute::<arch::__m512, Lanes>(self.0) }
        }

        #[inline(always)]
        fn add(self, other: Self) -> Self {
            // SAFETY: AVX-512F was detected; see `Vector`.
            Avx512(unsafe { arch::_mm512_add_ps(self.0, other.0) })
        }

        #[inline(always)]
        fn add_product(self, a: Self, b: Self) -> Self {
            // SAFETY: AVX-512F was detected; see `Vector`.
            Avx512(unsafe { arch::_mm512_fmadd_ps(a.0, b.0, self.0) })
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            // SAFETY: AVX-512F was detected; see `Vector`.
            Avx512(unsafe { arch::_mm512_max_ps(self.0, other.0) })
        }

        #[inline(always)]
        fn sum(self) -> f32 {
            // SAFETY: AVX-512F was detected; see `Vector`.
            unsafe { arch::_mm512_reduce_add_ps(self.0) }
        }
    }
}

#[cfg(target_arch = "aarch64")]
pub mod arm {
    use std::arch::aarch64 as arch;

    use super::{Lanes, Vector};

    #[derive(Clone, Copy)]
    pub struct Neon([arch::float32x4_t; 4]);

    impl Vector for Neon {
        const ROOMY: bool = false;

        #[inline(always)]
        fn load(from: &Lanes) -> Self {
            // SAFETY: both types are sixteen floats, and any bits are valid in either.
            Neon(unsafe { std::mem::transmute::<Lanes, [arch::float32x4_t; 4]>(*from) })
        }

        #[inline(always)]
        fn splat(value: f32) -> Self {
            // SAFETY: NEON was detected; see `Vector`.
            Neon([unsafe { arch::vdupq_n_f32(value) }; 4])
        }

        #[inline(always)]
        fn lanes(self) -> Lanes {
            // SAFETY: both types are sixteen floats, and any bits are valid in either.
            unsafe { std::mem::transmute::<[arch::float32x4_t; 4], Lanes>(self.0) }
        }

        #[inline(always)]
        fn add(mut self, Neon(b): Self) -> Self {
            for n in 0..4 {
                // SAFETY: NEON was detected; see `Vector`.
                self.0[n] = unsafe { arch::vaddq_f32(self.0[n], b[n]) };
            }
            self
        }

        #[inline(always)]
        fn add_product(mut self, Neon(a): Self, Neon(b): Self) -> Self {
            for n in 0..4 {
                // SAFETY: NEON was detected; see `Vector`.
                self.0[n] = unsafe { arch::vfmaq_f32(self.0[n], a[n], b[n]) };
            }
            self
        }

        /// As in the other sets, a lane that is NaN gives way to the other's. `vmaxq_f32` would keep it.
        #[inline(always)]
        fn max(mut self, Neon(b): Self) -> Self {
            for n in 0..4 {
                // SAFETY: NEON was detected; see `Vector`.
                self.0[n] = unsafe { arch::vmaxnmq_f32(self.0[n], b[n]) };
            }
            self
        }

        #[inline(always)]
        fn sum(self) -> f32 {
            let [a, b, c, d] = self.0;
            // SAFETY: NEON was detected; see `Vector`.
            unsafe { arch::vaddvq_f32(arch::vaddq_f32(arch::vaddq_f32(a, c), arch::vaddq_f32(b, d))) }
        }
    }
}

#[cfg(target_feature = "simd128")]
pub mod wasm {
    use std::arch::wasm32::{self as arch, v128};

    use bytemuck::cast;

    use super::{Lanes, Vector};

    #[derive(Clone, Copy)]
    pub struct Simd128<const RELAXED: bool>([v128; 4]);

    impl<const RELAXED: bool> Vector for Simd128<RELAXED> {
        const ROOMY: bool = false;

        #[inline(always)]
        fn load(from: &Lanes) -> Self {
            Simd128(cast(*from))
        }

        #[inline(always)]
        fn splat(value: f32) -> Self {
            Simd128([arch::f32x4_splat(value); 4])
        }

        #[inline(always)]
        fn lanes(self) -> Lanes {
            cast(self.0)
        }

        #[inline(always)]
        fn add(self, Simd128(b): Self) -> Self {
            Simd128(std::array::from_fn(|n| arch::f32x4_add(self.0[n], b[n])))
        }

        #[inline(always)]
        fn add_product(mut self, Simd128(a): Self, Simd128(b): Self) -> Self {
            for n in 0..4 {
                self.0[n] = match RELAXED {
                    true => arch::f32x4_relaxed_madd(a[n], b[n], self.0[n]),
                    false => arch::f32x4_add(self.0[n], arch::f32x4_mul(a[n], b[n])),
                };
            }
            self
        }

        /// `f32x4_pmax` is faster, but the compiler makes a relaxed instruction of it in every function.
        #[inline(always)]
        fn max(self, Simd128(b): Self) -> Self {
            Simd128(std::array::from_fn(|n| arch::f32x4_max(self.0[n], b[n])))
        }

        #[inline(always)]
        fn sum(self) -> f32 {
            let [a, b, c, d] = self.0;
            let four: [f32; 4] = cast(arch::f32x4_add(arch::f32x4_add(a, c), arch::f32x4_add(b, d)));
            (four[0] + four[2]) + (four[1] + four[3])
        }
    }
}
