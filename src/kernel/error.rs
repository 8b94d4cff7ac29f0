//! What can be wrong with a kernel, its points or a basis.

use crate::linalg::NoConvergence;

/// A kernel cannot be read or evaluated, or has no basis. Indices count from zero.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum KernelError {
    #[error("cannot read the kernel {text:?} at character {position}: expected {expected}")]
    Syntax { text: String, position: usize, expected: &'static str },
    #[error("the kernel's {name} is {value}; it must be {allowed}")]
    BadParameter { name: &'static str, value: f64, allowed: &'static str },
    #[error(
        "the entry in row {row}, column {column} of {what} is {value:e}, which is not finite or is too large to square"
    )]
    NotFinite { what: &'static str, row: usize, column: usize, value: f64 },
    #[error("the kernel's value is not finite; rescale the features")]
    Overflow,
    #[error("{what}: expected {expected}, found {found}")]
    Mismatch { what: &'static str, expected: usize, found: usize },
    #[error("item {key} is not among the {count} that the {holder} covers")]
    UnknownItem { key: usize, count: usize, holder: &'static str },
    #[error("the Gram matrix is not symmetric: ({row}, {column}) is {value}, its mirror {mirror}")]
    Asymmetric { row: usize, column: usize, value: f64, mirror: f64 },
    #[error(
        "the Gram matrix is not positive semidefinite: it has an eigenvalue of {eigenvalue:e} or less"
    )]
    Indefinite { eigenvalue: f64 },
    #[error("a basis needs at least one item")]
    NoItems,
    #[error("a {rows} × {columns} {what} is past the limit of {limit} entries")]
    TooLarge { what: &'static str, rows: usize, columns: usize, limit: usize },
    #[error(
        "an eigenbasis of {count} items is past the limit of {limit}; use the `auto` or `cholesky` basis"
    )]
    TooManyForEigenbasis { count: usize, limit: usize },
    #[error(
        "the identity kernel needs a dimension for each of the {count} items, past the limit of {limit}, and fewer would merge items; use a kernel on features alone"
    )]
    TruncatedIdentity { count: usize, limit: usize },
    #[error("the expansion belongs to another kind of basis")]
    ForeignExpansion,
    #[error(transparent)]
    Decomposition(#[from] NoConvergence),
}

impl KernelError {
    pub(crate) fn check_size(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Mismatch { what, expected, found }) }
    }

    pub(crate) fn check_entries(
        what: &'static str,
        (rows, columns): (usize, usize),
        limit: usize,
    ) -> Result<(), Self> {
        if rows.saturating_mul(columns) <= limit {
            return Ok(());
        }
        Err(Self::TooLarge { what, rows, columns, limit })
    }

    /// Accepts entries whose squares can still be summed.
    pub(crate) fn check_finite(
        what: &'static str,
        matrix: &nalgebra::DMatrix<f64>,
    ) -> Result<(), Self> {
        const LARGEST: f64 = 1e140;
        match matrix.as_slice().iter().position(|value| value.is_nan() || value.abs() > LARGEST) {
            None => Ok(()),
            Some(index) => {
                let (row, column) = matrix.vector_to_matrix_index(index);
                Err(Self::NotFinite { what, row, column, value: matrix[index] })
            }
        }
    }
}
