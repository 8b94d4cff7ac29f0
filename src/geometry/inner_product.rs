//! Positive definite metrics, and their extension from a subspace to the whole space.

use nalgebra::{DMatrix, DVector};

use super::error::{check_finite, check_size, check_symmetric};
use super::{GeometryError, SemiInnerProduct, Subspace, rounding_level};
use crate::linalg::{cholesky, product, svd, view};

/// A Mahalanobis inner product `xᵀAy`, with `A` positive definite by construction.
///
/// It dereferences to a [`SemiInnerProduct`], which has the distances and margins.
#[derive(Debug, Clone)]
pub struct InnerProduct(SemiInnerProduct);

impl std::ops::Deref for InnerProduct {
    type Target = SemiInnerProduct;

    fn deref(&self) -> &SemiInnerProduct {
        &self.0
    }
}

impl From<InnerProduct> for SemiInnerProduct {
    fn from(definite: InnerProduct) -> Self {
        definite.0
    }
}

impl InnerProduct {
    /// From `A`, whose rows and columns may differ in scale by any amount.
    ///
    /// # Errors
    /// `A` is not square, finite and symmetric, or rounding could account for its definiteness.
    pub fn new(matrix: &DMatrix<f64>) -> Result<Self, GeometryError> {
        let what = "the metric";
        check_symmetric(what, matrix)?;
        // Cholesky alone accepts some singular matrices, on a pivot that is all rounding error.
        let mut shrunk = matrix.clone();
        shrunk.set_diagonal(&(matrix.diagonal() * (1.0 - rounding_level(matrix.len()))));
        let factor = cholesky(shrunk).and_then(|_| cholesky(matrix.clone()));
        SemiInnerProduct::from_factor(factor.ok_or(GeometryError::NotDefinite { what })?).map(Self)
    }

    /// `B = QᵀAQ`, the only inner product on the subspace that `A` extends (Theorem 3).
    ///
    /// # Errors
    /// The subspace lies in a space of another dimension.
    pub fn restrict(&self, subspace: &Subspace) -> Result<Self, GeometryError> {
        self.0.restrict(subspace).map(Self)
    }

    /// `B ⊕ I = QBQᵀ + I − P`, which is Euclidean outside the subspace (Lemma 12).
    ///
    /// # Errors
    /// The subspace does not have this inner product's dimension.
    pub fn extend(&self, subspace: &Subspace) -> Result<Self, GeometryError> {
        check_size("dimension of the subspace", self.dimension(), subspace.dimension())?;
        let inside = product(view(subspace.basis()), view(self.factor()));
        Self::from_blocks(inside, subspace.complement()?.basis())
    }

    /// The extension `[[B, C], [Cᵀ, S + CᵀB⁻¹C]]`, in the bases of the subspace and of its
    /// [complement](Subspace::complement).
    ///
    /// Every positive definite extension has this form, for one cross block `C` and one Schur
    /// complement `S`.
    ///
    /// # Errors
    /// `C` is not `dim V × dim V⊥` finite numbers, or `B` or `S` has the wrong dimension.
    pub fn extend_with(
        &self,
        subspace: &Subspace,
        cross: &DMatrix<f64>,
        schur_complement: &Self,
    ) -> Result<Self, GeometryError> {
        let outside = subspace.complement()?;
        check_size("dimension of the subspace", self.dimension(), subspace.dimension())?;
        check_size("rows of the cross block", subspace.dimension(), cross.nrows())?;
        check_size("columns of the cross block", outside.dimension(), cross.ncols())?;
        check_size("dimension outside", outside.dimension(), schur_complement.dimension())?;
        check_finite("the cross block", cross.as_slice())?;
        // With B = UΣ²Uᵀ and N the complement's basis, the factor is [QUΣ + NCᵀUΣ⁻¹, N√S].
        let parts = svd(view(self.factor()))?;
        let mut inside = product(view(subspace.basis()), view(&parts.left));
        let leaning = product(view(cross).transpose(), view(&parts.left));
        let leaning = product(view(outside.basis()), view(&leaning));
        for (index, &value) in parts.values.iter().enumerate() {
            inside.column_mut(index).axpy(value.recip(), &leaning.column(index), value);
        }
        Self::from_blocks(inside, &product(view(outside.basis()), view(schur_complement.factor())))
    }

    /// The inner product whose factor is `[left, right]`.
    fn from_blocks(left: DMatrix<f64>, right: &DMatrix<f64>) -> Result<Self, GeometryError> {
        let split = left.ncols();
        let mut factor = left.resize_horizontally(split + right.ncols(), 0.0);
        factor.columns_mut(split, right.ncols()).copy_from(right);
        SemiInnerProduct::from_factor(factor).map(Self)
    }

    /// `QB⁻¹QᵀAu`, the `A`-orthogonal projection of `u` onto the subspace.
    ///
    /// As an anchor it gives any two points of `V` the margin that `u` does (Proposition 4), and
    /// its norm is no larger (Theorem 5).
    ///
    /// # Errors
    /// The dimensions disagree, or an entry is not finite.
    pub fn project(
        &self,
        subspace: &Subspace,
        point: &DVector<f64>,
    ) -> Result<DVector<f64>, GeometryError> {
        self.0.project_above(0.0, subspace, point)
    }
}
