//! The general representer theorem.

use proptest::prelude::*;
use representer::Status;
use representer::classical::{
    ClassicalError, Functional, Misfit, Observations, Regression, Regulariser, kernel_ridge,
};
use representer::kernel::{Kernel, Points};
use representer::nalgebra::{DMatrix, DVector};

use crate::support::{KERNELS, Random, assert_close, config, kernel, line};

fn any_penalty() -> impl Strategy<Value = Regulariser> {
    (-3.0..0.0f64, any::<bool>()).prop_map(|(exponent, squared)| {
        let weight = 10f64.powf(exponent);
        if squared { Regulariser::SquaredNorm(weight) } else { Regulariser::Norm(weight) }
    })
}

fn targets(loss: Misfit, count: usize, random: &mut Random) -> Vec<f64> {
    let signs = matches!(loss, Misfit::Logistic | Misfit::Hinge);
    random.numbers(count).into_iter().map(|y| if signs { y.signum() } else { 5.0 * y }).collect()
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn no_function_outside_the_span_does_better(
        loss in prop::sample::select(&Misfit::ALL[..]),
        penalty in any_penalty(),
        count in 1..8usize,
        seed: u64,
    ) {
        let (mut random, dimension) = (Random::new(seed), count + 3);
        let (points, targets) = (random.points(count, dimension), targets(loss, count, &mut random));
        let features = points.features();
        let objective = |weights: &DVector<f64>| {
            let costs = (features * weights).zip_map(&DVector::from(targets.clone()), |t, y| loss.value(t, y));
            costs.mean() + penalty.value(weights.norm())
        };
        let observations = Observations::values(&points, &targets).unwrap();
        let fit = Regression::new(Kernel::Linear, loss, penalty).fit(&observations).unwrap();
        let best = features.tr_mul(fit.function.coefficients());
        prop_assert_eq!(fit.status, Status::Optimal);
        assert_close(&[fit.objective, fit.norm], &[objective(&best), best.norm()], 1e-9);

        let projector = features.tr_mul(&(features * features.transpose()).lu().solve(features).unwrap());
        for size in [1.0, 0.1, 0.01] {
            let rival = &best + DVector::from(random.numbers(dimension)) * size;
            let projected = &projector * &rival;
            assert_close(&(features * &projected), &(features * &rival), 1e-9);
            prop_assert!(objective(&projected) < objective(&rival));
            prop_assert!(fit.lower_bound <= objective(&projected) + 1e-12);
        }
    }

    #[test]
    fn kernel_ridge_is_primal_ridge_with_n_times_the_penalty(
        (count, ridge) in (2..10usize, 0.01..1.0f64),
        seed: u64,
    ) {
        let (mut random, dimension) = (Random::new(seed), count + 3);
        let (points, targets) = (random.points(count, dimension), random.numbers(count));
        let primal = |penalty: f64| {
            let features = points.features();
            let system = features.tr_mul(features) + DMatrix::identity(dimension, dimension) * penalty;
            system.lu().solve(&features.tr_mul(&DVector::from(targets.clone()))).unwrap()
        };
        let fit = kernel_ridge(&Kernel::Linear, &points, &targets, ridge).unwrap();
        let weights = fit.function.at(&Points::new(DMatrix::identity(dimension, dimension)).unwrap()).unwrap();
        assert_close(&weights, &primal(count as f64 * ridge), 1e-11);
        prop_assert!((&weights - primal(ridge)).norm() > 1e-4 * weights.norm());
    }

    #[test]
    fn every_loss_is_certified_and_a_weight_is_a_repeat(
        text in prop::sample::select(&KERNELS[..]),
        loss in prop::sample::select(&Misfit::ALL[..]),
        penalty in any_penalty(),
        (count, dimension) in (3..20usize, 1..4usize),
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let (points, targets) = (random.points(count, dimension), targets(loss, count, &mut random));
        let regression = Regression::new(kernel(text), loss, penalty);
        let mut weights = vec![1.0; count];
        (weights[0], weights[1]) = (0.0, 2.0);
        let weighted = Observations::values(&points, &targets).unwrap().weighted(&weights).unwrap();
        let rows: Vec<_> = (0..count).map(|row| row.max(1)).collect();
        let repeated: Vec<_> = rows.iter().map(|&row| targets[row]).collect();
        let repeated = Observations::values(&points.select(&rows), &repeated).unwrap();
        let [weighted, repeated] = [weighted, repeated].map(|data| regression.fit(&data).unwrap());
        prop_assert_eq!([weighted.status, repeated.status], [Status::Optimal; 2]);
        prop_assert!(weighted.lower_bound <= repeated.objective + 1e-10);
        prop_assert!(repeated.lower_bound <= weighted.objective + 1e-10);
    }
}

/// One observation `y = 1` with `k = 1`, so that `f` is a number, and `λ = ¾`.
#[test]
fn one_observation_has_the_known_optima() {
    let observations = Observations::new([(Functional::value(&[0.0]), 1.0)]).unwrap();
    let (squared, plain) = (Regulariser::SquaredNorm(0.75), Regulariser::Norm(0.75));
    for (loss, penalty, expected) in [
        (Misfit::Squared, squared, 4.0 / 7.0),
        (Misfit::Squared, plain, 0.625),
        (Misfit::Absolute, squared, 2.0 / 3.0),
        (Misfit::Absolute, plain, 1.0),
        (Misfit::Hinge, squared, 2.0 / 3.0),
        (Misfit::Logistic, plain, 0.0),
        (Misfit::Logistic, Regulariser::Norm(0.25), 3f64.ln()),
    ] {
        let fit = Regression::new(kernel("rbf"), loss, penalty).fit(&observations).unwrap();
        assert_close(&fit.function.at(&line(&[0.0])).unwrap(), &[expected], 1e-4);
    }
}

#[test]
fn the_targets_unit_does_not_matter() {
    let mut random = Random::new(0);
    let (points, targets) = (random.points(12, 2), DVector::from(random.numbers(12)));
    let objective = |unit: f64| {
        let observations = Observations::values(&points, (&targets * unit).as_slice()).unwrap();
        let regression = Regression::new(kernel("rbf"), Misfit::Absolute, Regulariser::Norm(0.01));
        regression.fit(&observations).unwrap().objective / unit
    };
    assert_close(&[objective(1e-12), objective(1e12)], &[objective(1.0); 2], 1e-8);
}

#[test]
fn bad_input_names_its_cause() {
    let (points, rbf) = (line(&[0.0, 0.0]), kernel("rbf"));
    let ridge = |targets: &[f64], ridge| kernel_ridge(&rbf, &points, targets, ridge).unwrap_err();
    assert!(matches!(ridge(&[0.0, f64::NAN], 1.0), ClassicalError::BadEntry { row: 1, .. }));
    assert!(ridge(&[0.0], 1.0).to_string().contains("targets: expected 2, found 1"));
    assert!(matches!(ridge(&[0.0, 1.0], 0.0), ClassicalError::BadSetting { .. }));
    assert!(matches!(ridge(&[0.0, 1.0], 1e-30), ClassicalError::Singular { .. }));
    assert!(matches!(Observations::new([]), Err(ClassicalError::Empty { .. })));
    let many = Observations::values(&line(&[0.0; 20_000]), &[0.0; 20_000]);
    assert!(matches!(many, Err(ClassicalError::TooMany { .. })));

    let hinge = Regression::new(Kernel::Identity, Misfit::Hinge, Regulariser::Norm(1.0));
    let labels = hinge.fit(&Observations::values(&points, &[1.0, 0.0]).unwrap());
    assert!(matches!(labels, Err(ClassicalError::BadEntry { row: 1, .. })));
    let keyless = hinge.fit(&Observations::new([(Functional::value(&[0.0]), 1.0)]).unwrap());
    assert!(matches!(keyless, Err(ClassicalError::NeedsKeys { .. })));
}
