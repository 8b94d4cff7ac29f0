//! The semidefinite program, by Clarabel's interior-point method. Nothing else knows Clarabel.

mod arrow;
mod engine;
mod ideal_points;
mod layout;
mod losses;
mod program;
mod recovery;
mod scaling;
mod whole;

pub(crate) use engine::Numerics;
pub(crate) use ideal_points::best_ideal_points;
pub(crate) use program::{Affine, Program};

use super::control::Run;
use super::incumbent::{Incumbent, slopes};
use super::{Control, Solution, SolveError, Solver, Status};
use crate::problem::{Certificate, Factor, Problem};
use arrow::Arrow;
use engine::Answer;
use layout::Census;
use losses::Posed;
use whole::Whole;

/// The share of the tolerance that may be spent on lowering the model's rank.
const RANK_SLACK: f64 = 0.1;

/// Solves `problem` as one semidefinite program: in the metric alone for triplets or at
/// [fixed ideal points](Problem::at_ideal_points), and in the metric and the ideal points together
/// otherwise.
///
/// It takes any penalties, zero included. Where no certificate exists the best status is
/// [`Status::SolverOptimal`].
///
/// # Errors
/// The problem is too large (see [`clarabel_fits`]), or its numbers overflow.
pub fn clarabel(problem: &Problem, control: &Control) -> Result<Solution, SolveError> {
    let run = control.start()?;
    let census = Census::new(problem)?;
    let mut search = Search { problem, census, run, best: Incumbent::new(problem)? };
    let status = match search.by_arrows()? {
        Some(status) => status,
        None => search.as_a_whole()?,
    };
    search.best.finish(search.run, Solver::Clarabel, status)
}

/// Checks, without allocating the program, that [`clarabel`] can hold `problem`.
///
/// # Errors
/// [`SolveError::TooLargeForClarabel`] if it would need more than about 2 GB.
pub fn clarabel_fits(problem: &Problem) -> Result<(), SolveError> {
    Census::new(problem).map(drop)
}

struct Search<'a> {
    problem: &'a Problem,
    census: Census,
    run: Run<'a>,
    best: Incumbent<'a>,
}

/// What one call of Clarabel gave.
struct Attempt {
    answer: Answer,
    model: Factor,
    multipliers: Vec<f64>,
    /// Of the best model and multipliers so far.
    certificate: Certificate,
}

impl Search<'_> {
    /// Solves [arrow-shaped](arrow) programs for as long as that is cheaper than the whole one.
    /// Returns the final status, unless the whole program is needed after all.
    fn by_arrows(&mut self) -> Result<Option<Status>, SolveError> {
        let (problem, control) = (self.problem, self.run.control);
        if !(problem.is_certifiable() && self.census.favours_arrows()) {
            return Ok(None);
        }
        let mut budget = self.census.layout().work;
        let mut model = Factor::zero(problem.dimension(), problem.free_users());
        let mut multipliers = slopes(problem, &model)?;
        let mut gaps = Vec::new();
        // Four rounds that do not halve the gap mean that this is not converging.
        while !matches!(gaps[..], [.., earlier, _, _, _, latest] if latest > earlier / 2.0) {
            let gap: f64 = gaps.last().copied().unwrap_or(1.0);
            let arrow = Arrow::new(problem, &model, &multipliers, gap)?;
            budget -= self.census.arrow_work(arrow.core);
            if budget < 0.0 {
                break;
            }
            // A round at best squares the gap, so more accuracy would be wasted.
            let aim = (gap * gap).max(control.tolerance);
            let [numerics, ..] = Numerics::ladder(problem.comparisons().rows().len(), aim);
            let read = |primal: &[f64], slack| arrow.model(problem, primal, slack);
            let attempt = self.attempt(&arrow.pose(problem), numerics, read)?;
            if let Some(status) = control.verdict(&attempt.certificate) {
                return Ok(Some(status));
            }
            gaps.push(attempt.certificate.gap().unwrap_or(gap));
            (model, multipliers) = (attempt.model, attempt.multipliers);
        }
        Ok(None)
    }

    /// Solves the whole program, with more careful numerics each time that falls short.
    fn as_a_whole(&mut self) -> Result<Status, SolveError> {
        let (problem, tolerance) = (self.problem, self.run.control.tolerance);
        let whole = Whole::new(problem)?;
        let posed = whole.pose(problem, self.census.layout());
        let read = |primal: &[f64], slack| whole.model(problem, primal, slack);
        let mut status = Status::IterationLimit;
        for numerics in Numerics::ladder(problem.comparisons().rows().len(), tolerance) {
            let Attempt { answer, certificate, .. } = self.attempt(&posed, numerics, read)?;
            if !problem.is_certifiable() && answer.confirms(certificate.objective, tolerance) {
                return Ok(Status::SolverOptimal);
            }
            if let Some(status) = self.run.control.verdict(&certificate) {
                return Ok(status);
            }
            if answer.status != Status::IterationLimit {
                status = Status::Stalled;
            }
        }
        Ok(status)
    }

    fn attempt(
        &mut self,
        posed: &Posed,
        numerics: Numerics,
        read: impl Fn(&[f64], f64) -> Result<Factor, SolveError>,
    ) -> Result<Attempt, SolveError> {
        let control = self.run.control;
        let mut answer = posed.program.solve(numerics, control, self.run.started)?;
        self.run.history.append(&mut answer.history);
        let model = read(&answer.primal, RANK_SLACK * control.tolerance)?;
        let multipliers = posed.losses.multipliers(&answer.dual);
        self.best.offer_model(model.clone())?;
        self.best.offer_multipliers(multipliers.clone())?;
        let certificate = self.best.certificate()?;
        self.run.record(certificate.objective, certificate.gap());
        Ok(Attempt { answer, model, multipliers, certificate })
    }
}
