//! Semidefinite metrics: distances, margins, restriction and `A`-orthogonal projection.

use nalgebra::{DMatrix, DVector};

use super::error::{check_finite, check_size, check_vector};
use super::{GeometryError, Spectrum, Subspace, rounding_level};
use crate::linalg::{gram, product, svd, view};

/// The form `⟨x, y⟩_A = xᵀAy` for a positive semidefinite `A`, which is what the solvers learn.
///
/// It is kept as a factor `A = LLᵀ`, so no rounding can make a squared distance negative.
#[derive(Debug, Clone)]
pub struct SemiInnerProduct {
    factor: DMatrix<f64>,
}

impl SemiInnerProduct {
    /// From `A`. Eigenvalues within `4dε‖A‖` of zero count as zero.
    ///
    /// # Errors
    /// `A` is not square, finite, symmetric and positive semidefinite.
    pub fn new(matrix: &DMatrix<f64>) -> Result<Self, GeometryError> {
        Ok(Self { factor: Spectrum::semidefinite("the metric", matrix)?.scaled_vectors(f64::sqrt) })
    }

    /// `A = LLᵀ`, for any `L` with `d` rows.
    ///
    /// # Errors
    /// An entry is not finite.
    pub fn from_factor(factor: DMatrix<f64>) -> Result<Self, GeometryError> {
        check_finite("the factor", factor.as_slice())?;
        Ok(Self { factor })
    }

    /// `d`.
    pub fn dimension(&self) -> usize {
        self.factor.nrows()
    }

    /// An `L` with `A = LLᵀ`.
    pub fn factor(&self) -> &DMatrix<f64> {
        &self.factor
    }

    /// `A`.
    pub fn matrix(&self) -> DMatrix<f64> {
        gram(view(&self.factor).transpose())
    }

    /// The range of `A`, which is that of `L` (Lemma 14). Its dimension is the rank.
    ///
    /// # Errors
    /// The singular value routine fails.
    pub fn range(&self) -> Result<Subspace, GeometryError> {
        Subspace::span(&self.factor.transpose())
    }

    /// `Lᵀx`: Euclidean geometry among these images is `A`'s among the points.
    fn image(&self, point: &DVector<f64>) -> Result<DVector<f64>, GeometryError> {
        check_vector(self.dimension(), point.as_slice())?;
        Ok(self.factor.tr_mul(point))
    }

    /// `xᵀAy` (Proposition 1).
    ///
    /// # Errors
    /// A vector is not `d` finite numbers.
    pub fn inner(&self, x: &DVector<f64>, y: &DVector<f64>) -> Result<f64, GeometryError> {
        Ok(self.image(x)?.dot(&self.image(y)?))
    }

    /// `‖x‖²_A`.
    ///
    /// # Errors
    /// `x` is not `d` finite numbers.
    pub fn squared_norm(&self, x: &DVector<f64>) -> Result<f64, GeometryError> {
        Ok(self.image(x)?.norm_squared())
    }

    /// `‖x − y‖²_A`.
    ///
    /// # Errors
    /// A vector is not `d` finite numbers.
    pub fn squared_distance(
        &self,
        x: &DVector<f64>,
        y: &DVector<f64>,
    ) -> Result<f64, GeometryError> {
        check_size("entries of a vector", x.len(), y.len())?;
        self.squared_norm(&(x - y))
    }

    /// `‖anchor − far‖²_A − ‖anchor − near‖²_A`, positive when `near` is the nearer.
    ///
    /// For a preference, the anchor is the ideal point and `near` is the winner.
    ///
    /// # Errors
    /// A vector is not `d` finite numbers.
    pub fn margin(
        &self,
        anchor: &DVector<f64>,
        near: &DVector<f64>,
        far: &DVector<f64>,
    ) -> Result<f64, GeometryError> {
        Ok(self.squared_distance(anchor, far)? - self.squared_distance(anchor, near)?)
    }

    /// `B = QᵀAQ`, the operator `PA|V` in the subspace's coordinates (Theorem 3).
    ///
    /// On the whole space this is a change of basis (Lemma 2).
    ///
    /// # Errors
    /// The subspace lies in a space of another dimension.
    pub fn restrict(&self, subspace: &Subspace) -> Result<Self, GeometryError> {
        check_size("ambient dimension", self.dimension(), subspace.ambient_dimension())?;
        Ok(Self { factor: product(view(subspace.basis()).transpose(), view(&self.factor)) })
    }

    /// Whether `A` agrees with `B` on the subspace, to within `tolerance · tr A` in each entry
    /// (Definition 3).
    ///
    /// # Errors
    /// The three dimensions disagree.
    pub fn extends(
        &self,
        restricted: &Self,
        subspace: &Subspace,
        tolerance: f64,
    ) -> Result<bool, GeometryError> {
        check_size("dimension of the subspace", restricted.dimension(), subspace.dimension())?;
        let difference = self.restrict(subspace)?.matrix() - restricted.matrix();
        Ok(difference.amax() <= tolerance * self.factor.norm_squared())
    }

    /// `QB†QᵀAu`, the shortest of the points of `V` nearest `u` in this metric.
    ///
    /// As an anchor it gives any two points of `V` the margin that `u` does (Proposition 4).
    ///
    /// # Errors
    /// The dimensions disagree, or an entry is not finite.
    pub fn project(
        &self,
        subspace: &Subspace,
        point: &DVector<f64>,
    ) -> Result<DVector<f64>, GeometryError> {
        // B inherits A's rounding, so it is against A that an eigenvalue of B is small.
        let noise = rounding_level(self.dimension()).sqrt() * self.factor.norm();
        self.project_above(noise, subspace, point)
    }

    /// Solves `min ‖LᵀQw − Lᵀu‖` by the singular values of `QᵀL` above `cutoff`. Forming `B` would
    /// square the condition number.
    pub(super) fn project_above(
        &self,
        cutoff: f64,
        subspace: &Subspace,
        point: &DVector<f64>,
    ) -> Result<DVector<f64>, GeometryError> {
        let parts = svd(view(&self.restrict(subspace)?.factor))?;
        let along = parts.right.tr_mul(&self.image(point)?);
        let solve = |entry: f64, value: f64| if value > cutoff { entry / value } else { 0.0 };
        subspace.point(&(parts.left * along.zip_map(&parts.values, solve)))
    }
}
