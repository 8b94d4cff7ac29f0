//! Bases for the linear kernel, which avoid the Gram matrix and its squared condition number.

use nalgebra::{DMatrix, DVector};

use super::{Map, Span};
use crate::kernel::points::squared_row_norms;
use crate::kernel::{KernelError, Points};
use crate::linalg::{product, svd, view};

/// The features themselves.
pub(super) fn features(points: &Points, scale: f64) -> Span {
    Span {
        coordinates: points.features() * scale,
        map: Map::Linear { scale, directions: None },
        shift: vec![0.0; points.dimension()],
        noise: 0.0,
        left_out: 0.0,
    }
}

/// The features along their leading right singular vectors.
pub(super) fn singular(
    points: &Points,
    scale: f64,
    is_centred: bool,
    max_rank: usize,
) -> Result<Span, KernelError> {
    let features = view(points.features());
    let decomposition = svd(features)?;
    let values = decomposition.values.as_slice();
    let size = points.len().max(points.dimension()).max(16) as f64;
    let mut cutoff = size * f64::EPSILON * values.first().unwrap_or(&0.0);
    if is_centred && values.len() == points.len() {
        // Centred items sum to zero, so the last value is the rounding in their mean.
        cutoff = cutoff.max(values[values.len() - 1]);
    }
    let full = values.iter().take_while(|&&value| value > cutoff).count();
    let rank = full.min(max_rank);
    let directions: DMatrix<f64> = decomposition.right.columns(0, rank).into();
    Ok(Span {
        coordinates: product(features, view(&directions)) * scale,
        map: Map::Linear { scale, directions: Some(directions) },
        shift: vec![0.0; rank],
        noise: (scale * cutoff).powi(2),
        left_out: values[rank..full].iter().map(|value| (scale * value).powi(2)).sum(),
    })
}

/// The coordinates of `points`, and the squared norms of what those leave out.
pub(super) fn project(
    points: &Points,
    scale: f64,
    directions: Option<&DMatrix<f64>>,
) -> (DMatrix<f64>, DVector<f64>) {
    let features = points.features() * scale;
    let Some(directions) = directions else {
        return (features, DVector::zeros(points.len()));
    };
    let inside = product(view(&features), view(directions));
    let outside = features - product(view(&inside), view(directions).transpose());
    (inside, squared_row_norms(&outside).into())
}
