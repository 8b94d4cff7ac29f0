//! A conic program, written one constraint at a time.

use std::ops::{Add, Mul, Range, Sub};

use clarabel::algebra::CscMatrix;
use clarabel::solver::SupportedConeT;

/// `constant + Σ coefficient · x[variable]`. A variable may appear more than once.
#[derive(Debug, Clone, Default)]
pub(crate) struct Affine {
    pub terms: Vec<(usize, f64)>,
    pub constant: f64,
}

impl Affine {
    pub fn constant(constant: f64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn variable(variable: usize) -> Self {
        Self::linear([(variable, 1.0)])
    }

    pub fn linear(terms: impl IntoIterator<Item = (usize, f64)>) -> Self {
        Self { terms: terms.into_iter().collect(), constant: 0.0 }
    }
}

impl Add for Affine {
    type Output = Self;
    fn add(mut self, other: Self) -> Self {
        self.terms.extend(other.terms);
        Self { terms: self.terms, constant: self.constant + other.constant }
    }
}

impl Sub for Affine {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Affine {
    type Output = Self;
    fn mul(mut self, factor: f64) -> Self {
        self.terms.iter_mut().for_each(|term| term.1 *= factor);
        Self { terms: self.terms, constant: self.constant * factor }
    }
}

/// Minimise `constant + qᵀx + ½ xᵀPx`, with affine functions of `x` in cones.
///
/// Each constraint returns its first row, which is its place among the answer's duals.
#[derive(Debug, Clone, Default)]
pub(crate) struct Program {
    pub(super) constant: f64,
    pub(super) linear: Vec<f64>,
    /// The upper triangle of `P`, as `(row, value)` for each variable.
    quadratic: Vec<Vec<(usize, f64)>>,
    /// `A` in Clarabel's `b − Ax ∈ K`, in the same layout.
    columns: Vec<Vec<(usize, f64)>>,
    pub(super) constants: Vec<f64>,
    pub(super) cones: Vec<SupportedConeT<f64>>,
}

impl Program {
    /// Adds `count` free variables.
    pub fn variables(&mut self, count: usize) -> Range<usize> {
        let range = self.linear.len()..self.linear.len() + count;
        self.linear.resize(range.end, 0.0);
        self.quadratic.resize(range.end, Vec::new());
        self.columns.resize(range.end, Vec::new());
        range
    }

    /// Adds one free variable.
    pub fn variable(&mut self) -> usize {
        self.variables(1).start
    }

    /// Adds `weight · cost` to the objective.
    pub fn add_cost(&mut self, weight: f64, cost: &Affine) {
        self.constant += weight * cost.constant;
        for &(variable, coefficient) in &cost.terms {
            self.linear[variable] += weight * coefficient;
        }
    }

    /// Adds `weight · x[first] · x[second]` to the objective, which must end up convex.
    pub fn add_product(&mut self, weight: f64, first: usize, second: usize) {
        let entry = if first == second { 2.0 * weight } else { weight };
        self.quadratic[first.max(second)].push((first.min(second), entry));
    }

    /// `value = 0`.
    pub fn zero(&mut self, value: Affine) -> usize {
        self.constrain(SupportedConeT::ZeroConeT(1), [value])
    }

    /// `value ≥ 0`. Its dual is not negative.
    pub fn nonnegative(&mut self, value: Affine) -> usize {
        self.constrain(SupportedConeT::NonnegativeConeT(1), [value])
    }

    /// `‖vector‖ ≤ bound`.
    pub fn second_order(&mut self, bound: Affine, vector: Vec<Affine>) -> usize {
        let cone = SupportedConeT::SecondOrderConeT(vector.len() + 1);
        self.constrain(cone, std::iter::once(bound).chain(vector))
    }

    /// `exp(exponent) ≤ bound`. The dual of the first row, the exponent's, is not positive.
    pub fn exponential(&mut self, exponent: Affine, bound: Affine) -> usize {
        self.constrain(SupportedConeT::ExponentialConeT(), [exponent, Affine::constant(1.0), bound])
    }

    /// The symmetric matrix with `entry(row, column)` for `row ≤ column` is positive semidefinite.
    pub fn semidefinite(&mut self, size: usize, entry: impl Fn(usize, usize) -> Affine) -> usize {
        // Clarabel takes the upper triangle by columns, with the off-diagonal entries times √2.
        let entries = upper_triangle(size).map(|(row, column)| {
            entry(row, column) * if row == column { 1.0 } else { std::f64::consts::SQRT_2 }
        });
        self.constrain(SupportedConeT::PSDTriangleConeT(size), entries)
    }

    fn constrain(
        &mut self,
        cone: SupportedConeT<f64>,
        values: impl IntoIterator<Item = Affine>,
    ) -> usize {
        use SupportedConeT::{NonnegativeConeT, PSDTriangleConeT, ZeroConeT};
        let first = self.constants.len();
        for value in values {
            for (variable, coefficient) in value.terms {
                self.columns[variable].push((self.constants.len(), -coefficient));
            }
            self.constants.push(value.constant);
        }
        match (self.cones.last_mut(), cone) {
            (_, PSDTriangleConeT(0)) => {}
            (Some(ZeroConeT(size)), ZeroConeT(more))
            | (Some(NonnegativeConeT(size)), NonnegativeConeT(more)) => *size += more,
            (_, cone) => self.cones.push(cone),
        }
        first
    }

    /// `P` and `A`, with idle variables added to bundle the long rows.
    ///
    /// Clarabel's factorisation takes unrelated rows one at a time, at the speed of memory. Variables
    /// that are stored in a bundle's rows with coefficient zero change no solution, but make those
    /// rows one block, which goes through matrix products. A bundle gets more of them than it has
    /// rows, so that the minimum-degree ordering eliminates them first.
    pub(super) fn matrices(&self) -> (CscMatrix<f64>, CscMatrix<f64>) {
        const LONG_ROW: usize = 64;
        const BUNDLE: usize = 16;
        let mut quadratic = compressed(self.linear.len(), &self.quadratic);
        let mut constraints = compressed(self.constants.len(), &self.columns);
        let mut lengths = vec![0; constraints.m];
        constraints.rowval.iter().for_each(|&row| lengths[row] += 1);
        let long: Vec<_> = (0..lengths.len()).filter(|&row| lengths[row] >= LONG_ROW).collect();
        for bundle in long.chunks_exact(BUNDLE) {
            for _ in 0..=bundle.len() {
                push_column(&mut constraints, bundle.iter().map(|&row| (row, 0.0)));
                let diagonal = (quadratic.n, 1.0);
                push_column(&mut quadratic, [diagonal]);
            }
        }
        quadratic.m = quadratic.n;
        (quadratic, constraints)
    }
}

/// `(row, column)` for `row ≤ column < size`, by columns.
pub(super) fn upper_triangle(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|column| (0..=column).map(move |row| (row, column)))
}

/// The number of entries in a triangle of side `size`.
pub(super) fn triangle_len(size: usize) -> usize {
    size * (size + 1) / 2
}

/// Sums repeated entries, on which Clarabel panics, and drops zeros.
fn compressed(rows: usize, columns: &[Vec<(usize, f64)>]) -> CscMatrix<f64> {
    let mut matrix = CscMatrix::zeros((rows, 0));
    for column in columns {
        let mut column = column.clone();
        column.sort_by_key(|entry| entry.0);
        let repeats = column.chunk_by(|left, right| left.0 == right.0);
        let sums = repeats.map(|same| (same[0].0, same.iter().map(|entry| entry.1).sum()));
        push_column(&mut matrix, sums.filter(|entry| entry.1 != 0.0));
    }
    matrix
}

fn push_column(matrix: &mut CscMatrix<f64>, entries: impl IntoIterator<Item = (usize, f64)>) {
    for (row, value) in entries {
        matrix.rowval.push(row);
        matrix.nzval.push(value);
    }
    matrix.colptr.push(matrix.nzval.len());
    matrix.n += 1;
}
