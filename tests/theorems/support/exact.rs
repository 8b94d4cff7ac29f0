//! Linear algebra over the rationals. Every `f64` is one, so nothing is lost on the way in.

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use representer::nalgebra::DMatrix;

use super::{Matrix, Vector};

pub type Exact = DMatrix<BigRational>;

pub fn number(value: f64) -> BigRational {
    BigRational::from_float(value).expect("the value is finite")
}

pub fn matrix(values: &Matrix) -> Exact {
    values.map(number)
}

pub fn column(values: &Vector) -> Exact {
    Exact::from_iterator(values.len(), 1, values.iter().copied().map(number))
}

pub fn rounded(values: &Exact) -> Matrix {
    values.map(|value| value.to_f64().unwrap())
}

pub fn rounded_column(values: &Exact) -> Vector {
    rounded(values).column(0).into()
}

pub fn identity(size: usize) -> Exact {
    Exact::identity(size, size)
}

/// `Tᵀ M T`.
pub fn congruence(matrix: &Exact, transform: &Exact) -> Exact {
    transform.transpose() * matrix * transform
}

/// `xᵀAx`.
pub fn squared_norm(matrix: &Exact, point: &Exact) -> BigRational {
    congruence(matrix, point)[0].clone()
}

/// The reduced row echelon form, and its pivot columns.
fn echelon(mut matrix: Exact) -> (Exact, Vec<usize>) {
    let mut pivots = Vec::new();
    for column in 0..matrix.ncols() {
        let top = pivots.len();
        let Some(found) = (top..matrix.nrows()).find(|&row| !matrix[(row, column)].is_zero())
        else {
            continue;
        };
        matrix.swap_rows(top, found);
        let unit = matrix.row(top) / matrix[(top, column)].clone();
        for row in (0..matrix.nrows()).filter(|&row| row != top) {
            let cleared = matrix.row(row) - &unit * matrix[(row, column)].clone();
            matrix.set_row(row, &cleared);
        }
        matrix.set_row(top, &unit);
        pivots.push(column);
    }
    (matrix, pivots)
}

pub fn rank(matrix: &Exact) -> usize {
    echelon(matrix.clone()).1.len()
}

pub fn inverse(matrix: &Exact) -> Exact {
    let size = matrix.nrows();
    let mut augmented = matrix.clone().resize_horizontally(2 * size, BigRational::zero());
    augmented.columns_mut(size, size).fill_diagonal(BigRational::one());
    let (reduced, pivots) = echelon(augmented);
    assert!(pivots.iter().all(|&pivot| pivot < size), "the matrix is singular");
    reduced.columns(size, size).into()
}

/// `F(FᵀMF)⁻¹Fᵀ` for a symmetric `M`, where `F` is a basis among its columns.
pub fn pseudoinverse(symmetric: &Exact) -> Exact {
    let basis = symmetric.select_columns(&echelon(symmetric.clone()).1);
    congruence(&inverse(&congruence(symmetric, &basis)), &basis.transpose())
}

/// The orthogonal projector onto the span of independent columns.
pub fn projector(basis: &Exact) -> Exact {
    congruence(&inverse(&(basis.transpose() * basis)), &basis.transpose())
}

/// By Laplace's expansion along the last row.
pub fn determinant(matrix: &Exact) -> BigRational {
    let Some(last) = matrix.nrows().checked_sub(1) else { return BigRational::one() };
    (0..=last).map(|column| cofactor(matrix, column) * &matrix[(last, column)]).sum()
}

/// The cofactor of an entry of the last row.
pub fn cofactor(matrix: &Exact, column: usize) -> BigRational {
    let last = matrix.nrows() - 1;
    let kept = |row, index| matrix[(row, index + usize::from(index >= column))].clone();
    let minor = determinant(&Exact::from_fn(last, last, kept));
    if (last + column).is_multiple_of(2) { minor } else { -minor }
}

/// The rank of a symmetric matrix if it is positive semidefinite, by Schur complements.
pub fn semidefinite_rank(symmetric: &Exact) -> Option<usize> {
    let (mut rest, mut rank) = (symmetric.clone(), 0);
    for index in 0..rest.nrows() {
        let (pivot, column) = (rest[(index, index)].clone(), rest.column(index).into_owned());
        if pivot.is_positive() {
            rest -= (&column / pivot) * column.transpose();
            rank += 1;
        } else if !column.iter().all(Zero::is_zero) {
            return None;
        }
    }
    Some(rank)
}
