//! Steihaug's conjugate gradients: a Newton step inside a trust region.

use super::block::Block;
use super::real::Real;

const MOST_ITERATIONS: usize = 400;

/// An approximate solution of `Hessian · step = −gradient`.
pub(super) struct Direction {
    pub step: Block<f64>,
    /// Its length in the preconditioner's norm.
    pub length: f64,
    /// Whether it stopped at the region's edge.
    pub at_edge: bool,
}

/// Iterates until the preconditioned residual has shrunk by `reduction`, or meets the radius.
pub(super) fn truncated<T: Real>(
    gradient: &Block<f64>,
    hessian: impl Fn(&Block<T>) -> Block<T>,
    precondition: impl Fn(&Block<T>) -> Block<T>,
    radius: f64,
    reduction: f64,
) -> Direction {
    // The system is solved for a gradient of unit length, which keeps `f32` in range.
    let unit = gradient.dot(gradient).sqrt();
    let radius = radius / unit;
    let mut residual: Block<T> = gradient.converted(-1.0 / unit);
    let (mut step, mut direction) = (Block::zeros_like(gradient), precondition(&residual));
    let first = residual.dot(&direction);
    // ⟨step, step⟩, ⟨step, direction⟩ and ⟨direction, direction⟩ in the preconditioner's norm.
    let (mut size, mut reached, mut overlap, mut stride) = (first, 0.0, 0.0, first);
    let (mut iterations, mut at_edge) = (0, false);
    while iterations < MOST_ITERATIONS && !at_edge && size > reduction * reduction * first {
        iterations += 1;
        let product = hessian(&direction);
        let curvature = direction.dot(&product);
        let to_edge =
            ((overlap * overlap + stride * (radius * radius - reached)).sqrt() - overlap) / stride;
        at_edge = size >= curvature * to_edge;
        let length = if at_edge { to_edge } else { size / curvature };
        step.add_scaled(length, &direction);
        residual.add_scaled(-length, &product);
        reached += length * (2.0 * overlap + length * stride);

        let mut next = precondition(&residual);
        let ratio = residual.dot(&next) / size;
        next.add_scaled(ratio, &direction);
        (direction, size) = (next, size * ratio);
        (overlap, stride) = (ratio * (overlap + length * stride), size + ratio * ratio * stride);
    }
    Direction { step: step.converted(unit), length: unit * reached.sqrt(), at_edge }
}
