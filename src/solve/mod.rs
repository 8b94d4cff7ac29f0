//! Solvers for a [`Problem`](crate::problem::Problem). Each returns a certified [`Solution`].

mod adam;
mod control;
mod error;
mod solution;

pub use adam::{Adam, AdamForm, adam};
pub use control::{Control, Observer, Step};
pub use error::SolveError;
pub use solution::{Solution, Solver, Status};
