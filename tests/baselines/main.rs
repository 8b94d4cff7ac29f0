//! The gradient baseline, the free-score bound, and the tools that measure against the optimum.

mod adam;
mod audit;
#[cfg(feature = "cli")]
mod commands;
mod compare;
mod free_score;
mod support;
