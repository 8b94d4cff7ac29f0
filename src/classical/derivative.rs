//! Exact partial derivatives of kernels, up to second order in each argument.
//!
//! Every smooth kernel here is built from `g(q(x, y))` with `q` quadratic, so the chain rule needs
//! only the derivatives of `g`, and the first and second of `q`.

use nalgebra::DMatrix;

use super::ClassicalError;
use crate::kernel::radial::{FAR, Radial};
use crate::kernel::{Kernel, KernelError, Points};
use crate::linalg::{column, for_each_chunk, squared_distance, view};

/// One entry costs about as much as this many multiply-adds of a matrix product.
const WORK_PER_ENTRY: usize = 500;

/// The coordinate along which one derivative is taken.
#[derive(Clone, Copy)]
struct Variable {
    /// 0 for the kernel's first argument, 1 for its second.
    side: usize,
    axis: usize,
}

/// `∂ₓ^left ∂ᵧ^right k(x, y)`, where `left` and `right` list axes.
pub(super) struct Derivative<'a> {
    terms: Vec<(f64, &'a Kernel)>,
    axes: [&'a [usize]; 2],
    variables: Vec<Variable>,
}

impl<'a> Derivative<'a> {
    /// Refuses a kernel in whose space such a derivative is not a bounded functional.
    pub fn new(
        kernel: &'a Kernel,
        left: &'a [usize],
        right: &'a [usize],
    ) -> Result<Self, ClassicalError> {
        kernel.validate()?;
        let (terms, order) = (kernel.terms(), left.len().max(right.len()));
        if let Some((_, term)) = terms.iter().find(|(_, term)| order > highest_order(term)) {
            return Err(ClassicalError::TooRough { kernel: term.to_string(), order });
        }
        let of = |side, axes: &'a [usize]| axes.iter().map(move |&axis| Variable { side, axis });
        Ok(Self {
            terms,
            axes: [left, right],
            variables: of(0, left).chain(of(1, right)).collect(),
        })
    }

    /// The derivative between each of `left`, a row each, and each of `right`.
    pub fn matrix(&self, left: &Points, right: &Points) -> Result<DMatrix<f64>, KernelError> {
        KernelError::check_size("the number of features", right.dimension(), left.dimension())?;
        let (rows, columns) = (left.len(), right.len());
        KernelError::check_entries("kernel matrix", (rows, columns), Kernel::MAX_ENTRIES)?;
        let (xs, ys) = (left.features().transpose(), right.features().transpose());
        let mut matrix = DMatrix::zeros(rows, columns);
        for_each_chunk(matrix.as_mut_slice(), rows, rows * WORK_PER_ENTRY, |first, entries| {
            for (index, entry) in entries.iter_mut().enumerate() {
                *entry = self.at(column(&xs, index % rows), column(&ys, first + index / rows));
            }
        });
        if view(&matrix).is_all_finite() { Ok(matrix) } else { Err(KernelError::Overflow) }
    }

    pub fn at(&self, x: &[f64], y: &[f64]) -> f64 {
        let of_term = |term: &Kernel| match *term {
            Kernel::Linear => self.of_polynomial([x, y], 1, 0.0),
            Kernel::Polynomial { degree, offset } => self.of_polynomial([x, y], degree, offset),
            Kernel::Circular => {
                let norms = of_squared_norm(x, self.axes[0]) * of_squared_norm(y, self.axes[1]);
                self.of_polynomial([x, y], 1, 0.0) + norms
            }
            _ => Radial::of(term).map_or(f64::NAN, |radial| self.of_radial([x, y], radial)),
        };
        self.terms.iter().map(|&(factor, term)| factor * of_term(term)).sum()
    }

    /// With `q = x·y`.
    fn of_polynomial(&self, points: [&[f64]; 2], degree: u32, offset: f64) -> f64 {
        let base = offset + points[0].iter().zip(points[1]).map(|(x, y)| x * y).sum::<f64>();
        let (mut outer, mut falling) = ([0.0; 5], 1.0);
        for (value, power) in outer.iter_mut().zip((0..=degree as i32).rev()) {
            *value = falling * base.powi(power);
            falling *= f64::from(power);
        }
        let first = |a: Variable| points[1 - a.side][a.axis];
        let second = |a: Variable, b: Variable| f64::from(a.axis == b.axis && a.side != b.side);
        chain_rule(&self.variables, 0, &outer, &first, &second)
    }

    /// With `q = t²/2`, in coordinates that are multiplied by the rate.
    fn of_radial(&self, points: [&[f64]; 2], radial: Radial) -> f64 {
        let (Radial::Gaussian { rate } | Radial::Matern { rate, .. }) = radial;
        let t = squared_distance(points[0], points[1]).sqrt() * rate;
        if t > FAR {
            return 0.0;
        }
        let outer = match radial {
            Radial::Gaussian { .. } => {
                let value = (-0.5 * t * t).exp();
                [value, -value, value, -value, value]
            }
            Radial::Matern { polynomial, .. } => {
                matern_derivatives(polynomial.iter().rposition(|&c| c != 0.0).unwrap_or(0), t)
            }
        };
        let first = |a: Variable| (points[a.side][a.axis] - points[1 - a.side][a.axis]) * rate;
        let second = |a: Variable, b: Variable| {
            f64::from(a.axis == b.axis) * if a.side == b.side { 1.0 } else { -1.0 }
        };
        let scale = rate.powi(self.variables.len() as i32);
        scale * chain_rule(&self.variables, 0, &outer, &first, &second)
    }
}

/// The highest order of derivative that the functions of a kernel's space all have.
fn highest_order(term: &Kernel) -> usize {
    match *term {
        Kernel::Linear | Kernel::Polynomial { .. } | Kernel::Circular | Kernel::Gaussian { .. } => {
            usize::MAX
        }
        Kernel::Matern { smoothness, .. } => smoothness as usize,
        _ => 0,
    }
}

/// The derivative of `g(q)` along those `variables` whose bit in `done` is clear, where `outer`
/// holds `g, g′, …`: each variable either differentiates `q` alone, or together with one other.
fn chain_rule(
    variables: &[Variable],
    done: u32,
    outer: &[f64],
    first: &impl Fn(Variable) -> f64,
    second: &impl Fn(Variable, Variable) -> f64,
) -> f64 {
    let mut open = (0..variables.len()).filter(|index| done & (1 << index) == 0);
    let Some(next) = open.next() else { return outer[0] };
    let times_rest = |factor: f64, also: u32| {
        if factor == 0.0 {
            return 0.0;
        }
        factor * chain_rule(variables, done | (1 << next) | also, &outer[1..], first, second)
    };
    let paired =
        open.map(|other| times_rest(second(variables[next], variables[other]), 1 << other));
    times_rest(first(variables[next]), 0) + paired.sum::<f64>()
}

/// The derivatives in `t²/2` of the Matérn kernel of smoothness `degree + ½`.
///
/// For `φ_ν = tᵛ K_ν(t)`, each derivative gives `−φ_{ν−1}`, and `φ_{−ν} = φ_ν / t²ᵛ`.
fn matern_derivatives(degree: usize, t: f64) -> [f64; 5] {
    /// Nearer than this, the singular derivatives meet factors that vanish faster.
    const COINCIDENT: f64 = 1e-30;
    let bessel = |t: f64| [1.0, 1.0 + t, 3.0 + t * (3.0 + t), 15.0 + t * (15.0 + t * (6.0 + t))];
    let (polynomials, decay) = (bessel(t), (-t).exp() / bessel(0.0)[degree]);
    std::array::from_fn(|order| {
        let size = match order.checked_sub(degree + 1) {
            None => polynomials[degree - order],
            Some(_) if t < COINCIDENT => 0.0,
            Some(index) => polynomials[index] / t.powi(2 * index as i32 + 1),
        };
        size * if order % 2 == 0 { decay } else { -decay }
    })
}

fn of_squared_norm(x: &[f64], axes: &[usize]) -> f64 {
    match *axes {
        [] => x.iter().map(|value| value * value).sum(),
        [axis] => 2.0 * x[axis],
        [first, second] if first == second => 2.0,
        _ => 0.0,
    }
}
