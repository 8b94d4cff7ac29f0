//! The ideal points at a fixed metric.

use std::time::Instant;

use nalgebra::DMatrix;

use super::layout::{ENTRIES_PER_ROW, check_entries};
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
    let rows = problem.comparisons().rows();
    check_entries(problem, rows.len() as f64 * (rank as f64 + ENTRIES_PER_ROW))?;
    let centred = factor.with_users(DMatrix::zeros(users, rank));
    let (positions, at_origin) = (problem.positions(&centred)?, problem.margins(&centred)?);

    let mut program = Program::default();
    for variable in program.variables(users * rank) {
        program.add_product(problem.penalty().ideal, variable, variable);
    }
    let losses = program.add_mean_loss(problem.loss(), problem.comparisons(), |_, index| {
        let ([anchor, winner], [_, loser]) = (rows[index].near, rows[index].far);
        let constant = Affine::constant(at_origin[index]);
        let Some(user) = (anchor as usize).checked_sub(placed) else { return constant };
        let (winner, loser) =
            (column(&positions, winner as usize), column(&positions, loser as usize));
        let slopes = winner.iter().zip(loser).map(|(winner, loser)| 2.0 * (winner - loser));
        constant + Affine::linear((user * rank..).zip(slopes))
    });

    let mut best = (problem.objective(&centred)?, centred, vec![0.0; rows.len()]);
    for numerics in Numerics::ladder(rows.len(), control.tolerance) {
        let answer = program.solve(numerics, control, Instant::now())?;
        let moved = DMatrix::from_row_slice(users, rank, &answer.primal[..users * rank]);
        let model = factor.with_users(moved);
        let objective = problem.objective(&model)?;
        if objective <= best.0 {
            best = (objective, model, losses.multipliers(&answer.dual));
        }
        if answer.confirms(objective, control.tolerance) || control.reason_to_stop().is_some() {
            break;
        }
    }
    Ok((best.1, best.2))
}
