//! The smallest function that meets every observation.

use nalgebra::{DMatrix, DVector};

use super::span::{Pivots, Span};
use super::{ClassicalError, Function, Functionals, Observations};
use crate::kernel::{Kernel, Points};

/// The function of least norm with `Lᵢ f = yᵢ`.
#[derive(Debug, Clone)]
pub struct Interpolant {
    /// The function.
    pub function: Function,
    /// Its norm in the kernel's space.
    pub norm: f64,
    /// The largest `|Lᵢ f − yᵢ|`, recomputed from the function.
    pub residual: f64,
    pivots: Pivots,
}

/// The function of least norm that meets `observations`. Nothing is regularised.
///
/// # Errors
/// [`ClassicalError::Contradiction`] if an observation that the others determine, up to rounding,
/// differs from what they imply by more than [`Interpolant::AGREEMENT`].
pub fn interpolate(
    kernel: &Kernel,
    observations: &Observations,
) -> Result<Interpolant, ClassicalError> {
    Interpolant::within(kernel, observations, 0.0)
}

impl Interpolant {
    /// The share of the largest target, each in units of its functional's size, by which an
    /// observation may be missed. A Gram matrix that is known to 10⁻¹³ fixes the representers only
    /// to the square root of that.
    pub const AGREEMENT: f64 = 1e-6;

    /// Also accepts a miss of up to `slack`.
    pub(super) fn within(
        kernel: &Kernel,
        Observations { functionals, targets, .. }: &Observations,
        slack: f64,
    ) -> Result<Self, ClassicalError> {
        let span = Span::new(kernel, functionals)?;
        let coordinates =
            span.pivots.coordinates(&DMatrix::from_columns(std::slice::from_ref(targets)));
        let function = Function {
            kernel: kernel.clone(),
            functionals: functionals.clone(),
            coefficients: span.coefficients(coordinates.as_slice()),
        };
        let implied = function.apply(functionals)?;
        let misses = (&implied - targets).abs();
        let allowed = Self::AGREEMENT * targets.component_div(&span.magnitudes).amax();
        let excess =
            misses.zip_map(&span.magnitudes, |miss, size| miss - slack.max(allowed * size));
        if !excess.iter().all(|&excess| excess <= 0.0) {
            let row = excess.imax();
            let (target, implied) = (targets[row], implied[row]);
            return Err(ClassicalError::Contradiction { row, target, implied });
        }
        Ok(Self { function, norm: coordinates.norm(), residual: misses.max(), pivots: span.pivots })
    }

    /// The power function `P(x)`: the distance from `k(·, x)` to the span of the representers.
    ///
    /// Any `g` with the same observations has `|g(x) − f(x)| ≤ P(x) √(‖g‖² − ‖f‖²)`. As the root of
    /// a difference, `P` is accurate to about `10⁻⁷ √k(x, x)`.
    pub fn power(&self, points: &Points) -> Result<DVector<f64>, ClassicalError> {
        let Function { kernel, functionals, .. } = &self.function;
        let mut squares = kernel.diagonal(points)?;
        for (first, block) in points.blocks_against(functionals.len()) {
            let overlaps = functionals.matrix(kernel, &Functionals::values(block))?;
            for (index, inside) in self.pivots.coordinates(&overlaps).column_iter().enumerate() {
                squares[first + index] -= inside.norm_squared();
            }
        }
        Ok(squares.map(|square| square.max(0.0).sqrt()))
    }

    /// The number of observations that are independent at the level of rounding.
    pub fn rank(&self) -> usize {
        self.pivots.rows.len()
    }
}
