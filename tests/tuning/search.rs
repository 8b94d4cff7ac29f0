use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use representer::learn::{Folds, KernelChoice};
use representer::nalgebra::DMatrix;
use representer::{Comparison, Control, Dataset, Items, Kernel, Learner, Loss, Status};

use crate::{cut, planted, reversed};

#[test]
fn the_default_beats_penalties_that_are_too_strong_or_too_weak() {
    let [train, test] = cut(&planted(40, 2400, 3, 1), 400);
    let tuned = Learner::new().fit(&train).unwrap();
    assert_eq!(tuned.status(), Status::Optimal);
    for penalty in [1.0, 1e-6] {
        let fixed = Learner::new()
            .kernel(Kernel::Gaussian { length_scale: 1.0 })
            .trace(penalty)
            .ideal(penalty);
        let loss = fixed.fit(&train).unwrap().score(&test).unwrap().loss;
        assert!(tuned.score(&test).unwrap().loss < 0.9 * loss);
    }
}

#[test]
fn a_taste_with_two_peaks_gets_a_gaussian_kernel_and_a_gain_over_euclidean() {
    let position = |item: usize| item as f64 / 3.0;
    let items = Items::from_matrix(&DMatrix::from_fn(40, 1, |item, _| position(item))).unwrap();
    let pairs = (0..40).flat_map(|first| (0..first).step_by(3).map(move |second| (first, second)));
    let answers = pairs.map(|(first, second)| {
        let answer = Comparison::preference(0, first, second);
        if position(first).sin() > position(second).sin() { answer } else { reversed(answer) }
    });
    let model = Learner::new().fit(&Dataset::new(items, answers.collect())).unwrap();
    assert!(model.settings().kernel.length_scale().is_some());
    let tuning = model.tuning().unwrap();
    assert!(tuning.trials[tuning.chosen].accuracy > tuning.euclidean.unwrap().accuracy + 0.15);
}

#[test]
fn where_plain_distance_is_right_the_default_stays_within_a_point_of_it() {
    let mut shortfall = 0.0;
    for seed in 0..5 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let points = DMatrix::<f64>::from_fn(100, 40, |_, _| random.sample(StandardNormal));
        let triplets = (0..3100).map(|_| {
            let chosen = rand::seq::index::sample(&mut random, 100, 3).into_vec();
            let distance =
                |other: usize| (points.row(chosen[0]) - points.row(chosen[other])).norm_squared();
            let noise: f64 = random.sample(StandardNormal);
            let margin = distance(2) - distance(1);
            let agreed = margin + 12.0 * noise > 0.0;
            let triplet = Comparison::triplet(chosen[0], chosen[1], chosen[2]);
            (if agreed { triplet } else { reversed(triplet) }, agreed == (margin > 0.0))
        });
        let (triplets, plain_is_right): (Vec<_>, Vec<_>) = triplets.unzip();
        let plain = plain_is_right[100..].iter().filter(|&&right| right).count() as f64 / 3000.0;
        let [train, test] = cut(&Dataset::new(Items::from_matrix(&points).unwrap(), triplets), 100);
        shortfall +=
            (plain - Learner::new().fit(&train).unwrap().score(&test).unwrap().accuracy) / 5.0;
    }
    assert!(shortfall < 0.01, "{shortfall}");
}

#[test]
fn coin_flips_are_not_learned_even_when_each_is_repeated() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let data = planted(60, 400, 1, 3);
    let flips = data
        .comparisons
        .iter()
        .flat_map(|&given| [if random.random() { given } else { reversed(given) }; 4]);
    let (_, tuning) = Learner::new().settings(&data.with_comparisons(flips.collect())).unwrap();
    // A repeat on both sides of a fold would let a narrow kernel seem to predict it.
    for trial in tuning.unwrap().trials {
        assert!(trial.loss > 0.66, "{trial:?}");
    }
}

#[test]
fn separable_data_keeps_a_penalty() {
    let items = Items::from_matrix(&DMatrix::from_fn(20, 1, |item, _| item as f64)).unwrap();
    let answers = (0..20)
        .flat_map(|winner| (0..winner).map(move |loser| Comparison::preference(0, winner, loser)));
    let model = Learner::new().fit(&Dataset::new(items, answers.collect())).unwrap();
    let penalty = model.settings().penalty;
    assert!(penalty.trace * penalty.ideal > 1e-11, "{penalty:?}");
    assert_eq!(model.status(), Status::Optimal);
}

#[test]
fn folds_by_user_fall_back_to_comparisons_for_one_user() {
    let data = planted(15, 60, 1, 8);
    let tuning = |folds| Learner::new().folds(folds).settings(&data).unwrap().1.unwrap();
    assert_eq!(tuning(Folds::User), tuning(Folds::Comparison));
}

#[test]
fn the_order_of_rows_changes_no_trial() {
    let data = planted(30, 200, 6, 4);
    let backwards = data.with_comparisons(data.comparisons.iter().rev().copied().collect());
    for folds in [Folds::Comparison, Folds::Item, Folds::User] {
        let tuning = |data| Learner::new().folds(folds).settings(data).unwrap().1.unwrap();
        assert_eq!(tuning(&data), tuning(&backwards));
    }
}

#[test]
fn what_is_given_is_kept_and_only_the_rest_is_searched() {
    let data = planted(30, 200, 2, 5);
    let kernel = KernelChoice::AnyLengthScale(Kernel::Laplacian { length_scale: 1.0 });
    let (settings, tuning) =
        Learner::new().kernel(kernel).loss(Loss::Hinge).ideal(0.003).settings(&data).unwrap();
    assert!(matches!(settings.kernel, Kernel::Laplacian { .. }));
    let trials = tuning.unwrap().trials;
    assert!(trials.iter().all(|trial| trial.penalty.ideal == 0.003));
    assert!(trials.iter().any(|trial| trial.penalty.trace != settings.penalty.trace));
    assert!(trials.iter().any(|trial| trial.kernel != settings.kernel.to_string()));

    let fixed = Learner::new().kernel(Kernel::Linear).trace(0.1).ideal(0.1);
    assert!(fixed.settings(&data).unwrap().1.is_none());
}

#[test]
fn the_chosen_settings_reproduce_the_fit() {
    let data = planted(30, 300, 0, 6);
    let tuned = Learner::new().fit(&data).unwrap();
    let (kernel, penalty) = (tuned.settings().kernel.clone(), tuned.settings().penalty);
    let again =
        Learner::new().kernel(kernel).trace(penalty.trace).base(penalty.base).fit(&data).unwrap();
    assert_eq!(again.certificate(), tuned.certificate());
}

#[test]
fn one_comparison_is_fitted_without_trials() {
    let data = Dataset::new(Items::anonymous(2), vec![Comparison::preference(0, 1, 0)]);
    let model = Learner::new().fit(&data).unwrap();
    assert!(model.tuning().is_none());
    assert_eq!(model.status(), Status::Optimal);
    assert!(model.margins(&data).unwrap()[0] > 0.0);
}

#[test]
fn a_spent_time_limit_ends_the_search_after_one_trial() {
    let control = Control::default().with_time_limit(Duration::ZERO);
    let model = Learner::new().control(control).fit(&planted(30, 300, 2, 7)).unwrap();
    assert_eq!(model.tuning().unwrap().trials.len(), 1);
    assert_eq!(model.status(), Status::TimeLimit);
}
