//! The eigenbasis: coordinates `U Λ^½` from the Gram matrix `U Λ Uᵀ`.

use nalgebra::{DMatrix, DVector};

use super::{Map, ROUNDING, Span};
use crate::geometry::Spectrum;
use crate::kernel::KernelError;
use crate::kernel::precomputed::GRAM_TOLERANCE;
use crate::linalg::{column, sum, view};

pub(super) fn span(
    mut gram: DMatrix<f64>,
    center: bool,
    max_rank: usize,
) -> Result<Span, KernelError> {
    let count = gram.nrows();
    // Bounds the norm of the Gram matrix before centring, to which its rounding is proportional.
    let magnitude = count as f64 * view(&gram).norm_max();
    let means = DVector::from_fn(count, |item, _| sum(column(&gram, item)) / count as f64);
    let spectrum = if is_multiple_of_identity(&gram) {
        of_identity(count, gram[(0, 0)], center)
    } else if center {
        of_centred(&mut gram, &means)?
    } else {
        Spectrum::new(&gram)?
    };
    drop(gram);
    if let Some(eigenvalue) = spectrum.least_below(-GRAM_TOLERANCE * magnitude) {
        return Err(KernelError::Indefinite { eigenvalue });
    }
    let noise = (ROUNDING * spectrum.norm()).max(2.0 * f64::EPSILON * magnitude);
    let Spectrum { values, vectors } = spectrum.above(noise);
    let rank = values.len().min(max_rank);
    let left_out = values.iter().skip(rank).sum();
    let vectors = vectors.resize_horizontally(rank, 0.0);
    let kept = Spectrum { values: values.resize_vertically(rank, 0.0), vectors };
    let coordinates = kept.scaled_vectors(f64::sqrt);
    let weights = kept.scaled_vectors(|value| value.sqrt().recip());
    let shift = if center { weights.tr_mul(&means).data.into() } else { vec![0.0; rank] };
    let map = Map::Eigen { weights, mean_norm: center.then(|| means.mean()) };
    Ok(Span { coordinates, map, shift, noise, left_out })
}

/// The eigenpairs of the centred Gram matrix, without the constant vector's.
///
/// That vector is first given a negative eigenvalue. Left at zero it would mix with the vectors of
/// small eigenvalues, whose weights would then not sum to zero.
fn of_centred(gram: &mut DMatrix<f64>, means: &DVector<f64>) -> Result<Spectrum, KernelError> {
    let (count, mean) = (means.len(), means.mean());
    for (entries, own) in gram.as_mut_slice().chunks_mut(count).zip(means.iter()) {
        for (entry, other) in entries.iter_mut().zip(means.as_slice()) {
            *entry = (*entry - own) - (other - mean);
        }
    }
    // Twice the Frobenius norm puts it below every other eigenvalue.
    gram.add_scalar_mut(-2.0 * view(gram).norm_l2() / count as f64);
    let Spectrum { values, vectors } = Spectrum::new(gram)?;
    Ok(Spectrum { values: values.rows(0, count - 1).into(), vectors })
}

fn is_multiple_of_identity(gram: &DMatrix<f64>) -> bool {
    (0..gram.ncols()).all(|item| {
        let mut entries = column(gram, item).iter().enumerate();
        entries.all(|(other, &entry)| entry == if other == item { gram[(0, 0)] } else { 0.0 })
    })
}

/// The eigenpairs of `value · I` in closed form. Centred, they are the other columns of the
/// reflection that swaps the last axis with the constant vector.
fn of_identity(count: usize, value: f64, center: bool) -> Spectrum {
    let rank = count - usize::from(center);
    let mut vectors = DMatrix::identity(count, rank);
    if center && rank > 0 {
        let root = (count as f64).sqrt();
        vectors.add_scalar_mut(-1.0 / (count as f64 - root));
        vectors.row_mut(rank).fill(1.0 / root);
    }
    Spectrum { values: DVector::repeat(rank, value), vectors }
}
