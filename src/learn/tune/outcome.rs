//! How a candidate did on the held-out rows of all folds.

use super::folds::Fold;
use crate::model::HeldOut;
use crate::problem::Loss;

/// Each held-out row's loss, which allows a paired comparison, and the means.
#[derive(Debug, Clone)]
pub(super) struct Outcome {
    losses: Vec<f64>,
    pub mean: HeldOut,
}

fn weights(folds: &[Fold]) -> impl Iterator<Item = f64> {
    let total: f64 = folds.iter().map(|fold| fold.held_out.total_weight()).sum();
    folds.iter().flat_map(move |Fold { held_out, .. }| {
        held_out.weights().iter().map(move |weight| weight * held_out.total_weight() / total)
    })
}

impl Outcome {
    /// From each fold's held-out margins.
    pub fn new(folds: &[Fold], margins: &[Vec<f64>], loss: Loss) -> Self {
        let margins = margins.concat();
        let losses: Vec<f64> = margins.iter().map(|&margin| loss.value(margin)).collect();
        let mut mean = HeldOut { loss: 0.0, accuracy: 0.0 };
        for ((margin, loss), weight) in margins.iter().zip(&losses).zip(weights(folds)) {
            mean.loss += weight * loss;
            mean.accuracy += weight * crate::model::credit(*margin);
        }
        Self { losses, mean }
    }

    /// Whether the loss is below `other`'s by more than `errors` standard errors of the difference.
    pub fn beats(&self, other: &Self, errors: f64, folds: &[Fold]) -> bool {
        let gain = other.mean.loss - self.mean.loss;
        let differences = other.losses.iter().zip(&self.losses).zip(weights(folds));
        let variance: f64 = differences
            .map(|((theirs, ours), weight)| (weight * (theirs - ours - gain)).powi(2))
            .sum();
        // Folds by item can hold out a row more than once, but it is still one row.
        let repeats = folds.iter().map(|fold| fold.held_out.total_weight()).sum::<f64>().max(1.0);
        gain > errors * (repeats * variance).sqrt()
    }
}
