//! Dense linear algebra on faer, through borrowed views of nalgebra matrices.
//!
//! nalgebra's own SVD is wrong on some rank-deficient matrices, so neither it nor its
//! `pseudo_inverse` and `rank` are used anywhere.

mod decompose;
pub(crate) mod elementary;
mod leading;
mod product;
mod threads;
mod triangular;

pub use decompose::NoConvergence;
pub(crate) use decompose::{Eigen, cholesky, pseudo_inverse, svd, symmetric_eigen};
pub(crate) use leading::leading_eigen;
pub(crate) use product::{add_symmetric_product, gram, mirror_lower, multiply, product};
pub(crate) use threads::{
    decomposition_threads, for_each_chunk, map_parts, map_runs, parts_for, ranges, serially,
};
pub(crate) use triangular::{solve_cholesky, solve_lower, solve_lower_transposed};

use faer::{MatMut, MatRef};
use nalgebra::DMatrix;

pub(crate) fn view(matrix: &DMatrix<f64>) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

pub(crate) fn view_mut(matrix: &mut DMatrix<f64>) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
}

pub(crate) fn owned(matrix: MatRef<'_, f64>) -> DMatrix<f64> {
    let mut copy = DMatrix::zeros(matrix.nrows(), matrix.ncols());
    view_mut(&mut copy).copy_from(matrix);
    copy
}

/// Column `index` as a slice.
#[inline(always)]
pub(crate) fn column(matrix: &DMatrix<f64>, index: usize) -> &[f64] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

/// The sum, in eight running sums so that it vectorises.
#[inline(always)]
pub(crate) fn sum(terms: &[f64]) -> f64 {
    let (blocks, rest) = terms.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for block in blocks {
        for lane in 0..8 {
            sums[lane] += block[lane];
        }
    }
    sums.iter().chain(rest).sum()
}

/// `x·y`, in eight running sums so that it vectorises.
#[inline(always)]
pub(crate) fn dot(x: &[f64], y: &[f64]) -> f64 {
    sum_over_pairs(x, y, |x, y| x * y)
}

/// `‖x − y‖²`, in eight running sums so that it vectorises.
#[inline(always)]
pub(crate) fn squared_distance(x: &[f64], y: &[f64]) -> f64 {
    sum_over_pairs(x, y, |x, y| (x - y) * (x - y))
}

#[inline(always)]
fn sum_over_pairs(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((x_blocks, x_rest), (y_blocks, y_rest)) = (x.as_chunks::<8>(), y.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        for lane in 0..8 {
            sums[lane] += term(x[lane], y[lane]);
        }
    }
    let rest: f64 = x_rest.iter().zip(y_rest).map(|(&x, &y)| term(x, y)).sum();
    sums.iter().sum::<f64>() + rest
}

/// Compiles `work` for the widest vector instructions of this processor.
///
/// Only inlined code gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
