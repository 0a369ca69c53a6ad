//! Networks: their shape, their files, fast inference on our own kernels and, with the feature `learn`, training on
//! burn. This crate knows a game only by its [`tavola_env::Encoding`].
//!
//! ```
//! use std::sync::Arc;
//! use tavola_models::{Inference, Model};
//! use tavola_search::{Budget, Puct, PuctSettings};
//!
//! let rules = tavola_env::Rules::parse("hex:size=5")?;
//! let network = Inference::new(Arc::new(Model::untrained(&rules, 1)));
//! let mut search = Puct::new(PuctSettings::default());
//! let result = search.search(&rules.start(), &mut [network], Budget::Sims(32), &|| false);
//! assert_eq!(result.policy.len(), 25);
//! # Ok::<(), tavola_env::InputError>(())
//! ```

mod architecture;
mod cache;
mod file;
mod floats;
mod inference;
mod kernels;
#[cfg(feature = "learn")]
pub mod learn;
mod model;
mod network;
mod onnx;
mod patterns;
mod quantised;
mod zoo;

pub use architecture::Architecture;
pub use file::Precision;
pub use inference::{Inference, Prediction};
pub use kernels::Kernels;
pub use model::{Card, Model};
pub use quantised::Quantised;
pub use zoo::ZooNetwork;
