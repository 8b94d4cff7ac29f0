//! Mahalanobis inner products, and how they pass between a space and the span of some items.
//!
//! This is the geometry of Morteza, "Representer Theorems for Metric and Preference Learning"
//! (AISTATS 2025), whose numbering the documentation follows. Items are the rows of a matrix, `V`
//! is their span, `Q` an orthonormal basis of it (as columns) and `P = QQᵀ`.
//!
//! An ideal point can be moved into the span without changing any margin, provided that it moves
//! at right angles *in the metric*:
//!
//! ```
//! use representer::geometry::{InnerProduct, Subspace};
//! use representer::nalgebra::{self, dmatrix, dvector};
//!
//! let metric = InnerProduct::new(&dmatrix![1.0, 1.0; 1.0, 2.0])?;
//! let (winner, loser) = (dvector![1.0, 0.0], dvector![-1.0, 0.0]);
//! let span = Subspace::span(&dmatrix![1.0, 0.0; -1.0, 0.0])?;
//!
//! let ideal = dvector![0.0, 1.0];
//! let moved = metric.project(&span, &ideal)?;
//! assert!((&moved - dvector![1.0, 0.0]).norm() < 1e-14);
//! assert!((metric.margin(&ideal, &winner, &loser)? - 4.0).abs() < 1e-14);
//! assert!((metric.margin(&moved, &winner, &loser)? - 4.0).abs() < 1e-14);
//! # Ok::<(), representer::geometry::GeometryError>(())
//! ```

mod error;
mod gram;
mod gram_schmidt;
mod inner_product;
mod semi_inner_product;
mod spectrum;
mod subspace;

pub use error::GeometryError;
pub use gram::Gram;
pub use gram_schmidt::GramSchmidt;
pub use inner_product::InnerProduct;
pub use semi_inner_product::SemiInnerProduct;
pub(crate) use spectrum::Spectrum;
pub use subspace::Subspace;

/// The share of a matrix's norm below which a singular value or an eigenvalue is rounding error.
fn rounding_level(size: usize) -> f64 {
    (4 * size) as f64 * f64::EPSILON
}
