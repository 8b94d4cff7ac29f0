//! Solvers for a [`Problem`](crate::problem::Problem). Each returns a certified [`Solution`].

mod adam;
mod control;
mod error;
mod low_rank;
mod solution;

pub use adam::{Adam, AdamForm, adam};
pub use control::{Control, Observer, Step};
pub use error::SolveError;
pub use low_rank::{low_rank, low_rank_from};
pub use solution::{Solution, Solver, Status};
