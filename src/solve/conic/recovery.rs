//! A model of low rank from an interior point.

use faer::MatRef;
use nalgebra::{DMatrix, DVector};

use crate::linalg::{product, symmetric_eigen, view};
use crate::problem::{Certificate, Factor, Problem};
use crate::solve::SolveError;

/// The model with `A = S X Sᵀ` and `V = S Y`, from `S`, `X` and `Yᵀ`. An interior point has full
/// rank, so this takes the least rank that is within `slack` of the best objective.
pub(super) fn model_of(
    problem: &Problem,
    scaling: &DMatrix<f64>,
    metric: MatRef<'_, f64>,
    cross: MatRef<'_, f64>,
    slack: f64,
) -> Result<Factor, SolveError> {
    let users = problem.free_users();
    let eigen = symmetric_eigen(metric)?;
    let axes = product(view(scaling), view(&eigen.vectors));
    let pulls = product(cross, view(&eigen.vectors));
    let model_with = |spectrum: &[f64]| {
        let roots = DVector::from_column_slice(spectrum).map(f64::sqrt);
        let rank = roots.len();
        let map = axes.columns(0, rank) * DMatrix::from_diagonal(&roots);
        let users = pulls.columns(0, rank) * DMatrix::from_diagonal(&roots.map(f64::recip));
        let factor = Factor::new(map, users).ok()?;
        Some((problem.objective(&factor).ok()?, factor))
    };

    let values = eigen.values.as_slice();
    let cutoffs = (0..15).map(|digits| eigen.values.amax() / 10f64.powi(digits));
    let mut spectra: Vec<Vec<f64>> = cutoffs
        .map(|cutoff| values.iter().copied().take_while(|&value| value > cutoff).collect())
        .collect();
    spectra.dedup();
    if users > 0 && problem.penalty().ideal == 0.0 {
        // Nothing keeps V in the range of A, and only a far ideal point realises the rest.
        let raised = |floor: f64| values.iter().map(|value| value.max(floor)).collect();
        spectra.extend((5..12).map(|digits| raised(10f64.powi(-digits))));
    }
    let models: Vec<_> = spectra.iter().filter_map(|spectrum| model_with(spectrum)).collect();
    let least = models.iter().fold(f64::INFINITY, |least, model| least.min(model.0));
    let enough = least + slack * least.max(Certificate::SMALLEST_SCALE);
    let simplest = models.into_iter().find(|model| model.0 <= enough);
    Ok(simplest.map_or_else(|| Factor::zero(problem.dimension(), users), |model| model.1))
}
