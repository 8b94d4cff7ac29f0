//! Items, metrics and points that satisfy the theorems' hypotheses by construction.
//!
//! Every entry is a small integer times a power of two. So the planted ranks are exact in `f64`,
//! and a failure shrinks to zeros and ones.

use proptest::collection::vec;
use proptest::prelude::*;
use representer::geometry::{Gram, InnerProduct, SemiInnerProduct, Subspace};

use super::{Matrix, Vector, condition, row, square};

/// The most items, and the most dimensions.
pub const SIZE: usize = 6;

#[derive(Clone)]
pub struct Scene {
    /// `m × d`, one row for each item.
    pub items: Matrix,
    /// `rank × d`: those of the items that form a basis of their span `V`.
    pub independent: Matrix,
    /// An invertible `d × d` factor of the dense metric `A`.
    pub factor: Matrix,
    /// The ideal point `u`, which is never in `V`.
    pub ideal: Vector,
    /// A number in `0..SIZE`, for whatever else has a size.
    pub width: usize,
    spare: [Matrix; 2],
}

/// Scenes with `0 < dim V < d`, half of them with graded scales.
pub fn scenes() -> BoxedStrategy<Scene> {
    let sizes = (2..=SIZE, 1..=SIZE, 0..SIZE * SIZE, 0..SIZE, 0..SIZE);
    let halvings = || prop_oneof![Just(vec![0; SIZE]), vec(0..=5, SIZE)];
    let pools = (integers(1), integers(2), integers(3), integers(3), integers(3));
    (sizes, halvings(), halvings(), pools)
        .prop_map(|((dimension, count, rank, shift, width), item_scales, metric_scales, pools)| {
            let rank = 1 + rank % count.min(dimension - 1);
            let spanning = triangle(&pools.0.transpose(), dimension, rank, &item_scales);
            let items = triangle(&pools.0, count, rank, &[0; SIZE]) * spanning.transpose();
            // A point of V whose first `rank` entries are zero is zero, so adding one leaves V.
            let inside = items.tr_mul(&Vector::from_fn(count, |index, _| pools.2[(index, 0)]));
            let mut outside = Vector::from_fn(dimension, |index, _| pools.2[(index, 1)]);
            outside.rows_mut(0, rank).fill(0.0);
            outside[rank] = 1.0 + outside[rank].abs();
            Scene {
                independent: items.rows(0, rank).into(),
                items: Matrix::from_fn(count, dimension, |i, j| items[((i + shift) % count, j)]),
                factor: triangle(&pools.1, dimension, dimension, &metric_scales),
                ideal: inside + outside,
                width,
                spare: [pools.3, pools.4],
            }
        })
        .boxed()
}

fn integers(largest: i8) -> BoxedStrategy<Matrix> {
    vec(-largest..=largest, SIZE * SIZE)
        .prop_map(|entries| Matrix::from_iterator(SIZE, SIZE, entries.into_iter().map(f64::from)))
        .boxed()
}

/// Unit lower triangular, so of full column rank, with each column halved some times.
fn triangle(pool: &Matrix, rows: usize, columns: usize, halvings: &[i32]) -> Matrix {
    Matrix::from_fn(rows, columns, |i, j| {
        (if i > j { pool[(i, j)] } else { f64::from(i == j) }) / 2f64.powi(halvings[j])
    })
}

impl Scene {
    pub fn count(&self) -> usize {
        self.items.nrows()
    }

    pub fn dimension(&self) -> usize {
        self.items.ncols()
    }

    pub fn rank(&self) -> usize {
        self.independent.nrows()
    }

    /// Item `index`, counting round.
    pub fn item(&self, index: usize) -> Vector {
        row(&self.items, index % self.count())
    }

    pub fn span(&self) -> Subspace {
        Subspace::span(&self.items).unwrap()
    }

    pub fn gram(&self) -> Gram {
        Gram::of_items(&self.items).unwrap()
    }

    /// The condition number of `G` on its range.
    pub fn gram_condition(&self) -> f64 {
        condition(&square(&self.items), self.rank())
    }

    /// `A`.
    pub fn matrix(&self) -> Matrix {
        square(&self.factor)
    }

    pub fn metric(&self) -> InnerProduct {
        InnerProduct::new(&self.matrix()).unwrap()
    }

    /// A `d × k` factor of rank `k < d`, which may be zero.
    pub fn thin_factor(&self) -> Matrix {
        let rank = self.width % self.dimension();
        self.factor.columns(self.dimension() - rank, rank).into()
    }

    pub fn singular_metric(&self) -> SemiInnerProduct {
        SemiInnerProduct::from_factor(self.thin_factor()).unwrap()
    }

    /// Any matrix of small integers. There are two to choose from.
    pub fn any(&self, which: usize, rows: usize, columns: usize) -> Matrix {
        self.spare[which].view((0, 0), (rows, columns)).into()
    }

    /// Any vector of small integers. There are `SIZE` to choose from.
    pub fn vector(&self, which: usize, size: usize) -> Vector {
        Vector::from_fn(size, |index, _| self.spare[1][(SIZE - 1 - which, index)])
    }

    /// Any positive definite matrix of small integers.
    pub fn definite(&self, which: usize, size: usize) -> Matrix {
        square(&self.any(which, size, size)) + Matrix::identity(size, size)
    }
}

/// A matrix as its rows.
pub fn rows(matrix: &Matrix) -> String {
    let rows = matrix.row_iter().map(|row| row.iter().copied().collect::<Vec<_>>());
    format!("{:?}", rows.collect::<Vec<_>>())
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(formatter, "items {} of rank {}", rows(&self.items), self.rank())?;
        writeln!(formatter, "A {}, u {:?}", rows(&self.matrix()), self.ideal.as_slice())?;
        let [first, second] = self.spare.each_ref().map(rows);
        write!(formatter, "width {}, spare {first} and {second}", self.width)
    }
}
