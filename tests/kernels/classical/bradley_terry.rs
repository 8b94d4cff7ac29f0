//! Bradley–Terry, with and without features.

use proptest::prelude::*;
use representer::classical::{
    BradleyTerry, ClassicalError, Functionals, Misfit, Observations, Regression, Regulariser,
};
use representer::data::{Column, Scale};
use representer::{Comparison, Dataset, Items, Kernel};

use crate::support::{KERNELS, Random, assert_close, config, kernel};

/// Contests as `(winner, loser, weight)`.
fn tournament(items: Items, contests: &[(usize, usize, f64)]) -> Dataset {
    let contest = |&(a, b, weight)| Comparison::preference(0, a, b).weighted(weight);
    Dataset::new(items, contests.iter().map(contest).collect())
}

fn random_contests(items: usize, count: usize, random: &mut Random) -> Vec<(usize, usize, f64)> {
    let contest = |_| {
        let winner = random.below(items);
        (winner, (winner + 1 + random.below(items - 1)) % items, 1.0)
    };
    (0..count).map(contest).collect()
}

fn linear(dataset: &Dataset, ridge: f64) -> Result<BradleyTerry, ClassicalError> {
    BradleyTerry::with_kernel(dataset, &Kernel::Linear, Scale::Standard, ridge)
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn it_is_the_logistic_regression_on_differences(
        text in prop::sample::select(&KERNELS[..]),
        (items, count, exponent) in (2..10usize, 1..30usize, -5.0..0.0f64),
        seed: u64,
    ) {
        let (mut random, ridge) = (Random::new(seed), 10f64.powf(exponent));
        let (points, contests) = (random.points(items, 3), random_contests(items, count, &mut random));
        let dataset = tournament(Items::from_matrix(points.features()).unwrap(), &contests);
        let model = BradleyTerry::with_kernel(&dataset, &kernel(text), Scale::None, ridge).unwrap();

        let pairs: Vec<_> = contests.iter().map(|&(winner, loser, _)| (winner, loser)).collect();
        let differences = Functionals::differences(points.clone(), &pairs).unwrap();
        let wins = Observations::of(differences, &vec![1.0; count]).unwrap();
        let penalty = Regulariser::SquaredNorm(ridge);
        let fit = Regression::new(kernel(text), Misfit::Logistic, penalty).fit(&wins).unwrap();
        assert_close(&[model.objective(); 2], &[fit.objective, fit.lower_bound], 1e-9);
        let values = fit.function.at(&points).unwrap();
        let margins: Vec<_> = (0..items).map(|item| model.margin(item, 0).unwrap()).collect();
        assert_close(&margins, &values.add_scalar(-values[0]), 1e-6);
    }

    #[test]
    fn without_a_ridge_expected_wins_equal_wins_or_no_scores_exist(
        (items, count) in (2..9usize, 1..40usize),
        seed: u64,
    ) {
        let contests = random_contests(items, count, &mut Random::new(seed));
        let dataset = tournament(Items::anonymous(items), &contests);
        // Separated exactly if some set of items beat an outsider and never lost to one.
        let crosses = |from: u32, to: u32| contests.iter().any(|&(a, b, _)| (from >> a) & (to >> b) & 1 == 1);
        let is_separated = (0..1 << items).any(|set| crosses(set, !set) && !crosses(!set, set));
        match BradleyTerry::fit(&dataset, 0.0) {
            Ok(model) => {
                let mut surprise = vec![0.0; items];
                for &(winner, loser, _) in &contests {
                    let upset = model.probability(loser, winner).unwrap();
                    surprise[winner] += upset;
                    surprise[loser] -= upset;
                }
                prop_assert!(!is_separated);
                assert_close(&surprise, &vec![0.0; items], 1e-10);
            }
            Err(error) => prop_assert!(is_separated && matches!(error, ClassicalError::Separated)),
        }
    }
}

#[test]
fn ties_groups_and_idle_items_have_the_known_scores() {
    let contests = [(0, 1, 2.0), (2, 3, 9.0), (3, 2, 1.0), (4, 0, 0.0)];
    let mut dataset = tournament(Items::anonymous(5), &contests);
    dataset.comparisons.push(Comparison::preference(0, 0, 1).weighted(2.0).tied());
    let (three, model) = (3f64.ln(), BradleyTerry::fit(&dataset, 0.0).unwrap());
    assert_close(model.scores(), &[three / 2.0, -three / 2.0, three, -three, 0.0], 1e-12);
    assert_eq!((model.contests(), model.margin(0, 5)), (14.0, None));
}

#[test]
fn a_long_chain_and_a_faint_ridge_still_converge() {
    let chain: Vec<_> =
        (1..200).flat_map(|item| [(item, item - 1, 3.0), (item - 1, item, 1.0)]).collect();
    let model = BradleyTerry::fit(&tournament(Items::anonymous(200), &chain), 0.0).unwrap();
    assert_close(&[model.margin(199, 0).unwrap()], &[199.0 * 3f64.ln()], 1e-9);

    // An undefeated item's margin t solves 1 / (1 + eᵗ) = λt.
    let once = tournament(Items::anonymous(2), &[(0, 1, 1.0)]);
    let margin = BradleyTerry::fit(&once, 1e-12).unwrap().margin(0, 1).unwrap();
    assert_close(&[1e-12 * margin * (1.0 + margin.exp())], &[1.0], 1e-9);
}

#[test]
fn categories_are_relative_to_the_first_and_redundant_features_have_no_estimate() {
    let columns = vec![
        Column::categorical("kind", ["a", "b", "b"].map(|kind| Some(kind.to_string())).to_vec()),
        Column::numeric("twin", vec![5.0, 7.0, 7.0]),
        Column::numeric("constant", vec![1.0; 3]),
    ];
    let dataset = tournament(Items::new(None, columns).unwrap(), &[(1, 0, 30.0), (0, 1, 10.0)]);
    let model = linear(&dataset, 0.0).unwrap();
    let estimated: Vec<_> =
        model.coefficients().iter().filter(|row| row.estimate.is_some()).collect();
    let [only] = estimated[..] else { panic!("{estimated:?}") };
    let (estimate, error) = (only.estimate.unwrap(), f64::sqrt(1.0 / 30.0 + 1.0 / 10.0));
    assert_eq!(only.name, "kind=b");
    assert_close(&[estimate.value, estimate.standard_error], &[3f64.ln(), error], 1e-12);
    assert_close(&[model.probability(2, 0).unwrap()], &[0.75], 1e-12);
}

#[test]
fn a_feature_that_decides_contests_needs_a_ridge() {
    let columns =
        vec![Column::numeric("x", vec![0.0, 1.0, 1.0]), Column::numeric("y", vec![0.0, 0.0, 1.0])];
    let contests = [(1, 0, 1.0), (1, 2, 2.0), (2, 1, 1.0)];
    let dataset = tournament(Items::new(None, columns).unwrap(), &contests);
    assert!(matches!(linear(&dataset, 0.0), Err(ClassicalError::Separated)));
    assert!(linear(&dataset, 0.01).unwrap().margin(1, 0).unwrap() > 1.0);
}

#[test]
fn bad_input_is_a_typed_error() {
    let dataset = |contest| tournament(Items::anonymous(2), &[contest]);
    let refusal = |contest, ridge| BradleyTerry::fit(&dataset(contest), ridge).unwrap_err();
    assert!(matches!(refusal((0, 2, 1.0), 1.0), ClassicalError::UnknownIndex { index: 2, .. }));
    assert!(matches!(refusal((1, 1, 1.0), 1.0), ClassicalError::SelfComparison { row: 0 }));
    assert!(matches!(refusal((0, 1, -1.0), 1.0), ClassicalError::BadEntry { .. }));
    assert!(matches!(refusal((0, 1, 0.0), 1.0), ClassicalError::Empty { .. }));
    assert!(matches!(refusal((0, 1, 1.0), f64::NAN), ClassicalError::BadSetting { .. }));
    let featureless = linear(&dataset((0, 1, 1.0)), 1.0);
    assert!(matches!(featureless, Err(ClassicalError::NeedsFeatures { .. })));
}
