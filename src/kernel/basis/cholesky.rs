//! Gram–Schmidt as a blocked, pivoted Cholesky factorisation.
//!
//! Each round orthogonalises a few hundred candidates among themselves to choose its pivots, and
//! then brings all items up to date with one matrix product. Only the pivots' columns of the Gram
//! matrix are ever computed.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatRef};
use nalgebra::{DMatrix, DVector};

use super::{Map, ROUNDING, Span, solve_rows};
use crate::kernel::points::{squared_row_norms, subtract_from_rows};
use crate::kernel::{Kernel, KernelError, Points};
use crate::linalg::{column, decomposition_threads, sum, view, view_mut};

const PIVOTS_PER_ROUND: usize = 96;

/// The candidates are the items farthest from the span, and others spread evenly, because the
/// farthest are often each other's neighbours.
const FARTHEST_CANDIDATES: usize = 192;
const SPREAD_CANDIDATES: usize = 320;

/// A pivot below this share of the largest residual outside the candidates would amplify rounding.
const SMALLEST_PIVOT: f64 = 0.25;

/// A residual below minus this share of the largest diagonal entry is not rounding error.
const INDEFINITE: f64 = 1e-7;

pub(super) fn span(
    kernel: &Kernel,
    points: &Points,
    center: bool,
    max_rank: usize,
) -> Result<Span, KernelError> {
    let count = points.len();
    let mut residuals = kernel.diagonal(points)?;
    let largest = residuals.amax();
    let noise = ROUNDING * largest;
    let (mut entries, mut pivots) = (Vec::with_capacity(count * max_rank), Vec::new());
    while pivots.len() < max_rank && residuals.max() > noise {
        let known = MatRef::from_column_major_slice(&entries, count, pivots.len());
        let (candidates, passed_over) = candidates(&residuals, noise, pivots.len());
        let (their_points, their_rows) = (points.select(&candidates), rows(known, &candidates));
        let mut among = kernel.gram(&their_points)?;
        subtract_products(&mut among, view(&their_rows), view(&their_rows));
        among.set_diagonal(&residuals.select_rows(&candidates));
        let wanted = PIVOTS_PER_ROUND.min(max_rank - pivots.len());
        let (chosen, factor) = choose(&among, wanted, noise.max(SMALLEST_PIVOT * passed_over));

        let mut block = kernel.matrix(points, &their_points.select(&chosen))?;
        subtract_products(&mut block, known, view(&their_rows.select_rows(&chosen)));
        solve_rows(&factor, &mut block);
        for &earlier in &pivots {
            block.row_mut(earlier).fill(0.0);
        }
        residuals -= DVector::from_vec(squared_row_norms(&block));
        for (step, &candidate) in chosen.iter().enumerate() {
            let pivot = candidates[candidate];
            block.set_row(pivot, &factor.row(step));
            residuals[pivot] = 0.0;
            pivots.push(pivot);
        }
        entries.extend_from_slice(block.as_slice());
    }
    if residuals.min() < -INDEFINITE * largest {
        return Err(indefinite(kernel, points, pivots, residuals.imin()));
    }
    entries.shrink_to_fit();
    let mut coordinates = DMatrix::from_vec(count, pivots.len(), entries);
    let factor = coordinates.select_rows(&pivots);
    let mean = |index| if center { sum(column(&coordinates, index)) / count as f64 } else { 0.0 };
    let shift: Vec<f64> = (0..pivots.len()).map(mean).collect();
    subtract_from_rows(&mut coordinates, &shift);
    let left_out = residuals.iter().filter(|&&residual| residual > noise).sum();
    Ok(Span { coordinates, map: Map::Cholesky { pivots, factor }, shift, noise, left_out })
}

/// This round's candidates, and the largest residual that may lie outside them.
fn candidates(residuals: &DVector<f64>, noise: f64, round: usize) -> (Vec<usize>, f64) {
    let mut open: Vec<usize> = (0..residuals.len()).filter(|&i| residuals[i] > noise).collect();
    if open.len() <= FARTHEST_CANDIDATES + SPREAD_CANDIDATES {
        return (open, 0.0);
    }
    let stride = open.len().div_ceil(SPREAD_CANDIDATES);
    let mut chosen: Vec<usize> = open[round % stride..].iter().copied().step_by(stride).collect();
    let (farthest, &mut next, _) = open.select_nth_unstable_by(FARTHEST_CANDIDATES, |&a, &b| {
        residuals[b].total_cmp(&residuals[a]).then(a.cmp(&b))
    });
    chosen.extend_from_slice(farthest);
    chosen.sort_unstable();
    chosen.dedup();
    (chosen, residuals[next])
}

/// Up to `wanted` greedy pivots of `gram` above `floor`, and their Cholesky factor.
fn choose(gram: &DMatrix<f64>, wanted: usize, floor: f64) -> (Vec<usize>, DMatrix<f64>) {
    let mut residuals = gram.diagonal();
    let (mut chosen, mut columns) = (Vec::new(), DMatrix::<f64>::zeros(gram.nrows(), wanted));
    for step in 0..wanted {
        let (pivot, residual) = residuals.argmax();
        if residual <= floor {
            break;
        }
        let mut next: DVector<f64> = gram.column(pivot).into();
        for earlier in 0..step {
            next.axpy(-columns[(pivot, earlier)], &columns.column(earlier), 1.0);
        }
        next /= residual.sqrt();
        next[pivot] = residual.sqrt();
        residuals -= next.component_mul(&next);
        residuals[pivot] = 0.0;
        columns.set_column(step, &next);
        chosen.push(pivot);
    }
    let factor = columns.columns(0, chosen.len()).select_rows(&chosen).lower_triangle();
    (chosen, factor)
}

fn rows(matrix: MatRef<'_, f64>, rows: &[usize]) -> DMatrix<f64> {
    DMatrix::from_fn(rows.len(), matrix.ncols(), |row, index| matrix[(rows[row], index)])
}

/// `target −= left · rightᵀ`.
fn subtract_products(target: &mut DMatrix<f64>, left: MatRef<'_, f64>, right: MatRef<'_, f64>) {
    let threads = decomposition_threads(target.len() * left.ncols());
    matmul(view_mut(target), Accum::Add, left, right.transpose(), -1.0, threads);
}

/// The error, with the least eigenvalue among the pivots and the item that gave the kernel away.
fn indefinite(kernel: &Kernel, points: &Points, mut items: Vec<usize>, item: usize) -> KernelError {
    items.push(item);
    let least = |gram| Ok(crate::linalg::symmetric_eigen(view(&gram))?.values.min());
    match kernel.gram(&points.select(&items)).and_then(least) {
        Ok(eigenvalue) => KernelError::Indefinite { eigenvalue },
        Err(error) => error,
    }
}
