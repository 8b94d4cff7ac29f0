//! Eigenvalues, singular values and Cholesky factors.

use faer::MatRef;
use faer::diag::{Diag, DiagRef};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::svd::{self, ComputeSvdVectors};
use nalgebra::{DMatrix, DVector};

use super::threads::decomposition_threads;
use super::{view, view_mut};

/// A decomposition failed, which takes entries that are not finite or that overflow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "the decomposition of a {rows} × {columns} matrix failed: its entries overflow; rescale the features"
)]
pub struct NoConvergence {
    /// The matrix's rows.
    pub rows: usize,
    /// The matrix's columns.
    pub columns: usize,
}

/// Eigenvalues, largest first, and their vectors as columns.
#[derive(Debug, Clone)]
pub(crate) struct Eigen {
    pub values: DVector<f64>,
    pub vectors: DMatrix<f64>,
}

/// The thin decomposition `left · diag(values) · rightᵀ`, largest value first.
#[derive(Debug, Clone)]
pub(crate) struct Svd {
    pub left: DMatrix<f64>,
    pub values: DVector<f64>,
    pub right: DMatrix<f64>,
}

/// The matrix over a power of two near its largest entry, which faer's iterations need, and that
/// power.
fn normalised(matrix: MatRef<'_, f64>) -> Result<(DMatrix<f64>, f64), NoConvergence> {
    if !matrix.is_all_finite() {
        return Err(failure(matrix));
    }
    let scale = matrix.norm_max().max(f64::MIN_POSITIVE).log2().floor().exp2();
    Ok((super::owned(matrix) / scale, scale))
}

fn failure(matrix: MatRef<'_, f64>) -> NoConvergence {
    NoConvergence { rows: matrix.nrows(), columns: matrix.ncols() }
}

fn rescaled(values: DiagRef<'_, f64>, scale: f64) -> DVector<f64> {
    DVector::from_fn(values.dim(), |index, _| values[index] * scale)
}

/// All eigenpairs of a symmetric matrix, of which only the lower triangle counts.
pub(crate) fn symmetric_eigen(matrix: MatRef<'_, f64>) -> Result<Eigen, NoConvergence> {
    let size = matrix.nrows();
    let (mut values, mut vectors) = (Diag::zeros(size), DMatrix::zeros(size, size));
    // faer's order is ascending, so decompose −matrix.
    let (mut scaled, scale) = normalised(matrix)?;
    scaled.neg_mut();
    if size > 0 {
        let (threads, wanted) = (decomposition_threads(size.pow(3)), ComputeEigenvectors::Yes);
        let scratch = self_adjoint_evd_scratch::<f64>(size, wanted, threads, Default::default());
        self_adjoint_evd(
            view(&scaled),
            values.as_mut(),
            Some(view_mut(&mut vectors)),
            threads,
            MemStack::new(&mut MemBuffer::new(scratch)),
            Default::default(),
        )
        .map_err(|_| failure(matrix))?;
    }
    Ok(Eigen { values: rescaled(values.as_ref(), -scale), vectors })
}

/// The thin singular value decomposition.
pub(crate) fn svd(matrix: MatRef<'_, f64>) -> Result<Svd, NoConvergence> {
    let (rows, columns) = matrix.shape();
    let size = rows.min(columns);
    let (mut left, mut right) = (DMatrix::zeros(rows, size), DMatrix::zeros(columns, size));
    let mut values = Diag::zeros(size);
    let (scaled, scale) = normalised(matrix)?;
    if size > 0 {
        let (threads, thin) =
            (decomposition_threads(rows * columns * size), ComputeSvdVectors::Thin);
        let scratch =
            svd::svd_scratch::<f64>(rows, columns, thin, thin, threads, Default::default());
        svd::svd(
            view(&scaled),
            values.as_mut(),
            Some(view_mut(&mut left)),
            Some(view_mut(&mut right)),
            threads,
            MemStack::new(&mut MemBuffer::new(scratch)),
            Default::default(),
        )
        .map_err(|_| failure(matrix))?;
    }
    Ok(Svd { left, values: rescaled(values.as_ref(), scale), right })
}

/// The lower factor `C` of `matrix = C Cᵀ`, or `None` if a pivot is not positive.
///
/// Only the lower triangle counts, and nothing is regularised.
pub(crate) fn cholesky(mut matrix: DMatrix<f64>) -> Option<DMatrix<f64>> {
    let size = matrix.nrows();
    let threads = decomposition_threads(size.pow(3) / 6);
    let scratch = cholesky_in_place_scratch::<f64>(size, threads, Default::default());
    cholesky_in_place(
        view_mut(&mut matrix),
        Default::default(),
        threads,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    )
    .ok()?;
    matrix.fill_upper_triangle(0.0, 1);
    matrix.diagonal().iter().all(|pivot| pivot.is_finite() && *pivot > 0.0).then_some(matrix)
}

/// The Moore–Penrose inverse. Singular values within `max(rows, columns) ε` of the largest count
/// as zero.
pub(crate) fn pseudo_inverse(matrix: MatRef<'_, f64>) -> Result<DMatrix<f64>, NoConvergence> {
    let Svd { left, values, mut right } = svd(matrix)?;
    let noise = matrix.nrows().max(matrix.ncols()) as f64 * f64::EPSILON * values.amax();
    for (mut column, &value) in right.column_iter_mut().zip(&values) {
        column *= if value > noise { 1.0 / value } else { 0.0 };
    }
    Ok(super::product(view(&right), view(&left).transpose()))
}
