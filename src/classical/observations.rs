//! Functionals together with the values observed.

use nalgebra::DVector;

use super::{ClassicalError, Functional, Functionals};
use crate::kernel::{KernelError, Points};

/// Data `Lᵢ f ≈ yᵢ`: at least one, all finite.
#[derive(Debug, Clone)]
pub struct Observations {
    pub(super) functionals: Functionals,
    pub(super) targets: DVector<f64>,
    /// They sum to 1.
    pub(super) weights: DVector<f64>,
}

impl Observations {
    /// Any mix of functionals, each with its target.
    pub fn new(
        observations: impl IntoIterator<Item = (Functional, f64)>,
    ) -> Result<Self, ClassicalError> {
        let (functionals, targets): (Vec<_>, Vec<_>) = observations.into_iter().unzip();
        Self::of(Functionals::new(functionals)?, &targets)
    }

    /// A target for the value at each point.
    pub fn values(points: &Points, targets: &[f64]) -> Result<Self, ClassicalError> {
        Self::of(Functionals::values(points.clone()), targets)
    }

    /// A target for each of `functionals`.
    pub fn of(functionals: Functionals, targets: &[f64]) -> Result<Self, ClassicalError> {
        let count = functionals.len();
        KernelError::check_size("the number of targets", count, targets.len())?;
        ClassicalError::check_count("observations", count, Functionals::MAX_POINTS)?;
        for (row, &target) in targets.iter().enumerate() {
            ClassicalError::check_finite("target", row, target)?;
        }
        let (targets, weights) = (DVector::from_column_slice(targets), DVector::zeros(count));
        Self { functionals, targets, weights }.weighted(&vec![1.0; count])
    }

    /// The same with weights: 2 counts as the observation made twice. Interpolation ignores them.
    pub fn weighted(self, weights: &[f64]) -> Result<Self, ClassicalError> {
        KernelError::check_size("the number of weights", self.targets.len(), weights.len())?;
        for (row, &weight) in weights.iter().enumerate() {
            ClassicalError::check_weight(row, weight)?;
        }
        let total: f64 = weights.iter().sum();
        if total == 0.0 {
            return Err(ClassicalError::Empty { what: "observations" });
        }
        Ok(Self { weights: DVector::from_column_slice(weights) / total, ..self })
    }

    /// What was observed.
    pub fn functionals(&self) -> &Functionals {
        &self.functionals
    }

    /// The observed values.
    pub fn targets(&self) -> &DVector<f64> {
        &self.targets
    }
}
