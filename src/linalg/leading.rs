//! Estimates of the largest eigenpairs of a big symmetric matrix, by block Lanczos.

use faer::{Accum, MatRef};
use nalgebra::DMatrix;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Eigen, NoConvergence, gram, multiply, product, symmetric_eigen, view, view_mut};

/// The number of blocks in the Krylov space.
const DEPTH: usize = 6;

/// About `count` leading eigenpairs, starting from the columns of `guess`.
///
/// A small matrix is decomposed whole. For a big one the values are Ritz values, each at most the
/// eigenvalue that it estimates: good for steering, and no proof.
pub(crate) fn leading_eigen(
    matrix: MatRef<'_, f64>,
    guess: MatRef<'_, f64>,
    count: usize,
) -> Result<Eigen, NoConvergence> {
    let size = matrix.nrows();
    let width = count.max(guess.ncols() + 1);
    let eigen = if 3 * DEPTH * width > 2 * size {
        symmetric_eigen(matrix)?
    } else {
        ritz_pairs(matrix, guess, width)?
    };
    let kept = width.min(eigen.values.len());
    Ok(Eigen {
        values: eigen.values.rows(0, kept).into(),
        vectors: eigen.vectors.columns(0, kept).into(),
    })
}

fn ritz_pairs(
    matrix: MatRef<'_, f64>,
    guess: MatRef<'_, f64>,
    width: usize,
) -> Result<Eigen, NoConvergence> {
    let size = matrix.nrows();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    // Noise in proportion to the diagonal starts the search where the large eigenvalues live.
    let mut block = DMatrix::from_fn(size, width, |row, column| {
        if column < guess.ncols() {
            guess[(row, column)]
        } else {
            random.random_range(-1.0..1.0) * matrix[(row, row)].abs().sqrt()
        }
    });
    let mut basis = DMatrix::zeros(size, DEPTH * width);
    let mut image = basis.clone();
    let mut filled = 0;
    for _ in 0..DEPTH {
        for _ in 0..2 {
            block = orthonormal_part(block, view(&basis).subcols(0, filled))?;
        }
        let mapped = product(matrix, view(&block));
        basis.columns_mut(filled, block.ncols()).copy_from(&block);
        image.columns_mut(filled, block.ncols()).copy_from(&mapped);
        filled += block.ncols();
        block = mapped;
    }
    let (basis, image) = (view(&basis).subcols(0, filled), view(&image).subcols(0, filled));
    let small = symmetric_eigen(view(&product(basis.transpose(), image)))?;
    let leading = view(&small.vectors).subcols(0, width.min(filled));
    Ok(Eigen { vectors: product(basis, leading), values: small.values })
}

/// Orthonormal columns for the part of `block` that lies outside the orthonormal `basis`.
fn orthonormal_part(
    mut block: DMatrix<f64>,
    basis: MatRef<'_, f64>,
) -> Result<DMatrix<f64>, NoConvergence> {
    const DEPENDENT: f64 = 1e-13;
    for mut column in block.column_iter_mut() {
        column.try_normalize_mut(0.0);
    }
    let overlap = -product(basis.transpose(), view(&block));
    multiply(view_mut(&mut block), Accum::Add, basis, view(&overlap));
    let Eigen { values, mut vectors } = symmetric_eigen(view(&gram(view(&block))))?;
    let rank = values.iter().take_while(|&&value| value > DEPENDENT).count();
    for index in 0..rank {
        vectors.column_mut(index).unscale_mut(values[index].sqrt());
    }
    Ok(product(view(&block), view(&vectors).subcols(0, rank)))
}
