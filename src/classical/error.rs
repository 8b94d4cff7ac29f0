//! Why a classical problem has no answer.

use crate::data::DataError;
use crate::kernel::KernelError;
use crate::linalg::NoConvergence;
use crate::solve::SolveError;

/// A regression or interpolation cannot be posed, or has no solution. Indices count from zero.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ClassicalError {
    #[error("there are no {what} with a positive weight")]
    Empty { what: &'static str },
    #[error("{name} is {value}; it must be {requirement}")]
    BadSetting { name: &'static str, value: f64, requirement: &'static str },
    #[error("the {what} in row {row} is {value}; it must be {requirement}")]
    BadEntry { what: &'static str, row: usize, value: f64, requirement: &'static str },
    #[error("row {row} names {what} {index}, but there are only {count}")]
    UnknownIndex { row: usize, what: &'static str, index: usize, count: usize },
    #[error("comparison {row} compares an item with itself")]
    SelfComparison { row: usize },
    #[error("{count} {what} are past the limit of {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error(
        "the kernel {kernel} has no exact derivatives of order {order}; use rbf, a polynomial, or matern with a smoothness above {order}"
    )]
    TooRough { kernel: String, order: usize },
    #[error(
        "the kernel {kernel} tells items apart by key, which bare coordinates lack; build the observations from `Points`"
    )]
    NeedsKeys { kernel: String },
    #[error("the kernel {kernel} needs features, and the items have none")]
    NeedsFeatures { kernel: String },
    #[error(
        "observation {row} is {target}, but the others imply {implied}: the data is contradictory, or the kernel too smooth to follow it"
    )]
    Contradiction { row: usize, target: f64, implied: f64 },
    #[error(
        "the penalty {penalty:e} is lost in rounding, or the kernel is not positive semidefinite; raise the penalty, or interpolate"
    )]
    Singular { penalty: f64 },
    #[error(
        "no finite scores fit best, because some contests can be predicted with certainty (as when an item never lost or never won); use a positive ridge"
    )]
    Separated,
    #[error(transparent)]
    Kernel(#[from] KernelError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Solve(#[from] SolveError),
    #[error(transparent)]
    Decomposition(#[from] NoConvergence),
}

impl ClassicalError {
    pub(super) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self::TooMany { what, count, limit }) }
    }

    pub(super) fn check_index(
        row: usize,
        what: &'static str,
        index: usize,
        count: usize,
    ) -> Result<(), Self> {
        if index < count { Ok(()) } else { Err(Self::UnknownIndex { row, what, index, count }) }
    }

    pub(super) fn check_positive(name: &'static str, value: f64) -> Result<(), Self> {
        if value.is_finite() && value > 0.0 {
            return Ok(());
        }
        Err(Self::BadSetting { name, value, requirement: "finite and positive" })
    }

    /// Accepts a number whose square can still be summed.
    pub(super) fn check_finite(what: &'static str, row: usize, value: f64) -> Result<(), Self> {
        if value.abs() <= 1e100 {
            return Ok(());
        }
        Err(Self::BadEntry { what, row, value, requirement: "at most 1e100 in size" })
    }

    pub(super) fn check_weight(row: usize, value: f64) -> Result<(), Self> {
        if value < 0.0 {
            return Err(Self::BadEntry { what: "weight", row, value, requirement: "at least 0" });
        }
        Self::check_finite("weight", row, value)
    }
}
