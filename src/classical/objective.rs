//! The losses and penalties of a regression, with their duals.

use crate::problem::Loss;

/// The cost of predicting `t` where `y` was observed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Misfit {
    /// `(t − y)²`.
    #[default]
    Squared,
    /// `|t − y|`.
    Absolute,
    /// `log(1 + exp(−yt))`, for `y = ±1`.
    Logistic,
    /// `max(0, 1 − yt)`, for `y = ±1`.
    Hinge,
}

impl Misfit {
    /// Every loss.
    pub const ALL: [Self; 4] = [Self::Squared, Self::Absolute, Self::Logistic, Self::Hinge];

    /// The cost.
    pub fn value(self, prediction: f64, target: f64) -> f64 {
        match self.of_margin() {
            Some(loss) => loss.value(target * prediction),
            None if self == Self::Squared => (prediction - target).powi(2),
            None => (prediction - target).abs(),
        }
    }

    /// The loss of the margin `yt`, if the targets are signs.
    pub(super) fn of_margin(self) -> Option<Loss> {
        match self {
            Self::Logistic => Some(Loss::Logistic),
            Self::Hinge => Some(Loss::Hinge),
            Self::Squared | Self::Absolute => None,
        }
    }

    /// The nearest multiplier at which [`Self::dual`] is finite.
    pub(super) fn admissible(self, multiplier: f64, target: f64) -> f64 {
        match self {
            Self::Squared => multiplier,
            Self::Absolute => multiplier.clamp(-1.0, 1.0),
            Self::Logistic | Self::Hinge => target * (target * multiplier).clamp(0.0, 1.0),
        }
    }

    /// `min_t ℓ(t, y) + αt`, for an admissible multiplier `α`.
    pub(super) fn dual(self, multiplier: f64, target: f64) -> f64 {
        match self.of_margin() {
            Some(loss) => loss.dual(target * multiplier),
            None if self == Self::Squared => multiplier * (target - multiplier / 4.0),
            None => multiplier * target,
        }
    }
}

/// The penalty on the function, with its positive weight `λ`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Regulariser {
    /// `λ‖f‖²`.
    SquaredNorm(f64),
    /// `λ‖f‖`.
    Norm(f64),
}

impl Regulariser {
    /// `λ`.
    pub fn weight(self) -> f64 {
        let (Self::SquaredNorm(weight) | Self::Norm(weight)) = self;
        weight
    }

    /// The penalty on a function of this norm.
    pub fn value(self, norm: f64) -> f64 {
        match self {
            Self::SquaredNorm(weight) => weight * norm * norm,
            Self::Norm(weight) => weight * norm,
        }
    }

    /// For a function `g` of this norm, the largest `θ ≤ 1` at which `min_f penalty(f) − θ⟨g, f⟩` is
    /// finite, and that minimum.
    pub(super) fn dual(self, norm: f64) -> (f64, f64) {
        match self {
            Self::SquaredNorm(weight) => (1.0, -norm * norm / (4.0 * weight)),
            Self::Norm(weight) => (weight / norm.max(weight), 0.0),
        }
    }
}
