//! Why a solver could not run.

use super::Solver;
use crate::linalg::NoConvergence;
use crate::problem::ProblemError;

/// A solver refused a problem or broke down. Stopping short is a [`Status`](super::Status) instead.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum SolveError {
    #[error("{name} is {value}; it must be {requirement}")]
    BadSetting { name: &'static str, value: f64, requirement: &'static str },
    #[error(
        "the {solver} solver needs trace + frobenius > 0, and ideal > 0 with users; clarabel does not"
    )]
    NeedsPenalty { solver: Solver },
    #[error(
        "{dimension} coordinates and {rows} comparisons need at least {gigabytes:.1} GB in Clarabel, past its limit of {limit} GB; use the low-rank solver"
    )]
    TooLargeForClarabel { dimension: usize, rows: usize, gigabytes: f64, limit: f64 },
    #[error("Clarabel refused the program: {reason}")]
    Clarabel { reason: String },
    #[error(transparent)]
    Problem(#[from] ProblemError),
    #[error(transparent)]
    Decomposition(#[from] NoConvergence),
}
