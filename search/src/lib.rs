//! Tree searches and solvers. This crate knows no game and no network: it sees a [`tavola_env::Position`], and asks an
//! [`Evaluator`] what it is worth.
//!
//! ```
//! use tavola_search::{Budget, Uct};
//!
//! let record = tavola_env::Record::parse("hex:size=2 a1 b1")?;
//! let mut rng = tavola_env::Rng::with_seed(1);
//! let best = Uct::new().search(record.end(), Budget::Sims(100), &mut rng, &|| false).best;
//! assert_eq!(record.end().token(best), "a2");
//! # Ok::<(), tavola_env::InputError>(())
//! ```

mod evaluator;
mod gumbel;
mod proof;
mod puct;
mod result;
mod solve;
#[cfg(test)]
mod testing;
mod uct;

pub use evaluator::{Evaluations, Evaluator, Leaf};
pub use gumbel::{Gumbel, GumbelSettings};
pub use puct::{Puct, PuctSettings};
pub use result::{Budget, Move, SearchResult, Stop};
pub use solve::{Method, Solution, Solver, SolverBudget, solve_late};
pub use uct::Uct;
