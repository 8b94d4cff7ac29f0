//! The dual problem, written from its definition and with nothing from the certificate's code.

use num_rational::BigRational;
use num_traits::{One, Signed};
use representer::nalgebra::{ClosedAddAssign, ClosedDivAssign, ClosedMulAssign, ClosedSubAssign};
use representer::nalgebra::{DMatrix, Scalar};
use representer::problem::{Loss, Penalty, Problem};

use super::{Outcome, eigenvalues, ensure, exact};

/// `H`, `Σ μᵢ` and `Σ μᵢoᵢ` for some multipliers, over the rationals or in `f64`.
pub struct Dual<T> {
    pub matrix: DMatrix<T>,
    pub total: T,
    pub offset: T,
}

impl<T> Dual<T>
where
    T: Scalar + Signed + ClosedAddAssign + ClosedSubAssign + ClosedMulAssign + ClosedDivAssign,
{
    pub fn new(problem: &Problem, multipliers: &[f64], number: fn(f64) -> T) -> Self {
        let (size, set, points) = (problem.dimension(), problem.comparisons(), problem.points());
        let Penalty { ideal, base, .. } = problem.penalty();
        let (mut total, mut matrix) = (T::zero(), DMatrix::zeros(size, size));
        let mut cross = DMatrix::<T>::zeros(size, problem.free_users());
        let point = |node: usize| points.columns(node, 1).map(number);
        for ((row, &weight), &multiplier) in set.rows().iter().zip(set.weights()).zip(multipliers) {
            let force = number(weight) * number(multiplier);
            total += force.clone();
            for ([anchor, other], force) in [(row.far, force.clone()), (row.near, -force)] {
                let mut difference = point(other as usize);
                match (anchor as usize).checked_sub(points.ncols()) {
                    None => difference -= point(anchor as usize),
                    Some(user) => {
                        let mut column = cross.columns_mut(user, 1);
                        column -= &difference * force.clone();
                    }
                }
                matrix += (&difference * force) * difference.transpose();
            }
        }
        // Σ μᵢ (‖pᵢ‖² − ‖qᵢ‖²) is the trace of C.
        let offset = matrix.diagonal().sum() * number(base);
        if problem.free_users() > 0 {
            matrix += &cross * cross.transpose() / number(ideal);
        }
        for fixed in (set.items()..points.ncols()).map(point) {
            matrix -= &fixed * fixed.transpose() * number(ideal);
        }
        Self { matrix, total, offset }
    }
}

impl Dual<BigRational> {
    /// Proves, for the hinge, that no model's objective is below `bound`: it is the dual value
    /// `θ Σ μᵢ(1 − oᵢ)` of a `θ` in `[0, 1]` with `γI − θH ⪰ 0`.
    pub fn proves(&self, trace: f64, bound: f64) -> Outcome {
        if bound <= 0.0 {
            return Ok(());
        }
        let full = &self.total - &self.offset;
        ensure(full.is_positive(), "the multipliers bound nothing")?;
        let scale = exact::number(bound) / full;
        ensure(scale <= BigRational::one(), "θ ≤ 1")?;
        let slack =
            exact::identity(self.matrix.nrows()) * exact::number(trace) - &self.matrix * scale;
        ensure(exact::semidefinite_rank(&slack).is_some(), format_args!("γI ⪰ θH at {bound}"))
    }
}

/// Takes the dual value as a function of θ, and the largest feasible θ.
type ChooseScale<'a> = &'a dyn Fn(&dyn Fn(f64) -> f64, f64) -> f64;

impl Dual<f64> {
    /// The bound by eigenvalues, with no regard for rounding.
    pub fn textbook_bound(&self, problem: &Problem, multipliers: &[f64]) -> f64 {
        self.bound(problem, multipliers, &|value, largest| value(largest))
    }

    /// The most that these multipliers prove. The value is concave in θ, and may peak early.
    pub fn ceiling(&self, problem: &Problem, multipliers: &[f64]) -> f64 {
        self.bound(problem, multipliers, &|value, largest| {
            let (mut low, mut high) = (0.0, largest);
            for _ in 0..60 {
                let third = (high - low) / 3.0;
                if value(low + third) < value(high - third) { low += third } else { high -= third }
            }
            value(high)
        })
    }

    fn bound(&self, problem: &Problem, multipliers: &[f64], choose: ChooseScale<'_>) -> f64 {
        let Penalty { trace, frobenius, .. } = problem.penalty();
        let gain = |alpha: f64| match problem.loss() {
            Loss::Hinge => alpha,
            Loss::SquaredHinge => alpha - alpha * alpha / 4.0,
            Loss::Logistic => -(alpha.powf(alpha) * (1.0 - alpha).powf(1.0 - alpha)).ln(),
        };
        let value = |scale: f64| {
            let terms = problem.comparisons().weights().iter().zip(multipliers);
            terms.map(|(w, alpha)| w * gain(scale * alpha)).sum::<f64>() - scale * self.offset
        };
        let excess = eigenvalues(&self.matrix).map(|value| (value - trace).max(0.0));
        let scaled = if trace > 0.0 { choose(&value, trace / (trace + excess.max())) } else { 0.0 };
        let charged = if frobenius > 0.0 {
            value(1.0) - excess.norm_squared() / (2.0 * frobenius)
        } else {
            0.0
        };
        scaled.max(charged).max(0.0)
    }
}
