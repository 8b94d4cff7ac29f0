//! Each classical result as a property, with the mistake that it must reject.

mod bradley_terry;
#[cfg(feature = "cli")]
mod command;
mod continuum;
mod interpolation;
mod operators;
mod recorded;
mod regression;

use representer::kernel::{Kernel, Points};
use representer::nalgebra::DVector;

use crate::support::Random;

/// A function of known norm: `Σ cⱼ k(·, sⱼ)` over random centres.
struct Planted {
    kernel: Kernel,
    centres: Points,
    coefficients: DVector<f64>,
}

impl Planted {
    fn new(kernel: &Kernel, dimension: usize, random: &mut Random) -> Self {
        let (centres, coefficients) = (random.points(4, dimension), random.numbers(4).into());
        Self { kernel: kernel.clone(), centres, coefficients }
    }

    fn at(&self, points: &Points) -> DVector<f64> {
        self.kernel.matrix(points, &self.centres).unwrap() * &self.coefficients
    }

    fn squared_norm(&self) -> f64 {
        self.at(&self.centres).dot(&self.coefficients)
    }
}
