//! What the two experiments share: splits, the paper's problem, and means with standard errors.

use rand::Rng;
use rand::seq::SliceRandom;
use representer::data::{Preparation, Scale};
use representer::kernel::{Basis, BasisKind, BasisOptions, Points};
use representer::nalgebra::DMatrix;
use representer::problem::{ComparisonSet, Factor, Problem};
use representer::{Dataset, Kernel, Learner, Loss, Penalty, Result};

/// A random 70% of the comparisons to train on, and the rest to test on.
pub struct Split {
    pub train: Dataset,
    pub test: Dataset,
}

impl Split {
    pub fn new(dataset: &Dataset, random: &mut impl Rng) -> Self {
        let mut train = dataset.comparisons.clone();
        train.shuffle(random);
        let test = train.split_off(train.len() * 7 / 10);
        Self { train: dataset.with_comparisons(train), test: dataset.with_comparisons(test) }
    }

    /// The test accuracy of a fit with no settings given.
    pub fn accuracy_of_defaults(&self) -> Result<f64> {
        Ok(Learner::default().fit(&self.train)?.score(&self.test)?.accuracy)
    }
}

/// The paper's coordinates: Gram–Schmidt over all items, tested ones included, on raw features.
pub fn coordinates(dataset: &Dataset, kernel: &Kernel) -> Result<DMatrix<f64>> {
    let all: Vec<usize> = (0..dataset.items.len()).collect();
    let features = Preparation::fit(&dataset.items, &all, Scale::None)?.apply(&dataset.items)?;
    if matches!(kernel, Kernel::Linear) {
        return Ok(features);
    }
    let options = BasisOptions { kind: BasisKind::Cholesky, center: false, max_rank: None };
    Ok(Basis::new(kernel, &Points::new(features)?, options)?.coordinates().clone())
}

/// The paper's objective: the mean hinge loss plus `λ ‖u‖²_A`.
pub fn pose(coordinates: &DMatrix<f64>, dataset: &Dataset, ideal: f64) -> Result<Problem> {
    let set = ComparisonSet::new(dataset.items.len(), &dataset.comparisons)?;
    Ok(Problem::new(coordinates, set, Loss::Hinge, Penalty { ideal, ..Penalty::default() })?)
}

/// The share of `test` that `factor` gets right. A predicted tie counts one half.
pub fn accuracy(test: &Problem, factor: &Factor) -> Result<f64> {
    /// Equal distances differ by rounding.
    const TIE: f64 = 1e-9;
    let credit = |margin: f64| if margin.abs() <= TIE { 0.5 } else { f64::from(margin > 0.0) };
    let weighted = test.margins(factor)?.into_iter().zip(test.comparisons().weights());
    Ok(weighted.map(|(margin, weight)| weight * credit(margin)).sum())
}

/// `mean ± standard error`.
pub fn summary(values: impl Iterator<Item = f64>, decimals: usize) -> String {
    let values: Vec<f64> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    format!("{mean:.decimals$} ± {:.decimals$}", (squares / (count - 1.0) / count).sqrt())
}
