//! A fitted function.

use nalgebra::{DMatrix, DVector};

use super::{ClassicalError, Functionals};
use crate::kernel::{Kernel, Points};

/// `f = Σ cᵢ Lᵢ k`: a combination of the representers of the observations.
#[derive(Debug, Clone)]
pub struct Function {
    pub(super) kernel: Kernel,
    pub(super) functionals: Functionals,
    pub(super) coefficients: DVector<f64>,
}

impl Function {
    /// The value at each point.
    pub fn at(&self, points: &Points) -> Result<DVector<f64>, ClassicalError> {
        self.apply(&Functionals::values(points.clone()))
    }

    /// Each of `functionals` applied to the function: its derivatives, say, or integrals.
    pub fn apply(&self, functionals: &Functionals) -> Result<DVector<f64>, ClassicalError> {
        let coefficients = DMatrix::from_columns(std::slice::from_ref(&self.coefficients));
        Ok(functionals.apply(&self.kernel, &self.functionals, &coefficients)?.column(0).into())
    }

    /// `cᵢ` for each observation. They are not unique where observations are dependent.
    pub fn coefficients(&self) -> &DVector<f64> {
        &self.coefficients
    }

    /// The kernel.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }
}
