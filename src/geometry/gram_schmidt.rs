//! Gram–Schmidt by determinants, as an oracle for small sizes.

use nalgebra::{DMatrix, DVector};

use super::error::{check_finite, check_size, check_vector};
use super::{GeometryError, Gram};

/// The orthonormal basis of independent items `x₁ … xₘ`, by the formula of Theorem 17.
///
/// With `Dᵢ` the leading minors of `G` and `D₀ = 1`, basis vector `i` is the leading `i × i`
/// determinant with its last row replaced by `x₁ … xᵢ`, over `√(Dᵢ₋₁Dᵢ)`. It shares no arithmetic
/// with [`Gram::cholesky_coordinates`], so each checks the other.
#[derive(Debug, Clone, PartialEq)]
pub struct GramSchmidt {
    minors: Vec<f64>,
    /// Row `i` holds the weight of each item in basis vector `i`.
    weights: DMatrix<f64>,
}

impl GramSchmidt {
    /// The formula costs `m⁵`, and its minors soon underflow.
    pub const MAX_ITEMS: usize = 12;

    /// Expands each determinant along its last row.
    ///
    /// # Errors
    /// There are too many items, they are dependent, or a minor underflows or overflows.
    pub fn new(gram: &Gram) -> Result<Self, GeometryError> {
        let count = gram.items();
        if count > Self::MAX_ITEMS {
            return Err(GeometryError::TooManyItems { count, limit: Self::MAX_ITEMS });
        }
        gram.definite()?;
        let corner = |rows, columns| gram.matrix().view((0, 0), (rows, columns)).into_owned();
        let minors: Vec<f64> = (0..=count).map(|size| corner(size, size).determinant()).collect();
        check_finite("the leading minors", &minors)?;
        let mut weights = DMatrix::zeros(count, count);
        for row in 0..count {
            let scale = minors[row].sqrt() * minors[row + 1].sqrt();
            for item in 0..=row {
                let sign = if (row + item) % 2 == 0 { 1.0 } else { -1.0 };
                let cofactor = sign * corner(row, row + 1).remove_column(item).determinant();
                weights[(row, item)] = cofactor / scale;
            }
        }
        check_finite("the cofactors over the leading minors", weights.as_slice())?;
        Ok(Self { minors, weights })
    }

    /// `D₀ … Dₘ`.
    pub fn minors(&self) -> &[f64] {
        &self.minors
    }

    /// The basis as columns (d × m), given the items as rows (m × d).
    ///
    /// # Errors
    /// There is not one finite row for each item.
    pub fn basis(&self, items: &DMatrix<f64>) -> Result<DMatrix<f64>, GeometryError> {
        check_size("rows of items", self.weights.ncols(), items.nrows())?;
        check_finite("the items", items.as_slice())?;
        Ok((&self.weights * items).transpose())
    }

    /// The coordinates of `Px`, from the inner products of `x` with the items (Lemma 13).
    ///
    /// # Errors
    /// There is not one finite inner product for each item.
    pub fn coordinates(
        &self,
        inner_products: &DVector<f64>,
    ) -> Result<DVector<f64>, GeometryError> {
        check_vector(self.weights.ncols(), inner_products.as_slice())?;
        Ok(&self.weights * inner_products)
    }
}
