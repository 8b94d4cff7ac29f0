//! The estimator that users call, and what is built on repeated fits.

mod estimator;
pub mod tune;

pub use estimator::{Folds, KernelChoice, Learner};
