//! Tree searches and solvers. This crate knows no game and no network: it sees a [`tavola_env::Position`], and asks an
//! [`Evaluator`] what it is worth.

mod advice;
mod evaluator;
mod gumbel;
mod solve;
mod uct;

pub use advice::{Advice, Budget};
pub use evaluator::Evaluator;
pub use gumbel::{Gumbel, GumbelSettings};
pub use solve::{Method, Solution, Solver, SolverBudget};
pub use uct::Uct;
