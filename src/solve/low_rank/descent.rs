//! One round's descent: Newton steps, and between them the hinges' moves of centre.

use super::iterate::Iterate;
use crate::problem::{Certificate, Loss};
use crate::solve::{Control, SolveError};

/// Rounding leaves a residual of about this size.
const FLOOR: f64 = 1e-13;
/// A hinge's corner is sharpened fast after this few steps, and softened after this many.
const EASY: usize = 4;
const HARD: usize = 10;
/// Leaps begin if the residual is still large after this many steps, and go on while steps are short.
const CRAWL: usize = 60;
const SHORT: f64 = 0.02;

/// Descends until both the residual and the loss's mismatch are within `target`, and returns the
/// residual.
pub(super) fn descend(
    iterate: &mut Iterate,
    target: f64,
    most_steps: usize,
    control: &Control,
) -> Result<f64, SolveError> {
    let target = target.max(FLOOR);
    let scale = (iterate.loss.value() + iterate.penalty()).max(Certificate::SMALLEST_SCALE);
    let allowed_mismatch = (0.3 * (target - iterate.room())).max(control.tolerance / 2.0);
    let has_centres = iterate.problem.loss() != Loss::Logistic;
    let (mut residual, mut since_centring) = (f64::INFINITY, 0);
    for step in 0..most_steps {
        iterate.decorrelate()?;
        let gradient = iterate.gradient();
        residual = iterate.residual(&gradient);
        let mismatch = iterate.loss.mismatch() / scale;
        // While the centres are wrong, an exact solve for them is wasted.
        // Too loose a solve can make them cycle, though, so a solver that is stuck asks for more.
        let loose = (30.0 * mismatch).min(iterate.loss.drift());
        let needed = target.max(if iterate.cautious { loose.min(1.0) / 30.0 } else { loose });
        let converged = residual <= needed && (step > 0 || residual <= FLOOR);
        if (converged && mismatch <= allowed_mismatch) || control.reason_to_stop().is_some() {
            break;
        }
        if step == CRAWL && residual > 0.1 {
            iterate.leap_length.get_or_insert(SHORT);
        }
        if converged {
            iterate.recentre(if since_centring <= EASY { 3.0 } else { 1.5 });
            iterate.widen_reach();
            since_centring = 0;
        } else if has_centres && since_centring >= HARD {
            iterate.recentre(0.7);
            since_centring = 0;
        } else if let Some(length) =
            iterate.leap_length.filter(|_| step % 3 == 2 && iterate.reach < SHORT)
        {
            let factor = if iterate.leap(length)? { 1.5 } else { 0.4 };
            iterate.leap_length = Some((factor * length).clamp(4.0 * iterate.reach, 0.3));
        } else if !iterate.drop_idle_columns(&gradient, 3.0 * residual)? {
            // √residual gives superlinear convergence, but digits past `needed` are wasted.
            let reduction = residual.sqrt().min(0.2).max(0.3 * needed / residual).clamp(0.06, 0.3);
            if !iterate.step(&gradient, reduction) {
                break;
            }
            since_centring += 1;
        }
    }
    Ok(residual)
}
