//! The weights of the terms that are added to the mean loss.

use serde::{Deserialize, Serialize};

use super::ProblemError;

/// The three penalties and the base metric. All default to zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Penalty {
    /// γ in `γ tr A`, which favours a metric of low rank.
    pub trace: f64,
    /// η in `(η/2) ‖A‖²_F`.
    pub frobenius: f64,
    /// λ in `λ Σₖ ‖uₖ‖²_A`.
    pub ideal: f64,
    /// ρ in the metric `ρI + A`. It is fixed, not penalised, and only for problems without users.
    pub base: f64,
}

impl Penalty {
    pub(crate) fn check(&self, users: usize) -> Result<(), ProblemError> {
        let Self { trace, frobenius, ideal, base } = *self;
        for (name, value) in
            [("trace", trace), ("frobenius", frobenius), ("ideal", ideal), ("base", base)]
        {
            if !(value.is_finite() && value >= 0.0) {
                return Err(ProblemError::BadPenalty { name, value });
            }
        }
        if base > 0.0 && users > 0 {
            return Err(ProblemError::BaseWithUsers { base });
        }
        Ok(())
    }
}
