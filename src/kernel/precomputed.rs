//! A Gram matrix that the user supplies.

use std::sync::Arc;

use nalgebra::DMatrix;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{KernelError, stored};
use crate::linalg::{cholesky, mirror_lower, symmetric_eigen, view};

/// Asymmetry or a negative eigenvalue within this share of the largest entry, times the number of
/// items for an eigenvalue, is taken for rounding.
pub(super) const GRAM_TOLERANCE: f64 = 1e-10;

/// A finite, symmetric, positive semidefinite matrix, indexed by the items' keys. Cheap to clone.
#[derive(Debug, Clone, PartialEq)]
pub struct Gram(Arc<DMatrix<f64>>);

impl Gram {
    /// Checks `matrix`, at the cost of one Cholesky factorisation.
    pub fn new(mut matrix: DMatrix<f64>) -> Result<Self, KernelError> {
        let size = matrix.nrows();
        KernelError::check_size("the columns of the Gram matrix", size, matrix.ncols())?;
        KernelError::check_finite("the Gram matrix", &matrix)?;
        let tolerance = GRAM_TOLERANCE * view(&matrix).norm_max();
        check_symmetric(&matrix, tolerance)?;
        mirror_lower(&mut matrix);
        let mut padded = matrix.clone();
        padded.set_diagonal(&matrix.diagonal().add_scalar(tolerance * size as f64));
        if tolerance > 0.0 && cholesky(padded).is_none() {
            let eigenvalue = symmetric_eigen(view(&matrix))?.values.min();
            return Err(KernelError::Indefinite { eigenvalue });
        }
        Ok(Self(Arc::new(matrix)))
    }

    /// For a symmetric matrix that a kernel gave.
    pub(crate) fn unchecked(matrix: DMatrix<f64>) -> Self {
        Self(Arc::new(matrix))
    }

    /// The matrix.
    pub fn matrix(&self) -> &DMatrix<f64> {
        &self.0
    }

    pub(super) fn check_keys(&self, keys: &[usize]) -> Result<(), KernelError> {
        let count = self.0.nrows();
        match keys.iter().find(|&&key| key >= count) {
            Some(&key) => Err(KernelError::UnknownItem { key, count, holder: "Gram matrix" }),
            None => Ok(()),
        }
    }
}

fn check_symmetric(matrix: &DMatrix<f64>, tolerance: f64) -> Result<(), KernelError> {
    for column in 0..matrix.ncols() {
        for row in column + 1..matrix.nrows() {
            let (value, mirror) = (matrix[(row, column)], matrix[(column, row)]);
            if (value - mirror).abs() > tolerance {
                return Err(KernelError::Asymmetric { row, column, value, mirror });
            }
        }
    }
    Ok(())
}

impl Serialize for Gram {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        stored::serialize(&self.0, to)
    }
}

impl<'de> Deserialize<'de> for Gram {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::new(stored::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}
