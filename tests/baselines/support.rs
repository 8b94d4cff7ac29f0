//! Seeded random problems.

use proptest::test_runner::{Config, RngSeed};
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use representer::data::{Comparison, Dataset, Items};
use representer::nalgebra::DMatrix;
use representer::problem::{ComparisonSet, Loss, Penalty, Problem};

/// `cases` seeded cases, unless `PROPTEST_CASES` says otherwise.
pub fn config(cases: u32) -> Config {
    let base = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    proptest::test_runner::contextualize_config(base)
}

pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn normal(rows: usize, columns: usize, random: &mut impl Rng) -> DMatrix<f64> {
    DMatrix::from_fn(rows, columns, |_, _| random.sample(StandardNormal))
}

/// Preferences that go round the users in turn, or triplets if there are none. Some are ties.
pub fn comparisons(
    items: usize,
    users: usize,
    count: usize,
    random: &mut impl Rng,
) -> Vec<Comparison> {
    let draw = |index| {
        let picked = sample(random, items, 3).into_vec();
        let comparison = match users {
            0 => Comparison::triplet(picked[0], picked[1], picked[2]),
            _ => Comparison::preference(index % users, picked[0], picked[1]),
        };
        Comparison {
            weight: random.random_range(0.1..3.0),
            tie: random.random_bool(0.1),
            ..comparison
        }
    };
    (0..count).map(draw).collect()
}

pub fn pose(
    coordinates: &DMatrix<f64>,
    comparisons: &[Comparison],
    loss: Loss,
    penalty: Penalty,
) -> Problem {
    let set = ComparisonSet::new(coordinates.nrows(), comparisons).unwrap();
    Problem::new(coordinates, set, loss, penalty).unwrap()
}

/// Random features, and random comparisons among all but the last item.
pub fn dataset(items: usize, features: usize, users: usize, seed: u64) -> (Dataset, DMatrix<f64>) {
    let mut random = seeded(seed);
    let features = normal(items, features, &mut random).add_scalar(0.5);
    let comparisons = comparisons(items - 1, users, 5 * items, &mut random);
    (Dataset::new(Items::from_matrix(&features).unwrap(), comparisons), features)
}
