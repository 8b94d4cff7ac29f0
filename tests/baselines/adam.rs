use std::sync::atomic::Ordering;

use proptest::prelude::*;
use representer::data::Comparison;
use representer::nalgebra::{DMatrix, dmatrix};
use representer::problem::{FreeScores, Loss, Penalty, Problem};
use representer::solve::{Adam, AdamForm, Control, SolveError, Status, adam, low_rank};

use crate::support::{comparisons, config, normal, pose, seeded};

/// Items 1 and 2 on a line, the second preferred. The optimum is 0.3, at `A = 1/3` and `u = 3`.
fn two_items() -> Problem {
    let penalty = Penalty { ideal: 0.1, ..Penalty::default() };
    pose(&dmatrix![1.0; 2.0], &[Comparison::preference(0, 1, 0)], Loss::Hinge, penalty)
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn adam_descends_but_never_beats_the_certified_bound(seed: u64, users in 0_usize..3, loss in 0_usize..3) {
        let mut random = seeded(seed);
        let penalty = Penalty { trace: 0.02, frobenius: 0.01 * (seed % 2) as f64, ideal: 0.01, base: 0.0 };
        let coordinates = normal(7, 3, &mut random);
        let problem = pose(&coordinates, &comparisons(7, users, 20, &mut random), Loss::ALL[loss], penalty);
        let control = Control { seed, ..Control::default() };
        let optimum = low_rank(&problem, &control).unwrap();
        prop_assert_eq!(optimum.status, Status::Optimal);
        let trained = adam(&problem, &Adam::default(), &control).unwrap();
        let bound = optimum.certificate.lower_bound.unwrap();
        prop_assert!(trained.history.iter().all(|step| step.objective >= bound));
        prop_assert!(trained.certificate.lower_bound.unwrap() <= optimum.certificate.objective);
        prop_assert!(trained.certificate.objective < trained.history[0].objective);
    }

    #[test]
    fn adam_never_beats_the_free_score_bound(seed: u64, dimension in 1_usize..8, gram: bool) {
        let mut random = seeded(seed);
        let penalty = Penalty { ideal: 1e-3, ..Penalty::default() };
        let coordinates = normal(6, dimension, &mut random);
        let problem = pose(&coordinates, &comparisons(6, 1, 12, &mut random), Loss::Hinge, penalty);
        let form = if gram { AdamForm::Gram } else { AdamForm::Coordinates };
        let settings = Adam { epochs: 300, form, ..Adam::default() };
        let solution = adam(&problem, &settings, &Control { seed, ..Control::default() }).unwrap();
        let bound = FreeScores::new(&problem).unwrap().lower_bound;
        prop_assert_eq!(solution.certificate.lower_bound, Some(bound));
        prop_assert!(solution.history.iter().all(|step| step.objective >= bound - 1e-12));
    }
}

/// From `u < 1.5` the gradient shrinks `B`, and at `B = 0` nothing moves `u`: the start matters.
#[test]
fn both_forms_approach_a_known_optimum_from_some_starts_and_collapse_from_others() {
    for form in [AdamForm::Coordinates, AdamForm::Gram] {
        let settings = Adam { epochs: 5000, form, ..Adam::default() };
        let train = |seed| adam(&two_items(), &settings, &Control { seed, ..Control::default() });
        let ends: Vec<f64> =
            (0..12).map(|seed| train(seed).unwrap().certificate.objective).collect();
        assert!(ends.iter().all(|&end| end >= 0.3), "{ends:?}");
        assert!(
            ends.iter().any(|&end| end < 0.31) && ends.iter().any(|&end| end > 0.99),
            "{ends:?}"
        );
    }
}

#[test]
fn the_seed_decides_the_model_and_the_rank_bounds_it() {
    let mut random = seeded(3);
    let triplets = comparisons(9, 0, 80, &mut random);
    let problem = pose(&normal(9, 4, &mut random), &triplets, Loss::Logistic, Penalty::default());
    let settings = Adam { epochs: 5, rank: Some(2), ..Adam::default() };
    let train =
        |seed| adam(&problem, &settings, &Control { seed, ..Control::default() }).unwrap().factor;
    assert_eq!(train(1), train(1));
    assert_ne!(train(1), train(2));
    assert_eq!(train(1).rank(), 2);
}

#[test]
fn items_without_coordinates_give_the_loss_at_zero() {
    let preference = [Comparison::preference(0, 1, 0)];
    let problem = pose(&DMatrix::zeros(2, 0), &preference, Loss::Hinge, Penalty::default());
    for form in [AdamForm::Coordinates, AdamForm::Gram] {
        let solution = adam(&problem, &Adam { form, ..Adam::default() }, &Control::default());
        assert_eq!(solution.unwrap().certificate.objective, 1.0);
    }
}

#[test]
fn an_interrupt_ends_training() {
    let control = Control::default();
    control.interrupt.store(true, Ordering::Relaxed);
    let endless = Adam { epochs: usize::MAX, ..Adam::default() };
    assert_eq!(adam(&two_items(), &endless, &control).unwrap().status, Status::Interrupted);
}

#[test]
fn bad_settings_are_refused() {
    for settings in [
        Adam { learning_rate: f64::NAN, ..Adam::default() },
        Adam { batch_size: 0, ..Adam::default() },
        Adam { rank: Some(0), ..Adam::default() },
        Adam { rank: Some(usize::MAX), ..Adam::default() },
    ] {
        let refused = adam(&two_items(), &settings, &Control::default());
        assert!(matches!(refused, Err(SolveError::BadSetting { .. })), "{settings:?}");
    }
}
