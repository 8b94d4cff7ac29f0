//! What defines a fit, and the record of how it was chosen.

use serde::{Deserialize, Deserializer, Serialize};

use crate::data::Scale;
use crate::kernel::{BasisOptions, Kernel};
use crate::problem::{Loss, Penalty};

/// All that defines the problem, besides the data.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The kernel on the prepared features.
    pub kernel: Kernel,
    /// How numeric features are scaled.
    pub scale: Scale,
    /// How items get coordinates.
    pub basis: BasisOptions,
    /// The cost of a margin.
    pub loss: Loss,
    /// The penalties and the base.
    pub penalty: Penalty,
}

impl Settings {
    /// The logistic loss, on standardised features and a centred basis.
    pub fn new(kernel: Kernel, penalty: Penalty) -> Self {
        let basis = BasisOptions::default();
        Self { kernel, scale: Scale::Standard, basis, loss: Loss::default(), penalty }
    }
}

/// What cross-validation tried.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// Every candidate.
    pub trials: Vec<Trial>,
    /// The index of the chosen one.
    pub chosen: usize,
    /// The number of folds; 1 for a single hold-out set.
    pub folds: usize,
    /// Plain Euclidean distance on the same folds.
    pub euclidean: Option<HeldOut>,
}

/// One candidate, and how it did on held-out comparisons.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    /// The kernel, as [`Kernel`] prints and parses it.
    pub kernel: String,
    /// The penalties and the base.
    pub penalty: Penalty,
    /// The held-out mean loss.
    #[serde(deserialize_with = "nan_if_null")]
    pub loss: f64,
    /// The held-out accuracy.
    #[serde(deserialize_with = "nan_if_null")]
    pub accuracy: f64,
}

/// How a baseline did on held-out comparisons.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeldOut {
    /// The mean loss.
    #[serde(deserialize_with = "nan_if_null")]
    pub loss: f64,
    /// The accuracy.
    #[serde(deserialize_with = "nan_if_null")]
    pub accuracy: f64,
}

/// JSON has no NaN, which is the accuracy on a fold of ties alone.
fn nan_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::NAN))
}
