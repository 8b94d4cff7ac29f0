//! The general representer theorem: a loss of the observations, plus a penalty on the norm.

use nalgebra::{DMatrix, DVector};

use super::conic::ConicRegression;
use super::logistic::{Contest, Contests};
use super::span::Span;
use super::{ClassicalError, Function, Misfit, Observations, Regulariser};
use crate::kernel::{Kernel, Points};
use crate::linalg::{cholesky, solve_cholesky};
use crate::problem::{Certificate, Loss};
use crate::solve::conic::Numerics;
use crate::solve::{Control, Status};

/// Minimises `Σ wᵢ ℓ(Lᵢ f, yᵢ) / Σ wᵢ + penalty(f)` over a kernel's space.
#[derive(Debug, Clone)]
pub struct Regression {
    /// The kernel.
    pub kernel: Kernel,
    /// The loss `ℓ`.
    pub loss: Misfit,
    /// The penalty.
    pub penalty: Regulariser,
    /// The gap to reach. The deadline and the interrupt apply where Clarabel is used.
    pub control: Control,
}

/// A fitted function, and how near the optimum it is.
#[derive(Debug, Clone)]
pub struct Fit {
    /// The function.
    pub function: Function,
    /// Its norm in the kernel's space.
    pub norm: f64,
    /// The objective, recomputed from the function.
    pub objective: f64,
    /// No function has a lower objective, by duality and up to rounding.
    pub lower_bound: f64,
    /// Their difference over the objective, or over a thousandth of that of `f = 0` if it is more.
    pub gap: f64,
    /// [`Status::Optimal`] if the gap is within the tolerance; otherwise why it is not.
    pub status: Status,
}

/// Kernel ridge regression: the mean squared error plus `ridge · ‖f‖²`.
///
/// scikit-learn's `alpha` is `ridge` times the number of points.
pub fn kernel_ridge(
    kernel: &Kernel,
    points: &Points,
    targets: &[f64],
    ridge: f64,
) -> Result<Fit, ClassicalError> {
    Regression::new(kernel.clone(), Misfit::Squared, Regulariser::SquaredNorm(ridge))
        .fit(&Observations::values(points, targets)?)
}

/// A function's coefficients, and for each observation an estimate of `−wᵢ ℓ′`.
pub(super) struct Candidate {
    pub coefficients: DVector<f64>,
    pub forces: DVector<f64>,
}

impl Regression {
    /// A regression with the default tolerance.
    pub fn new(kernel: Kernel, loss: Misfit, penalty: Regulariser) -> Self {
        Self { kernel, loss, penalty, control: Control::default() }
    }

    /// Solves by Cholesky for the squared loss with `λ‖f‖²`, by Newton's method for the logistic
    /// loss with it, and by Clarabel otherwise.
    pub fn fit(&self, observations: &Observations) -> Result<Fit, ClassicalError> {
        self.check(observations)?;
        let candidate = match (self.loss, self.penalty) {
            (Misfit::Squared, Regulariser::SquaredNorm(ridge)) => {
                self.ridge(observations, ridge)?
            }
            (Misfit::Logistic, Regulariser::SquaredNorm(ridge)) => {
                self.newton(observations, ridge)?
            }
            _ => return self.conic(observations),
        };
        self.certify(observations, candidate)
    }

    fn check(&self, observations: &Observations) -> Result<(), ClassicalError> {
        ClassicalError::check_positive("the penalty's weight", self.penalty.weight())?;
        self.control.start()?;
        match observations.targets.iter().enumerate().find(|(_, target)| target.abs() != 1.0) {
            Some((row, &value)) if self.loss.of_margin().is_some() => {
                let requirement = "1 or -1 for this loss";
                Err(ClassicalError::BadEntry { what: "target", row, value, requirement })
            }
            _ => Ok(()),
        }
    }

    /// `(H + λW⁻¹) c = y`, multiplied through by `W^½` where the weights differ.
    fn ridge(&self, observations: &Observations, ridge: f64) -> Result<Candidate, ClassicalError> {
        let Observations { functionals, targets, weights } = observations;
        let largest = weights.max();
        let roots = weights.map(|weight| (weight / largest).sqrt());
        let mut system = functionals.lower_gram(&self.kernel)?;
        if roots.min() < 1.0 {
            for (mut column, own) in system.column_iter_mut().zip(&roots) {
                column.zip_apply(&roots, |entry, other| *entry *= own * other);
            }
        }
        system.set_diagonal(&system.diagonal().add_scalar(ridge / largest));
        let factor = cholesky(system).ok_or(ClassicalError::Singular { penalty: ridge })?;
        let coefficients =
            solve_cholesky(&factor, targets.component_mul(&roots)).component_mul(&roots);
        Ok(Candidate { forces: &coefficients * (2.0 * ridge), coefficients })
    }

    /// Each observation is a contest against an extra item at the origin.
    fn newton(&self, observations: &Observations, ridge: f64) -> Result<Candidate, ClassicalError> {
        let Observations { functionals, targets, weights } = observations;
        let (span, origin) = (Span::new(&self.kernel, functionals)?, targets.len());
        let contest = |row: usize| {
            let (winner, loser) = if targets[row] > 0.0 { (row, origin) } else { (origin, row) };
            Contest { winner, loser, weight: weights[row] }
        };
        let contests =
            Contests { rows: (0..origin).map(contest).collect(), items: origin + 1, ridge };
        let coordinates = span.coordinates.clone().insert_row(origin, 0.0);
        let optimum = contests.minimise_over(&coordinates)?;
        let force = |row: usize, _| {
            weights[row] * targets[row] * Loss::Logistic.slope(targets[row] * optimum.scores[row])
        };
        let coefficients = span.coefficients(optimum.parameters.as_slice());
        Ok(Candidate { coefficients, forces: DVector::from_fn(origin, force) })
    }

    fn conic(&self, observations: &Observations) -> Result<Fit, ClassicalError> {
        let program = ConicRegression::new(self, observations)?;
        let attempt =
            |numerics| self.certify(observations, program.solve(numerics, &self.control)?);
        let [first, rest @ ..] =
            Numerics::ladder(observations.targets.len(), self.control.tolerance);
        let mut best = attempt(first)?;
        for numerics in rest {
            if best.status != Status::Stalled {
                break;
            }
            let next = attempt(numerics)?;
            best = if next.gap < best.gap { next } else { Fit { status: next.status, ..best } };
        }
        Ok(best)
    }

    /// The objective and a lower bound, from the kernel and the data alone.
    ///
    /// For admissible multipliers `α`, `ℓ(t) ≥ ψ(α) − αt`. Summing leaves `−⟨g, f⟩` with
    /// `g = Σ wᵢ αᵢ Lᵢ k`, which the penalty bounds from below.
    fn certify(
        &self,
        Observations { functionals, targets, weights }: &Observations,
        Candidate { coefficients, forces }: Candidate,
    ) -> Result<Fit, ClassicalError> {
        let multipliers = forces.zip_zip_map(weights, targets, |force, weight, target| {
            if weight > 0.0 { self.loss.admissible(force / weight, target) } else { 0.0 }
        });
        let both =
            DMatrix::from_columns(&[coefficients.clone(), multipliers.component_mul(weights)]);
        let observed = functionals.apply(&self.kernel, functionals, &both)?;
        let [norm, dual_norm] =
            [0, 1].map(|index| both.column(index).dot(&observed.column(index)).abs().sqrt());
        let (share, penalty_bound) = self.penalty.dual(dual_norm);
        let mean = |cost: &dyn Fn(usize) -> f64| -> f64 {
            weights.iter().enumerate().map(|(row, weight)| weight * cost(row)).sum()
        };
        let objective = mean(&|row| self.loss.value(observed[(row, 0)], targets[row]))
            + self.penalty.value(norm);
        let lower_bound =
            mean(&|row| self.loss.dual(share * multipliers[row], targets[row])) + penalty_bound;
        let floor = Certificate::SMALLEST_SCALE * mean(&|row| self.loss.value(0.0, targets[row]));
        // A bound above the objective is rounding, and counts against the fit just the same.
        let gap = (objective - lower_bound).abs() / objective.max(floor).max(f64::MIN_POSITIVE);
        let status = if gap <= self.control.tolerance {
            Status::Optimal
        } else {
            self.control.reason_to_stop().unwrap_or(Status::Stalled)
        };
        let function = Function {
            kernel: self.kernel.clone(),
            functionals: functionals.clone(),
            coefficients,
        };
        Ok(Fit { function, norm, objective, lower_bound: lower_bound.min(objective), gap, status })
    }
}
