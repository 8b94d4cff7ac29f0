//! The bound for one user's preferences under the hinge, which needs no penalty.
//!
//! Give each item a free score `sᵢ` in place of its squared distance to the ideal point. No model
//! does better than the best scores. For any `0 ≤ μᵢ ≤ wᵢ` that enter and leave each item equally,
//! `Σ wᵢ max(0, 1 − tᵢ) ≥ Σ μᵢ (1 − tᵢ) = Σ μᵢ`, because the scores cancel. The largest such
//! circulation is found in integers, so that they cancel exactly.

use nalgebra::{DMatrix, DVector};

use super::circulation::Circulation;
use super::{Factor, Loss, Problem, ProblemError};
use crate::linalg::{product, pseudo_inverse, view};

/// The best that a free score for each item can do, whatever the kernel.
///
/// This is the optimum itself when `γ = η = 0` and the items are linearly independent, as distinct
/// items are under an uncentred Gaussian kernel. Otherwise it is a lower bound, and may be weak.
#[derive(Debug, Clone, PartialEq)]
pub struct FreeScores {
    /// No model has a smaller objective.
    pub lower_bound: f64,
    /// One best score for each item: lower is preferred, and the least is zero.
    ///
    /// An item that the comparisons leave free sits in the middle of its range.
    pub scores: Vec<f64>,
}

impl FreeScores {
    /// `None` unless the loss is the hinge and every comparison is a preference of the same user.
    pub fn new(problem: &Problem) -> Option<Self> {
        /// Weights sum to one, and are rounded down to whole multiples of this.
        const UNIT: f64 = 1.0 / (1_u64 << 61) as f64;
        let set = problem.comparisons();
        let user = set.rows().first()?.near[0];
        let one_user =
            user as usize >= set.items() && set.rows().iter().all(|row| row.near[0] == user);
        if problem.loss() != Loss::Hinge || !one_user {
            return None;
        }
        let edges = set.rows().iter().zip(set.weights()).map(|(row, weight)| {
            (row.near[1] as usize, row.far[1] as usize, (weight / UNIT) as i64)
        });
        let circulation = Circulation::largest(set.items(), edges);
        let mut scores = circulation.central_potentials();
        let least = scores.iter().copied().fold(f64::INFINITY, f64::min);
        scores.iter_mut().for_each(|score| *score -= least);
        // The conversion may round up, by less than one step.
        let lower_bound = (circulation.total() as f64).next_down().max(0.0) * UNIT;
        Some(Self { lower_bound, scores })
    }

    /// A model that puts item `i` at `√sᵢ` along an axis of its own, as nearly as the items allow.
    ///
    /// With independent items it attains the bound, with `u = 0`. Certify it to find out.
    ///
    /// # Errors
    /// `problem` has another number of items, or its coordinates overflow.
    pub fn factor(&self, problem: &Problem) -> Result<Factor, ProblemError> {
        let items = problem.comparisons().items();
        ProblemError::check_size("free scores", items, self.scores.len())?;
        let coordinates = view(problem.points()).subcols(0, items).transpose();
        let radii = DVector::from_column_slice(&self.scores).map(f64::sqrt);
        let mut map = pseudo_inverse(coordinates)?;
        map.column_iter_mut().zip(&radii).for_each(|(mut axis, &radius)| axis *= radius);
        // Centred items all miss their targets by the same vector, and the user moves with them.
        let shift = product(coordinates, view(&map)).row_mean() - radii.transpose() / items as f64;
        Factor::new(map, DMatrix::from_fn(problem.free_users(), items, |_, axis| shift[axis]))
    }
}
