//! Kernels, and the bases that turn items into coordinates.
//!
//! ```
//! use representer::kernel::{Basis, BasisOptions, Kernel, Points};
//! use representer::nalgebra::{self, dmatrix};
//!
//! let kernel: Kernel = "rbf(2)".parse()?;
//! let points = Points::new(dmatrix![0.0; 1.0; 1.0; 3.0])?;
//! let basis = Basis::new(&kernel, &points, BasisOptions::default())?;
//! // Three distinct points, centred, span a plane.
//! assert_eq!(basis.coordinates().shape(), (4, 2));
//! # Ok::<(), representer::kernel::KernelError>(())
//! ```

mod basis;
mod definition;
mod error;
mod expansion;
mod matrix;
mod pairs;
mod points;
mod precomputed;
pub(crate) mod radial;
mod stored;
mod syntax;

pub use basis::{Basis, BasisKind, BasisOptions, Projection};
pub use definition::{Kernel, KernelFunction};
pub use error::KernelError;
pub use expansion::Expansion;
pub use points::Points;
pub use precomputed::Gram;
