//! The coordinates in which the solver works, and the map from its unknowns to the nodes.
//!
//! The unknowns are `Lᵀ`: one record for each coordinate, then one for each free user.

use std::borrow::Cow;

use faer::{Accum, Mat, MatRef};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::block::Block;
use super::real::Real;
use crate::linalg::{NoConvergence, gram, multiply, owned, product, symmetric_eigen, view};
use crate::problem::Problem;

/// The problem's points on nearly uncorrelated axes, where a diagonal preconditioner works.
pub(super) struct Frame<'a> {
    /// The axes in the problem's coordinates, unless those serve as they are.
    axes: Option<DMatrix<f64>>,
    double: Cow<'a, DMatrix<f64>>,
    single: Mat<f32>,
    /// The squares of the points' coordinates over each axis's `variances`.
    shares: Mat<f32>,
    variances: DVector<f64>,
}

impl<'a> Frame<'a> {
    pub fn new(problem: &'a Problem, random: &mut impl Rng) -> Result<Self, NoConvergence> {
        let mut points = Cow::Borrowed(problem.points());
        if problem.comparisons().users() == 0 {
            // Without users only differences count, and a common offset would cost digits.
            let mean = points.column_mean();
            if mean.norm_squared() * points.ncols() as f64 > 0.1 * points.norm_squared() {
                points.to_mut().column_iter_mut().for_each(|mut point| point -= &mean);
            }
        }
        let mut axes = None;
        if are_correlated(&points, random) {
            let principal = symmetric_eigen(view(&gram(view(&points).transpose())))?.vectors;
            points = Cow::Owned(product(view(&principal).transpose(), view(&points)));
            axes = Some(principal);
        }
        let (rows, columns) = points.shape();
        let variances = sums_of_squares(&points);
        let (entries, inverses) = (view(&points), variances.map(f64::recip));
        let single = Mat::from_fn(rows, columns, |row, column| f32::narrow(entries[(row, column)]));
        let shares = Mat::from_fn(rows, columns, |row, column| {
            f32::narrow(entries[(row, column)].powi(2) * inverses[row])
        });
        Ok(Self { axes, double: points, single, shares, variances })
    }

    pub fn dimension(&self) -> usize {
        self.double.nrows()
    }

    pub fn double(&self) -> MatRef<'_, f64> {
        view(&self.double)
    }

    pub fn single(&self) -> MatRef<'_, f32> {
        self.single.as_ref()
    }

    /// Whether products of a few coordinates stay well inside the range of `f32`.
    pub fn fits_single_precision(&self) -> bool {
        (1e-8..1e8).contains(&(self.variances.max() / self.double.ncols() as f64))
    }

    /// The unknowns for `L_A` (r × k) and `L_U` (users × k).
    pub fn unknowns(&self, map: MatRef<'_, f64>, users: MatRef<'_, f64>) -> Block<f64> {
        let mut unknowns = Block::zeros(map.ncols(), map.nrows() + users.nrows());
        let (mut head, mut tail) = unknowns.view_mut().split_at_col_mut(map.nrows());
        match &self.axes {
            Some(axes) => multiply(head, Accum::Replace, map.transpose(), view(axes)),
            None => head.copy_from(map.transpose()),
        }
        tail.copy_from(users.transpose());
        unknowns
    }

    /// `L_A` and `L_U`, in the problem's coordinates.
    pub fn factor(&self, unknowns: &Block<f64>) -> (DMatrix<f64>, DMatrix<f64>) {
        let (map, users) = unknowns.view().transpose().split_at_row(self.dimension());
        (
            self.axes.as_ref().map_or_else(|| owned(map), |axes| product(view(axes), map)),
            owned(users),
        )
    }

    /// The diagonal in the unknowns of a matrix that is diagonal in the nodes.
    pub fn diagonal(&self, by_node: &Block<f64>) -> Block<f64> {
        let scale = by_node.values().iter().fold(f64::MIN_POSITIVE, |most, &value| most.max(value));
        let averaged = to_unknowns(self.shares.as_ref(), &by_node.converted(1.0 / scale));
        let mut diagonal = Block::zeros_like(&averaged);
        let variance =
            |record: usize| self.variances.as_slice().get(record).copied().unwrap_or(1.0);
        diagonal.add_scaled_records(variance, &averaged.converted(scale));
        diagonal
    }
}

/// Where the unknowns put each node.
pub(super) fn to_nodes<T: Real>(points: MatRef<'_, T>, unknowns: &Block<T>) -> Block<T> {
    let (head, users) = unknowns.view().split_at_col(points.nrows());
    let mut nodes = Block::zeros(unknowns.rank(), points.ncols() + users.ncols());
    let (placed, mut free) = nodes.view_mut().split_at_col_mut(points.ncols());
    if head.nrows() <= 3 {
        // The matrix kernels would leave most lanes empty; a matrix–vector product fills them.
        for (row, mut target) in head.row_iter().zip(placed.row_iter_mut()) {
            let mut image = Mat::zeros(points.ncols(), 1);
            let vector = row.transpose().to_owned();
            multiply(image.as_mut(), Accum::Replace, points.transpose(), vector.as_mat());
            target.copy_from(image.col(0).transpose());
        }
    } else {
        multiply(placed, Accum::Replace, head, points);
    }
    free.copy_from(users);
    nodes
}

/// The adjoint of [`to_nodes`].
pub(super) fn to_unknowns<T: Real>(points: MatRef<'_, T>, nodes: &Block<T>) -> Block<T> {
    to_nodes(points.transpose(), nodes)
}

fn sums_of_squares(points: &DMatrix<f64>) -> DVector<f64> {
    let mut sums = DVector::repeat(points.nrows(), f64::MIN_POSITIVE);
    for point in points.as_slice().chunks(points.nrows().max(1)) {
        sums.as_mut_slice().iter_mut().zip(point).for_each(|(sum, z)| *sum += z * z);
    }
    sums
}

/// Applies the axes' correlation matrix to random signs, which it moves unless it is near `I`.
fn are_correlated(points: &DMatrix<f64>, random: &mut impl Rng) -> bool {
    let lengths = sums_of_squares(points).map(f64::sqrt);
    let probes = DMatrix::from_fn(
        points.nrows(),
        4,
        |row, _| if random.random() { 1.0 } else { -1.0 } / lengths[row],
    );
    let images = product(view(points), view(&product(view(points).transpose(), view(&probes))));
    let moved = DMatrix::from_fn(points.nrows(), 4, |row, column| {
        images[(row, column)] / lengths[row] - probes[(row, column)] * lengths[row]
    });
    moved.norm_squared() > 0.15 * moved.len() as f64
}
