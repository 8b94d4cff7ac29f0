//! The semidefinite program, by Clarabel's interior-point method. Nothing else knows Clarabel.

mod engine;
mod ideal_points;
mod layout;
mod losses;
mod program;
mod sdp;

pub(crate) use engine::Numerics;
pub(crate) use ideal_points::best_ideal_points;
pub(crate) use program::{Affine, Program};

use super::incumbent::Incumbent;
use super::{Control, Solution, SolveError, Solver, Status};
use crate::problem::Problem;
use layout::Layout;
use sdp::Sdp;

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
    let mut run = control.start()?;
    let sdp = Sdp::new(problem, Layout::new(problem)?);
    let mut best = Incumbent::new(problem)?;
    let mut status = Status::Stalled;
    for numerics in Numerics::ladder(problem.comparisons().rows().len(), control.tolerance) {
        let mut answer = sdp.program.solve(numerics, control, run.started)?;
        run.history.append(&mut answer.history);
        best.offer_model(sdp.model(&answer.primal, RANK_SLACK * control.tolerance)?)?;
        best.offer_multipliers(sdp.losses.multipliers(&answer.dual))?;
        let certificate = best.certificate()?;
        run.record(certificate.objective, certificate.gap());
        status = match answer.status {
            Status::SolverOptimal
                if problem.is_certifiable()
                    || !answer.confirms(certificate.objective, control.tolerance) =>
            {
                Status::Stalled
            }
            status => status,
        };
        if certificate.proves(control.tolerance)
            || !matches!(status, Status::Stalled | Status::IterationLimit)
        {
            break;
        }
    }
    best.finish(run, Solver::Clarabel, status)
}

/// Checks, without allocating the program, that [`clarabel`] can hold `problem`.
///
/// # Errors
/// [`SolveError::TooLargeForClarabel`] if it would need more than about 2 GB.
pub fn clarabel_fits(problem: &Problem) -> Result<(), SolveError> {
    Layout::new(problem).map(drop)
}
