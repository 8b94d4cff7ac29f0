//! The representer theorems through the real solvers. Minimisers need not be unique, so these
//! compare optimal values, each against the other problem's proven bound.

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};
use proptest::prelude::*;
use representer::data::Comparison;
use representer::geometry::{Gram, SemiInnerProduct, Subspace};
use representer::kernel::{Basis, BasisKind, BasisOptions, Kernel, Points};
use representer::problem::{Factor, Loss, Penalty, Problem};
use representer::solve::{Control, Solution, SolveError, Status, clarabel, low_rank};

use crate::support::dual::Dual;
use crate::support::instance::{Instance, instances};
use crate::support::*;

type Solve = fn(&Problem, &Control) -> Result<Solution, SolveError>;

const SOLVERS: [Solve; 2] = [clarabel, low_rank];

fn holds(cases: BoxedStrategy<Instance>, property: &dyn Fn(&Instance) -> Outcome) {
    holds_on(32, cases, property);
}

/// A solution that is proven to the default tolerance. Any other is an error, not a violation.
pub fn solved(solve: Solve, problem: &Problem) -> Outcome<Solution> {
    let solution = solve(problem, &Control::default())?;
    let Solution { status, solver, certificate, .. } = &solution;
    match status {
        Status::Optimal => Ok(solution),
        _ => Err(Failure::Error(format!("{solver} is {status} at {certificate:?}"))),
    }
}

/// How far the objective can be above the optimum.
fn excess(solution: &Solution) -> f64 {
    solution.certificate.objective - solution.certificate.lower_bound.unwrap()
}

fn same_optimum(first: &Solution, second: &Solution) -> Outcome {
    let [first_value, second_value] = [first, second].map(|one| one.certificate.objective);
    let tolerance = excess(first).max(excess(second)) + rounding(1.0);
    within("the optimum", &first_value, &second_value, tolerance)
}

fn with_users() -> BoxedStrategy<Instance> {
    instances()
        .prop_map(|mut instance| {
            let first = &mut instance.comparisons[0];
            first.relation = Comparison::preference(0, 0, 1).relation;
            instance.penalty.base = 0.0;
            instance
        })
        .boxed()
}

fn without_users() -> BoxedStrategy<Instance> {
    instances()
        .prop_map(|mut instance| {
            for answer in &mut instance.comparisons {
                if let [winner, loser] = answer.relation.items().collect::<Vec<_>>()[..] {
                    answer.relation = Comparison::triplet(2, winner, loser).relation;
                }
            }
            instance
        })
        .boxed()
}

/// The items, laid obliquely in a space with two more dimensions.
fn in_larger_space(instance: &Instance) -> Matrix {
    let size = instance.items.ncols();
    let mut oblique = instance.any(0, size, size + 2) / 4.0;
    oblique.columns_mut(0, size).fill_with_identity();
    &instance.items * oblique / 2.0
}

/// `reduce` gives the items' coordinates in their span.
fn whole_and_span(instance: &Instance, reduce: &dyn Fn(&Matrix, &Subspace) -> Matrix) -> Outcome {
    let items = in_larger_space(instance);
    let (span, Penalty { trace, frobenius, ideal, .. }) =
        (Subspace::span(&items)?, instance.penalty);
    for solve in SOLVERS {
        let whole = solved(solve, &instance.problem_in(&items))?;
        same_optimum(&whole, &solved(solve, &instance.problem_in(&reduce(&items, &span)))?)?;

        // Whatever lies outside the span is paid for in full, so the gap bounds it.
        let metric = SemiInnerProduct::from_factor(whole.factor.map().clone())?;
        let (outer, inner) = (metric.matrix(), metric.restrict(&span)?.matrix());
        let mut outside = trace * (outer.trace() - inner.trace())
            + frobenius / 2.0 * (outer.norm_squared() - inner.norm_squared());
        for point in whole.factor.ideal_points().row_iter().map(|point| point.transpose()) {
            outside += ideal * metric.squared_distance(&point, &metric.project(&span, &point)?)?;
        }
        let allowed = excess(&whole) + rounding(1.0);
        ensure(
            outside <= allowed,
            format_args!("A and u leave the span at a cost of {outside:e}"),
        )?;
    }
    Ok(())
}

#[test]
fn theorem_5_solving_in_the_whole_space_finds_the_optimum_of_the_span() {
    holds(with_users(), &|instance| whole_and_span(instance, &|items, span| items * span.basis()));
}

#[test]
fn theorem_6_solving_in_the_whole_space_finds_the_optimum_of_the_span() {
    holds(without_users(), &|instance| {
        whole_and_span(instance, &|items, span| items * span.basis())
    });
}

#[test]
fn theorem_5_rejects_solving_in_coordinates_that_are_not_orthonormal() {
    rejects(with_users(), &|instance| whole_and_span(instance, &|items, _| square(items)));
}

/// With γ = η = 0 a minimum need not exist, and no certificate says how near the infimum Clarabel
/// stops. So each of its models is carried to the other problem, where it must do as well.
#[test]
fn theorem_5_and_theorem_6_hold_for_the_paper_s_own_objective() {
    holds(instances(), &|instance| {
        let penalty = Penalty { ideal: instance.penalty.ideal, ..Penalty::default() };
        let instance = Instance { loss: Loss::Hinge, penalty, ..instance.clone() };
        let items = in_larger_space(&instance);
        let span = Subspace::span(&items)?;
        let (whole, inside) =
            (instance.problem_in(&items), instance.problem_in(&(&items * span.basis())));
        let scale = |factor: &Factor| {
            let reach = items.norm() + factor.ideal_points().norm();
            1.0 + factor.map().norm_squared() * reach * reach
        };

        let Solution { factor, certificate, .. } = clarabel(&inside, &Control::default())?;
        let extended = Factor::new(span.basis() * factor.map(), factor.users().clone())?;
        close("J outside", &whole.objective(&extended)?, &certificate.objective, scale(&factor))?;

        let Solution { factor, certificate, .. } = clarabel(&whole, &Control::default())?;
        let metric = SemiInnerProduct::from_factor(factor.map().clone())?;
        let mut moved = Matrix::zeros(whole.free_users(), span.dimension());
        for user in 0..whole.free_users() {
            let point = metric.project(&span, &row(&factor.ideal_points(), user))?;
            moved.set_row(user, &span.coordinates(&point)?.transpose());
        }
        let restricted = Factor::from_map(metric.restrict(&span)?.factor().clone(), &moved)?;
        let rise = inside.objective(&restricted)? - certificate.objective;
        let allowed = rounding(scale(&factor) + scale(&restricted));
        ensure(rise <= allowed, format_args!("J rises by {rise:e} in the span"))
    });
}

pub fn basis(kernel: &Kernel, items: &Matrix, kind: BasisKind, center: bool) -> Outcome<Basis> {
    let options = BasisOptions { kind, center, max_rank: None };
    Ok(Basis::new(kernel, &Points::new(items.clone())?, options)?)
}

#[test]
fn proposition_7_and_proposition_11_give_the_same_optimum() {
    holds(instances(), &|instance| {
        let items = &instance.items / 2.0;
        for kernel in [Kernel::Gaussian { length_scale: 1.0 }, Kernel::Circular] {
            let gram = Gram::new(kernel.gram(&Points::new(items.clone())?)?)?;
            let by_gram = solved(low_rank, &instance.problem_in(&gram.coordinates()))?;
            for (kind, solve) in [BasisKind::Cholesky, BasisKind::Eigen].into_iter().zip(SOLVERS) {
                let basis = basis(&kernel, &items, kind, false)?;
                same_optimum(&by_gram, &solved(solve, &instance.problem_in(basis.coordinates()))?)?;
            }
        }
        Ok(())
    });
}

/// Fits the kernel `x·y + ‖x‖²‖y‖²` and the features `(x, weight · ‖x‖²)`, and compares their
/// margins among new items.
fn kernel_and_features(instance: &Instance, weight: f64) -> Outcome {
    // The Frobenius penalty makes the minimiser unique.
    let penalty = Penalty { frobenius: 0.3, base: 0.0, ..instance.penalty };
    let instance = Instance { penalty, ..instance.clone() };
    let (count, size) = instance.items.shape();
    let (items, unseen) = (&instance.items / 3.0, instance.any(0, count, size) / 5.0);
    let features = |items: &Matrix| {
        let norms = items.component_mul(items).column_sum() * weight;
        Matrix::from_fn(count, size + 1, |i, j| if j < size { items[(i, j)] } else { norms[i] })
    };
    let basis = basis(&Kernel::Circular, &items, BasisKind::Auto, false)?;
    let by_kernel = solved(low_rank, &instance.problem_in(basis.coordinates()))?;
    let by_features = solved(clarabel, &instance.problem_in(&features(&items)))?;
    same_optimum(&by_kernel, &by_features)?;

    let margins = |coordinates: &Matrix, solution: &Solution| -> Outcome<Vector> {
        Ok(instance.problem_in(coordinates).margins(&solution.factor)?.into())
    };
    let found = margins(&basis.project(&Points::new(unseen.clone())?)?.coordinates, &by_kernel)?;
    // An excess of e puts A within √(2e/η) of the minimiser, and u within √(e/λ) in A's norm.
    let excess = excess(&by_kernel) + excess(&by_features) + rounding(1.0);
    let moved = (excess / penalty.ideal.min(penalty.frobenius / 2.0)).sqrt();
    let tolerance = moved * (1.0 + features(&unseen).norm_squared());
    within("the margins", &found, &margins(&features(&unseen), &by_features)?, tolerance)
}

#[test]
fn proposition_7_a_kernel_and_its_explicit_features_predict_alike() {
    holds(instances(), &|instance| kernel_and_features(instance, 1.0));
}

#[test]
fn proposition_7_rejects_the_features_of_another_kernel() {
    rejects(instances(), &|instance| kernel_and_features(instance, 0.5));
}

/// The hinge objective with a trace penalty, over the rationals.
fn exact_objective(problem: &Problem, factor: &Factor) -> BigRational {
    let (points, map) = (exact::matrix(problem.points()), exact::matrix(factor.map()));
    let (placed, users) = (points.transpose() * &map, exact::matrix(factor.users()));
    let position = |node: u32| match (node as usize).checked_sub(placed.nrows()) {
        None => placed.rows(node as usize, 1),
        Some(user) => users.rows(user, 1),
    };
    let Penalty { trace, ideal, base, .. } = problem.penalty();
    let size = |matrix: &exact::Exact| matrix.dot(matrix);
    let distance = |[anchor, other]: [u32; 2]| {
        let learned = size(&(position(anchor) - position(other)));
        if base == 0.0 {
            return learned;
        }
        let plain = points.columns(anchor as usize, 1) - points.columns(other as usize, 1);
        learned + exact::number(base) * size(&plain)
    };
    let rows = problem.comparisons().rows().iter().zip(problem.comparisons().weights());
    let losses = rows.map(|(row, &weight)| {
        exact::number(weight) * (BigRational::one() - distance(row.far) + distance(row.near))
    });
    losses.filter(Signed::is_positive).sum::<BigRational>()
        + exact::number(trace) * size(&map)
        + exact::number(ideal) * size(&users)
}

/// Both ends of the gap in rational arithmetic, with the bound first multiplied by `inflation`.
fn is_optimal_exactly(instance: &Instance, inflation: f64) -> Outcome {
    let problem = instance.with_rational_dual().problem();
    for solve in SOLVERS {
        let Solution { factor, multipliers, certificate, .. } = solved(solve, &problem)?;
        ensure(multipliers.iter().all(|alpha| (0.0..=1.0).contains(alpha)), "0 ≤ α ≤ 1")?;
        let bound = inflation * certificate.lower_bound.unwrap();
        Dual::new(&problem, &multipliers, exact::number).proves(problem.penalty().trace, bound)?;
        let objective = exact_objective(&problem, &factor);
        let scale = problem.positions(&factor)?.norm_squared() + problem.points().norm_squared();
        close("the objective", &certificate.objective, &objective.to_f64().unwrap(), 1.0 + scale)?;
        let gap = (&objective - exact::number(bound)) / objective.max(exact::number(1e-3));
        ensure(!gap.is_negative() && gap <= exact::number(1e-6), "the gap")?;
    }
    Ok(())
}

#[test]
fn certificate_of_each_solver_is_proved_exactly() {
    holds(instances(), &|instance| is_optimal_exactly(instance, 1.0));
}

#[test]
fn certificate_rejects_a_solver_s_bound_raised_by_a_ten_millionth() {
    rejects(instances(), &|instance| is_optimal_exactly(instance, 1.0 + 1e-7));
}
