//! The vector kernels, in the instruction set chosen at run time. Each handles one position. All widths are multiples
//! of [`LANES`], and matrices are row-major.
//!
//! A closure is compiled without its caller's instruction set unless it is inlined, so the kernels use plain loops
//! wherever they touch a vector.

#![allow(unsafe_code, reason = "the one place for vector instructions")]
#![allow(clippy::needless_range_loop, reason = "loops over a constant count are what keeps a tile in registers")]

#[cfg(feature = "learn")]
mod backward;
mod forward;
mod vector;

use tavola_env::{Action, Feature};

use crate::patterns::{Coder, SHAPES};
#[cfg(feature = "learn")]
pub use backward::{AdamStep, PolicyGradients};

pub const LANES: usize = 16;
pub const TAPS: usize = 9;
/// Stands for a neighbour off the board, or for the cell of a step that has none.
pub const NO_CELL: u16 = u16::MAX;

/// A cell that a step touches, and the query that reads it.
#[derive(Clone, Copy)]
pub struct Touch {
    pub query: u16,
    pub cell: u16,
}

pub type Reading = [Touch; 2];

/// What the cells' embeddings are looked up by.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub features: &'a [Feature],
    /// Empty in a network without patterns.
    pub codes: &'a [[u16; SHAPES]],
    pub places: &'a [(u16, u16)],
    pub cells: usize,
}

/// An action's logit is `dense · key`, plus `query · cell` for each cell that it touches.
#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub dense: &'a [f32],
    pub keys: &'a [f32],
    pub queries: &'a [f32],
    pub cells: &'a [f32],
    pub channels: usize,
    pub readings: &'a [Reading],
}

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
}

impl Kernels {
    /// The portable kernels first, and the fastest last.
    pub fn available() -> Vec<Kernels> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            let wide = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
            return [Set::Portable, Set::Avx2].into_iter().chain(wide.then_some(Set::Avx512)).map(Kernels).collect();
        }
        vec![Kernels(Set::Portable)]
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
        }
    }
}

/// Makes each generic kernel of `$module` a method that runs it in the chosen instruction set.
macro_rules! dispatch {
    ($module:ident: $(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        impl Kernels {$(
            #[inline]
            pub(crate) fn $name(self, $($argument: $type),*) $(-> $result)? {
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2,fma")]
                fn avx2($($argument: $type),*) $(-> $result)? {
                    $module::$name::<vector::x86::Avx2>($($argument),*)
                }
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2,fma,avx512f,avx512bw")]
                fn avx512($($argument: $type),*) $(-> $result)? {
                    $module::$name::<vector::x86::Avx512>($($argument),*)
                }
                #[inline(never)]
                fn portable($($argument: $type),*) $(-> $result)? {
                    $module::$name::<vector::Portable>($($argument),*)
                }
                match self.0 {
                    Set::Portable => portable($($argument),*),
                    // SAFETY: only `Kernels::available` makes this value, after detecting the instructions.
                    #[cfg(target_arch = "x86_64")]
                    Set::Avx2 => unsafe { avx2($($argument),*) },
                    // SAFETY: only `Kernels::available` makes this value, after detecting the instructions.
                    #[cfg(target_arch = "x86_64")]
                    Set::Avx512 => unsafe { avx512($($argument),*) },
                }
            }
        )*}
    };
}

dispatch! { forward:
    fn add_rows(table: &[f32], rows: &[Feature], sum: &mut [f32]);
    fn encode(coder: &mut Coder, features: &[Feature], planes: usize, codes: &mut Vec<[u16; SHAPES]>);
    fn embed_cells(table: &[f32], board: Board, cells: &mut [f32]);
    fn convolve(weights: &[f32], neighbours: &[[u16; TAPS]], input: &[f32], output: &mut [f32]);
    fn pool(weights: &[f32], cells: &[f32], scale: f32, pooled: &mut [f32]);
    fn logits(policy: Policy, legal: &[Action], logits: &mut [f32]);
}

#[cfg(feature = "learn")]
dispatch! { backward:
    fn add_rows_back(table: &mut [f32], rows: &[Feature], sum: &[f32]);
    fn embed_cells_back(table: &mut [f32], board: Board, cells: &[f32]);
    fn convolve_back_to_input(mirrored: &[f32], neighbours: &[[u16; TAPS]], sums: &[f32], input: &mut [f32]);
    fn convolve_back_to_weights(weights: &mut [f32], neighbours: &[[u16; TAPS]], input: &[f32], sums: &[f32]);
    fn pool_back(weights: &[f32], cells: &[f32], pooled: &[f32], to_weights: &mut [f32], to_cells: &mut [f32]);
    fn logits_back(policy: Policy, legal: &[Action], logits: &[f32], gradients: PolicyGradients);
    fn gate(gradient: &[f32], output: &[f32], floor: Option<&[f32]>, gated: &mut [f32]);
    fn exponentiate(numbers: &mut [f32]);
    fn adam(step: AdamStep, gradient: &[f32], state: [&mut [f32]; 4]);
}
