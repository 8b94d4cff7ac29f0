//! The semidefinite program in each of its forms, and Clarabel under control.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use representer::data::Comparison;
use representer::kernel::Kernel;
use representer::nalgebra::{DMatrix, dmatrix};
use representer::problem::{ComparisonSet, Loss, Penalty, Problem};
use representer::solve::{Control, SolveError, Status, Step, clarabel, clarabel_fits, low_rank};

use crate::cases::{Case, at_most, config, normal, two_items};

#[test]
fn joint_program_finds_the_optimum_of_two_items() {
    for (trace, status) in [(0.01, Status::Optimal), (0.0, Status::SolverOptimal)] {
        // At margin one the objective is (γ + λu²) / (2u − 3), least where u² = 3u + γ/λ.
        let ideal = (3.0 + f64::sqrt(9.0 + 4.0 * trace / 0.1)) / 2.0;
        let solution = clarabel(&two_items(trace, 0.1), &Control::default()).unwrap();
        assert_eq!(solution.status, status);
        assert_abs_diff_eq!(solution.certificate.objective, 0.1 * ideal, epsilon = 1e-7);
        assert_abs_diff_eq!(solution.factor.metric()[0], 1.0 / (2.0 * ideal - 3.0), epsilon = 1e-3);
        assert_abs_diff_eq!(solution.factor.ideal_points()[0], ideal, epsilon = 3e-3);
    }
}

/// The infimum, zero, needs `A → 0` and `u → ∞`. The answer must be a real model close to it.
#[test]
fn a_free_ideal_point_is_realised_before_anything_is_claimed() {
    let problem = two_items(1.0, 0.0);
    let solution = clarabel(&problem, &Control::default()).unwrap();
    let (metric, ideal) = (solution.factor.metric()[0], solution.factor.ideal_points()[0]);
    let objective = (1.0 - metric * (2.0 * ideal - 3.0)).max(0.0) + metric;
    assert_abs_diff_eq!(solution.certificate.objective, objective, epsilon = 1e-9);
    assert!(objective < 1e-6);
    assert!(!solution.status.is_solved() || objective <= 1e-9);
}

#[test]
fn unpenalised_triplets_rest_on_the_solver_s_word() {
    // The margins are 3A and −3A, so the best is (3 · 0 + 1 · 2) / 4 at A = 1/3.
    let claims = [Comparison::triplet(0, 1, 2).weighted(3.0), Comparison::triplet(0, 2, 1)];
    let comparisons = ComparisonSet::new(3, &claims).unwrap();
    let problem =
        Problem::new(&dmatrix![0.0; 1.0; 2.0], comparisons, Loss::Hinge, Penalty::default());
    let solution = clarabel(&problem.unwrap(), &Control::default()).unwrap();
    assert_eq!((solution.status, solution.certificate.lower_bound), (Status::SolverOptimal, None));
    assert_abs_diff_eq!(solution.certificate.objective, 0.5, epsilon = 1e-7);
}

proptest! {
    #![proptest_config(config(24))]

    /// With independent items, the paper's objective is a linear program whose optimum is known.
    #[test]
    fn the_paper_s_objective_reaches_the_free_score_bound(seed: u64) {
        let mut case = Case::with_users(seed, 1);
        case.comparisons.retain(|comparison| comparison.relation.user().is_some());
        (case.kernel, case.loss, case.basis.center) = (Kernel::Identity, Loss::Hinge, false);
        case.penalty = Penalty { ideal: 0.01, ..Penalty::default() };
        let solution = clarabel(&case.problem(), &Control::default()).unwrap();
        prop_assert_eq!(solution.status, Status::Optimal, "{:?}", solution.certificate);
    }
}

#[track_caller]
fn assert_matches_low_rank(problem: &Problem) {
    let ours = clarabel(problem, &Control::default()).unwrap();
    let theirs = low_rank(problem, &Control::default()).unwrap();
    assert_eq!(ours.status, Status::Optimal, "{}: {:?}", problem.loss(), ours.certificate);
    assert!(at_most(ours.certificate.objective, theirs.certificate.objective, 1e-6));
    assert!(at_most(theirs.certificate.lower_bound.unwrap(), ours.certificate.objective, 0.0));
}

const MILD: Penalty = Penalty { trace: 0.01, frobenius: 0.0, ideal: 0.01, base: 0.0 };

/// The shape on which arrows stand in for the one large cone.
#[test]
fn many_coordinates_and_few_comparisons_are_solved() {
    for (loss, frobenius) in [(Loss::Logistic, 0.0), (Loss::Hinge, 0.0), (Loss::SquaredHinge, 0.01)]
    {
        let mut case = Case::with_items(5, 1, 60..=60);
        case.comparisons.retain(|comparison| comparison.relation.user().is_some());
        case.comparisons.truncate(80);
        (case.kernel, case.loss, case.penalty) =
            (Kernel::Identity, loss, Penalty { frobenius, ..MILD });
        assert_matches_low_rank(&case.problem());
    }
}

#[test]
fn many_users_and_repeated_distances_are_solved() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    // Many small cones; then shared distances, and long rows in bundles.
    for (items, dimension, users) in [(8, 2, 40), (14, 12, 0), (14, 12, 2)] {
        let noise = normal(items * items, items.max(users), random);
        let pairs = (0..items).flat_map(|a| (0..a).map(move |b| (a, b)));
        let anchors = if users > 0 { users } else { items };
        let answers = pairs.flat_map(|(a, b)| (0..anchors).map(move |anchor| (anchor, a, b)));
        let answers = answers.filter(|&(anchor, a, b)| users > 0 || (anchor != a && anchor != b));
        let comparisons: Vec<_> = answers
            .map(|(anchor, a, b)| {
                let (a, b) = if noise[(a * items + b, anchor)] > -0.8 { (a, b) } else { (b, a) };
                [Comparison::triplet, Comparison::preference][usize::from(users > 0)](anchor, a, b)
            })
            .collect();
        let comparisons = Arc::new(ComparisonSet::new(items, &comparisons).unwrap());
        let coordinates = normal(items, dimension, random);
        for loss in Loss::ALL {
            assert_matches_low_rank(
                &Problem::new(&coordinates, comparisons.clone(), loss, MILD).unwrap(),
            );
        }
    }
}

#[test]
fn items_that_cannot_be_told_apart_give_the_zero_metric() {
    for dimension in [0, 2] {
        for (loss, penalty) in
            Loss::ALL.into_iter().flat_map(|loss| [(loss, MILD), (loss, Penalty::default())])
        {
            let claims = [Comparison::triplet(0, 1, 2), Comparison::preference(0, 1, 2)];
            let comparisons = ComparisonSet::new(3, &claims).unwrap();
            let problem = Problem::new(&DMatrix::zeros(3, dimension), comparisons, loss, penalty);
            let solution = clarabel(&problem.unwrap(), &Control::default()).unwrap();
            assert!(solution.status.is_solved(), "{dimension}, {loss}, {penalty:?}");
            assert_eq!(solution.factor.rank(), 0);
            assert_abs_diff_eq!(solution.certificate.objective, loss.value(0.0), epsilon = 1e-15);
        }
    }
}

#[test]
fn a_problem_too_large_is_refused_by_naming_low_rank() {
    let posed = |dimension: usize| {
        let comparisons = ComparisonSet::new(3, &[Comparison::triplet(0, 1, 2)]).unwrap();
        Problem::new(&DMatrix::identity(3, dimension), comparisons, Loss::Hinge, MILD).unwrap()
    };
    assert_eq!(clarabel_fits(&posed(100)), Ok(()));
    // Its program would take more memory than any machine has.
    let error = clarabel(&posed(100_000), &Control::default()).unwrap_err();
    assert!(matches!(error, SolveError::TooLargeForClarabel { dimension: 100_000, .. }));
    assert!(error.to_string().contains("low-rank"));
    assert_eq!(clarabel_fits(&posed(100_000)), Err(error));
}

#[test]
fn the_observer_sees_the_history_and_can_interrupt() {
    let problem = Case::new(2).problem();
    let watched = |stop_after: usize| {
        let (control, seen) = (Control::default(), Arc::new(Mutex::new(Vec::new())));
        let (interrupt, steps) = (control.interrupt.clone(), seen.clone());
        let observer = move |step: &Step| {
            let mut steps = steps.lock().unwrap();
            steps.push(*step);
            interrupt.store(steps.len() >= stop_after, Ordering::Relaxed);
        };
        let solution =
            clarabel(&problem, &Control { observer: Some(Arc::new(observer)), ..control }).unwrap();
        assert_eq!(solution.history, *seen.lock().unwrap());
        assert!(solution.history.is_sorted_by_key(|step| step.seconds));
        assert_eq!(solution.history.last().unwrap().objective, solution.certificate.objective);
        solution
    };
    let (whole, cut) = (watched(usize::MAX), watched(3));
    assert_eq!((whole.status, cut.status), (Status::Optimal, Status::Interrupted));
    assert_eq!(cut.history.len(), 4);
    assert!(cut.certificate.lower_bound.unwrap() <= whole.certificate.objective);
}

#[test]
fn a_passed_deadline_returns_a_model_and_says_so() {
    let control = Control::default().with_time_limit(Duration::ZERO);
    let solution = clarabel(&two_items(0.01, 0.1), &control).unwrap();
    assert_eq!((solution.status, solution.certificate.objective), (Status::TimeLimit, 1.0));
}
