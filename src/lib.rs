//! Metric and preference learning from comparisons, solved to a proven optimum.

mod linalg;

pub mod kernel;

pub mod data;

pub mod problem;

pub mod solve;

pub use nalgebra;
