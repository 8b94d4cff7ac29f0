//! Solving with a lower triangular factor.

use faer::MatMut;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use nalgebra::{DMatrix, DVector};

use super::{decomposition_threads, view};

/// `columns ← factor⁻¹ columns`.
pub(crate) fn solve_lower(factor: &DMatrix<f64>, columns: MatMut<'_, f64>) {
    let threads = decomposition_threads(factor.len() * columns.ncols());
    solve_lower_triangular_in_place(view(factor), columns, threads);
}

/// `columns ← factor⁻ᵀ columns`.
pub(crate) fn solve_lower_transposed(factor: &DMatrix<f64>, columns: MatMut<'_, f64>) {
    let threads = decomposition_threads(factor.len() * columns.ncols());
    solve_upper_triangular_in_place(view(factor).transpose(), columns, threads);
}

/// `(factor · factorᵀ)⁻¹ vector`.
pub(crate) fn solve_cholesky(factor: &DMatrix<f64>, mut vector: DVector<f64>) -> DVector<f64> {
    let mut column = MatMut::from_column_major_slice_mut(vector.as_mut_slice(), factor.nrows(), 1);
    solve_lower(factor, column.as_mut());
    solve_lower_transposed(factor, column);
    vector
}
