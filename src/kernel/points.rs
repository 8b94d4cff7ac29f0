//! The items at which a kernel is evaluated.

use std::borrow::Cow;

use nalgebra::DMatrix;

use super::KernelError;
use crate::linalg::{column, sum};

/// Items as a kernel sees them: a row of finite features and a key each.
///
/// A key is an item's identity. The identity kernel is 1 on equal keys, and a precomputed Gram
/// matrix is indexed by key.
#[derive(Debug, Clone, PartialEq)]
pub struct Points {
    features: DMatrix<f64>,
    keys: Vec<usize>,
}

impl Points {
    /// One item for each row, with the keys 0, 1, …
    pub fn new(features: DMatrix<f64>) -> Result<Self, KernelError> {
        let keys = (0..features.nrows()).collect();
        Self::keyed(features, keys)
    }

    /// One item for each row, with the given keys.
    pub fn keyed(features: DMatrix<f64>, keys: Vec<usize>) -> Result<Self, KernelError> {
        KernelError::check_size("the number of keys", features.nrows(), keys.len())?;
        KernelError::check_finite("the features", &features)?;
        Ok(Self { features, keys })
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The number of features.
    pub fn dimension(&self) -> usize {
        self.features.ncols()
    }

    /// One row for each item.
    pub fn features(&self) -> &DMatrix<f64> {
        &self.features
    }

    /// One key for each item.
    pub fn keys(&self) -> &[usize] {
        &self.keys
    }

    /// The items in `rows`, with their keys.
    ///
    /// # Panics
    /// If a row is out of range, as indexing does.
    pub fn select(&self, rows: &[usize]) -> Self {
        let keys = rows.iter().map(|&row| self.keys[row]).collect();
        Self { features: self.features.select_rows(rows), keys }
    }

    /// Consecutive runs of items, each with the index of its first, and short enough that a kernel
    /// matrix against `others` items takes little memory.
    pub(crate) fn blocks_against(&self, others: usize) -> impl Iterator<Item = (usize, Self)> {
        const BLOCK_ENTRIES: usize = 1 << 21;
        let size = (BLOCK_ENTRIES / others.max(1)).max(256);
        self.keys.chunks(size).enumerate().map(move |(index, keys)| {
            let features = self.features.rows(index * size, keys.len()).into();
            (index * size, Self { features, keys: keys.to_vec() })
        })
    }

    /// The mean of each feature. The second pass makes it exact for a constant one.
    pub(crate) fn mean(&self) -> Vec<f64> {
        let count = self.len().max(1) as f64;
        let mean = |values: &[f64]| {
            let rough = sum(values) / count;
            rough + values.iter().map(|value| value - rough).sum::<f64>() / count
        };
        (0..self.dimension()).map(|feature| mean(column(&self.features, feature))).collect()
    }

    /// The items as seen from `origin`, which is either empty or has an entry for each feature.
    pub(crate) fn relative_to(&self, origin: &[f64]) -> Result<Cow<'_, Self>, KernelError> {
        if origin.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        KernelError::check_size("the number of features", origin.len(), self.dimension())?;
        let mut moved = self.clone();
        subtract_from_rows(&mut moved.features, origin);
        Ok(Cow::Owned(moved))
    }
}

/// Subtracts `row` from every row of `matrix`.
pub(super) fn subtract_from_rows(matrix: &mut DMatrix<f64>, row: &[f64]) {
    for (mut column, value) in matrix.column_iter_mut().zip(row) {
        column.add_scalar_mut(-value);
    }
}

/// The squared norm of each row.
pub(super) fn squared_row_norms(matrix: &DMatrix<f64>) -> Vec<f64> {
    let mut norms = vec![0.0; matrix.nrows()];
    for index in 0..matrix.ncols() {
        for (norm, value) in norms.iter_mut().zip(column(matrix, index)) {
            *norm += value * value;
        }
    }
    norms
}
