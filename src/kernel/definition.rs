//! The kernels and their parameters.

use std::sync::Arc;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize, Serializer};

use super::{Gram, KernelError};

/// A kernel of your own. Any `Fn(&[f64], &[f64]) -> f64` is one.
pub trait KernelFunction: Send + Sync {
    /// `k(x, y)`, which must be symmetric and positive semidefinite.
    fn evaluate(&self, x: &[f64], y: &[f64]) -> f64;

    /// Whether `k(x, y)` tends to zero as the items move apart.
    fn decays(&self) -> bool {
        false
    }
}

impl<F: Fn(&[f64], &[f64]) -> f64 + Send + Sync> KernelFunction for F {
    fn evaluate(&self, x: &[f64], y: &[f64]) -> f64 {
        self(x, y)
    }
}

impl std::fmt::Debug for dyn KernelFunction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("KernelFunction")
    }
}

/// A function equals only itself.
impl PartialEq for dyn KernelFunction {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
    }
}

/// An inner product `k(x, y)` between items. Below, `r = ‖x − y‖ / length_scale`.
///
/// As text, a kernel reads `linear`, `rbf(2.5)` or `1.3*rbf(2)+0.25*identity`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Kernel {
    /// `x·y`.
    #[default]
    Linear,
    /// `exp(−r²/2)`.
    Gaussian {
        /// The unit of distance.
        length_scale: f64,
    },
    /// `exp(−r)`, with the Euclidean distance.
    Laplacian {
        /// The unit of distance.
        length_scale: f64,
    },
    /// A polynomial in `r` times `exp(−√(2ν) r)`.
    Matern {
        /// The unit of distance.
        length_scale: f64,
        /// `ν`: 0.5, 1.5, 2.5 or 3.5.
        smoothness: f64,
    },
    /// `(x·y + offset)^degree`.
    Polynomial {
        /// From 1 to 64.
        degree: u32,
        /// Not negative.
        offset: f64,
    },
    /// `x·y + ‖x‖²‖y‖²`.
    Circular,
    /// 1 between items with the same key, else 0.
    Identity,
    /// The sum of one or more kernels.
    Sum(Vec<Kernel>),
    /// A multiple of a kernel.
    Scaled {
        /// Not negative.
        factor: f64,
        /// What is multiplied.
        kernel: Box<Kernel>,
    },
    /// A matrix indexed by the items' keys.
    Precomputed(Gram),
    /// A function of the features. It cannot be saved.
    #[serde(serialize_with = "refuse_to_save", skip_deserializing)]
    Custom(Arc<dyn KernelFunction>),
}

fn refuse_to_save<S: Serializer>(_: &Arc<dyn KernelFunction>, _: S) -> Result<S::Ok, S::Error> {
    Err(serde::ser::Error::custom(
        "a custom kernel is code and cannot be saved; use a precomputed Gram matrix instead",
    ))
}

impl Kernel {
    /// The kernel whose values are `matrix`, which is checked to be positive semidefinite.
    pub fn precomputed(matrix: DMatrix<f64>) -> Result<Self, KernelError> {
        Gram::new(matrix).map(Self::Precomputed)
    }

    /// The kernel whose values `function` gives.
    pub fn custom(function: impl KernelFunction + 'static) -> Self {
        Self::Custom(Arc::new(function))
    }

    /// `factor` times this kernel.
    pub fn scaled(self, factor: f64) -> Self {
        Self::Scaled { factor, kernel: Box::new(self) }
    }

    /// Checks every parameter. Whatever evaluates a kernel does this first.
    pub fn validate(&self) -> Result<(), KernelError> {
        let require = |holds: bool, name, value, allowed| {
            if holds { Ok(()) } else { Err(KernelError::BadParameter { name, value, allowed }) }
        };
        let length = |value: f64| {
            require(value.is_normal() && value > 0.0, "length scale", value, "finite and positive")
        };
        let not_negative = |name, value: f64| {
            require(value.is_finite() && value >= 0.0, name, value, "finite and not negative")
        };
        match *self {
            Self::Gaussian { length_scale } | Self::Laplacian { length_scale } => {
                length(length_scale)
            }
            Self::Matern { length_scale, smoothness } => {
                let known = [0.5, 1.5, 2.5, 3.5].contains(&smoothness);
                require(known, "smoothness", smoothness, "0.5, 1.5, 2.5 or 3.5")?;
                length(length_scale)
            }
            Self::Polynomial { degree, offset } => {
                require((1..=64).contains(&degree), "degree", degree.into(), "from 1 to 64")?;
                not_negative("offset", offset)
            }
            Self::Sum(ref kernels) => {
                require(!kernels.is_empty(), "number of terms", 0.0, "at least 1")?;
                kernels.iter().try_for_each(Self::validate)
            }
            Self::Scaled { factor, ref kernel } => {
                not_negative("factor", factor)?;
                kernel.validate()
            }
            _ => Ok(()),
        }
    }

    /// The kernel as `Σ factor · term`, where no term is a sum or a multiple and no factor is zero.
    pub fn terms(&self) -> Vec<(f64, &Self)> {
        match self {
            Self::Sum(kernels) => kernels.iter().flat_map(Self::terms).collect(),
            Self::Scaled { factor, kernel } => {
                let scaled = kernel.terms().into_iter().map(|(inner, term)| (factor * inner, term));
                scaled.filter(|&(factor, _)| factor != 0.0).collect()
            }
            _ => vec![(1.0, self)],
        }
    }

    pub(crate) fn has_term(&self, test: impl Fn(&Self) -> bool) -> bool {
        self.terms().into_iter().any(|(_, term)| test(term))
    }

    /// Whether `k(x, y)` tends to zero as the items move apart, so that an item unlike all others
    /// lies outside their span.
    pub fn decays(&self) -> bool {
        !self.has_term(|term| match term {
            Self::Identity => false,
            Self::Custom(function) => !function.decays(),
            _ => term.length_scale().is_none(),
        })
    }

    /// Whether a term is the identity kernel, which gives each item a dimension of its own.
    pub fn has_identity(&self) -> bool {
        self.has_term(|term| matches!(term, Self::Identity))
    }

    /// Whether the values depend on the features, rather than on the keys alone.
    pub fn uses_features(&self) -> bool {
        self.has_term(|term| !matches!(term, Self::Identity | Self::Precomputed(_)))
    }

    /// The length scale of the first term that has one.
    pub fn length_scale(&self) -> Option<f64> {
        match self {
            Self::Gaussian { length_scale }
            | Self::Laplacian { length_scale }
            | Self::Matern { length_scale, .. } => Some(*length_scale),
            Self::Sum(kernels) => kernels.iter().find_map(Self::length_scale),
            Self::Scaled { kernel, .. } => kernel.length_scale(),
            _ => None,
        }
    }

    /// The same kernel with every length scale replaced.
    pub fn with_length_scale(&self, length_scale: f64) -> Self {
        match self {
            Self::Gaussian { .. } => Self::Gaussian { length_scale },
            Self::Laplacian { .. } => Self::Laplacian { length_scale },
            &Self::Matern { smoothness, .. } => Self::Matern { length_scale, smoothness },
            Self::Sum(kernels) => {
                Self::Sum(kernels.iter().map(|term| term.with_length_scale(length_scale)).collect())
            }
            Self::Scaled { factor, kernel } => {
                kernel.with_length_scale(length_scale).scaled(*factor)
            }
            _ => self.clone(),
        }
    }

    /// `c`, if the kernel is `c·x·y`.
    pub(crate) fn linear_factor(&self) -> Option<f64> {
        let terms = self.terms().into_iter();
        terms.map(|(factor, term)| matches!(term, Self::Linear).then_some(factor)).sum()
    }
}
