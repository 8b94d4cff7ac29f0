//! No admissible multipliers bound the optimum above any model.

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use representer::data::Comparison;
use representer::nalgebra::dmatrix;
use representer::problem::{ComparisonSet, Factor, Loss, Penalty, Problem, lower_bound};
use representer::solve::{Control, Solver};

use crate::cases::{Case, ROUNDING, at_most, config, magnitude, normal};

/// The solvers' answers are the hardest models to stay under and the multipliers nearest the edge.
/// Random ones, and the solvers' own disturbed, join them.
fn check_every_bound_against_every_model(
    problem: &Problem,
    random: &mut ChaCha8Rng,
) -> Result<(), TestCaseError> {
    let control = Control::default().with_tolerance(1e-8);
    let largest = problem.loss().largest_multiplier().min(10.0);
    let rows = problem.comparisons().rows().len();
    let drawn = Factor::new(
        normal(problem.dimension(), 2, random),
        normal(problem.free_users(), 2, random),
    );
    let mut models = vec![Factor::zero(problem.dimension(), problem.free_users()), drawn.unwrap()];
    let mut multipliers =
        vec![vec![largest; rows], (0..rows).map(|_| largest * random.random::<f64>()).collect()];
    for solver in [Solver::LowRank, Solver::Clarabel] {
        let solution = solver.solve(problem, &control).unwrap();
        let size = magnitude(-12.0..-1.0, random);
        let disturb =
            |value: &f64| (value + size * random.random_range(-1.0..1.0)).clamp(0.0, largest);
        multipliers.push(solution.multipliers.iter().map(disturb).collect());
        multipliers.push(solution.multipliers);
        models.push(solution.factor);
    }
    let objectives = models.iter().map(|model| problem.objective(model).unwrap());
    let least = objectives.fold(f64::INFINITY, f64::min);
    for multipliers in multipliers {
        let bound = lower_bound(problem, &multipliers).unwrap().unwrap();
        prop_assert!(at_most(bound, least, ROUNDING), "the bound {bound} exceeds {least}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn no_bound_exceeds_an_objective(seed: u64) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        check_every_bound_against_every_model(&Case::new(seed).problem(), random)?;
    }

    #[test]
    fn no_bound_exceeds_an_objective_with_feature_scales_far_apart(seed: u64, downward: bool) {
        let (random, case) = (&mut ChaCha8Rng::seed_from_u64(seed), Case::new(seed));
        let mut coordinates = case.features.clone();
        // Whole numbers make exact cancellations, which rounding then gets wrong.
        coordinates.column_mut(0).apply(|entry| *entry = 1e8 * entry.round());
        coordinates *= if downward { 1e-4 } else { 1.0 };
        check_every_bound_against_every_model(&case.problem_at(&coordinates), random)?;
    }
}

#[test]
fn solvers_stay_truthful_where_the_literal_bound_does_not() {
    let items = dmatrix![2.0, 1.0, 2e8; 3.0, 2.0, 2e8; 3.0, 2.0, 0.0];
    let comparisons = ComparisonSet::new(3, &[Comparison::triplet(1, 2, 0)]).unwrap();
    let penalty = Penalty { trace: 0.01, ..Penalty::default() };
    let problem = Problem::new(&items, comparisons, Loss::Logistic, penalty).unwrap();
    // The margin is 2 tr A at best, so the optimal multiplier is γ/2. The literal bound is 0.0560.
    let optimum = Loss::Logistic.dual(0.005);
    for solver in [Solver::Auto, Solver::LowRank, Solver::Clarabel, Solver::Alternating] {
        let certificate = solver.solve(&problem, &Control::default()).unwrap().certificate;
        assert!(certificate.lower_bound.unwrap() <= optimum, "{solver}: {certificate:?}");
        assert!(at_most(optimum, certificate.objective, ROUNDING), "{solver}: {certificate:?}");
    }
}
