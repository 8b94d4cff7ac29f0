//! A metric and ideal points, as one factor.

use nalgebra::{DMatrix, DVector};

use super::ProblemError;
use crate::geometry::Spectrum;
use crate::linalg::{gram, product, svd, view};

/// The factor `L` of `[[A, AU], [UᵀA, UᵀAU]] = L Lᵀ`.
///
/// An item with coordinates `z` sits at `L_Aᵀ z`, and a user at their row of `L_U`, in one
/// Euclidean space whose dimension is the rank. The columns of `L_A` are orthogonal, longest first
/// and never zero, so every user's position is that of a real ideal point.
#[derive(Debug, Clone, PartialEq)]
pub struct Factor {
    map: DMatrix<f64>,
    users: DMatrix<f64>,
}

impl Factor {
    /// From `L_A` (r × k) and `L_U` (users × k), rotated to the principal axes of `A`.
    ///
    /// # Errors
    /// The two have different numbers of columns, or an entry is not finite.
    pub fn new(map: DMatrix<f64>, users: DMatrix<f64>) -> Result<Self, ProblemError> {
        ProblemError::check_size("columns of the users' factor", map.ncols(), users.ncols())?;
        ProblemError::check_finite("the factor", &map)?;
        ProblemError::check_finite("the users' factor", &users)?;
        let parts = svd(view(&map))?;
        let noise = parts.values.iter().next().map_or(0.0, |largest| largest * f64::EPSILON);
        let rank = parts.values.iter().take_while(|&&value| value > noise).count();
        // Rotating the rows, unlike U·Σ, keeps each one's relative accuracy whatever its scale.
        let axes = view(&parts.right).subcols(0, rank);
        Ok(Self { map: product(view(&map), axes), users: product(view(&users), axes) })
    }

    /// `A = 0`, in `dimension` coordinates.
    pub fn zero(dimension: usize, users: usize) -> Self {
        Self { map: DMatrix::zeros(dimension, 0), users: DMatrix::zeros(users, 0) }
    }

    /// From any `B` with `A = B Bᵀ` (r × k), and the ideal points as rows (users × r).
    ///
    /// # Errors
    /// The shapes disagree, or an entry is not finite.
    pub fn from_map(map: DMatrix<f64>, ideal_points: &DMatrix<f64>) -> Result<Self, ProblemError> {
        ProblemError::check_size(
            "coordinates of an ideal point",
            map.nrows(),
            ideal_points.ncols(),
        )?;
        ProblemError::check_finite("the ideal points", ideal_points)?;
        let users = product(view(ideal_points), view(&map));
        Self::new(map, users)
    }

    /// From `A` (r × r; its symmetric part counts), and the ideal points as rows (users × r).
    ///
    /// Negative eigenvalues within 10⁻⁶ of the largest are taken for rounding, which covers a
    /// metric stored in single precision.
    ///
    /// # Errors
    /// The shapes disagree, an entry is not finite, or `A` is clearly indefinite.
    pub fn from_metric(
        metric: &DMatrix<f64>,
        ideal_points: &DMatrix<f64>,
    ) -> Result<Self, ProblemError> {
        const ROUNDING: f64 = 1e-6;
        ProblemError::check_size("columns of the metric", metric.nrows(), metric.ncols())?;
        ProblemError::check_finite("the metric", metric)?;
        let spectrum = Spectrum::new(&((metric + metric.transpose()) / 2.0))?;
        let largest = spectrum.norm();
        if let Some(eigenvalue) = spectrum.least_below(-ROUNDING * largest) {
            return Err(ProblemError::IndefiniteMetric { eigenvalue });
        }
        let map = spectrum.above(f64::EPSILON * largest).scaled_vectors(f64::sqrt);
        Self::from_map(map, ideal_points)
    }

    /// The same metric with the users at other positions (users × rank).
    pub(crate) fn with_users(&self, users: DMatrix<f64>) -> Self {
        Self { map: self.map.clone(), users }
    }

    /// `L_A` (r × rank), with `A = L_A L_Aᵀ`.
    pub fn map(&self) -> &DMatrix<f64> {
        &self.map
    }

    /// `L_U` (users × rank): row `k` is `L_Aᵀ uₖ`.
    pub fn users(&self) -> &DMatrix<f64> {
        &self.users
    }

    /// The rank of `A`.
    pub fn rank(&self) -> usize {
        self.map.ncols()
    }

    /// `A` (r × r).
    pub fn metric(&self) -> DMatrix<f64> {
        gram(view(&self.map).transpose())
    }

    /// The positive eigenvalues of `A`, largest first.
    pub fn spectrum(&self) -> DVector<f64> {
        DVector::from_iterator(self.rank(), self.map.column_iter().map(|axis| axis.norm_squared()))
    }

    /// The ideal points of least norm, `uₖ = A†(A uₖ)`, as rows (users × r).
    pub fn ideal_points(&self) -> DMatrix<f64> {
        let mut scaled = self.users.clone();
        for (mut column, &eigenvalue) in scaled.column_iter_mut().zip(&self.spectrum()) {
            column /= eigenvalue;
        }
        product(view(&scaled), view(&self.map).transpose())
    }
}
