//! The best model and the best multipliers that a solver has seen.

use super::control::Run;
use super::{Control, Solution, SolveError, Solver, Status};
use crate::problem::{Certificate, Factor, Problem, certify, lower_bound};

/// The two are kept apart, since any multipliers bound every model.
pub(super) struct Incumbent<'a> {
    problem: &'a Problem,
    factor: Factor,
    objective: f64,
    multipliers: Vec<f64>,
    bound: Option<f64>,
}

impl<'a> Incumbent<'a> {
    /// Starts from `A = 0`.
    pub fn new(problem: &'a Problem) -> Result<Self, SolveError> {
        let factor = Factor::zero(problem.dimension(), problem.free_users());
        let multipliers = slopes(problem, &factor)?;
        let Certificate { objective, lower_bound } = certify(problem, &factor, &multipliers)?;
        Ok(Self { problem, factor, objective, multipliers, bound: lower_bound })
    }

    /// Keeps `factor` if it is better, and tries the slopes of the loss there as multipliers.
    pub fn offer_model(&mut self, factor: Factor) -> Result<(), SolveError> {
        let objective = self.problem.objective(&factor)?;
        if objective < self.objective {
            self.offer_multipliers(slopes(self.problem, &factor)?)?;
            (self.factor, self.objective) = (factor, objective);
        }
        Ok(())
    }

    /// Keeps `multipliers` unless they prove less.
    pub fn offer_multipliers(&mut self, multipliers: Vec<f64>) -> Result<(), SolveError> {
        let bound = lower_bound(self.problem, &multipliers)?;
        if bound >= self.bound {
            (self.multipliers, self.bound) = (multipliers, bound);
        }
        Ok(())
    }

    pub fn certificate(&self) -> Result<Certificate, SolveError> {
        Ok(certify(self.problem, &self.factor, &self.multipliers)?)
    }

    pub fn finish(
        self,
        run: Run<'_>,
        solver: Solver,
        unproven: Status,
    ) -> Result<Solution, SolveError> {
        let certificate = self.certificate()?;
        Ok(run.finish(solver, self.factor, self.multipliers, certificate, unproven))
    }
}

impl Control {
    /// Why to stop at `certificate`, if there is a reason.
    pub(super) fn verdict(&self, certificate: &Certificate) -> Option<Status> {
        certificate.proves(self.tolerance).then_some(Status::Optimal).or(self.reason_to_stop())
    }
}

/// The multipliers `−ℓ′(tᵢ)` at a model.
pub(super) fn slopes(problem: &Problem, factor: &Factor) -> Result<Vec<f64>, SolveError> {
    Ok(problem.margins(factor)?.into_iter().map(|margin| problem.loss().slope(margin)).collect())
}
