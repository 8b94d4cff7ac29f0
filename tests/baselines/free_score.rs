use proptest::prelude::*;
use representer::data::Comparison;
use representer::nalgebra::DMatrix;
use representer::problem::{FreeScores, Loss, Penalty, Problem, certify, lower_bound};

use crate::support::{comparisons, config, normal, pose, seeded};

/// The mean hinge loss of free scores.
fn loss_of(problem: &Problem, scores: &[f64]) -> f64 {
    let set = problem.comparisons();
    let margins =
        set.rows().iter().map(|row| scores[row.far[1] as usize] - scores[row.near[1] as usize]);
    margins.zip(set.weights()).map(|(margin, weight)| weight * (1.0 - margin).max(0.0)).sum()
}

fn featureless(items: usize, comparisons: &[Comparison], loss: Loss) -> Problem {
    pose(&DMatrix::zeros(items, 1), comparisons, loss, Penalty::default())
}

proptest! {
    #![proptest_config(config(48))]

    /// The constraints are differences, so some optimum has whole scores below the number of items.
    #[test]
    fn the_bound_matches_an_exhaustive_search(seed: u64, count in 1_usize..16) {
        let problem = featureless(5, &comparisons(5, 1, count, &mut seeded(seed)), Loss::Hinge);
        let digits = |code: u32| [0, 1, 2, 3, 4].map(|place| f64::from(code / 5_u32.pow(place) % 5));
        let best = (0..3125).map(|code| loss_of(&problem, &digits(code))).fold(f64::INFINITY, f64::min);
        let bound = FreeScores::new(&problem).unwrap().lower_bound;
        prop_assert!((best - bound).abs() < 1e-14, "{best} against {bound}");
    }

    #[test]
    fn the_scores_attain_the_bound(seed: u64, items in 3_usize..200, count in 1_usize..1500) {
        let problem = featureless(items, &comparisons(items, 1, count, &mut seeded(seed)), Loss::Hinge);
        let free = FreeScores::new(&problem).unwrap();
        prop_assert!((loss_of(&problem, &free.scores) - free.lower_bound).abs() < 1e-12);
    }

    #[test]
    fn independent_items_attain_the_bound(seed: u64, items in 3_usize..12, centred: bool) {
        let mut random = seeded(seed);
        let mut coordinates = normal(items, items + 3, &mut random);
        if centred {
            let mean = coordinates.row_mean();
            coordinates.row_iter_mut().for_each(|mut row| row -= &mean);
        }
        let penalty = Penalty { ideal: if centred { 0.0 } else { 0.5 }, ..Penalty::default() };
        let problem = pose(&coordinates, &comparisons(items, 1, 20, &mut random), Loss::Hinge, penalty);
        let factor = FreeScores::new(&problem).unwrap().factor(&problem).unwrap();
        let certificate = certify(&problem, &factor, &[]).unwrap();
        prop_assert!(certificate.proves(1e-9), "{certificate:?}");
    }
}

#[test]
fn a_cycle_costs_its_length_times_its_lightest_edge() {
    let edges = [(0, 1, 1.0), (1, 2, 2.0), (2, 0, 4.0), (2, 3, 9.0)];
    let cycle = edges
        .map(|(winner, loser, weight)| Comparison::preference(0, winner, loser).weighted(weight));
    let bound = lower_bound(&featureless(4, &cycle, Loss::Hinge), &[]).unwrap().unwrap();
    assert!(bound <= 3.0 / 16.0 && bound > 3.0 / 16.0 - 1e-15, "{bound}");
}

#[test]
fn a_long_chain_is_ordered_and_an_uncompared_item_is_middling() {
    let chain: Vec<_> = (0..2000).map(|item| Comparison::preference(0, item, item + 1)).collect();
    let free = FreeScores::new(&featureless(2002, &chain, Loss::Hinge)).unwrap();
    let expected: Vec<f64> = (0..=2000).chain([1000]).map(f64::from).collect();
    assert_eq!(free, FreeScores { lower_bound: 0.0, scores: expected });
}

#[test]
fn other_losses_users_and_triplets_have_no_such_bound() {
    let first = Comparison::preference(0, 0, 1);
    for (second, loss) in [
        (Comparison::preference(0, 1, 0), Loss::Logistic),
        (Comparison::preference(1, 1, 0), Loss::Hinge),
        (Comparison::triplet(2, 1, 0), Loss::Hinge),
    ] {
        assert_eq!(lower_bound(&featureless(3, &[first, second], loss), &[0.0; 2]), Ok(None));
    }
}
