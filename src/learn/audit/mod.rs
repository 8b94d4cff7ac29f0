//! How far a model trained elsewhere is from the optimum of its own objective.

mod claims;
mod error;
mod files;
mod foreign;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

pub use self::claims::Claims;
pub use self::error::AuditError;
pub use self::files::{read_ideal_points, read_matrix};
pub use self::foreign::{Foreign, Metric, Space};
use self::foreign::{Measured, all_points};
use super::Reference;
use crate::Result;
use crate::data::{Dataset, Scale};
use crate::kernel::{BasisOptions, Kernel};
use crate::linalg::{gram, product, pseudo_inverse, view};
use crate::model::{Posed, Settings};
use crate::problem::{Certificate, FreeScores, Loss, Penalty, Problem};
use crate::solve::{Control, Solution, Solver, Status, auto, clarabel_fits};

/// The result of [`audit`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// The model's mean loss plus its penalties.
    pub objective: f64,
    /// Its mean loss alone.
    pub loss: f64,
    /// Whether any [`Claims`] were given. All that were given hold.
    pub checked: bool,
    /// The optimum, or what stands for it. `None` if nothing can solve or bound the problem.
    pub optimum: Option<Reference>,
    /// The objective minus the optimum.
    pub excess: Option<f64>,
    /// Whether the basis holds the items exactly. If not, the optimum is that within the basis.
    pub exact_basis: bool,
    /// How the model differs from an optimal one, or from the best found where Clarabel stalled.
    /// `None` if there is neither.
    pub difference: Option<Difference>,
}

/// How a model differs from one optimal model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// On the comparisons of positive weight.
    pub training: Disagreement,
    /// On the comparisons of weight zero, which play no part in the objective.
    pub held_out: Disagreement,
    /// `‖A − A*‖_F`, on the span of the compared items.
    pub metric_distance: f64,
    /// `‖A*‖_F`, for scale.
    pub optimal_metric_norm: f64,
    /// `⟨A, A*⟩ / (‖A‖_F ‖A*‖_F)`, which ignores scale. `None` if either is zero.
    pub metric_cosine: Option<f64>,
    /// Whether other optimal metrics, at other distances, exist.
    pub uniqueness: Uniqueness,
}

/// How many predictions differ. A margin within 10⁻⁶ of zero predicts a tie.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disagreement {
    /// The comparisons on which the two models differ.
    pub differing: usize,
    /// All the comparisons.
    pub comparisons: usize,
}

/// Whether one metric alone is optimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Uniqueness {
    /// `η > 0` makes the objective strictly convex in the metric.
    Unique,
    /// With `γ = η = 0`, the items are independent or the optimum is zero.
    NotUnique,
    /// Neither is known.
    Unknown,
}

/// The conventions of Morteza (2025): the mean hinge loss plus `λ ‖u‖²_A`, on raw, uncentred features.
pub fn paper_settings(kernel: Kernel, ideal: f64) -> Settings {
    Settings {
        kernel,
        scale: Scale::None,
        basis: BasisOptions { center: false, ..BasisOptions::default() },
        loss: Loss::Hinge,
        penalty: Penalty { ideal, ..Penalty::default() },
    }
}

/// The coordinates of [`Space::Basis`], with a row for each of the data set's items.
///
/// They depend on the compared items and on the settings' kernel, scale and basis.
///
/// # Errors
/// The problem cannot be posed.
pub fn basis_coordinates(dataset: &Dataset, settings: &Settings) -> Result<DMatrix<f64>> {
    let posed = Posed::new(dataset, settings)?;
    Ok(posed.basis().project(&all_points(dataset, &posed)?)?.coordinates)
}

/// Measures `model` on the objective that `settings` define, and finds that objective's optimum.
///
/// Nothing is tuned. The claims are checked before any solver runs.
///
/// # Errors
/// The problem cannot be posed, the model does not fit it or is indefinite, or a claim fails.
pub fn audit(
    dataset: &Dataset,
    settings: &Settings,
    model: &Foreign,
    claims: &Claims,
    control: &Control,
) -> Result<Audit> {
    let posed = Posed::new(dataset, settings)?;
    let measured = model.measure(dataset, settings, &posed)?;
    let checked = claims.check(&measured, dataset, settings.loss)?;

    let solution = best_solution(posed.problem(), control)?;
    let mut certificates = vec![Certificate { objective: measured.objective, lower_bound: None }];
    certificates.extend(solution.as_ref().map(|solution| solution.certificate));
    let clarabel = solution.as_ref().filter(|solution| solution.solver == Solver::Clarabel);
    let clarabel = clarabel.map(|solution| (solution.certificate.objective, solution.status));
    let optimum =
        Reference::new(posed.problem(), certificates.into_iter(), clarabel, control.tolerance);
    let solved = solution.filter(|best| {
        let stands_in = |optimum: Reference| optimum.value == best.certificate.objective;
        best.status.is_solved() || best.status == Status::Stalled && optimum.is_some_and(stands_in)
    });
    let difference =
        solved.map(|best| Difference::new(&measured, &best, dataset, settings, &posed));
    Ok(Audit {
        objective: measured.objective,
        loss: measured.loss,
        checked,
        optimum,
        excess: optimum.map(|optimum| measured.objective - optimum.value),
        exact_basis: posed.basis().is_exact(),
        difference: difference.transpose()?,
    })
}

/// The free-score model if it is provably optimal or no solver fits, and otherwise `auto`'s.
fn best_solution(problem: &Problem, control: &Control) -> Result<Option<Solution>> {
    if !problem.is_certifiable() {
        let free = by_free_scores(problem, control)?;
        let is_optimal = free.as_ref().is_some_and(|free| free.status.is_solved());
        if is_optimal || clarabel_fits(problem).is_err() {
            return Ok(free);
        }
    }
    Ok(Some(auto(problem, control)?))
}

fn by_free_scores(problem: &Problem, control: &Control) -> Result<Option<Solution>> {
    let run = control.start()?;
    let Some(free) = FreeScores::new(problem) else { return Ok(None) };
    let factor = free.factor(problem)?;
    let certificate = Certificate::checked(problem.objective(&factor)?, Some(free.lower_bound))?;
    let multipliers = vec![0.0; problem.comparisons().rows().len()];
    Ok(Some(run.finish(Solver::Auto, factor, multipliers, certificate, Status::Stalled)))
}

impl Difference {
    fn new(
        measured: &Measured,
        best: &Solution,
        dataset: &Dataset,
        settings: &Settings,
        posed: &Posed,
    ) -> Result<Self> {
        const TIE: f64 = 1e-6;
        let prediction = |margin: f64| i8::from(margin > TIE) - i8::from(margin < -TIE);
        let (mut training, mut held_out) = (Disagreement::default(), Disagreement::default());
        let margins = measured.margins().zip(posed.model(best)?.margins(dataset)?);
        for (comparison, (theirs, ours)) in dataset.comparisons.iter().zip(margins) {
            let count = if comparison.weight > 0.0 { &mut training } else { &mut held_out };
            count.comparisons += 1;
            count.differing += usize::from(prediction(theirs) != prediction(ours));
        }

        // A metric that puts the items Z at P is Z† P (Z† P)ᵀ on their span.
        let coordinates = view(posed.basis().coordinates());
        let inverse = pseudo_inverse(coordinates)?;
        let on_span = |positions: &DMatrix<f64>| {
            gram(view(&product(view(&inverse), view(positions))).transpose())
        };
        let theirs = on_span(&measured.positions);
        let ours = on_span(&product(coordinates, view(best.factor.map())));
        let cosine = theirs.dot(&ours) / theirs.norm() / ours.norm();
        Ok(Self {
            training,
            held_out,
            metric_distance: (&theirs - &ours).norm(),
            optimal_metric_norm: ours.norm(),
            metric_cosine: cosine.is_finite().then_some(cosine),
            uniqueness: Uniqueness::new(posed.problem(), settings.basis.center, best),
        })
    }
}

impl Uniqueness {
    fn new(problem: &Problem, is_centred: bool, best: &Solution) -> Self {
        /// A hinge objective this small is zero, and stays so when the metric is scaled up.
        const ZERO: f64 = 1e-9;
        let Penalty { trace, frobenius, .. } = problem.penalty();
        let independent =
            problem.dimension() + usize::from(is_centred) >= problem.comparisons().items();
        // Without a trace or Frobenius penalty, only the free-score bound proves an optimum.
        let free_scores_suffice = independent && best.status == Status::Optimal;
        if frobenius > 0.0 {
            Self::Unique
        } else if trace == 0.0 && (free_scores_suffice || best.certificate.objective <= ZERO) {
            Self::NotUnique
        } else {
            Self::Unknown
        }
    }
}
