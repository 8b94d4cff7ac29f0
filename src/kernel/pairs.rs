//! Squared distances between two sets of points, at the speed of a matrix product and with the
//! relative accuracy of plain subtraction.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, Par};
use nalgebra::DMatrix;

use super::Points;
use super::points::{squared_row_norms, subtract_from_rows};
use crate::linalg::{column, squared_distance, view};

/// Up to this many features, subtracting costs no more than a matrix product does.
const FEW_FEATURES: usize = 12;

/// `‖x‖² + ‖y‖² − 2x·y` has lost three bits once it falls to this share of `‖x‖² + ‖y‖²`.
const CANCELLATION: f64 = 0.125;

/// Rows and columns of a kernel matrix, whose entries are stored by column.
pub(super) struct Tile {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl Tile {
    /// Writes the inner products between rows of `left` and rows of `right`.
    pub fn products(&self, left: &DMatrix<f64>, right: &DMatrix<f64>, entries: &mut [f64]) {
        let (height, width) = (self.rows.len(), self.columns.len());
        matmul(
            MatMut::from_column_major_slice_mut(&mut entries[..height * width], height, width),
            Accum::Replace,
            view(left).subrows(self.rows.start, height),
            view(right).subrows(self.columns.start, width).transpose(),
            1.0,
            Par::Seq,
        );
    }
}

/// Points laid out for the product.
pub(super) struct Centred {
    features: DMatrix<f64>,
    norms: Vec<f64>,
    /// The features as given, one item to a column.
    originals: DMatrix<f64>,
}

impl Centred {
    fn new(points: &Points, origin: &[f64]) -> Self {
        let mut features = points.features().clone();
        subtract_from_rows(&mut features, origin);
        let norms = squared_row_norms(&features);
        Self { features, norms, originals: points.features().transpose() }
    }
}

/// Two sets of points, ready to give the squared distances in any tile.
pub(super) enum Distances<'a> {
    Subtracted(&'a DMatrix<f64>, &'a DMatrix<f64>),
    Multiplied(Box<[Centred; 2]>),
}

impl<'a> Distances<'a> {
    pub fn new(left: &'a Points, right: &'a Points) -> Self {
        if left.dimension() <= FEW_FEATURES {
            return Self::Subtracted(left.features(), right.features());
        }
        let origin = right.mean();
        Self::Multiplied(Box::new([left, right].map(|points| Centred::new(points, &origin))))
    }

    #[inline(always)]
    pub fn fill(&self, tile: &Tile, entries: &mut [f64]) {
        let rows = tile.rows.clone();
        match self {
            Self::Subtracted(left, right) => {
                for (other, squares) in tile.columns.clone().zip(entries.chunks_mut(rows.len())) {
                    squares.fill(0.0);
                    for feature in 0..left.ncols() {
                        let (xs, y) =
                            (&column(left, feature)[rows.clone()], right[(other, feature)]);
                        for (square, x) in squares.iter_mut().zip(xs) {
                            *square += (x - y) * (x - y);
                        }
                    }
                }
            }
            Self::Multiplied(sides) => {
                let [left, right] = &**sides;
                tile.products(&left.features, &right.features, entries);
                for (other, squares) in tile.columns.clone().zip(entries.chunks_mut(rows.len())) {
                    let (norms, norm) = (&left.norms[rows.clone()], right.norms[other]);
                    let mut cancelled = false;
                    for (square, own) in squares.iter_mut().zip(norms) {
                        *square = own + norm - 2.0 * *square;
                        cancelled |= *square < CANCELLATION * (own + norm);
                    }
                    if !cancelled {
                        continue;
                    }
                    let y = column(&right.originals, other);
                    for ((square, own), item) in squares.iter_mut().zip(norms).zip(rows.clone()) {
                        if *square < CANCELLATION * (own + norm) {
                            *square = squared_distance(column(&left.originals, item), y);
                        }
                    }
                }
            }
        }
    }
}
