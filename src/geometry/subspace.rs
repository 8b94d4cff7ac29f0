//! Subspaces, and the ordinary orthogonal projection onto them.

use nalgebra::{DMatrix, DVector};

use super::error::{check_finite, check_vector};
use super::{GeometryError, Spectrum, rounding_level};
use crate::linalg::{gram, svd, view};

/// A subspace `V` of `ℝᵈ`, with an orthonormal basis `Q` that fixes its coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct Subspace {
    basis: DMatrix<f64>,
}

impl Subspace {
    /// The span of the rows of `items`, which may be dependent.
    ///
    /// # Errors
    /// An entry is not finite.
    pub fn span(items: &DMatrix<f64>) -> Result<Self, GeometryError> {
        check_finite("the items", items.as_slice())?;
        let parts = svd(view(items))?;
        let noise = rounding_level(items.nrows().max(items.ncols())) * parts.values.amax();
        let rank = parts.values.iter().take_while(|&&value| value > noise).count();
        Ok(Self { basis: parts.right.resize_horizontally(rank, 0.0) })
    }

    /// The subspace whose basis is the columns of `basis`.
    ///
    /// # Errors
    /// An entry is not finite, or `QᵀQ` is not within 10⁻⁸ of the identity.
    pub fn from_orthonormal(basis: DMatrix<f64>) -> Result<Self, GeometryError> {
        const TOLERANCE: f64 = 1e-8;
        check_finite("the basis", basis.as_slice())?;
        let defect = (gram(view(&basis)) - DMatrix::identity(basis.ncols(), basis.ncols())).amax();
        if defect <= TOLERANCE {
            Ok(Self { basis })
        } else {
            Err(GeometryError::NotOrthonormal { defect })
        }
    }

    /// `Q` (d × dim V).
    pub fn basis(&self) -> &DMatrix<f64> {
        &self.basis
    }

    /// `dim V`.
    pub fn dimension(&self) -> usize {
        self.basis.ncols()
    }

    /// `d`.
    pub fn ambient_dimension(&self) -> usize {
        self.basis.nrows()
    }

    /// `P = QQᵀ`.
    pub fn projector(&self) -> DMatrix<f64> {
        gram(view(&self.basis).transpose())
    }

    /// `V⊥`.
    ///
    /// # Errors
    /// The eigenvalue routine fails.
    pub fn complement(&self) -> Result<Self, GeometryError> {
        let size = self.ambient_dimension();
        let spectrum = Spectrum::new(&(DMatrix::identity(size, size) - self.projector()))?;
        // A projector's eigenvalues are zeros and ones.
        Ok(Self { basis: spectrum.above(0.5).vectors })
    }

    /// `Qᵀx`, the coordinates of the point of `V` nearest `x`.
    ///
    /// # Errors
    /// `point` is not `d` finite numbers.
    pub fn coordinates(&self, point: &DVector<f64>) -> Result<DVector<f64>, GeometryError> {
        check_vector(self.ambient_dimension(), point.as_slice())?;
        Ok(self.basis.tr_mul(point))
    }

    /// `Qw`, the point with the coordinates `w`.
    ///
    /// # Errors
    /// `coordinates` is not `dim V` finite numbers.
    pub fn point(&self, coordinates: &DVector<f64>) -> Result<DVector<f64>, GeometryError> {
        check_vector(self.dimension(), coordinates.as_slice())?;
        Ok(&self.basis * coordinates)
    }

    /// `Px`, the point of `V` nearest `x` in Euclidean distance.
    ///
    /// # Errors
    /// `point` is not `d` finite numbers.
    pub fn project(&self, point: &DVector<f64>) -> Result<DVector<f64>, GeometryError> {
        self.point(&self.coordinates(point)?)
    }
}
