//! Seeded random inputs.

use proptest::test_runner::{Config, RngSeed};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use representer::kernel::{Kernel, Points};
use representer::nalgebra::DMatrix;

/// Every kernel that can be written down, and a sum.
pub const KERNELS: [&str; 11] = [
    "linear",
    "2.5*linear",
    "rbf(1.5)",
    "laplacian(2)",
    "matern(1,1.5)",
    "matern(2,2.5)",
    "matern(1.5,3.5)",
    "polynomial(3,0.5)",
    "circular",
    "identity",
    "1.3*rbf(2)+0.25*identity+linear",
];

/// `cases` seeded cases, unless `PROPTEST_CASES` asks for another number.
pub fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |_| Config::default().cases);
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

pub fn kernel(text: &str) -> Kernel {
    text.parse().unwrap()
}

/// Points on a line.
pub fn line(positions: &[f64]) -> Points {
    Points::new(DMatrix::from_column_slice(positions.len(), 1, positions)).unwrap()
}

pub fn row(points: &Points, index: usize) -> Vec<f64> {
    points.features().row(index).iter().copied().collect()
}

/// Numbers from −1 to 1.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn number(&mut self) -> f64 {
        self.0.random_range(-1.0..1.0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub fn numbers(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.number()).collect()
    }

    pub fn matrix(&mut self, rows: usize, columns: usize) -> DMatrix<f64> {
        DMatrix::from_vec(rows, columns, self.numbers(rows * columns))
    }

    pub fn points(&mut self, count: usize, dimension: usize) -> Points {
        Points::new(self.matrix(count, dimension)).unwrap()
    }
}

/// Asserts that two lists of numbers differ nowhere by more than `tolerance`.
#[track_caller]
pub fn assert_close<'a>(
    found: impl IntoIterator<Item = &'a f64>,
    expected: impl IntoIterator<Item = &'a f64>,
    tolerance: f64,
) {
    let (found, expected) = (Vec::from_iter(found), Vec::from_iter(expected));
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.into_iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "entry {index} is {found}, not {expected}");
    }
}
