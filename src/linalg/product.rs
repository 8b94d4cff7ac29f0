//! Matrix products, on as many threads as their size repays.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::traits::RealField;
use faer::{Accum, MatMut, MatRef, Par};
use nalgebra::DMatrix;

use super::threads::{decomposition_threads, parts_for};
use super::view_mut;

/// `target ← left · right`, or `target += left · right` with [`Accum::Add`].
pub(crate) fn multiply<T: RealField>(
    target: MatMut<'_, T>,
    accumulate: Accum,
    left: MatRef<'_, T>,
    right: MatRef<'_, T>,
) {
    let parts = parts_for(target.nrows() * target.ncols() * left.ncols());
    multiply_in_parts(target, accumulate, left, right, parts);
}

fn multiply_in_parts<T: RealField>(
    target: MatMut<'_, T>,
    accumulate: Accum,
    left: MatRef<'_, T>,
    right: MatRef<'_, T>,
    parts: usize,
) {
    if parts == 1 {
        return matmul(target, accumulate, left, right, faer::traits::math_utils::one(), Par::Seq);
    }
    let half = parts / 2;
    let (targets, lefts, rights) = if target.ncols() >= target.nrows() {
        let cut = target.ncols() * half / parts;
        (target.split_at_col_mut(cut), (left, left), right.split_at_col(cut))
    } else {
        let cut = target.nrows() * half / parts;
        (target.split_at_row_mut(cut), left.split_at_row(cut), (right, right))
    };
    rayon::join(
        || multiply_in_parts(targets.0, accumulate, lefts.0, rights.0, half),
        || multiply_in_parts(targets.1, accumulate, lefts.1, rights.1, parts - half),
    );
}

/// `left · right`.
pub(crate) fn product(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> DMatrix<f64> {
    let mut result = DMatrix::zeros(left.nrows(), right.ncols());
    multiply(view_mut(&mut result), Accum::Replace, left, right);
    result
}

/// Adds the lower triangle of `scale · left · right` to `target`, at half the cost of the whole.
pub(crate) fn add_symmetric_product(
    target: &mut DMatrix<f64>,
    scale: f64,
    left: MatRef<'_, f64>,
    right: MatRef<'_, f64>,
) {
    let threads = decomposition_threads(target.len() * left.ncols());
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(
        view_mut(target),
        lower,
        Accum::Add,
        left,
        full,
        right,
        full,
        scale,
        threads,
    );
}

/// Copies the lower triangle onto the upper, in tiles that stay in cache.
pub(crate) fn mirror_lower(matrix: &mut DMatrix<f64>) {
    const TILE: usize = 32;
    let size = matrix.nrows();
    let entries = matrix.as_mut_slice();
    for first in (0..size).step_by(TILE) {
        for row in first..size {
            for column in first..row.min(first + TILE) {
                entries[row * size + column] = entries[column * size + row];
            }
        }
    }
}

/// `columnsᵀ · columns`, exactly symmetric.
pub(crate) fn gram(columns: MatRef<'_, f64>) -> DMatrix<f64> {
    let mut result = DMatrix::zeros(columns.ncols(), columns.ncols());
    add_symmetric_product(&mut result, 1.0, columns.transpose(), columns);
    mirror_lower(&mut result);
    result
}
