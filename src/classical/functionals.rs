//! A list of functionals, and the inner products of their representers.

use std::collections::BTreeMap;

use foldhash::HashMap;
use nalgebra::{DMatrix, DVector};

use super::derivative::Derivative;
use super::{ClassicalError, Functional};
use crate::kernel::{Kernel, KernelError, Points};
use crate::linalg::{column, product, view};

/// Functionals `L₁ … Lₙ`, stored so that a point which several share is visited once.
#[derive(Debug, Clone)]
pub struct Functionals {
    count: usize,
    groups: Vec<Group>,
    /// Whether the points came with keys, and not as bare coordinates.
    keyed: bool,
}

/// All uses of one partial derivative.
#[derive(Debug, Clone)]
struct Group {
    axes: Vec<usize>,
    points: Points,
    /// The functional, the point and the coefficient of each use.
    entries: Vec<(usize, usize, f64)>,
}

impl Functionals {
    /// The most functionals in one fit, and the most distinct points for one partial derivative.
    pub const MAX_POINTS: usize = Kernel::MAX_ENTRIES.isqrt();

    /// `f(xᵢ)` for each point.
    pub fn values(points: Points) -> Self {
        let entries = (0..points.len()).map(|index| (index, index, 1.0)).collect();
        let count = points.len();
        Self { count, groups: vec![Group { axes: Vec::new(), points, entries }], keyed: true }
    }

    /// `f(x_a) − f(x_b)` for each pair `(a, b)` of rows of `points`.
    pub fn differences(points: Points, pairs: &[(usize, usize)]) -> Result<Self, ClassicalError> {
        let mut entries = Vec::with_capacity(2 * pairs.len());
        for (row, &(first, second)) in pairs.iter().enumerate() {
            ClassicalError::check_index(row, "point", first.max(second), points.len())?;
            entries.extend([(row, first, 1.0), (row, second, -1.0)]);
        }
        let groups = vec![Group { axes: Vec::new(), points, entries }];
        Ok(Self { count: pairs.len(), groups, keyed: true })
    }

    /// Any functionals on points of one dimension.
    pub fn new(functionals: impl IntoIterator<Item = Functional>) -> Result<Self, ClassicalError> {
        #[derive(Default)]
        struct Draft {
            numbers: HashMap<Vec<u64>, usize>,
            coordinates: Vec<f64>,
            entries: Vec<(usize, usize, f64)>,
        }
        let (mut drafts, mut dimension, mut count) = (BTreeMap::<_, Draft>::new(), None, 0);
        for functional in functionals {
            for (site, coefficient) in functional.terms {
                let dimension = *dimension.get_or_insert(site.point.len());
                KernelError::check_size("the coordinates of a point", dimension, site.point.len())?;
                ClassicalError::check_finite("coefficient", count, coefficient)?;
                for &value in &site.point {
                    ClassicalError::check_finite("coordinate", count, value)?;
                }
                for &axis in &site.axes {
                    ClassicalError::check_index(count, "axis", axis, dimension)?;
                }
                let draft = drafts.entry(site.axes).or_default();
                let (bits, next) = (site.point.iter().map(|x| x.to_bits()), draft.numbers.len());
                let number = *draft.numbers.entry(bits.collect()).or_insert(next);
                if number == next {
                    draft.coordinates.extend(site.point);
                }
                draft.entries.push((count, number, coefficient));
            }
            count += 1;
        }
        let group = |(axes, Draft { numbers, coordinates, entries })| {
            let rows = DMatrix::from_row_slice(numbers.len(), dimension.unwrap_or(0), &coordinates);
            Points::new(rows).map(|points| Group { axes, points, entries })
        };
        Ok(Self {
            count,
            groups: drafts.into_iter().map(group).collect::<Result<_, _>>()?,
            keyed: false,
        })
    }

    /// The number of functionals.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// `Hᵢⱼ = Lᵢ Mⱼ k`, with these `L` acting on the first argument and `other` on the second.
    pub fn matrix(&self, kernel: &Kernel, other: &Self) -> Result<DMatrix<f64>, ClassicalError> {
        if let (Some(left), Some(right)) = (self.plain_points(), other.plain_points()) {
            return Ok(kernel.matrix(left, right)?);
        }
        let shape = (self.count, other.count);
        KernelError::check_entries("kernel matrix", shape, Kernel::MAX_ENTRIES)?;
        let mut matrix = DMatrix::zeros(shape.0, shape.1);
        for (left, right) in self.pairs_of_groups(kernel, other)? {
            let block = between(kernel, &left.axes, &left.points, right)?;
            for &(index, point, outer) in &right.entries {
                let target = &mut matrix.as_mut_slice()[index * shape.0..][..shape.0];
                left.gather(outer, column(&block, point), target);
            }
        }
        Ok(matrix)
    }

    /// A matrix whose lower triangle is that of `self.matrix(kernel, self)`.
    pub(super) fn lower_gram(&self, kernel: &Kernel) -> Result<DMatrix<f64>, ClassicalError> {
        match self.plain_points() {
            Some(points) => Ok(kernel.lower_gram(points)?),
            None => self.matrix(kernel, self),
        }
    }

    /// `self.matrix(kernel, other) · coefficients`, without holding the matrix.
    pub(super) fn apply(
        &self,
        kernel: &Kernel,
        other: &Self,
        coefficients: &DMatrix<f64>,
    ) -> Result<DMatrix<f64>, ClassicalError> {
        let width = coefficients.ncols();
        let mut result = DMatrix::zeros(self.count, width);
        for (left, right) in self.pairs_of_groups(kernel, other)? {
            let mut weights = DMatrix::zeros(right.points.len(), width);
            for &(row, point, factor) in &right.entries {
                (0..width).for_each(|at| weights[(point, at)] += factor * coefficients[(row, at)]);
            }
            let mut values = DMatrix::zeros(left.points.len(), width);
            for (first, points) in left.points.blocks_against(right.points.len()) {
                let block = between(kernel, &left.axes, &points, right)?;
                let product = product(view(&block), view(&weights));
                values.rows_mut(first, points.len()).copy_from(&product);
            }
            for at in 0..width {
                left.gather(
                    1.0,
                    column(&values, at),
                    &mut result.as_mut_slice()[at * self.count..],
                );
            }
        }
        Ok(result)
    }

    /// For each functional, the sum of its terms' norms, to which its rounding is proportional.
    pub(super) fn magnitudes(&self, kernel: &Kernel) -> Result<DVector<f64>, ClassicalError> {
        let mut magnitudes = DVector::zeros(self.count);
        for Group { axes, points, entries } in &self.groups {
            let squares = if axes.is_empty() {
                kernel.diagonal(points)?
            } else {
                let (derivative, xs) =
                    (Derivative::new(kernel, axes, axes)?, points.features().transpose());
                DVector::from_fn(points.len(), |i, _| derivative.at(column(&xs, i), column(&xs, i)))
            };
            for &(row, point, coefficient) in entries {
                magnitudes[row] += coefficient.abs() * squares[point].abs().sqrt();
            }
        }
        Ok(magnitudes)
    }

    /// The points, if functional `i` is the value at point `i`.
    fn plain_points(&self) -> Option<&Points> {
        let [Group { axes, points, entries }] = &self.groups[..] else { return None };
        let in_order = entries.iter().copied().eq((0..self.count).map(|index| (index, index, 1.0)));
        (self.keyed && axes.is_empty() && in_order).then_some(points)
    }

    fn pairs_of_groups<'a>(
        &'a self,
        kernel: &Kernel,
        other: &'a Self,
    ) -> Result<impl Iterator<Item = (&'a Group, &'a Group)>, ClassicalError> {
        let by_key = |term: &Kernel| matches!(term, Kernel::Identity | Kernel::Precomputed(_));
        if !(self.keyed && other.keyed) && kernel.has_term(by_key) {
            return Err(ClassicalError::NeedsKeys { kernel: kernel.to_string() });
        }
        Ok(self.groups.iter().flat_map(|left| other.groups.iter().map(move |right| (left, right))))
    }
}

impl Group {
    /// Adds `factor` times this group's part of each functional, given the values at its points.
    fn gather(&self, factor: f64, values: &[f64], target: &mut [f64]) {
        for &(row, point, coefficient) in &self.entries {
            target[row] += factor * coefficient * values[point];
        }
    }
}

fn between(
    kernel: &Kernel,
    axes: &[usize],
    points: &Points,
    right: &Group,
) -> Result<DMatrix<f64>, ClassicalError> {
    Ok(if axes.is_empty() && right.axes.is_empty() {
        kernel.matrix(points, &right.points)?
    } else {
        Derivative::new(kernel, axes, &right.axes)?.matrix(points, &right.points)?
    })
}
