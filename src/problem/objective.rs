//! The problem, and the value of a model on it.

use std::sync::{Arc, OnceLock};

use faer::Accum;
use nalgebra::DMatrix;

use super::{ComparisonSet, Factor, Loss, Penalty, ProblemError, Row};
use crate::linalg::{
    column, for_each_chunk, multiply, owned, squared_distance, vectorised, view, view_mut,
};

/// Coordinates, comparisons, a loss and penalties. Cloning shares the data.
#[derive(Debug, Clone)]
pub struct Problem {
    points: Arc<DMatrix<f64>>,
    comparisons: Arc<ComparisonSet>,
    euclidean_margins: Arc<OnceLock<Vec<f64>>>,
    loss: Loss,
    penalty: Penalty,
}

impl Problem {
    /// Poses the problem for items whose orthonormal coordinates are the rows of `coordinates`.
    ///
    /// # Errors
    /// There is not one row for each item, a coordinate is not finite, a penalty is negative, or a
    /// base is combined with users.
    pub fn new(
        coordinates: &DMatrix<f64>,
        comparisons: impl Into<Arc<ComparisonSet>>,
        loss: Loss,
        penalty: Penalty,
    ) -> Result<Self, ProblemError> {
        let comparisons = comparisons.into();
        ProblemError::check_size("rows of coordinates", comparisons.items(), coordinates.nrows())?;
        ProblemError::check_finite("the coordinates", coordinates)?;
        let points = Arc::new(owned(view(coordinates).transpose()));
        Self { points, comparisons, euclidean_margins: Arc::default(), loss, penalty }
            .with_penalty(penalty)
    }

    /// The same problem with other penalties.
    ///
    /// # Errors
    /// A penalty is negative, or a base is combined with users.
    pub fn with_penalty(&self, penalty: Penalty) -> Result<Self, ProblemError> {
        penalty.check(self.comparisons.users())?;
        Ok(Self { penalty, ..self.clone() })
    }

    /// The same coordinates with other comparisons among the same nodes.
    pub(crate) fn with_comparisons(&self, comparisons: Arc<ComparisonSet>) -> Self {
        Self { comparisons, euclidean_margins: Arc::default(), ..self.clone() }
    }

    /// The problem in `A` alone, with the ideal points fixed at the given rows (users × r).
    ///
    /// It has no [`free_users`](Self::free_users), so its factors have no users' rows.
    ///
    /// # Errors
    /// The shape is wrong, or an entry is not finite.
    pub fn at_ideal_points(&self, ideal_points: &DMatrix<f64>) -> Result<Self, ProblemError> {
        let (items, users) = (self.comparisons.items(), self.comparisons.users());
        ProblemError::check_size("ideal points", users, ideal_points.nrows())?;
        ProblemError::check_size(
            "coordinates of an ideal point",
            self.dimension(),
            ideal_points.ncols(),
        )?;
        ProblemError::check_finite("the ideal points", ideal_points)?;
        let mut points = DMatrix::clone(&self.points).resize_horizontally(items + users, 0.0);
        points.columns_mut(items, users).tr_copy_from(ideal_points);
        Ok(Self { points: Arc::new(points), ..self.clone() })
    }

    /// One column for each node that has coordinates: the items, then any fixed ideal points.
    pub fn points(&self) -> &DMatrix<f64> {
        &self.points
    }

    /// `r`, the number of coordinates.
    pub fn dimension(&self) -> usize {
        self.points.nrows()
    }

    /// The number of ideal points to be learned.
    pub fn free_users(&self) -> usize {
        self.comparisons.nodes() - self.points.ncols()
    }

    /// The comparisons.
    pub fn comparisons(&self) -> &ComparisonSet {
        &self.comparisons
    }

    /// The loss.
    pub fn loss(&self) -> Loss {
        self.loss
    }

    /// The penalties.
    pub fn penalty(&self) -> Penalty {
        self.penalty
    }

    /// Whether scaling can repair any multipliers into a bound: `γ + η > 0`, and `λ > 0` with users.
    pub fn is_certifiable(&self) -> bool {
        let Penalty { trace, frobenius, ideal, .. } = self.penalty;
        trace + frobenius > 0.0 && (ideal > 0.0 || self.free_users() == 0)
    }

    /// The constant `oᵢ` that the base `ρI` adds to each margin.
    pub fn offsets(&self) -> Vec<f64> {
        let base = self.penalty.base;
        if base == 0.0 {
            return vec![0.0; self.comparisons.rows().len()];
        }
        let margins = self
            .euclidean_margins
            .get_or_init(|| margins_of(self.comparisons.rows(), &self.points));
        margins.iter().map(|margin| base * margin).collect()
    }

    /// Where `factor` puts each node, as columns (rank × nodes).
    ///
    /// # Errors
    /// The factor has the wrong number of coordinates or users.
    pub fn positions(&self, factor: &Factor) -> Result<DMatrix<f64>, ProblemError> {
        ProblemError::check_size("rows of the factor", self.dimension(), factor.map().nrows())?;
        ProblemError::check_size("users in the factor", self.free_users(), factor.users().nrows())?;
        let mut positions = DMatrix::zeros(factor.rank(), self.comparisons.nodes());
        let (placed, mut free) = view_mut(&mut positions).split_at_col_mut(self.points.ncols());
        multiply(placed, Accum::Replace, view(factor.map()).transpose(), view(&self.points));
        free.copy_from(view(factor.users()).transpose());
        Ok(positions)
    }

    /// The margin of each of [`ComparisonSet::rows`], with its offset.
    ///
    /// # Errors
    /// The factor has the wrong number of coordinates or users.
    pub fn margins(&self, factor: &Factor) -> Result<Vec<f64>, ProblemError> {
        Ok(self.margins_at(&self.positions(factor)?))
    }

    fn margins_at(&self, positions: &DMatrix<f64>) -> Vec<f64> {
        let mut margins = margins_of(self.comparisons.rows(), positions);
        if self.penalty.base > 0.0 {
            margins.iter_mut().zip(self.offsets()).for_each(|(margin, offset)| *margin += offset);
        }
        margins
    }

    /// The mean loss plus the penalties, computed from the factor and the data alone.
    ///
    /// # Errors
    /// The factor has the wrong shape, or the value overflows.
    pub fn objective(&self, factor: &Factor) -> Result<f64, ProblemError> {
        self.objective_at(factor.map(), &self.positions(factor)?)
    }

    /// The objective of `A = map · mapᵀ`, which puts the nodes at `positions`.
    pub(crate) fn objective_at(
        &self,
        map: &DMatrix<f64>,
        positions: &DMatrix<f64>,
    ) -> Result<f64, ProblemError> {
        let margins = self.margins_at(positions);
        let Penalty { trace, frobenius, ideal, .. } = self.penalty;
        let value = self.loss.mean(&margins, self.comparisons.weights())
            + trace * map.norm_squared()
            + frobenius / 2.0 * crate::linalg::gram(view(map)).norm_squared()
            + ideal * positions.columns_range(self.comparisons.items()..).norm_squared();
        let finite = value.is_finite() && margins.iter().all(|margin| margin.is_finite());
        if finite { Ok(value) } else { Err(ProblemError::Overflow) }
    }
}

/// Each row's margin under Euclidean distance between the columns of `positions`.
pub(crate) fn margins_of(rows: &[Row], positions: &DMatrix<f64>) -> Vec<f64> {
    let mut margins = vec![0.0; rows.len()];
    for_each_chunk(&mut margins, 1, 8 * (8 + positions.nrows()), |first, margins| {
        vectorised(
            #[inline(always)]
            || {
                for (margin, row) in margins.iter_mut().zip(&rows[first..]) {
                    let at = |node: u32| column(positions, node as usize);
                    *margin = squared_distance(at(row.far[0]), at(row.far[1]))
                        - squared_distance(at(row.near[0]), at(row.near[1]));
                }
            },
        );
    });
    margins
}
