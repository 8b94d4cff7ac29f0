//! A regression as a conic program in the function's coordinates.

use std::ops::Range;
use std::time::Instant;

use nalgebra::DVector;

use super::regression::Candidate;
use super::span::Span;
use super::{ClassicalError, Misfit, Observations, Regression, Regulariser};
use crate::solve::Control;
use crate::solve::conic::{Affine, Numerics, Program};

/// The program is dense, with a row for each observation and up to as many columns.
const MAX_OBSERVATIONS: usize = 4000;

pub(super) struct ConicRegression {
    program: Program,
    span: Span,
    coordinates: Range<usize>,
    /// For each observation, the row that ties its prediction to the coordinates.
    links: Vec<usize>,
    /// The program is posed in units of the largest target.
    target_unit: f64,
    cost_unit: f64,
}

impl ConicRegression {
    pub fn new(
        regression: &Regression,
        Observations { functionals, targets, weights }: &Observations,
    ) -> Result<Self, ClassicalError> {
        let what = "observations for this loss and penalty";
        ClassicalError::check_count(what, targets.len(), MAX_OBSERVATIONS)?;
        let span = Span::new(&regression.kernel, functionals)?;
        let target_unit = if targets.amax() > 0.0 { targets.amax() } else { 1.0 };
        let cost_unit = target_unit.powi(if regression.loss == Misfit::Squared { 2 } else { 1 });
        let mut program = Program::default();
        let coordinates = program.variables(span.coordinates.ncols());
        let strength = regression.penalty.value(target_unit) / cost_unit;
        match regression.penalty {
            Regulariser::SquaredNorm(_) => {
                coordinates.clone().for_each(|index| program.add_product(strength, index, index));
            }
            Regulariser::Norm(_) if coordinates.is_empty() => {}
            Regulariser::Norm(_) => {
                let norm = Affine::variable(program.variable());
                program.add_cost(strength, &norm);
                program.second_order(norm, coordinates.clone().map(Affine::variable).collect());
            }
        }
        let link = |row: usize| {
            let prediction =
                add_loss(&mut program, regression.loss, targets[row] / target_unit, weights[row]);
            let terms = coordinates.clone().map(|index| (index, span.coordinates[(row, index)]));
            program.zero(Affine::linear(terms) - prediction)
        };
        let links = (0..targets.len()).map(link).collect();
        Ok(Self { program, span, coordinates, links, target_unit, cost_unit })
    }

    pub fn solve(
        &self,
        numerics: Numerics,
        control: &Control,
    ) -> Result<Candidate, ClassicalError> {
        let answer = self.program.solve(numerics, control, Instant::now())?;
        let coefficients = self.span.coefficients(&answer.primal[self.coordinates.clone()]);
        let duals = DVector::from_fn(self.links.len(), |row, _| answer.dual[self.links[row]]);
        Ok(Candidate {
            coefficients: coefficients * self.target_unit,
            forces: duals * (self.cost_unit / self.target_unit),
        })
    }
}

/// Adds `weight · ℓ(t, target)` to the cost, for a new free prediction `t`, which is returned.
fn add_loss(program: &mut Program, loss: Misfit, target: f64, weight: f64) -> Affine {
    let variable = program.variable();
    let (error, one) = (Affine::variable(variable), Affine::constant(1.0));
    let prediction = error.clone() + Affine::constant(target);
    if loss == Misfit::Squared || weight == 0.0 {
        program.add_product(weight, variable, variable);
        return prediction;
    }
    let (cost, margin) = (Affine::variable(program.variable()), prediction.clone() * target);
    program.add_cost(weight, &cost);
    match loss {
        Misfit::Logistic => {
            // exp(−cost) + exp(−margin − cost) ≤ 1.
            let share = Affine::variable(program.variable());
            program.exponential(cost.clone() * -1.0, share.clone());
            program.exponential((cost + margin) * -1.0, one - share);
        }
        Misfit::Hinge => {
            program.nonnegative(cost.clone());
            program.nonnegative(cost + margin - one);
        }
        _ => {
            program.nonnegative(cost.clone() - error.clone());
            program.nonnegative(cost + error);
        }
    }
    prediction
}
