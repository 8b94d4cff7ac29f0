//! Solvers for a [`Problem`](crate::problem::Problem). Each returns a certified [`Solution`].

mod adam;
mod alternating;
mod auto;
pub(crate) mod conic;
mod control;
mod error;
mod incumbent;
mod low_rank;
mod solution;

pub use adam::{Adam, AdamForm, adam};
pub use alternating::{Alternating, alternating, ideal_point_step, metric_step};
pub use auto::auto;
pub use conic::{clarabel, clarabel_fits};
pub use control::{Control, Observer, Step};
pub use error::SolveError;
pub(crate) use low_rank::Path;
pub use low_rank::{low_rank, low_rank_from};
pub use solution::{Solution, Solver, Status};
