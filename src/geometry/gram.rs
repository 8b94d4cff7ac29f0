//! Metrics on the span of items that are known only by their inner products.

use nalgebra::{DMatrix, DVector};

use super::error::{check_finite, check_size, check_symmetric, check_vector};
use super::{GeometryError, InnerProduct, Spectrum, rounding_level};
use crate::linalg::{gram, product, view};

/// The Gram matrix `G = XᵀX` of `m` items, which are the columns of `X` and may be dependent.
///
/// Coefficients `a` (m × m) stand for the metric `XaXᵀ`, and coefficients `b` for the point `Xb`.
/// Eigenvalues within `4mε‖G‖` of zero count as zero.
#[derive(Debug, Clone)]
pub struct Gram {
    matrix: DMatrix<f64>,
    spectrum: Spectrum,
}

impl Gram {
    /// From `G`.
    ///
    /// # Errors
    /// `G` is not square, finite, symmetric and positive semidefinite.
    pub fn new(matrix: DMatrix<f64>) -> Result<Self, GeometryError> {
        Ok(Self { spectrum: Spectrum::semidefinite("the Gram matrix", &matrix)?, matrix })
    }

    /// The Gram matrix of the rows of `items`.
    ///
    /// # Errors
    /// An inner product is not finite.
    pub fn of_items(items: &DMatrix<f64>) -> Result<Self, GeometryError> {
        Self::new(gram(view(items).transpose()))
    }

    /// `G`.
    pub fn matrix(&self) -> &DMatrix<f64> {
        &self.matrix
    }

    /// `m`, the number of items.
    pub fn items(&self) -> usize {
        self.matrix.nrows()
    }

    /// The dimension of the items' span.
    pub fn rank(&self) -> usize {
        self.spectrum.values.len()
    }

    /// `G†`.
    pub fn pseudoinverse(&self) -> DMatrix<f64> {
        gram(view(&self.inverse_root()).transpose())
    }

    /// `UΛ^-½`, where `G = UΛUᵀ`.
    fn inverse_root(&self) -> DMatrix<f64> {
        self.spectrum.scaled_vectors(|value| value.sqrt().recip())
    }

    /// `Π = GG†`, the orthogonal projector onto the range of `G` (Lemma 15).
    pub fn range_projector(&self) -> DMatrix<f64> {
        gram(view(&self.spectrum.vectors).transpose())
    }

    /// Orthonormal coordinates `UΛ^½` of the items, as rows (m × rank).
    pub fn coordinates(&self) -> DMatrix<f64> {
        self.spectrum.scaled_vectors(f64::sqrt)
    }

    /// `α = C⁻¹Xᵀx`, where `G = CCᵀ`: the coordinates of `Px` in the Gram–Schmidt basis, from the
    /// inner products of `x` with the items (Proposition 7, Lemma 13).
    ///
    /// # Errors
    /// The items are dependent, or there is not one finite inner product for each.
    pub fn cholesky_coordinates(
        &self,
        inner_products: &DVector<f64>,
    ) -> Result<DVector<f64>, GeometryError> {
        check_vector(self.items(), inner_products.as_slice())?;
        Ok(self.definite()?.factor().solve_lower_triangular_unchecked(inner_products))
    }

    /// `G` with its lower Cholesky factor, if the items are independent.
    pub(super) fn definite(&self) -> Result<InnerProduct, GeometryError> {
        InnerProduct::new(&self.matrix)
            .map_err(|_| GeometryError::NotDefinite { what: "the Gram matrix" })
    }

    /// `GaG`, the metric `XaXᵀ` as a form in the coefficients of points (Lemma 8).
    ///
    /// # Errors
    /// `a` is not `m × m` finite numbers.
    pub fn form(&self, coefficients: &DMatrix<f64>) -> Result<DMatrix<f64>, GeometryError> {
        check_size("rows of coefficients", self.items(), coefficients.nrows())?;
        check_size("columns of coefficients", self.items(), coefficients.ncols())?;
        check_finite("the coefficients", coefficients.as_slice())?;
        Ok(congruence(coefficients, &self.matrix))
    }

    /// `a = G†LLᵀG†`, whose metric is semidefinite for every `L` with `m` rows (Lemma 10).
    ///
    /// Its [form](Self::form) is `ΠLLᵀΠ`.
    ///
    /// # Errors
    /// `L` has the wrong number of rows, or an entry that is not finite.
    pub fn coefficients(&self, factor: &DMatrix<f64>) -> Result<DMatrix<f64>, GeometryError> {
        check_size("rows of the factor", self.items(), factor.nrows())?;
        check_finite("the factor", factor.as_slice())?;
        Ok(gram(view(&product(view(factor).transpose(), view(&self.pseudoinverse())))))
    }

    /// The rank of `XaXᵀ` if it is positive semidefinite, and otherwise `None` (Corollary 9).
    ///
    /// The metric is positive definite on the span when this is [`rank`](Self::rank).
    ///
    /// # Errors
    /// `a` is not a finite symmetric `m × m` matrix.
    pub fn metric_rank(&self, coefficients: &DMatrix<f64>) -> Result<Option<usize>, GeometryError> {
        check_size("rows of coefficients", self.items(), coefficients.nrows())?;
        check_symmetric("the matrix of coefficients", coefficients)?;
        // UᵀaU has the signs of GaG without its conditioning. U errs by ε times G's condition.
        let spectrum = Spectrum::new(&congruence(coefficients, &self.spectrum.vectors))?;
        let condition = self.spectrum.values.map(|value| self.spectrum.norm() / value).amax();
        let noise = rounding_level(self.items()) * condition * coefficients.norm();
        Ok(spectrum.least_below(-noise).is_none().then(|| spectrum.above(noise).values.len()))
    }
}

/// `Tᵀ M T`.
fn congruence(matrix: &DMatrix<f64>, transform: &DMatrix<f64>) -> DMatrix<f64> {
    product(view(transform).transpose(), view(&product(view(matrix), view(transform))))
}
