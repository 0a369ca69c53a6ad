//! The vector kernels, in the instruction set chosen at run time. Each handles one position. All widths are multiples
//! of [`LANES`], and matrices are row-major.
//!
//! A closure is compiled without its caller's instruction set unless it is inlined, so the kernels use plain loops
//! wherever they touch a vector.

#![allow(unsafe_code, reason = "the one place for vector instructions")]
#![allow(clippy::needless_range_loop, reason = "loops over a constant count are what keeps a tile in registers")]

/// Makes each generic kernel a method that runs it in the chosen instruction set.
macro_rules! dispatch {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        impl super::Kernels {$(
            #[inline]
            pub(crate) fn $name(self, $($argument: $type),*) $(-> $result)? {
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2,fma")]
                fn avx2($($argument: $type),*) $(-> $result)? {
                    self::$name::<super::vector::x86::Avx2>($($argument),*)
                }
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2,fma,avx512f,avx512bw")]
                fn avx512($($argument: $type),*) $(-> $result)? {
                    self::$name::<super::vector::x86::Avx512>($($argument),*)
                }
                #[cfg(target_arch = "aarch64")]
                #[target_feature(enable = "neon")]
                #[inline(never)]
                fn neon($($argument: $type),*) $(-> $result)? {
                    self::$name::<super::vector::arm::Neon>($($argument),*)
                }
                #[cfg(target_feature = "simd128")]
                #[inline(never)]
                fn simd128($($argument: $type),*) $(-> $result)? {
                    self::$name::<super::vector::wasm::Simd128<false>>($($argument),*)
                }
                #[cfg(target_feature = "simd128")]
                #[target_feature(enable = "relaxed-simd")]
                #[inline(never)]
                fn relaxed_simd($($argument: $type),*) $(-> $result)? {
                    self::$name::<super::vector::wasm::Simd128<true>>($($argument),*)
                }
                #[inline(never)]
                fn portable($($argument: $type),*) $(-> $result)? {
                    self::$name::<super::vector::Portable>($($argument),*)
                }
                match self.0 {
                    super::Set::Portable => portable($($argument),*),
                    // SAFETY: only `Kernels::available` makes this value, after detecting the instructions.
                    #[cfg(target_arch = "x86_64")]
                    super::Set::Avx2 => unsafe { avx2($($argument),*) },
                    // SAFETY: only `Kernels::available` makes this value, after detecting the instructions.
                    #[cfg(target_arch = "x86_64")]
                    super::Set::Avx512 => unsafe { avx512($($argument),*) },
                    // SAFETY: only `Kernels::available` makes this value, after detecting the instructions.
                    #[cfg(target_arch = "aarch64")]
                    super::Set::Neon => unsafe { neon($($argument),*) },
                    #[cfg(target_feature = "simd128")]
                    super::Set::Simd128 => simd128($($argument),*),
                    #[cfg(target_feature = "simd128")]
                    super::Set::RelaxedSimd => relaxed_simd($($argument),*),
                }
            }
        )*}
    };
}

#[cfg(any(feature = "learn", test))]
mod adam;
pub mod integer;
mod logits;
mod matrices;
#[cfg(test)]
mod tests;
mod tower;
mod vector;

#[cfg(any(feature = "learn", test))]
pub use adam::AdamStep;
#[cfg(any(feature = "learn", test))]
pub use logits::PolicyGradients;
pub use logits::{Policy, PolicyEntry, READERS};
pub use matrices::Left;
pub use tower::{Board, Neighbours, POOLS, TAPS};

pub const LANES: usize = 16;

/// An instruction set that this machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernels(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_feature = "simd128")]
    RelaxedSimd,
}

/// WebAssembly cannot detect instructions, and refuses a whole module for one that it lacks. So those of relaxed SIMD are
/// only in functions named `relaxed_simd`, which the host blanks if it must, and else the host says that they are there.
static HAS_RELAXED_SIMD: std::sync::OnceLock<()> = std::sync::OnceLock::new();

impl Kernels {
    /// For a host of WebAssembly, before any network runs.
    pub fn allow_relaxed_simd() {
        HAS_RELAXED_SIMD.get_or_init(|| ());
    }

    /// The portable kernels first, and the fastest last.
    pub fn available() -> Vec<Kernels> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            let wide = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
            return [Set::Portable, Set::Avx2].into_iter().chain(wide.then_some(Set::Avx512)).map(Kernels).collect();
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            return vec![Kernels(Set::Portable), Kernels(Set::Neon)];
        }
        #[cfg(target_feature = "simd128")]
        if HAS_RELAXED_SIMD.get().is_some() {
            return [Set::Portable, Set::Simd128, Set::RelaxedSimd].map(Kernels).into();
        }
        vec![
            Kernels(Set::Portable),
            #[cfg(target_feature = "simd128")]
            Kernels(Set::Simd128),
        ]
    }

    pub fn best() -> Kernels {
        static BEST: std::sync::OnceLock<Kernels> = std::sync::OnceLock::new();
        *BEST.get_or_init(|| Kernels::available().pop().unwrap_or(Kernels(Set::Portable)))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Set::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "AVX-512",
            #[cfg(target_arch = "aarch64")]
            Set::Neon => "NEON",
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => "SIMD128",
            #[cfg(target_feature = "simd128")]
            Set::RelaxedSimd => "relaxed SIMD",
        }
    }
}
