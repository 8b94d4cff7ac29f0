//! The Bradley–Terry model: differences of a score, under the logistic loss.

mod coefficients;
mod tournament;

pub use coefficients::{Coefficient, Estimate};
use nalgebra::{DMatrix, DVector};
use tournament::Tournament;

use super::ClassicalError;
use super::logistic::Optimum;
use crate::data::{Dataset, Preparation, Scale};
use crate::kernel::{Basis, BasisOptions, Kernel, Points};
use crate::problem::Loss;

/// A score `f` for each item, such that `a` beats `b` with the log-odds `f(a) − f(b)`.
///
/// It minimises the mean logistic loss plus `ridge · ‖f‖²`. Only preferences count, all users'
/// together, and a tie is half a win for each side.
///
/// ```
/// use representer::classical::BradleyTerry;
/// use representer::data::{Comparison, Dataset, Items};
///
/// let contests = vec![Comparison::preference(0, 0, 1).weighted(3.0), Comparison::preference(0, 1, 0)];
/// let model = BradleyTerry::fit(&Dataset::new(Items::anonymous(2), contests), 0.0)?;
/// assert!((model.probability(0, 1).unwrap() - 0.75).abs() < 1e-12);
/// # Ok::<(), representer::classical::ClassicalError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct BradleyTerry {
    scores: Vec<f64>,
    coefficients: Vec<Coefficient>,
    loss: f64,
    objective: f64,
    total_weight: f64,
    basis_residual: f64,
    preparation: Option<Preparation>,
}

impl BradleyTerry {
    /// A free score for each item. The scores of each connected group sum to zero, and an item that
    /// was never compared has zero.
    ///
    /// # Errors
    /// [`ClassicalError::Separated`] if `ridge` is zero and no finite scores are best.
    pub fn fit(dataset: &Dataset, ridge: f64) -> Result<Self, ClassicalError> {
        let tournament = Tournament::new(dataset, ridge)?;
        let (groups, is_strongly_connected) = tournament.groups();
        if ridge == 0.0 && !is_strongly_connected {
            return Err(ClassicalError::Separated);
        }
        let optimum = tournament.contests.minimise_freely(&groups)?;
        let mut scores = vec![0.0; dataset.items.len()];
        for (&item, &score) in tournament.compared.iter().zip(&optimum.scores) {
            scores[item] = score;
        }
        Ok(Self::new(&tournament, &optimum, scores))
    }

    /// Scores in a kernel's space, with mean zero over the compared items. Items that were never
    /// compared are scored from their features.
    ///
    /// [`Kernel::Linear`] is the model with covariates, and has [`BradleyTerry::coefficients`].
    /// [`Kernel::Gaussian`] gives the mode of Gaussian-process preference learning. Only the linear
    /// and the identity kernel take a `ridge` of zero.
    pub fn with_kernel(
        dataset: &Dataset,
        kernel: &Kernel,
        scale: Scale,
        ridge: f64,
    ) -> Result<Self, ClassicalError> {
        if *kernel == Kernel::Identity {
            return Self::fit(dataset, ridge);
        }
        if kernel.uses_features() && !dataset.items.has_features() {
            return Err(ClassicalError::NeedsFeatures { kernel: kernel.to_string() });
        }
        let tournament = Tournament::new(dataset, ridge)?;
        let preparation = Preparation::fit(&dataset.items, &tournament.compared, scale)?;
        let everyone = Points::new(preparation.apply(&dataset.items)?)?;
        let compared = everyone.select(&tournament.compared);
        if *kernel == Kernel::Linear {
            let model =
                coefficients::fit(&tournament, &preparation.features(), &everyone, &compared)?;
            return Ok(Self { preparation: Some(preparation), ..model });
        }
        ClassicalError::check_positive("the ridge for this kernel", ridge)?;
        let basis = Basis::new(kernel, &compared, BasisOptions::default())?;
        let optimum = tournament.contests.minimise_over(basis.coordinates())?;
        let direction = DMatrix::from_column_slice(basis.rank(), 1, optimum.parameters.as_slice());
        let scores = basis.expand(&direction).evaluate(kernel, &compared, &everyone)?;
        let model = Self::new(&tournament, &optimum, scores.data.into());
        Ok(Self { basis_residual: basis.residual(), preparation: Some(preparation), ..model })
    }

    fn new(tournament: &Tournament, optimum: &Optimum, scores: Vec<f64>) -> Self {
        let penalty = tournament.contests.ridge * DVector::norm_squared(&optimum.parameters);
        Self {
            scores,
            coefficients: Vec::new(),
            loss: optimum.loss,
            objective: optimum.loss + penalty,
            total_weight: tournament.total_weight,
            basis_residual: 0.0,
            preparation: None,
        }
    }

    /// The score of each of the data set's items. Higher is better.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The log-odds that `winner` beats `loser`, if both are items.
    pub fn margin(&self, winner: usize, loser: usize) -> Option<f64> {
        Some(self.scores.get(winner)? - self.scores.get(loser)?)
    }

    /// The probability that `winner` beats `loser`, if both are items.
    pub fn probability(&self, winner: usize, loser: usize) -> Option<f64> {
        self.margin(loser, winner).map(|margin| Loss::Logistic.slope(margin))
    }

    /// One for each prepared feature under the linear kernel, and none under any other.
    pub fn coefficients(&self) -> &[Coefficient] {
        &self.coefficients
    }

    /// How the features were read, unless the kernel is the identity.
    pub fn preparation(&self) -> Option<&Preparation> {
        self.preparation.as_ref()
    }

    /// The mean logistic loss on the training contests.
    pub fn loss(&self) -> f64 {
        self.loss
    }

    /// The loss plus the penalty.
    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// The number of contests, counted by weight.
    pub fn contests(&self) -> f64 {
        self.total_weight
    }

    /// Minus twice the log-likelihood.
    pub fn deviance(&self) -> f64 {
        2.0 * self.total_weight * self.loss
    }

    /// [`Basis::residual`]: zero unless there were too many items to use the kernel exactly.
    pub fn basis_residual(&self) -> f64 {
        self.basis_residual
    }
}
