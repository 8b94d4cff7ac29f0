//! Metric and preference learning from comparisons, solved to a proven optimum.
//!
//! Start with [`Learner`], which fits a [`Model`] to a [`Dataset`] and chooses whatever settings are
//! left unset. To call a solver on coordinates of your own, see [`problem`] and [`solve`].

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

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
