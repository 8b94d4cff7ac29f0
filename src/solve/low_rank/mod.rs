//! The semidefinite program through `M = L Lᵀ`, stopped by the certificate.
//!
//! Each round improves `L` by Newton's method and then forms the dual matrix `H`. Its eigenvectors
//! above `γ` become new columns; when there are none, it proves the optimum.

mod block;
mod conjugate;
mod descent;
mod frame;
mod hessian;
mod iterate;
mod leap;
mod line_search;
mod newton;
mod passes;
mod path;
mod rank;
mod real;
mod smoothed;
mod sweep;
mod table;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::descent::descend;
use self::frame::Frame;
use self::iterate::Iterate;
pub(crate) use self::path::Path;
use self::rank::Survey;
use super::control::Run;
use super::{Control, Solution, SolveError, Solver, Status};
use crate::linalg::view;
use crate::problem::{Certificate, Factor, Problem, ProblemError, certify};

const MOST_ROUNDS: usize = 200;
/// The solver gives up after this many rounds that improve neither the gap nor the objective.
const PATIENCE: usize = 12;
const MOST_STEPS_PER_ROUND: usize = 100;
/// The share of the tolerance that is spent on room in the dual constraint.
const DISCOUNT: f64 = 0.25;
/// The share that is spent on room past the hinge's corner.
const OVERSHOOT: f64 = 0.1;

/// Solves a problem of any size to a certified optimum.
///
/// # Errors
/// The problem is not [certifiable](Problem::is_certifiable), or its ideal points are fixed.
pub fn low_rank(problem: &Problem, control: &Control) -> Result<Solution, SolveError> {
    low_rank_from(problem, &Factor::zero(problem.dimension(), problem.free_users()), control)
}

/// [`low_rank`] from a given start, such as the optimum for a nearby penalty.
///
/// # Errors
/// As for [`low_rank`], or the start has the wrong shape.
pub fn low_rank_from(
    problem: &Problem,
    start: &Factor,
    control: &Control,
) -> Result<Solution, SolveError> {
    let mut run = control.start()?;
    if !problem.is_certifiable() {
        return Err(SolveError::NeedsPenalty { solver: Solver::LowRank });
    }
    ProblemError::check_size(
        "free ideal points",
        problem.comparisons().users(),
        problem.free_users(),
    )?;
    ProblemError::check_size("rows of the start", problem.dimension(), start.map().nrows())?;
    ProblemError::check_size("users in the start", problem.free_users(), start.users().nrows())?;
    let frame = Frame::new(problem, &mut ChaCha8Rng::seed_from_u64(control.seed))?;
    let iterate =
        Iterate::new(problem, &frame, frame.unknowns(view(start.map()), view(start.users())));
    let (best, unproven) = rounds(iterate, &mut run)?;
    let certificate = match best.certificate {
        Some(certificate) => certificate,
        None => certify(problem, &best.factor, &best.multipliers)?,
    };
    Ok(run.finish(Solver::LowRank, best.factor, best.multipliers, certificate, unproven))
}

/// The best model and the best multipliers so far, which may come from different rounds.
struct Best {
    factor: Factor,
    objective: f64,
    multipliers: Vec<f64>,
    estimated_bound: f64,
    certificate: Option<Certificate>,
}

fn rounds(mut iterate: Iterate, run: &mut Run) -> Result<(Best, Status), SolveError> {
    let (problem, control) = (iterate.problem, run.control);
    let mut best = Best {
        factor: Factor::zero(problem.dimension(), problem.free_users()),
        objective: f64::INFINITY,
        multipliers: vec![0.0; iterate.loss.margins.len()],
        estimated_bound: 0.0,
        certificate: None,
    };
    let (mut target, mut smallest_gap, mut idle_rounds) = (0.3, f64::INFINITY, 0);
    for _ in 0..MOST_ROUNDS {
        let residual = descend(&mut iterate, target, MOST_STEPS_PER_ROUND, control)?;
        let survey = iterate.survey()?;
        let Survey { factor, multipliers, dual, leading } = &survey;
        let objective = iterate.loss.value() + iterate.penalty();
        let bound = dual.estimated_bound(problem, leading.values.as_slice()).max(0.0);
        let scale = objective.max(Certificate::SMALLEST_SCALE);
        let gap = (objective - bound) / scale;
        if gap <= control.tolerance {
            let proven = dual.proven_bound(problem, leading.values.as_slice())?;
            let certificate = Certificate::checked(problem.objective(factor)?, Some(proven))?;
            if certificate.proves(control.tolerance) {
                run.record(certificate.objective, certificate.gap());
                best = Best {
                    factor: survey.factor,
                    multipliers: survey.multipliers,
                    certificate: Some(certificate),
                    ..best
                };
                return Ok((best, Status::Optimal));
            }
        }
        let descending = objective < best.objective - control.tolerance * scale;
        if objective < best.objective {
            (best.factor, best.objective) = (factor.clone(), objective);
        }
        if bound > best.estimated_bound {
            (best.multipliers, best.estimated_bound) = (multipliers.clone(), bound);
        }
        run.record(best.objective, Some((best.objective - best.estimated_bound).max(0.0) / scale));
        if let Some(reason) = control.reason_to_stop() {
            return Ok((best, reason));
        }

        let added =
            iterate.add_columns(&survey, residual.min(0.1).max(0.1 * control.tolerance) / 2.0);
        let allowance = control.tolerance * best.objective.max(Certificate::SMALLEST_SCALE);
        iterate.discount(DISCOUNT * allowance);
        iterate.loss.overshoot(OVERSHOOT * allowance);
        target = if added > 0 {
            (0.1 * gap).clamp(0.1 * target, target).max(0.1 * control.tolerance)
        } else if residual > 10.0 * target && descending {
            target
        } else {
            // At the right rank, the gap falls in proportion to the residual.
            let reached =
                if factor.rank() > 0 { residual.clamp(0.01 * target, target) } else { target };
            let wanted = reached * (0.3 * control.tolerance / gap).max(0.02);
            let enough = if idle_rounds == 0 { 0.3 * iterate.room() } else { 0.0 };
            wanted.max(enough).min(0.3 * reached)
        };
        idle_rounds = if gap < 0.9 * smallest_gap || descending { 0 } else { idle_rounds + 1 };
        smallest_gap = smallest_gap.min(gap);
        iterate.cautious |= idle_rounds >= 3;
        if idle_rounds > PATIENCE {
            return Ok((best, Status::Stalled));
        }
    }
    Ok((best, Status::IterationLimit))
}

#[cfg(test)]
mod tests;
