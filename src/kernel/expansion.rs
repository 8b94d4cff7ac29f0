//! Functions in a kernel's space, in a form that needs no basis.

use faer::Accum;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::{Kernel, KernelError, Points, stored};
use crate::linalg::{multiply, view, view_mut};

/// `k` functions `f(x) = Σ cᵢ k(sᵢ, x) + b` of training items `sᵢ`, or `f(x) = w·x + b`.
///
/// Features are measured from [`Expansion::origin`], which keeps a large common offset from
/// cancelling.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expansion {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) origin: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) centres: Option<Vec<usize>>,
    #[serde(with = "stored")]
    pub(super) coefficients: DMatrix<f64>,
    pub(super) intercepts: Vec<f64>,
}

impl Expansion {
    /// The number of functions.
    pub fn functions(&self) -> usize {
        self.intercepts.len()
    }

    /// What is subtracted from all features first; empty if nothing is.
    pub fn origin(&self) -> &[f64] {
        &self.origin
    }

    /// The rows of the training items `sᵢ`, or `None` if the coefficients weigh the features.
    pub fn centres(&self) -> Option<&[usize]> {
        self.centres.as_deref()
    }

    /// A column for each function, and a row for each centre or feature.
    pub fn coefficients(&self) -> &DMatrix<f64> {
        &self.coefficients
    }

    /// Each function's `b`.
    pub fn intercepts(&self) -> &[f64] {
        &self.intercepts
    }

    /// The functions' values, with a row for each item of `at`.
    pub fn evaluate(
        &self,
        kernel: &Kernel,
        training: &Points,
        at: &Points,
    ) -> Result<DMatrix<f64>, KernelError> {
        self.check(training)?;
        let shape = (at.len(), self.functions());
        KernelError::check_entries("table of values", shape, Kernel::MAX_ENTRIES)?;
        let at = at.relative_to(&self.origin)?;
        let mut values = DMatrix::from_fn(shape.0, shape.1, |_, index| self.intercepts[index]);
        let mut add = |first, block: &DMatrix<f64>| {
            let target = view_mut(&mut values).subrows_mut(first, block.nrows());
            multiply(target, Accum::Add, view(block), view(&self.coefficients));
        };
        if let Some(centres) = &self.centres {
            let centres = training.select(centres);
            let centres = centres.relative_to(&self.origin)?;
            kernel.for_each_block(&at, &centres, |first, block| add(first, &block))?;
        } else {
            KernelError::check_size(
                "the number of features",
                training.dimension(),
                at.dimension(),
            )?;
            add(0, at.features());
        }
        if view(&values).is_all_finite() { Ok(values) } else { Err(KernelError::Overflow) }
    }

    /// Checks that the parts, which may come from a file, fit each other and `training`.
    pub fn check(&self, training: &Points) -> Result<(), KernelError> {
        let (rows, columns) = self.coefficients.shape();
        let expected = self.centres.as_ref().map_or(training.dimension(), Vec::len);
        KernelError::check_size("the rows of the expansion's coefficients", expected, rows)?;
        KernelError::check_size("the expansion's intercepts", columns, self.functions())?;
        let count = training.len();
        match self.centres.iter().flatten().find(|&&centre| centre >= count) {
            Some(&key) => Err(KernelError::UnknownItem { key, count, holder: "training set" }),
            None => Ok(()),
        }
    }
}
