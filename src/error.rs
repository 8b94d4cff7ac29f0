//! The error of every operation that spans modules.

use crate::classical::ClassicalError;
use crate::data::DataError;
use crate::kernel::KernelError;
use crate::learn::AuditError;
use crate::learn::SplitError;
use crate::linalg::NoConvergence;
use crate::model::ModelError;
use crate::problem::ProblemError;
use crate::solve::SolveError;

/// Any module's error, with its own message.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Items, comparisons or their files are at fault.
    #[error(transparent)]
    Data(#[from] DataError),
    /// A kernel or its basis is at fault.
    #[error(transparent)]
    Kernel(#[from] KernelError),
    /// The problem cannot be posed.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// A solver refused the problem or broke down.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// A model cannot answer, be read, or be verified.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A model trained elsewhere does not fit the data, or its owner's figures.
    #[error(transparent)]
    Audit(#[from] AuditError),
    /// A regression or interpolation has no answer.
    #[error(transparent)]
    Classical(#[from] ClassicalError),
    /// A train/test split is at fault.
    #[error(transparent)]
    Split(#[from] SplitError),
    /// A picture of the report cannot be drawn.
    #[cfg(feature = "report")]
    #[error(transparent)]
    Report(#[from] crate::report::ReportError),
    /// A matrix decomposition failed.
    #[error(transparent)]
    Decomposition(#[from] NoConvergence),
}

/// A result whose error is an [`Error`] unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;
