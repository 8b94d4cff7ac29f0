//! Solvers for a [`Problem`](crate::problem::Problem). Each returns a certified [`Solution`].

mod control;
mod error;
mod solution;

pub use control::{Control, Observer, Step};
pub use error::SolveError;
pub use solution::{Solution, Solver, Status};
