//! Each step is optimal, the descent is monotone, and the whole can still stall.

use std::time::Duration;

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use representer::nalgebra::{DMatrix, dmatrix};
use representer::problem::Factor;
use representer::solve::{
    Alternating, Control, SolveError, Solver, Status, alternating, auto, ideal_point_step,
    metric_step,
};

use crate::cases::{Case, ROUNDING, at_most, config, normal, two_items};

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn the_metric_step_is_optimal_at_its_ideal_points(seed: u64, users in 1..4_usize) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let problem = Case::with_users(seed, users).problem();
        let ideal_points = normal(users, problem.dimension(), random);
        let step = metric_step(&problem, &ideal_points, &Control::default()).unwrap();
        prop_assert_eq!(step.status, Status::Optimal, "{:?}", step.certificate);
        let value = |map| problem.objective(&Factor::from_map(map, &ideal_points).unwrap()).unwrap();
        let (map, objective) = (step.factor.map(), step.certificate.objective);
        prop_assert!((value(map.clone()) - objective).abs() <= 1e-9 * objective.max(1.0));
        for size in [1e-3, 1e-1, 1.0] {
            let padded = map.clone().insert_column(0, 0.0);
            let rival = value(padded + size * normal(map.nrows(), map.ncols() + 1, random));
            prop_assert!(at_most(step.certificate.lower_bound.unwrap(), rival, ROUNDING));
        }
    }

    /// The step's problem is convex, so a point that no nearby one beats is its optimum.
    #[test]
    fn the_ideal_point_step_is_optimal_at_its_metric(seed: u64, users in 1..4_usize, rank in 1..4_usize) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let problem = Case::with_users(seed, users).problem();
        let given = Factor::new(normal(problem.dimension(), rank, random), normal(users, rank, random)).unwrap();
        let step = ideal_point_step(&problem, &given, &Control::default()).unwrap();
        prop_assert_eq!(step.map(), given.map());
        let objective = problem.objective(&step).unwrap();
        for exponent in (-4..=1).cycle().take(60) {
            let moved = step.users() + 10f64.powi(exponent) * normal(users, step.rank(), random);
            let rival = problem.objective(&Factor::new(step.map().clone(), moved).unwrap()).unwrap();
            prop_assert!(at_most(objective, rival, 1e-6), "{objective} against {rival}");
        }
    }

    #[test]
    fn the_history_never_rises_nor_passes_the_certified_bound(seed: u64, restarts in 0..2_usize) {
        let problem = Case::new(seed).problem();
        let settings = Alternating { restarts, rounds: 4, start: None };
        let control = Control { seed, ..Control::default() };
        let solution = alternating(&problem, &settings, &control).unwrap();
        let optimum = auto(&problem, &control).unwrap().certificate;
        let objective = problem.objective(&solution.factor).unwrap();
        prop_assert!(solution.history.is_sorted_by_key(|step| -step.objective));
        prop_assert_eq!(solution.history.last().unwrap().objective, objective);
        prop_assert!(at_most(optimum.lower_bound.unwrap(), objective, ROUNDING));
        prop_assert!(solution.status != Status::Optimal || at_most(objective, optimum.objective, 2e-6));
    }

    /// The history keeps the best so far, so this checks the steps themselves.
    #[test]
    fn no_step_raises_the_objective(seed: u64, users in 1..4_usize) {
        let (problem, control) = (Case::with_users(seed, users).problem(), Control::default());
        let mut ideal_points = normal(users, problem.dimension(), &mut ChaCha8Rng::seed_from_u64(seed));
        let mut objectives = Vec::new();
        for _ in 0..2 {
            let metric = metric_step(&problem, &ideal_points, &control).unwrap();
            let model = ideal_point_step(&problem, &metric.factor, &control).unwrap();
            objectives.extend([metric.certificate.objective, problem.objective(&model).unwrap()]);
            ideal_points = model.ideal_points();
        }
        prop_assert!(objectives.is_sorted_by(|&before, &after| at_most(after, before, 1e-6)), "{objectives:?}");
    }
}

fn from(ideal_point: f64) -> Alternating {
    Alternating { start: Some(dmatrix![ideal_point]), ..Alternating::default() }
}

/// At `A = 1, u = 2` each is the only best answer to the other, but `A = 1/3, u = 3` is better.
#[test]
fn alternating_stalls_above_the_optimum() {
    for (trace, stall, optimum) in [(0.0, 0.4, 0.3), (0.01, 0.41, 0.3033)] {
        let (problem, control) = (two_items(trace, 0.1), Control::default());
        let solution = alternating(&problem, &from(2.0), &control).unwrap();
        assert_eq!((solution.status, solution.solver), (Status::Stalled, Solver::Alternating));
        assert_abs_diff_eq!(solution.certificate.objective, stall, epsilon = 1e-6);
        assert_abs_diff_eq!(solution.factor.metric()[0], 1.0, epsilon = 1e-5);
        assert_abs_diff_eq!(solution.factor.ideal_points()[0], 2.0, epsilon = 1e-5);
        let best = auto(&problem, &control).unwrap().certificate.objective;
        assert_abs_diff_eq!(best, optimum, epsilon = 1e-4);
    }
}

#[test]
fn restarts_improve_on_a_stall_and_follow_the_seed() {
    let (problem, settings) = (two_items(0.01, 0.1), Alternating { restarts: 30, ..from(2.0) });
    let objective = |seed| {
        let control = Control { seed, ..Control::default() };
        alternating(&problem, &settings, &control).unwrap().certificate.objective
    };
    assert!(objective(1) < 0.4);
    assert_eq!(objective(1), objective(1));
    assert_ne!(objective(1), objective(2));
}

#[test]
fn without_users_one_step_is_the_optimum() {
    let problem = Case::with_users(1, 0).problem();
    let solution = alternating(&problem, &Alternating::default(), &Control::default()).unwrap();
    assert_eq!((solution.status, solution.history.len()), (Status::Optimal, 1));
}

#[test]
fn limits_are_reported_and_bad_settings_refused() {
    let problem = two_items(0.01, 0.1);
    let run =
        |settings, control| alternating(&problem, &settings, &control).map(|found| found.status);
    let rounds = |rounds| Alternating { rounds, ..from(2.0) };
    assert_eq!(run(rounds(1), Control::default()), Ok(Status::IterationLimit));
    assert_eq!(
        run(rounds(9), Control::default().with_time_limit(Duration::ZERO)),
        Ok(Status::TimeLimit)
    );
    assert!(matches!(run(rounds(0), Control::default()), Err(SolveError::BadSetting { .. })));
    let misshapen = Alternating { start: Some(DMatrix::zeros(2, 1)), ..Alternating::default() };
    assert!(matches!(run(misshapen, Control::default()), Err(SolveError::Problem(_))));
}
