//! Small synthetic problems, each made from one seed.

use proptest::test_runner::{Config, RngSeed};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use representer::data::Comparison;
use representer::kernel::{Basis, BasisKind, BasisOptions, Kernel, Points};
use representer::nalgebra::DMatrix;
use representer::problem::{Certificate, ComparisonSet, Loss, Penalty, Problem};

/// A seeded run of `cases` cases, or of as many as `PROPTEST_CASES` says.
pub fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

pub fn normal(rows: usize, columns: usize, random: &mut ChaCha8Rng) -> DMatrix<f64> {
    DMatrix::from_fn(rows, columns, |_, _| random.sample(StandardNormal))
}

/// `10ˣ` for a uniform `x`.
pub fn magnitude(exponents: std::ops::Range<f64>, random: &mut ChaCha8Rng) -> f64 {
    10f64.powf(random.random_range(exponents))
}

/// Everything that defines a problem. The ranges take in every loss, basis, penalty and kind of
/// comparison, separable data, duplicate items, ties, weights and a common offset.
#[derive(Debug, Clone)]
pub struct Case {
    pub features: DMatrix<f64>,
    pub comparisons: Vec<Comparison>,
    pub kernel: Kernel,
    pub basis: BasisOptions,
    pub loss: Loss,
    pub penalty: Penalty,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        Self::with_users(seed, [0, 0, 1, 1, 2, 3, 7][(seed % 7) as usize])
    }

    pub fn with_users(seed: u64, users: usize) -> Self {
        Self::with_items(seed, users, 4..=9)
    }

    pub fn with_items(seed: u64, users: usize, items: std::ops::RangeInclusive<usize>) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (items, dimension) = (random.random_range(items), random.random_range(1..=5));
        let mut features = normal(items, dimension, random);
        if random.random_bool(0.2) {
            features.set_row(1, &features.row(0).into_owned());
        }
        let comparisons = planted_comparisons(&features, users, random);
        if random.random_bool(0.15) {
            features.add_scalar_mut(10.0);
        }
        let kernels = ["linear", "linear", "rbf(1)", "rbf(4)", "identity", "linear+0.1*identity"];
        let kinds = [BasisKind::Auto, BasisKind::Eigen, BasisKind::Cholesky];
        let (with_trace, with_frobenius) =
            *[(1.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].choose(random).unwrap();
        let with_base = f64::from(users == 0 && random.random_bool(0.4));
        Self {
            features,
            comparisons,
            kernel: kernels.choose(random).unwrap().parse().unwrap(),
            basis: BasisOptions {
                kind: *kinds.choose(random).unwrap(),
                center: random.random(),
                max_rank: None,
            },
            loss: *Loss::ALL.choose(random).unwrap(),
            penalty: Penalty {
                trace: with_trace * magnitude(-6.0..0.0, random),
                frobenius: with_frobenius * magnitude(-6.0..0.0, random),
                ideal: magnitude(-6.0..0.0, random),
                base: with_base * magnitude(-2.0..1.0, random),
            },
        }
    }

    pub fn problem(&self) -> Problem {
        let points = Points::new(self.features.clone()).unwrap();
        let basis = Basis::new(&self.kernel, &points, self.basis).unwrap();
        self.problem_at(basis.coordinates())
    }

    /// The same comparisons and penalties on other coordinates.
    pub fn problem_at(&self, coordinates: &DMatrix<f64>) -> Problem {
        let comparisons = ComparisonSet::new(coordinates.nrows(), &self.comparisons).unwrap();
        Problem::new(coordinates, comparisons, self.loss, self.penalty).unwrap()
    }
}

/// Answers from a planted metric of rank two. Without noise they are separable.
fn planted_comparisons(
    features: &DMatrix<f64>,
    users: usize,
    random: &mut ChaCha8Rng,
) -> Vec<Comparison> {
    let items = features.nrows();
    let positions = features * normal(features.ncols(), 2, random);
    let ideals = normal(users, 2, random);
    let noise = *[0.0, 1.0, 10.0].choose(random).unwrap();
    let share_of_preferences =
        if users == 0 { 0.0 } else { *[1.0, 1.0, 0.6].choose(random).unwrap() };
    let (weighted, with_ties) = (random.random_bool(0.3), random.random_bool(0.2));
    let between = |a: usize, b: usize| (positions.row(a) - positions.row(b)).norm_squared();
    let count = users + random.random_range(1..=7 * items);
    let answer = |index: usize| {
        let chosen = rand::seq::index::sample(random, items, 4);
        let [a, b, c, d] = [0, 1, 2, 3].map(|place| chosen.index(place));
        let (margin, claim, opposite) = if index < users || random.random_bool(share_of_preferences)
        {
            let user = index % users;
            let from_ideal = |item| (positions.row(item) - ideals.row(user)).norm_squared();
            (
                from_ideal(b) - from_ideal(a),
                Comparison::preference(user, a, b),
                Comparison::preference(user, b, a),
            )
        } else if random.random_bool(0.8) {
            (
                between(a, c) - between(a, b),
                Comparison::triplet(a, b, c),
                Comparison::triplet(a, c, b),
            )
        } else {
            (
                between(c, d) - between(a, b),
                Comparison::quadruplet([a, b], [c, d]),
                Comparison::quadruplet([c, d], [a, b]),
            )
        };
        let heard = margin + noise * random.sample::<f64, _>(StandardNormal);
        Comparison {
            weight: if weighted { magnitude(-1.0..1.0, random) } else { 1.0 },
            tie: with_ties && random.random_bool(0.2),
            ..if heard > 0.0 { claim } else { opposite }
        }
    };
    (0..count).map(answer).collect()
}

/// Items at 1 and 2 on a line, of which one user prefers the second: `ℓ(A(2u − 3)) + γA + λAu²`.
pub fn two_items(trace: f64, ideal: f64) -> Problem {
    let comparisons = ComparisonSet::new(2, &[Comparison::preference(0, 1, 0)]).unwrap();
    let penalty = Penalty { trace, ideal, ..Penalty::default() };
    Problem::new(&DMatrix::from_vec(2, 1, vec![1.0, 2.0]), comparisons, Loss::Hinge, penalty)
        .unwrap()
}

/// Whether `smaller ≤ larger`, up to `share` of the scale that gaps are measured on.
pub fn at_most(smaller: f64, larger: f64, share: f64) -> bool {
    smaller <= larger + share * larger.max(Certificate::SMALLEST_SCALE)
}

/// The rounding in an objective, as a share of it.
pub const ROUNDING: f64 = 1e-10;
