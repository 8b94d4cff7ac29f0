//! Each routine against its specification, over every option and a range of shapes.

mod cholesky;
mod eigen;
mod products;
mod singular;

use std::ffi::{c_char, c_int};

use nalgebra::DMatrix;
use rand::{Rng, SeedableRng};

type Matrix = DMatrix<f64>;

/// Empty, single, small, and large enough for faer's blocked code.
const SIZES: [usize; 5] = [0, 1, 2, 7, 70];
/// Stands in every entry that a routine must neither read nor write.
const UNTOUCHED: f64 = f64::NAN;

fn random(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    Matrix::from_fn(rows, columns, |_, _| random.random_range(-1.0..1.0))
}

fn flag(letter: char) -> c_char {
    letter as c_char
}

/// A Fortran array whose leading dimension exceeds its rows.
struct Array(Matrix);

impl Array {
    const PADDING: usize = 3;

    fn new(matrix: &Matrix) -> Self {
        Self(matrix.clone().resize_vertically(matrix.nrows() + Self::PADDING, UNTOUCHED))
    }

    fn blank(rows: usize, columns: usize) -> Self {
        Self::new(&Matrix::repeat(rows, columns, UNTOUCHED))
    }

    fn leading(&self) -> c_int {
        self.0.nrows() as c_int
    }

    fn data(&mut self) -> *mut f64 {
        self.0.as_mut_ptr()
    }

    /// The contents, once the padding is seen to be intact.
    fn matrix(&self) -> Matrix {
        let rows = self.0.nrows() - Self::PADDING;
        assert!(self.0.rows_range(rows..).iter().all(|entry| entry.is_nan()));
        self.0.rows(0, rows).into_owned()
    }
}

/// The triangle that `uplo` names, with `rest` elsewhere.
fn triangle(matrix: &Matrix, uplo: char, rest: f64) -> Matrix {
    let upper = uplo.eq_ignore_ascii_case(&'U');
    matrix.map_with_location(|i, j, entry| if i == j || (i < j) == upper { entry } else { rest })
}

/// How an operand is stored under the option `trans`.
fn stored(operand: &Matrix, trans: char) -> Array {
    Array::new(&if trans.eq_ignore_ascii_case(&'N') {
        operand.clone()
    } else {
        operand.transpose()
    })
}

/// Equal to rounding, and untouched in the same places.
#[track_caller]
fn assert_close(found: &Matrix, expected: &Matrix) {
    assert_eq!(found.shape(), expected.shape());
    for (found, expected) in found.iter().zip(expected) {
        let same = (found - expected).abs() < 1e-11 || (found.is_nan() && expected.is_nan());
        assert!(same, "{found} is not {expected}");
    }
}

#[track_caller]
fn assert_orthonormal(columns: &Matrix) {
    assert_close(
        &(columns.transpose() * columns),
        &Matrix::identity(columns.ncols(), columns.ncols()),
    );
}
