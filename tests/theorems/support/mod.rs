//! Generators, exact arithmetic, and the two verdicts: a property holds, or it is rejected.

pub mod dual;
pub mod exact;
pub mod instance;
pub mod scene;

use std::fmt::Debug;

use approx::abs_diff_eq;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{FileFailurePersistence, RngSeed, TestRunner, contextualize_config};
use representer::nalgebra::{DMatrix, DVector};

pub type Matrix = DMatrix<f64>;
pub type Vector = DVector<f64>;

/// Why a case did not pass. Only a violation counts as the rejection of a wrong version.
#[derive(Debug)]
pub enum Failure {
    Violated(String),
    Error(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.to_string())
    }
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// Checks `property` on 64 cases, or on `PROPTEST_CASES`, and shrinks a failure.
pub fn holds<T: Debug>(cases: BoxedStrategy<T>, property: &dyn Fn(&T) -> Outcome) {
    holds_on(64, cases, property);
}

/// [`holds`], for a property that needs another default number of cases.
pub fn holds_on<T: Debug>(count: u32, cases: BoxedStrategy<T>, property: &dyn Fn(&T) -> Outcome) {
    let failures = FileFailurePersistence::Direct("proptest-regressions/theorems.txt");
    let config = contextualize_config(ProptestConfig {
        cases: count,
        rng_seed: RngSeed::Fixed(2025),
        failure_persistence: Some(Box::new(failures)),
        ..ProptestConfig::default()
    });
    let verdict = TestRunner::new(config).run(&cases, |case| {
        property(&case)
            .map_err(|(Failure::Violated(why) | Failure::Error(why))| TestCaseError::fail(why))
    });
    if let Err(failure) = verdict {
        panic!("{failure}");
    }
}

/// Requires `property` to be violated on 5 of 100 fixed cases, so that no lucky case decides.
pub fn rejects<T: Debug>(cases: BoxedStrategy<T>, property: &dyn Fn(&T) -> Outcome) {
    let (mut runner, mut violations) = (TestRunner::deterministic(), 0);
    for _ in 0..100 {
        let case = cases.new_tree(&mut runner).unwrap().current();
        match property(&case) {
            Ok(()) => {}
            Err(Failure::Violated(_)) => violations += 1,
            Err(Failure::Error(error)) => panic!("{error} on {case:?}"),
        }
        if violations == 5 {
            return;
        }
    }
    panic!("the wrong version was caught on only {violations} of 100 cases");
}

pub fn ensure(condition: bool, claim: impl std::fmt::Display) -> Outcome {
    if condition { Ok(()) } else { Err(Failure::Violated(claim.to_string())) }
}

/// The rounding in a few products of matrices of the largest size generated. `scale` is the
/// product of the norms and condition numbers that multiply it.
pub fn rounding(scale: f64) -> f64 {
    (4 * scene::SIZE * scene::SIZE) as f64 * f64::EPSILON * scale
}

/// A number, a vector or a matrix.
pub trait Entries: Debug {
    fn entries(&self) -> &[f64];
}

impl Entries for f64 {
    fn entries(&self) -> &[f64] {
        std::slice::from_ref(self)
    }
}

impl Entries for Vector {
    fn entries(&self) -> &[f64] {
        self.as_slice()
    }
}

impl Entries for Matrix {
    fn entries(&self) -> &[f64] {
        self.as_slice()
    }
}

/// Equal to within the [`rounding`] at `scale`.
pub fn close<T: Entries>(claim: &str, found: &T, expected: &T, scale: f64) -> Outcome {
    within(claim, found, expected, rounding(scale))
}

pub fn within<T: Entries>(claim: &str, found: &T, expected: &T, tolerance: f64) -> Outcome {
    let (found, expected) = (found.entries(), expected.entries());
    ensure(
        tolerance.is_finite() && abs_diff_eq!(found, expected, epsilon = tolerance),
        format_args!("{claim}: {found:?} is not within {tolerance:e} of {expected:?}"),
    )
}

pub fn identity(size: usize) -> Matrix {
    Matrix::identity(size, size)
}

/// `LLᵀ`.
pub fn square(factor: &Matrix) -> Matrix {
    factor * factor.transpose()
}

/// `xᵀAy`.
pub fn form(x: &Vector, matrix: &Matrix, y: &Vector) -> f64 {
    x.dot(&(matrix * y))
}

pub fn row(matrix: &Matrix, index: usize) -> Vector {
    matrix.row(index).transpose()
}

pub fn inverse(matrix: &Matrix) -> Matrix {
    matrix.clone().lu().try_inverse().expect("the matrix is invertible")
}

/// Eigenvalues, largest first, by nalgebra: the library's come from faer.
pub fn eigenvalues(matrix: &Matrix) -> Vector {
    let mut values = matrix.symmetric_eigenvalues();
    values.as_mut_slice().sort_by(|left, right| right.total_cmp(left));
    values
}

/// The largest eigenvalue over the least positive one, given how many are positive.
pub fn condition(matrix: &Matrix, rank: usize) -> f64 {
    let values = eigenvalues(matrix);
    values[0] / values[rank - 1]
}
