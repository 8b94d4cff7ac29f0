//! Choosing a solver.

use super::{
    Adam, Alternating, Control, Solution, SolveError, Solver, Status, adam, alternating, clarabel,
    clarabel_fits, low_rank,
};
use crate::problem::{Problem, certify};

/// Solves with [`low_rank`] wherever a certificate can stop it, and otherwise with [`clarabel`].
///
/// If `low_rank` stalls on a problem that Clarabel can take, Clarabel runs too. The answer is then
/// the better of the two models, with the better of the two bounds.
///
/// # Errors
/// The problem has no certificate and is too big for Clarabel, or a solver breaks down.
pub fn auto(problem: &Problem, control: &Control) -> Result<Solution, SolveError> {
    if !problem.is_certifiable() || problem.free_users() < problem.comparisons().users() {
        return clarabel(problem, control);
    }
    let first = low_rank(problem, control)?;
    let stuck = matches!(first.status, Status::Stalled | Status::IterationLimit);
    if !stuck || clarabel_fits(problem).is_err() {
        return Ok(first);
    }
    let Ok(second) = clarabel(problem, control) else { return Ok(first) };
    let seconds = first.seconds + second.seconds;
    let tighter = if first.certificate.lower_bound >= second.certificate.lower_bound {
        &first
    } else {
        &second
    };
    let multipliers = tighter.multipliers.clone();
    let best =
        if first.certificate.objective <= second.certificate.objective { first } else { second };
    let certificate = certify(problem, &best.factor, &multipliers)?;
    let status = match certificate.proves(control.tolerance) {
        true => Status::Optimal,
        false => control.reason_to_stop().unwrap_or(Status::Stalled),
    };
    Ok(Solution { multipliers, certificate, status, seconds, ..best })
}

impl Solver {
    /// Runs this solver with its default settings.
    ///
    /// # Errors
    /// The solver refuses the problem or breaks down.
    pub fn solve(self, problem: &Problem, control: &Control) -> Result<Solution, SolveError> {
        match self {
            Self::Auto => auto(problem, control),
            Self::Clarabel => clarabel(problem, control),
            Self::Alternating => alternating(problem, &Alternating::default(), control),
            Self::LowRank => low_rank(problem, control),
            Self::Adam => adam(problem, &Adam::default(), control),
        }
    }
}
