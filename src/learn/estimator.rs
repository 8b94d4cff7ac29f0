//! From a data set to a model, choosing whatever was left unset.

use super::tune;
use crate::Result;
use crate::data::{Dataset, Scale};
use crate::kernel::{BasisOptions, Kernel, KernelError};
use crate::model::{Model, Posed, Settings, Tuning};
use crate::problem::Loss;
use crate::solve::{Control, Solver};

/// How much of the kernel is left to cross-validation.
#[derive(Debug, Clone, Default)]
pub enum KernelChoice {
    /// All of it.
    #[default]
    Auto,
    /// The length scale of this kernel.
    AnyLengthScale(Kernel),
    /// None of it.
    Fixed(Kernel),
}

impl KernelChoice {
    /// Reads `auto`, or a kernel as [`Kernel`] prints it. A length scale that neither the text nor
    /// `length_scale` gives is left open, and `auto` with a length scale is the Gaussian kernel.
    ///
    /// # Errors
    /// The text is not a kernel, or leaves no place for `length_scale`.
    pub fn parse(text: &str, length_scale: Option<f64>) -> Result<Self> {
        let text = match (text.trim(), length_scale) {
            ("auto", None) => return Ok(Self::Auto),
            ("auto", Some(_)) => "rbf",
            (text, _) => text,
        };
        let kernel: Kernel = text.parse()?;
        // Cut off its brackets, a term with arguments no longer parses.
        let mut bare =
            text.split(['+', '*']).flat_map(|term| term.trim_matches(['(', ')', ' ']).parse());
        let open = bare.any(|term: Kernel| term.length_scale().is_some());
        match length_scale {
            None if open => Ok(Self::AnyLengthScale(kernel)),
            None => Ok(Self::Fixed(kernel)),
            Some(length_scale) if open => {
                let kernel = kernel.with_length_scale(length_scale);
                kernel.validate()?;
                Ok(Self::Fixed(kernel))
            }
            Some(value) => {
                let allowed = "left out, unless the kernel is a bare rbf, laplacian or matern";
                Err(KernelError::BadParameter { name: "length scale", value, allowed }.into())
            }
        }
    }
}

impl From<Kernel> for KernelChoice {
    fn from(kernel: Kernel) -> Self {
        Self::Fixed(kernel)
    }
}

/// What cross-validation holds out, which should be what the model will meet anew.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Folds {
    /// Comparisons among known items.
    #[default]
    Comparison,
    /// Whole items.
    Item,
    /// Whole users.
    User,
}

/// Fits a [`Model`]. Cross-validation chooses the settings that are left unset.
///
/// ```
/// use representer::nalgebra::{self, dmatrix};
/// use representer::{Comparison, Dataset, Items, Kernel, Learner, Status};
///
/// let items = Items::from_matrix(&dmatrix![0.0; 1.0; 2.0; 3.0])?;
/// let answers = [(1, 0), (1, 2), (2, 3), (0, 3)];
/// let answers = answers.map(|(winner, loser)| Comparison::preference(0, winner, loser));
/// let learner = Learner::new().kernel(Kernel::Linear).trace(0.01).ideal(0.01);
/// let model = learner.fit(&Dataset::new(items, answers.to_vec()))?;
///
/// assert_eq!(model.status(), Status::Optimal);
/// assert_eq!(model.rank(None, None)?[0].id, "1");
/// # Ok::<(), representer::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Learner {
    /// The kernel. For items without features, the linear kernel means the identity.
    pub kernel: KernelChoice,
    /// How numeric features are scaled.
    pub scale: Scale,
    /// How items get coordinates.
    pub basis: BasisOptions,
    /// The cost of a margin.
    pub loss: Loss,
    /// γ in `γ tr A`.
    pub trace: Option<f64>,
    /// η in `(η/2) ‖A‖²_F`.
    pub frobenius: f64,
    /// λ in `λ Σₖ ‖uₖ‖²_A`.
    pub ideal: Option<f64>,
    /// ρ in the metric `ρI + A`, for data without preferences. Once γ is set, unset means zero.
    pub base: Option<f64>,
    /// The solver of the final fit.
    pub solver: Solver,
    /// The tolerance, the seed and the limits.
    pub control: Control,
    /// What cross-validation holds out.
    pub folds: Folds,
}

impl Learner {
    /// The logistic loss on standardised features, with all else left to cross-validation.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the kernel.
    pub fn kernel(self, kernel: impl Into<KernelChoice>) -> Self {
        Self { kernel: kernel.into(), ..self }
    }

    /// Sets how numeric features are scaled.
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Sets how items get coordinates.
    pub fn basis(self, basis: BasisOptions) -> Self {
        Self { basis, ..self }
    }

    /// Sets whether ideal points are measured from the items' mean, or from the origin.
    pub fn center(self, center: bool) -> Self {
        Self { basis: BasisOptions { center, ..self.basis }, ..self }
    }

    /// Sets the loss.
    pub fn loss(self, loss: Loss) -> Self {
        Self { loss, ..self }
    }

    /// Sets γ.
    pub fn trace(self, trace: f64) -> Self {
        Self { trace: Some(trace), ..self }
    }

    /// Sets η.
    pub fn frobenius(self, frobenius: f64) -> Self {
        Self { frobenius, ..self }
    }

    /// Sets λ.
    pub fn ideal(self, ideal: f64) -> Self {
        Self { ideal: Some(ideal), ..self }
    }

    /// Sets ρ.
    pub fn base(self, base: f64) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Sets the solver.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Sets the tolerance, the seed and the limits together.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Sets the gap to reach.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { control: self.control.with_tolerance(tolerance), ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { control: Control { seed, ..self.control }, ..self }
    }

    /// Sets what cross-validation holds out.
    pub fn folds(self, folds: Folds) -> Self {
        Self { folds, ..self }
    }

    /// The settings that [`fit`](Self::fit) would use, and the trials behind them if any ran.
    ///
    /// # Errors
    /// The data or a setting is unusable.
    pub fn settings(&self, dataset: &Dataset) -> Result<(Settings, Option<Tuning>)> {
        crate::model::check_dataset(dataset)?;
        let linear = matches!(
            self.kernel,
            KernelChoice::Fixed(Kernel::Linear) | KernelChoice::AnyLengthScale(Kernel::Linear)
        );
        if linear && !dataset.items.has_features() {
            // Each item is its own dimension.
            return tune::choose(&self.clone().kernel(Kernel::Identity), dataset);
        }
        tune::choose(self, dataset)
    }

    /// Chooses the unset settings, and solves the problem on all the comparisons.
    ///
    /// A solver that stops short still returns its best model: see [`Model::status`].
    ///
    /// # Errors
    /// The data or a setting is unusable, or the solver refuses the problem.
    pub fn fit(&self, dataset: &Dataset) -> Result<Model> {
        let (settings, tuning) = self.settings(dataset)?;
        Ok(Posed::new(dataset, &settings)?.solve(self.solver, &self.control)?.with_tuning(tuning))
    }
}
