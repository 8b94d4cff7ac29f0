//! Kernels that depend on the distance alone.

use super::Kernel;
use crate::linalg::elementary::exp_of_negative;

/// A kernel as a function of `t = rate · ‖x − y‖`.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Radial {
    /// `exp(−t²/2)`.
    Gaussian { rate: f64 },
    /// `p(t) exp(−t)`, with the coefficients of `p` from the constant up.
    Matern { rate: f64, polynomial: [f64; 4] },
}

/// `exp(−t)` is zero from here on, and a polynomial in `t` still finite.
pub(crate) const FAR: f64 = 1e3;

impl Radial {
    /// The form of a valid kernel that is neither a sum nor a multiple, if it has one.
    pub(crate) fn of(term: &Kernel) -> Option<Self> {
        const POLYNOMIALS: [[f64; 4]; 4] = [
            [1.0, 0.0, 0.0, 0.0],
            [1.0, 1.0, 0.0, 0.0],
            [1.0, 1.0, 1.0 / 3.0, 0.0],
            [1.0, 1.0, 0.4, 1.0 / 15.0],
        ];
        let matern = |length_scale: f64, smoothness: f64| {
            let polynomial = *POLYNOMIALS.get(smoothness as usize)?;
            Some(Self::Matern { rate: (2.0 * smoothness).sqrt() / length_scale, polynomial })
        };
        match *term {
            Kernel::Gaussian { length_scale } => Some(Self::Gaussian { rate: 1.0 / length_scale }),
            Kernel::Laplacian { length_scale } => matern(length_scale, 0.5),
            Kernel::Matern { length_scale, smoothness } => matern(length_scale, smoothness),
            _ => None,
        }
    }

    /// Adds `factor` times the kernel at each of the squared distances to `values`.
    #[inline(always)]
    pub(super) fn add(self, factor: f64, squared_distances: &[f64], values: &mut [f64]) {
        let pairs = values.iter_mut().zip(squared_distances);
        match self {
            Self::Gaussian { rate } => {
                // The rate is applied twice because its square may overflow.
                for (value, squared) in pairs {
                    *value += factor * exp_of_negative(squared * rate * (-0.5 * rate));
                }
            }
            Self::Matern { rate, polynomial: [a, b, c, d] } => {
                for (value, squared) in pairs {
                    let t = (squared.sqrt() * rate).min(FAR);
                    *value += factor * (a + t * (b + t * (c + t * d))) * exp_of_negative(-t);
                }
            }
        }
    }
}
