//! The classical representer theorems: regression, interpolation and operator data.
//!
//! Each observation is a linear [`Functional`] `Lᵢ` of an unknown function, and the solution is a
//! combination of their representers, `f = Σ cᵢ Lᵢ k`.
//!
//! ```
//! use representer::classical::{Functional, Observations, Operator, interpolate};
//! use representer::kernel::{Kernel, Points};
//! use representer::nalgebra::{self, dmatrix};
//!
//! // f(0) = 1 and f′(0) = 2, among straight lines.
//! let observations = Observations::new([
//!     (Functional::value(&[0.0]), 1.0),
//!     (Functional::operator(Operator::partial(0), &[0.0]), 2.0),
//! ])?;
//! let line = interpolate(&Kernel::Polynomial { degree: 1, offset: 1.0 }, &observations)?;
//! let values = line.function.at(&Points::new(dmatrix![3.0])?)?;
//! assert!((values[0] - 7.0).abs() < 1e-12);
//! # Ok::<(), representer::classical::ClassicalError>(())
//! ```

mod bradley_terry;
mod conic;
mod continuum;
mod derivative;
mod domain;
mod error;
mod function;
mod functional;
mod functionals;
mod interpolation;
mod logistic;
mod objective;
mod observations;
mod regression;
mod span;

pub use bradley_terry::{BradleyTerry, Coefficient, Estimate};
pub use continuum::{Continuum, Level, Refined, Refinement};
pub use domain::Domain;
pub use error::ClassicalError;
pub use function::Function;
pub use functional::{Functional, Operator};
pub use functionals::Functionals;
pub use interpolation::{Interpolant, interpolate};
pub use objective::{Misfit, Regulariser};
pub use observations::Observations;
pub use regression::{Fit, Regression, kernel_ridge};
