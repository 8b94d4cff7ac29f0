//! Metric and preference learning from comparisons, solved to a proven optimum.

#[cfg(feature = "lapack-adapter")]
mod lapack;
mod linalg;

pub mod kernel;

pub mod data;

pub mod problem;

pub mod solve;

pub use nalgebra;
