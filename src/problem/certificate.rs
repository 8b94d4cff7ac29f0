//! The lower bound that every solver's answer goes through.
//!
//! For admissible multipliers, `ℓ(t) ≥ ψ(α) − αt`. So if `γI + W − θH ⪰ 0` for some `θ` in `[0, 1]`
//! and a symmetric `W` (zero unless `η > 0`), no model has an objective below
//! `Σ wᵢ ψ(θαᵢ) − θ Σ μᵢoᵢ − ‖W‖²_F / 2η`. Eigenvalues only propose `θ` and `W`. A Cholesky
//! factorisation, padded for all rounding, has the last word.

use faer::MatRef;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{Dual, Factor, FreeScores, Penalty, Problem, ProblemError};
use crate::geometry::Spectrum;
use crate::linalg::{cholesky, gram, leading_eigen, map_runs, view};

/// A model's objective, and a proven bound on every other model's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// The objective, recomputed from the model and the data.
    pub objective: f64,
    /// No model has a smaller objective. `None` where the problem admits no proof.
    pub lower_bound: Option<f64>,
}

impl Certificate {
    /// Gaps are relative to the objective, or to this where the objective is smaller.
    pub const SMALLEST_SCALE: f64 = 1e-3;

    /// `(objective − lower bound) / max(objective, 10⁻³)`.
    pub fn gap(&self) -> Option<f64> {
        let scale = self.objective.max(Self::SMALLEST_SCALE);
        // Unlike `max`, `clamp` keeps a NaN, which then proves nothing.
        self.lower_bound.map(|bound| (self.objective - bound).clamp(0.0, f64::INFINITY) / scale)
    }

    /// Whether the gap is known and at most `tolerance`.
    pub fn proves(&self, tolerance: f64) -> bool {
        self.gap().is_some_and(|gap| gap <= tolerance)
    }

    /// Refuses a bound above the objective by more than the objective's own rounding.
    pub(crate) fn checked(objective: f64, lower_bound: Option<f64>) -> Result<Self, ProblemError> {
        const ROUNDING: f64 = 1e-8;
        match lower_bound {
            Some(bound) if bound > objective + ROUNDING * objective.max(Self::SMALLEST_SCALE) => {
                Err(ProblemError::BoundAboveObjective { bound, objective })
            }
            _ => Ok(Self { objective, lower_bound }),
        }
    }
}

/// Measures `factor`, and bounds the optimum with `multipliers`, one for each of the problem's rows.
///
/// Neither argument is trusted: any admissible multipliers give a true bound, and poor ones only a
/// weak one. Where the problem is not [certifiable](Problem::is_certifiable), the bound is that of
/// [`FreeScores`], if it applies.
///
/// # Errors
/// A shape is wrong, or a multiplier is outside the range that the loss admits.
pub fn certify(
    problem: &Problem,
    factor: &Factor,
    multipliers: &[f64],
) -> Result<Certificate, ProblemError> {
    let objective = problem.objective(factor)?;
    Certificate::checked(objective, bound_near(problem, multipliers, view(factor.map()))?)
}

/// The bound of [`certify`], without a model.
///
/// # Errors
/// There is not one admissible multiplier for each row.
pub fn lower_bound(problem: &Problem, multipliers: &[f64]) -> Result<Option<f64>, ProblemError> {
    bound_near(problem, multipliers, view(&DMatrix::zeros(problem.dimension(), 0)))
}

fn bound_near(
    problem: &Problem,
    multipliers: &[f64],
    guess: MatRef<'_, f64>,
) -> Result<Option<f64>, ProblemError> {
    if !problem.is_certifiable() {
        return Ok(FreeScores::new(problem).map(|free| free.lower_bound));
    }
    let dual = Dual::new(problem, multipliers)?;
    let leading = leading_eigen(view(&dual.matrix), guess, guess.ncols() + 8)?;
    dual.proven_bound(problem, leading.values.as_slice()).map(Some)
}

impl Dual {
    /// The bound, given estimates of `H`'s leading eigenvalues.
    pub(crate) fn proven_bound(
        &self,
        problem: &Problem,
        estimates: &[f64],
    ) -> Result<f64, ProblemError> {
        let Penalty { trace, frobenius, .. } = problem.penalty();
        // No objective is negative. `max` also turns an overflow into that bound.
        let charged =
            if frobenius > 0.0 { self.bound_with_witness(problem)?.max(0.0) } else { 0.0 };
        // W = 0 serves for any η, and is the better choice where η is tiny.
        let scale = feasible_scale(trace, estimates);
        if frobenius > 0.0 && self.value(problem, scale, 0.0) <= charged {
            return Ok(charged);
        }
        let scale_at = |slack: f64| scale / (1.0 + slack);
        let slack = least_accepted(|slack| self.accepts(scale_at(slack), trace, None));
        Ok(slack.map_or(charged, |slack| self.value(problem, scale_at(slack), 0.0).max(charged)))
    }

    /// What [`proven_bound`](Self::proven_bound) would give if the estimates were exact.
    pub(crate) fn estimated_bound(&self, problem: &Problem, estimates: &[f64]) -> f64 {
        let Penalty { trace, frobenius, .. } = problem.penalty();
        let scaled = || self.value(problem, feasible_scale(trace, estimates), 0.0);
        if frobenius == 0.0 {
            return scaled();
        }
        let excess = estimates.iter().map(|value| (value - trace).max(0.0).powi(2)).sum::<f64>();
        let charged = self.value(problem, 1.0, excess / (2.0 * frobenius));
        if trace == 0.0 { charged } else { charged.max(scaled()) }
    }

    /// `θ = 1`, and `W` is the positive part of `H − γI`, plus the least multiple of `I` that passes.
    fn bound_with_witness(&self, problem: &Problem) -> Result<f64, ProblemError> {
        let Penalty { trace, frobenius, .. } = problem.penalty();
        let spectrum = Spectrum::new(&self.matrix)?.above(trace);
        let roots = spectrum.scaled_vectors(|value| (value - trace).sqrt());
        let positive_part = gram(view(&roots).transpose());
        let unit = (trace + positive_part.amax()).max(self.rounding.sum()).max(1e-150);
        let witness_at = |slack: f64| {
            let mut witness = positive_part.clone();
            witness.set_diagonal(&positive_part.diagonal().add_scalar(slack * unit));
            witness
        };
        let slack = least_accepted(|slack| self.accepts(1.0, trace, Some(witness_at(slack))));
        Ok(slack.map_or(0.0, |slack| {
            // The floor covers squares that underflow.
            let size = witness_at(slack).norm_squared().max(1e-290);
            self.value(problem, 1.0, size / (2.0 * frobenius))
        }))
    }

    /// Whether `γI + W − θH ⪰ 0` holds for the exact `H`.
    fn accepts(&self, scale: f64, trace: f64, witness: Option<DMatrix<f64>>) -> bool {
        let size = self.matrix.nrows();
        let mut slack = witness.unwrap_or_else(|| DMatrix::zeros(size, size));
        // Any positive cⱼ give (Σ |xⱼ| √eⱼ)² ≤ (Σ eₗ/cₗ)(Σ cⱼxⱼ²). These bound the diagonal, so the
        // padding is a small share of each entry whatever the scales of the features. The floor
        // keeps a coordinate on which W and H both vanish from inflating the share of the others.
        let floor = trace + slack.diagonal().amax();
        let sizes: DVector<f64> =
            (slack.diagonal() + scale * self.matrix.diagonal().abs()).add_scalar(floor);
        let forming = scale * self.rounding.component_div(&sizes).sum();
        // A Cholesky factorisation that succeeds is exact for a matrix within (r + 1) ε √(XⱼⱼXₗₗ)
        // of X, entry by entry. Four more roundings form X.
        let factoring = (size * (size + 5)) as f64 * f64::EPSILON;
        slack.zip_apply(&self.matrix, |entry, h| *entry -= scale * h);
        let padded = slack.diagonal().add_scalar(trace) - (forming + factoring) * sizes;
        slack.set_diagonal(&padded);
        cholesky(slack).is_some()
    }

    /// `Σ wᵢ ψ(θαᵢ) − θ Σ μᵢoᵢ − cost`, less a bound on the rounding in those sums.
    fn value(&self, problem: &Problem, scale: f64, cost: f64) -> f64 {
        let (loss, weights) = (problem.loss(), problem.comparisons().weights());
        let offsets = problem.offsets();
        let sums = map_runs(weights.len(), |run| {
            let (mut total, mut magnitude) = (0.0, 0.0);
            for (force, weight, offset) in
                run.map(|row| (self.forces[row], weights[row], offsets[row]))
            {
                let force = scale * force;
                let gain = weight * loss.dual((force / weight).min(loss.largest_multiplier()));
                total += gain - force * offset;
                magnitude += gain.abs() + force * (1.0 + offset.abs());
            }
            (total, magnitude)
        });
        let total = sums.iter().map(|sum| sum.0).sum::<f64>() - cost;
        let magnitude = sums.iter().map(|sum| sum.1).sum::<f64>() + cost;
        let roundings = weights.len() + self.matrix.len() + 64;
        total - roundings as f64 * f64::EPSILON * magnitude - scale * self.offset_rounding
    }
}

/// The largest `θ ≤ 1` with `θH ⪯ γI`, by estimates of `H`'s eigenvalues; zero if `γ` is.
fn feasible_scale(trace: f64, estimates: &[f64]) -> f64 {
    trace / estimates.iter().fold(trace.max(f64::MIN_POSITIVE), |most, &value| most.max(value))
}

/// Nearly the least relative slack that `accepts` takes: a ladder up, then bisection.
fn least_accepted(accepts: impl Fn(f64) -> bool) -> Option<f64> {
    const FIRST: f64 = 1e-8;
    const RUNG: f64 = 16.0;
    let mut accepted = (0..32).map(|rung| FIRST * RUNG.powi(rung)).find(|&slack| accepts(slack))?;
    if accepted == FIRST {
        return Some(accepted);
    }
    let mut refused = accepted / RUNG;
    for _ in 0..4 {
        let middle = (accepted * refused).sqrt();
        *(if accepts(middle) { &mut accepted } else { &mut refused }) = middle;
    }
    Some(accepted)
}

#[cfg(test)]
mod tests;
