//! What can be wrong with a problem, a model of it, or its multipliers.

use crate::linalg::NoConvergence;

/// A problem cannot be posed, or an answer does not fit it. Indices count from zero.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ProblemError {
    #[error("there are no comparisons with a positive weight")]
    NoComparisons,
    #[error("comparison {comparison} names {role} {index}, but there are only {count}")]
    UnknownIndex { comparison: usize, role: &'static str, index: usize, count: usize },
    #[error("comparison {comparison} compares an item or a pair with itself")]
    SelfComparison { comparison: usize },
    #[error("comparison {comparison} has the weight {weight}; a weight is finite and not negative")]
    BadWeight { comparison: usize, weight: f64 },
    #[error("{count} {what} are past the limit of {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("the {name} setting is {value}; it must be finite and not negative")]
    BadPenalty { name: &'static str, value: f64 },
    #[error("the base ρ = {base} applies only to triplets and quadruplets, not with preferences")]
    BaseWithUsers { base: f64 },
    #[error("{what}: expected {expected}, found {found}")]
    Mismatch { what: &'static str, expected: usize, found: usize },
    #[error(
        "the entry in row {row}, column {column} of {what} is {value:e}, which is not finite or is too large to square"
    )]
    NotFinite { what: &'static str, row: usize, column: usize, value: f64 },
    #[error("the metric is not positive semidefinite: it has the eigenvalue {eigenvalue:e}")]
    IndefiniteMetric { eigenvalue: f64 },
    #[error("multiplier {index} is {value}, outside the range that the loss admits")]
    BadMultiplier { index: usize, value: f64 },
    #[error("the objective overflows; rescale the features")]
    Overflow,
    #[error(
        "the lower bound {bound} exceeds the objective {objective}, which is a fault in the certificate"
    )]
    BoundAboveObjective { bound: f64, objective: f64 },
    #[error(transparent)]
    Decomposition(#[from] NoConvergence),
}

impl ProblemError {
    pub(crate) fn check_size(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Mismatch { what, expected, found }) }
    }

    /// Accepts entries whose fourth powers can still be summed.
    pub(crate) fn check_finite(
        what: &'static str,
        matrix: &nalgebra::DMatrix<f64>,
    ) -> Result<(), Self> {
        const LARGEST: f64 = 1e70;
        match matrix.as_slice().iter().position(|value| value.is_nan() || value.abs() > LARGEST) {
            None => Ok(()),
            Some(index) => {
                let (row, column) = matrix.vector_to_matrix_index(index);
                Err(Self::NotFinite { what, row, column, value: matrix[index] })
            }
        }
    }
}
