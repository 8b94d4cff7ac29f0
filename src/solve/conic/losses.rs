//! The mean loss as cones, and the multipliers in Clarabel's duals.

use super::{Affine, Program};
use crate::problem::{ComparisonSet, Loss};

/// A program with a mean loss, and where its multipliers are.
pub(super) struct Posed {
    pub program: Program,
    pub losses: LossRows,
}

/// Where each row's multiplier is found among the duals.
pub(crate) struct LossRows {
    loss: Loss,
    sources: Vec<Source>,
}

/// `α = intercept + slope · dual[row]`.
struct Source {
    row: usize,
    intercept: f64,
    slope: f64,
}

impl Program {
    /// Adds `Σ wᵢ ℓ(tᵢ)` to the objective, where `margin(program, i)` gives `tᵢ`. Opposite rows
    /// must have opposite margins.
    pub fn add_mean_loss(
        &mut self,
        loss: Loss,
        comparisons: &ComparisonSet,
        mut margin: impl FnMut(&mut Self, usize) -> Affine,
    ) -> LossRows {
        let (rows, weights) = (comparisons.rows(), comparisons.weights());
        let mut sources = Vec::with_capacity(rows.len());
        while let Some(&weight) = weights.get(sources.len()) {
            let index = sources.len();
            let margin = margin(self, index);
            if loss != Loss::Logistic {
                let row = self.add_hinge(loss, weight, margin);
                sources.push(Source { row, intercept: 0.0, slope: 1.0 / weight });
                continue;
            }
            // ℓ(−t) = ℓ(t) + t, so a claim and its opposite share their cones.
            let opposed = rows.get(index + 1) == Some(&rows[index].reversed());
            let against = if opposed { weights[index + 1] } else { 0.0 };
            self.add_cost(against, &margin);
            let row = self.add_logistic(weight + against, margin);
            let slope = 1.0 / (weight + against);
            sources.push(Source { row, intercept: 0.0, slope: -slope });
            sources.extend(opposed.then_some(Source { row, intercept: 1.0, slope }));
        }
        LossRows { loss, sources }
    }

    /// `e ≥ 1 − t`, at the cost `e²`, or `e` with `e ≥ 0`.
    fn add_hinge(&mut self, loss: Loss, weight: f64, margin: Affine) -> usize {
        let shortfall = self.variable();
        if loss == Loss::Hinge {
            self.add_cost(weight, &Affine::variable(shortfall));
            self.nonnegative(Affine::variable(shortfall));
        } else {
            self.add_product(weight, shortfall, shortfall);
        }
        self.nonnegative(margin + Affine::variable(shortfall) - Affine::constant(1.0))
    }

    /// `e ≥ log(1 + e⁻ᵗ)` exactly when some `s` has `exp(−t − e) ≤ s` and `exp(−e) ≤ 1 − s`.
    fn add_logistic(&mut self, weight: f64, margin: Affine) -> usize {
        let (cost, share) = (Affine::variable(self.variable()), Affine::variable(self.variable()));
        self.add_cost(weight, &cost);
        self.exponential(cost.clone() * -1.0, Affine::constant(1.0) - share.clone());
        self.exponential((margin + cost) * -1.0, share)
    }
}

impl LossRows {
    /// Admissible multipliers, one for each row of the comparisons.
    pub fn multipliers(&self, dual: &[f64]) -> Vec<f64> {
        let multiplier = |source: &Source| source.intercept + source.slope * dual[source.row];
        let largest = self.loss.largest_multiplier();
        self.sources.iter().map(|source| multiplier(source).clamp(0.0, largest)).collect()
    }
}
