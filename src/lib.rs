//! Metric and preference learning from comparisons, solved to a proven optimum.

#[cfg(feature = "lapack-adapter")]
mod lapack;
mod linalg;

pub mod geometry;

pub mod kernel;

pub mod data;

pub mod problem;

pub mod solve;

pub mod classical;

pub mod model;

pub mod learn;

#[cfg(feature = "report")]
pub mod report;

mod error;

pub use data::{Comparison, Dataset, Items};
pub use error::{Error, Result};
pub use kernel::Kernel;
pub use learn::Learner;
pub use model::Model;
pub use nalgebra;
pub use problem::{Loss, Penalty};
pub use solve::{Control, Solver, Status};
