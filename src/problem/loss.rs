//! The cost of a margin, and its dual.

use serde::{Deserialize, Serialize};

use crate::linalg::elementary::{exp_of_negative, ln_1p_of_fraction};
use crate::linalg::{map_runs, sum, vectorised};

/// The cost `ℓ(t)` of a margin `t`, which is positive when the model agrees with a comparison.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// `log(1 + e⁻ᵗ)`, under which a margin is a log-odds.
    #[default]
    Logistic,
    /// `max(0, 1 − t)`.
    Hinge,
    /// `max(0, 1 − t)²`.
    SquaredHinge,
}

impl Loss {
    /// Every loss.
    pub const ALL: [Self; 3] = [Self::Logistic, Self::Hinge, Self::SquaredHinge];

    /// The name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Logistic => "logistic",
            Self::Hinge => "hinge",
            Self::SquaredHinge => "squared-hinge",
        }
    }

    /// `ℓ(t)`.
    #[inline(always)]
    pub fn value(self, margin: f64) -> f64 {
        match self {
            Self::Logistic => {
                ln_1p_of_fraction(exp_of_negative(-margin.abs())) + (-margin).max(0.0)
            }
            Self::Hinge => (1.0 - margin).max(0.0),
            Self::SquaredHinge => (1.0 - margin).max(0.0).powi(2),
        }
    }

    /// `Σ wᵢ ℓ(tᵢ)`.
    pub(crate) fn mean(self, margins: &[f64], weights: &[f64]) -> f64 {
        let sums = map_runs(margins.len(), |run| {
            let blocks = margins[run.clone()].chunks(256).zip(weights[run].chunks(256));
            vectorised(
                #[inline(always)]
                || {
                    let (mut total, mut terms) = (0.0, [0.0; 256]);
                    for (margins, weights) in blocks {
                        for ((term, &margin), weight) in terms.iter_mut().zip(margins).zip(weights)
                        {
                            *term = weight * self.value(margin);
                        }
                        total += sum(&terms[..margins.len()]);
                    }
                    total
                },
            )
        });
        sums.iter().sum()
    }

    /// `−ℓ′(t)`, the multiplier that goes with a margin; zero at the hinge's corner.
    #[inline(always)]
    pub fn slope(self, margin: f64) -> f64 {
        match self {
            Self::Logistic => {
                let odds = exp_of_negative(-margin.abs());
                (if margin > 0.0 { odds } else { 1.0 }) / (1.0 + odds)
            }
            Self::Hinge => f64::from(margin < 1.0),
            Self::SquaredHinge => 2.0 * (1.0 - margin).max(0.0),
        }
    }

    /// The largest admissible multiplier; the smallest is zero.
    pub fn largest_multiplier(self) -> f64 {
        match self {
            Self::Logistic | Self::Hinge => 1.0,
            Self::SquaredHinge => f64::MAX,
        }
    }

    /// `ψ(α) = min_t ℓ(t) + αt`, for an admissible multiplier `α`.
    pub fn dual(self, multiplier: f64) -> f64 {
        match self {
            Self::Logistic if multiplier == 0.0 || multiplier == 1.0 => 0.0,
            Self::Logistic => {
                -multiplier * multiplier.ln() - (1.0 - multiplier) * (-multiplier).ln_1p()
            }
            Self::Hinge => multiplier,
            Self::SquaredHinge => multiplier - multiplier * multiplier / 4.0,
        }
    }
}

impl std::fmt::Display for Loss {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}
