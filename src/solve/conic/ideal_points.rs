//! The ideal points at a fixed metric.

use std::time::Instant;

use nalgebra::DMatrix;

use super::{Affine, Numerics, Program};
use crate::linalg::column;
use crate::problem::{Factor, Problem};
use crate::solve::{Control, SolveError};

/// The best ideal points for the metric of `factor`, and the multipliers that go with them.
///
/// With `A = L Lᵀ`, a margin is affine in a user's position `y = Lᵀu` and the penalty is `λ‖y‖²`: a
/// quadratic program under either hinge, with exponential cones under the logistic loss.
pub(crate) fn best_ideal_points(
    problem: &Problem,
    factor: &Factor,
    control: &Control,
) -> Result<(Factor, Vec<f64>), SolveError> {
    let (rank, users, placed) = (factor.rank(), problem.free_users(), problem.points().ncols());
    let mut positions = problem.positions(&factor.with_users(DMatrix::zeros(users, rank)))?;
    let at_origin = problem.margins(&factor.with_users(DMatrix::zeros(users, rank)))?;
    positions *= 2.0;

    let mut program = Program::default();
    for variable in program.variables(users * rank) {
        program.add_product(problem.penalty().ideal, variable, variable);
    }
    let rows = problem.comparisons().rows();
    let losses = program.add_mean_loss(problem.loss(), problem.comparisons(), |_, index| {
        let ([anchor, winner], [_, loser]) = (rows[index].near, rows[index].far);
        let constant = Affine::constant(at_origin[index]);
        let Some(user) = (anchor as usize).checked_sub(placed) else { return constant };
        let (winner, loser) =
            (column(&positions, winner as usize), column(&positions, loser as usize));
        let slopes = winner.iter().zip(loser).map(|(winner, loser)| winner - loser);
        constant + Affine::linear((user * rank..).zip(slopes))
    });

    let mut best: Option<(f64, Factor, Vec<f64>)> = None;
    for numerics in Numerics::ladder(rows.len(), control.tolerance) {
        let answer = program.solve(numerics, control, Instant::now())?;
        let model =
            factor.with_users(DMatrix::from_row_slice(users, rank, &answer.primal[..users * rank]));
        let objective = problem.objective(&model)?;
        let settled = answer.confirms(objective, control.tolerance);
        if best.as_ref().is_none_or(|best| objective < best.0) {
            best = Some((objective, model, losses.multipliers(&answer.dual)));
        }
        if settled || control.reason_to_stop().is_some() {
            break;
        }
    }
    let (_, model, multipliers) = best.expect("the ladder has a rung");
    Ok((model, multipliers))
}
