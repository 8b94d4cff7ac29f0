//! The sign, rank and root of a symmetric matrix, up to rounding.

use nalgebra::{DMatrix, DVector};

use super::error::check_symmetric;
use super::{GeometryError, rounding_level};
use crate::linalg::{Eigen, NoConvergence, symmetric_eigen, view};

/// Eigenvalues `Λ`, largest first, and their vectors `U` as columns.
#[derive(Debug, Clone)]
pub(crate) struct Spectrum {
    pub values: DVector<f64>,
    pub vectors: DMatrix<f64>,
}

impl Spectrum {
    /// Decomposes a symmetric matrix, of which only the lower triangle counts.
    pub fn new(matrix: &DMatrix<f64>) -> Result<Self, NoConvergence> {
        let Eigen { values, vectors } = symmetric_eigen(view(matrix))?;
        Ok(Self { values, vectors })
    }

    /// The eigenpairs that are not rounding error, of a matrix that must be semidefinite.
    pub(super) fn semidefinite(
        what: &'static str,
        matrix: &DMatrix<f64>,
    ) -> Result<Self, GeometryError> {
        check_symmetric(what, matrix)?;
        let spectrum = Self::new(matrix)?;
        let noise = rounding_level(matrix.nrows()) * spectrum.norm();
        match spectrum.least_below(-noise) {
            Some(eigenvalue) => Err(GeometryError::Indefinite { what, eigenvalue }),
            None => Ok(spectrum.above(noise)),
        }
    }

    /// The largest eigenvalue in size.
    pub fn norm(&self) -> f64 {
        self.values.amax()
    }

    /// The least eigenvalue, if it is below `floor`.
    pub fn least_below(&self, floor: f64) -> Option<f64> {
        self.values.as_slice().last().copied().filter(|&value| value < floor)
    }

    /// Only the eigenpairs whose value exceeds `cutoff`.
    pub fn above(self, cutoff: f64) -> Self {
        let rank = self.values.iter().take_while(|&&value| value > cutoff).count();
        Self {
            values: self.values.resize_vertically(rank, 0.0),
            vectors: self.vectors.resize_horizontally(rank, 0.0),
        }
    }

    /// `U f(Λ)`. With the square root, this is a factor of the matrix.
    pub fn scaled_vectors(&self, function: impl Fn(f64) -> f64) -> DMatrix<f64> {
        let mut scaled = self.vectors.clone();
        for (mut column, &value) in scaled.column_iter_mut().zip(&self.values) {
            column *= function(value);
        }
        scaled
    }
}
