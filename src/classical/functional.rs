//! One linear observation of a function.

use std::ops::{Add, Mul, Neg, Sub};

use super::{ClassicalError, Domain};

/// A linear differential operator of order at most two, with its coefficients at one point.
///
/// Operators add and scale: `Operator::laplacian(2) * -1.0 + Operator::partial(0) * x[1]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Operator {
    /// The axes of each partial derivative, sorted, and its coefficient.
    pub(super) terms: Vec<(Vec<usize>, f64)>,
}

impl Operator {
    /// `f`.
    pub fn identity() -> Self {
        Self { terms: vec![(vec![], 1.0)] }
    }

    /// `∂f/∂x[axis]`.
    pub fn partial(axis: usize) -> Self {
        Self { terms: vec![(vec![axis], 1.0)] }
    }

    /// `∂²f/∂x[first]∂x[second]`.
    pub fn second_partial(first: usize, second: usize) -> Self {
        Self { terms: vec![(vec![first.min(second), first.max(second)], 1.0)] }
    }

    /// `Δf`, over the first `dimension` axes.
    pub fn laplacian(dimension: usize) -> Self {
        Self { terms: (0..dimension).map(|axis| (vec![axis, axis], 1.0)).collect() }
    }
}

/// A linear map from functions to numbers: a sum of operators, each at a point.
///
/// Functionals add and scale, so every kind of observation mixes with every other.
#[derive(Debug, Clone, PartialEq)]
pub struct Functional {
    pub(super) terms: Vec<(Site, f64)>,
}

/// A partial derivative at a point.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Site {
    pub axes: Vec<usize>,
    pub point: Vec<f64>,
}

impl Functional {
    /// `f(x)`.
    pub fn value(x: &[f64]) -> Self {
        Self::operator(Operator::identity(), x)
    }

    /// `f(x) − f(y)`.
    pub fn difference(x: &[f64], y: &[f64]) -> Self {
        Self::value(x) - Self::value(y)
    }

    /// `(Df)(x)`.
    pub fn operator(operator: Operator, x: &[f64]) -> Self {
        let at_x = |(axes, coefficient)| (Site { axes, point: x.to_vec() }, coefficient);
        Self { terms: operator.terms.into_iter().map(at_x).collect() }
    }

    /// `∫ weight(x) f(x) dx`, by the Gauss–Legendre rule with `nodes` nodes along each axis, which
    /// is exact for polynomials of degree below `2 · nodes`.
    pub fn integral(
        domain: &Domain,
        nodes: usize,
        weight: impl Fn(&[f64]) -> f64,
    ) -> Result<Self, ClassicalError> {
        let term = |(point, share): (Vec<f64>, f64)| {
            let coefficient = share * weight(&point);
            (Site { axes: Vec::new(), point }, coefficient)
        };
        Ok(Self { terms: domain.quadrature(nodes)?.into_iter().map(term).collect() })
    }
}

macro_rules! linear_combinations {
    ($($name:ty),*) => {$(
        impl Add for $name {
            type Output = Self;
            fn add(mut self, other: Self) -> Self {
                self.terms.extend(other.terms);
                self
            }
        }

        impl Mul<f64> for $name {
            type Output = Self;
            fn mul(mut self, factor: f64) -> Self {
                self.terms.iter_mut().for_each(|term| term.1 *= factor);
                self
            }
        }

        impl Neg for $name {
            type Output = Self;
            fn neg(self) -> Self {
                self * -1.0
            }
        }

        impl Sub for $name {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                self + -other
            }
        }
    )*};
}

linear_combinations!(Operator, Functional);
