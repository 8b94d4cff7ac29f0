//! Coordinates in which the program's numbers are near one.
//!
//! Clarabel scales a cone only as a whole, so it cannot even out the features by itself.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::linalg::{NoConvergence, gram, product, symmetric_eigen, view};
use crate::problem::{Penalty, Problem};

/// `S` (r × size) for `A = S X Sᵀ`, which makes the compared differences uncorrelated and of size
/// one at most. Its columns are orthogonal unless `A` has no penalty.
pub(super) fn whitening(problem: &Problem) -> Result<DMatrix<f64>, NoConvergence> {
    /// Below this share of the largest, a mean square is rounding.
    const ROUNDING: f64 = 1e-14;
    let (mut differences, floor) = (weighted_differences(problem), penalty_size(problem));
    // Without a penalty the problem is the same in any basis, so each feature's unit may go first.
    let units = if floor > 0.0 {
        DVector::repeat(problem.dimension(), 1.0)
    } else {
        scales(&differences, 0.0)
    };
    differences.column_iter_mut().for_each(|mut column| column.component_mul_assign(&units));
    let eigen = symmetric_eigen(view(&gram(view(&differences).transpose())))?;
    let matters = |value: &&f64| floor > 0.0 || **value > ROUNDING * eigen.values[0];
    let axes = eigen.vectors.columns(0, eigen.values.iter().filter(matters).count()).into_owned();
    let along = scales(&product(view(&axes).transpose(), view(&differences)), floor);
    Ok(axes.map_with_location(|row, column, entry| units[row] * entry * along[column]))
}

/// A scale for each coordinate alone, to the same end.
pub(super) fn coordinate_scales(problem: &Problem) -> DVector<f64> {
    scales(&weighted_differences(problem), penalty_size(problem))
}

fn penalty_size(problem: &Problem) -> f64 {
    let Penalty { trace, frobenius, .. } = problem.penalty();
    trace + frobenius.sqrt()
}

fn scales(differences: &DMatrix<f64>, floor: f64) -> DVector<f64> {
    let sizes = differences.component_mul(differences).column_sum().add_scalar(floor);
    sizes.map(|size| if size > 0.0 { size.sqrt().recip() } else { 1.0 })
}

/// One column for each quadratic form in the objective, times the root of its weight.
fn weighted_differences(problem: &Problem) -> DMatrix<f64> {
    let (points, comparisons) = (problem.points(), problem.comparisons());
    let origin = points.ncols() as u32;
    let mut weights = BTreeMap::new();
    for (row, weight) in comparisons.rows().iter().zip(comparisons.weights()) {
        for [anchor, other] in [row.near, row.far] {
            *weights.entry([anchor.min(origin), other]).or_insert(0.0) += weight / 2.0;
        }
    }
    let fixed = comparisons.items() as u32..origin;
    weights.extend(fixed.map(|ideal| ([origin, ideal], problem.penalty().ideal)));
    let mut differences = DMatrix::zeros(points.nrows(), weights.len());
    for (mut column, (pair, weight)) in differences.column_iter_mut().zip(weights) {
        column.copy_from(&(difference(points, pair) * weight.sqrt()));
    }
    differences
}

/// The difference of two nodes. An anchor with no column, such as a free user, is the origin.
pub(super) fn difference(points: &DMatrix<f64>, [anchor, other]: [u32; 2]) -> DVector<f64> {
    let mut difference = points.column(other as usize).into_owned();
    if (anchor as usize) < points.ncols() {
        difference -= points.column(anchor as usize);
    }
    difference
}
