//! The model with covariates: signed coefficients and their standard errors.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::BradleyTerry;
use super::tournament::Tournament;
use crate::classical::ClassicalError;
use crate::data::Feature;
use crate::kernel::{Basis, Points};
use crate::linalg::{cholesky, solve_lower, view_mut};

/// A feature adds nothing if the earlier ones leave only this share of its variation unexplained.
const ALIASED: f64 = 1e-9;

/// What one feature adds to an item's score.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Coefficient {
    /// The feature's header, or `header=category`.
    pub name: String,
    /// `None` for a constant and, without a ridge, for a feature that the contests cannot tell from
    /// the others. So is the first category of a column that no item lacks: the rest are relative
    /// to it.
    #[serde(flatten)]
    pub estimate: Option<Estimate>,
}

/// A coefficient with its Wald test. With a ridge, the error is the posterior's standard deviation
/// in Laplace's approximation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// Log-odds for each unit of the feature as it was given, whatever the scaling.
    pub value: f64,
    /// From the inverse Hessian, with weights taken as counts.
    pub standard_error: f64,
    /// The value over its standard error.
    pub z: f64,
    /// The chance that a standard normal variable is farther from zero than `z`.
    pub p: f64,
}

pub(super) fn fit(
    tournament: &Tournament,
    features: &[Feature],
    everyone: &Points,
    compared: &Points,
) -> Result<BradleyTerry, ClassicalError> {
    ClassicalError::check_count("covariates", features.len(), Basis::MAX_FULL_RANK)?;
    let (contests, origin) = (&tournament.contests, compared.mean());
    let centred = compared.relative_to(&origin)?;
    let mut kept: Vec<_> = (0..features.len()).filter(|&j| features[j].scale.is_finite()).collect();
    if contests.ridge == 0.0 {
        // A column's first category comes after its others, and so is the one found redundant.
        let is_first = |j: usize| j == 0 || features[j - 1].column != features[j].column;
        kept.sort_by_key(|&j| (features[j].column, is_first(j)));
        kept = independent(contests.spread(centred.features()), &kept);
    }
    let design = centred.features().select_columns(&kept);
    let optimum = contests.minimise_over(&design)?;
    let information = contests.hessian(&design, &optimum.curvatures);
    let factor =
        cholesky(information).ok_or(ClassicalError::Singular { penalty: contests.ridge })?;
    let mut inverse = DMatrix::identity(kept.len(), kept.len());
    solve_lower(&factor, view_mut(&mut inverse));

    let mut weights = DVector::zeros(features.len());
    let unknown = |feature: &Feature| Coefficient { name: feature.name.clone(), estimate: None };
    let mut coefficients: Vec<_> = features.iter().map(unknown).collect();
    for (index, &j) in kept.iter().enumerate() {
        weights[j] = optimum.parameters[index];
        let error = inverse.column(index).norm() / tournament.total_weight.sqrt();
        let (z, scale) = (weights[j] / error, features[j].scale);
        let (value, standard_error) = (weights[j] / scale, error / scale);
        coefficients[j].estimate = Some(Estimate { value, standard_error, z, p: normal_tails(z) });
    }
    let scores = everyone.relative_to(&origin)?.features() * weights;
    Ok(BradleyTerry { coefficients, ..BradleyTerry::new(tournament, &optimum, scores.data.into()) })
}

/// Those of `order` that the ones before them do not explain, by Gram–Schmidt on `gram`.
fn independent(mut gram: DMatrix<f64>, order: &[usize]) -> Vec<usize> {
    let (whole, mut kept) = (gram.diagonal(), Vec::new());
    for &index in order {
        let rest = gram[(index, index)];
        if rest > ALIASED * whole[index] {
            let overlaps = gram.column(index) / rest.sqrt();
            gram.ger(-1.0, &overlaps, &overlaps, 1.0);
            kept.push(index);
        }
    }
    kept
}

/// `P(|N(0, 1)| > |z|)`, by the Taylor series near zero and Laplace's continued fraction beyond.
fn normal_tails(z: f64) -> f64 {
    let z = z.abs();
    let twice_density = (-0.5 * z * z).exp() * std::f64::consts::FRAC_2_PI.sqrt();
    if z < 3.0 {
        let series = (1..60).rev().fold(1.0, |sum, n| 1.0 + sum * z * z / f64::from(2 * n + 1));
        1.0 - twice_density * z * series
    } else {
        twice_density / (1..100).rev().fold(z, |tail, n| z + f64::from(n) / tail)
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::normal_tails;

    #[test]
    fn tails_match_the_complementary_error_function() {
        // Python's math.erfc(abs(z) / math.sqrt(2)).
        for (z, expected) in [
            (0.0, 1.0),
            (-1.96, 0.04999579029644087),
            (2.99, 0.0027897744709845006),
            (3.0, 0.0026997960632601913),
            (8.0, 1.2441921148543639e-15),
        ] {
            assert_relative_eq!(normal_tails(z), expected, epsilon = 0.0, max_relative = 1e-12);
        }
    }
}
