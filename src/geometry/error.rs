//! Why a matrix does not define the object that was asked for.

use nalgebra::DMatrix;

use super::rounding_level;
use crate::linalg::NoConvergence;

/// A matrix or a vector breaks a hypothesis. Indices count from zero.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum GeometryError {
    #[error("{what}: expected {expected}, found {found}")]
    Mismatch { what: &'static str, expected: usize, found: usize },
    #[error("entry {index} of {what}, counting down the columns, is {value}; it must be finite")]
    NotFinite { what: &'static str, index: usize, value: f64 },
    #[error("{what} is not symmetric: entries ({row}, {column}) and ({column}, {row}) differ")]
    NotSymmetric { what: &'static str, row: usize, column: usize },
    #[error("{what} is not positive semidefinite: it has the eigenvalue {eigenvalue:e}")]
    Indefinite { what: &'static str, eigenvalue: f64 },
    #[error("{what} is not positive definite")]
    NotDefinite { what: &'static str },
    #[error("the basis Q is not orthonormal: an entry of QᵀQ − I is {defect:e} in size")]
    NotOrthonormal { defect: f64 },
    #[error("the determinant form takes at most {limit} items, not {count}; use a Cholesky factor")]
    TooManyItems { count: usize, limit: usize },
    #[error(transparent)]
    Decomposition(#[from] NoConvergence),
}

type Checked = Result<(), GeometryError>;

pub(super) fn check_size(what: &'static str, expected: usize, found: usize) -> Checked {
    if expected == found { Ok(()) } else { Err(GeometryError::Mismatch { what, expected, found }) }
}

pub(super) fn check_finite(what: &'static str, entries: &[f64]) -> Checked {
    match entries.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(GeometryError::NotFinite { what, index, value: entries[index] }),
        None => Ok(()),
    }
}

pub(super) fn check_vector(dimension: usize, entries: &[f64]) -> Checked {
    check_size("entries of a vector", dimension, entries.len())?;
    check_finite("a vector", entries)
}

/// Square, finite, and symmetric to rounding.
pub(super) fn check_symmetric(what: &'static str, matrix: &DMatrix<f64>) -> Checked {
    check_size("columns of a square matrix", matrix.nrows(), matrix.ncols())?;
    check_finite(what, matrix.as_slice())?;
    let noise = rounding_level(matrix.nrows()) * matrix.amax();
    let skew = matrix - matrix.transpose();
    match skew.iter().position(|difference| difference.abs() > noise) {
        Some(index) => {
            let (row, column) = matrix.vector_to_matrix_index(index);
            Err(GeometryError::NotSymmetric { what, row, column })
        }
        None => Ok(()),
    }
}
