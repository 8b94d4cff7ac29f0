//! The lower bound is true for any multipliers and any scales, and gives away next to nothing.

use num_traits::ToPrimitive;
use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use representer::data::Comparison;
use representer::nalgebra::dmatrix;
use representer::problem::{
    ComparisonSet, Factor, Loss, Penalty, Problem, ProblemError, certify, lower_bound,
};

use crate::support::dual::Dual;
use crate::support::instance::{Instance, comparison, instances};
use crate::support::{Matrix, Outcome, ensure, exact, holds_on, rejects, within};

/// What the certificate may give away on a well-scaled problem: a tenth of the default tolerance.
const GIVEN_AWAY: f64 = 1e-7;

/// Eighths from 0 to 1, so that each product with a weight is exact.
fn multipliers(instance: &Instance, problem: &Problem) -> Vec<f64> {
    let picks = instance.any(0, problem.comparisons().rows().len(), 1);
    picks.iter().map(|pick| (pick + 4.0) / 8.0).collect()
}

/// The problem in these coordinates, and the same at fixed ideal points if it has users.
fn variants(instance: &Instance, coordinates: &Matrix) -> Outcome<Vec<Problem>> {
    let problem = instance.problem_in(coordinates);
    let fixed = instance.any(5, problem.free_users(), problem.dimension()) / 3.0;
    let at_fixed = (problem.free_users() > 0).then(|| problem.at_ideal_points(&fixed));
    Ok([problem].into_iter().chain(at_fixed.transpose()?).collect())
}

fn bound(problem: &Problem, multipliers: &[f64]) -> f64 {
    lower_bound(problem, multipliers).unwrap().expect("the problem is certifiable")
}

fn textbook_bound(problem: &Problem, multipliers: &[f64]) -> f64 {
    Dual::new(problem, multipliers, f64::from).textbook_bound(problem, multipliers)
}

fn matches_the_textbook(problem: &Problem, multipliers: &[f64]) -> Outcome {
    let (found, expected) = (bound(problem, multipliers), textbook_bound(problem, multipliers));
    ensure(found >= expected - GIVEN_AWAY, format_args!("{found} is far below {expected}"))?;
    let ceiling = Dual::new(problem, multipliers, f64::from).ceiling(problem, multipliers);
    ensure(found <= ceiling, format_args!("{found} is above {ceiling}"))
}

#[test]
fn certificate_matches_the_dual_formula_for_every_loss_and_penalty() {
    holds_on(256, instances(), &|instance| {
        for problem in variants(instance, &(&instance.items / 4.0))? {
            matches_the_textbook(&problem, &multipliers(instance, &problem))?;
        }
        Ok(())
    });
}

#[test]
fn certificate_bounds_the_objective_of_any_model() {
    holds_on(128, instances(), &|instance| {
        for problem in variants(instance, &instance.items)? {
            let map = instance.any(3, problem.dimension(), 2) / 8.0;
            let factor = Factor::new(map, instance.any(9, problem.free_users(), 2) / 4.0)?;
            let certificate = certify(&problem, &factor, &multipliers(instance, &problem))?;
            ensure(certificate.objective == problem.objective(&factor)?, "the objective")?;
            let below = certificate.lower_bound.is_some_and(|bound| bound <= certificate.objective);
            ensure(below, "weak duality")?;
        }
        Ok(())
    });
}

/// Instances whose features each have a scale and an origin that provoke cancellation.
fn awkward_instances() -> BoxedStrategy<Instance> {
    let scale = prop::sample::select(vec![1.0, 0.1, 1e-7, 1e4, 1e8 / 3.0]);
    let origin = prop::sample::select(vec![0.0, 0.0, 1e5 / 3.0, 1e7 / 3.0, 1e9 / 7.0]);
    (instances(), prop::collection::vec((scale, origin), 3))
        .prop_map(|(instance, axes)| Instance {
            items: instance.items.map_with_location(|_, j, value| value * axes[j].0 + axes[j].1),
            ..instance
        })
        .boxed()
}

fn is_proved_exactly(instance: &Instance, bound: &dyn Fn(&Problem, &[f64]) -> f64) -> Outcome {
    let instance = instance.with_rational_dual();
    for problem in variants(&instance, &instance.items)? {
        let multipliers = multipliers(&instance, &problem);
        Dual::new(&problem, &multipliers, exact::number)
            .proves(instance.penalty.trace, bound(&problem, &multipliers))?;
    }
    Ok(())
}

#[test]
fn certificate_is_proved_exactly_at_awkward_scales() {
    holds_on(96, awkward_instances(), &|instance| is_proved_exactly(instance, &bound));
}

#[test]
fn certificate_rejects_the_formula_taken_literally() {
    rejects(awkward_instances(), &|instance| is_proved_exactly(instance, &textbook_bound));
}

/// Far from the origin `H` is small and its terms are huge. Formed exactly and rounded once, it
/// has accurate eigenvalues.
#[test]
fn certificate_of_every_loss_and_penalty_survives_a_distant_origin() {
    let cases = (instances(), prop::sample::select(vec![1e4, 1e5, 1e6, 1e7])).boxed();
    holds_on(64, cases, &|(instance, origin)| {
        for problem in variants(instance, &(&instance.items / 7.0).add_scalar(origin / 3.0))? {
            let multipliers = multipliers(instance, &problem);
            let Dual { matrix, total, offset } = Dual::new(&problem, &multipliers, exact::number);
            let [total, offset] = [total, offset].map(|sum| sum.to_f64().unwrap());
            let accurate = Dual { matrix: exact::rounded(&matrix), total, offset };
            let (found, limit) =
                (bound(&problem, &multipliers), accurate.ceiling(&problem, &multipliers));
            ensure(found <= limit, format_args!("{found} is above {limit}"))?;
        }
        Ok(())
    });
}

fn single(items: &Matrix, comparison: Comparison, loss: Loss, penalty: Penalty) -> Problem {
    let set = ComparisonSet::new(items.nrows(), &[comparison]).unwrap();
    Problem::new(items, set, loss, penalty).unwrap()
}

#[test]
fn certificate_stays_below_the_optimum_beside_a_huge_feature() {
    let items = dmatrix![2.0, 1.0, 2e8; 3.0, 2.0, 2e8; 3.0, 2.0, 0.0];
    let penalty = Penalty { trace: 0.01, ..Penalty::default() };
    let problem = single(&items, Comparison::triplet(1, 2, 0), Loss::Logistic, penalty);
    // The margin is 2 tr A at best, so the optimal multiplier is γ/2.
    let optimum = Loss::Logistic.dual(0.005);
    within("the optimum", &optimum, &0.0315, 5e-5).unwrap();
    for multiplier in [0.001, 0.005, 0.01, 0.5, 1.0] {
        let found = bound(&problem, &[multiplier]);
        assert!(0.0 < found && found <= optimum, "{found} from {multiplier}");
    }
}

/// The base gives the margin (10¹⁶ + 1) − 10¹⁶ = 1, which rounds to 0. So the optimum is 0.
#[test]
fn certificate_allows_for_rounding_in_the_base_s_margins() {
    let items = dmatrix![0.0, 0.0; 1e8, 0.0; 1e8, 1.0];
    let penalty = Penalty { trace: 1e9, base: 1.0, ..Penalty::default() };
    let problem = single(&items, Comparison::triplet(0, 1, 2), Loss::Hinge, penalty);
    assert_eq!(bound(&problem, &[1.0]), 0.0);
}

/// `B = 2·10⁻¹⁷⁰`, whose square underflows although `B²/λ = 4·10⁻⁴⁰` dwarfs γ.
#[test]
fn certificate_allows_for_underflow() {
    let penalty = Penalty { trace: 1e-50, ideal: 1e-300, ..Penalty::default() };
    let items = dmatrix![1e-170; -1e-170];
    let problem = single(&items, Comparison::preference(0, 0, 1), Loss::Hinge, penalty);
    let dual = Dual::new(&problem, &[1.0], exact::number);
    dual.proves(penalty.trace, bound(&problem, &[1.0])).unwrap();
}

#[test]
fn certificate_loses_nothing_to_a_tiny_frobenius_penalty() {
    let bound_with = |frobenius| {
        let penalty = Penalty { trace: 0.3, frobenius, ..Penalty::default() };
        let triplet = Comparison::triplet(0, 1, 2);
        bound(&single(&dmatrix![0.0; 1.0; 2.0], triplet, Loss::Hinge, penalty), &[0.100_001])
    };
    within("the optimum γ/3", &bound_with(0.0), &0.1, GIVEN_AWAY).unwrap();
    assert!(bound_with(1e-14) >= bound_with(0.0));
}

/// Past 512 nodes `H` is formed in blocks, sparsely or densely. Past 71 coordinates its largest
/// eigenvalue is only estimated.
#[test]
fn certificate_matches_the_dual_formula_on_large_problems() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for (items, users, size, count, kinds) in [
        (600, 0, 2, 400, 0..2),
        (600, 530, 2, 400, 0..4),
        (600, 3, 2, 200, 2..4),
        (20, 530, 2, 1200, 0..4),
        (12, 2, 72, 8, 0..4),
    ] {
        let coordinates = Matrix::from_fn(items, size, |_, _| random.random_range(-1.0..1.0));
        let comparisons: Vec<_> = (0..count)
            .map(|_| {
                let picks = [(); 3].map(|()| random.random_range(0..1_000_000));
                comparison(random.random_range(kinds.clone()), picks, items, users)
            })
            .collect();
        let set = ComparisonSet::new(items, &comparisons).unwrap();
        let multipliers: Vec<f64> = set.rows().iter().map(|_| random.random()).collect();
        let penalty = Penalty { trace: 1e-4, ideal: 0.01, ..Penalty::default() };
        let problem = Problem::new(&coordinates, set, Loss::Hinge, penalty).unwrap();
        let expected = textbook_bound(&problem, &multipliers);
        assert!(expected < 0.4, "H must bind for {items} items and {users} users");
        within("the bound", &bound(&problem, &multipliers), &expected, GIVEN_AWAY * expected)
            .unwrap();
    }
}

#[test]
fn certificate_refuses_inadmissible_multipliers_and_claims_nothing_without_a_penalty() {
    let problem = |loss, trace, ideal| {
        let penalty = Penalty { trace, ideal, ..Penalty::default() };
        single(&dmatrix![1.0; 2.0], Comparison::preference(0, 0, 1), loss, penalty)
    };
    for value in [-1e-300, 1.0 + f64::EPSILON, f64::NAN, f64::INFINITY] {
        let refusal = lower_bound(&problem(Loss::Hinge, 1.0, 1.0), &[value]);
        assert!(matches!(refusal, Err(ProblemError::BadMultiplier { index: 0, .. })), "{value}");
    }
    let refusal = lower_bound(&problem(Loss::Hinge, 1.0, 1.0), &[0.5, 0.5]);
    assert!(matches!(refusal, Err(ProblemError::Mismatch { expected: 1, found: 2, .. })));
    within("ψ(2)", &bound(&problem(Loss::SquaredHinge, 99.0, 1.0), &[2.0]), &1.0, GIVEN_AWAY)
        .unwrap();
    assert_eq!(lower_bound(&problem(Loss::Logistic, 0.0, 1.0), &[0.5]), Ok(None));
    assert_eq!(lower_bound(&problem(Loss::Logistic, 1.0, 0.0), &[0.5]), Ok(None));
}
