//! Margins and their gradient in the nodes' positions, by the cheaper of the two layouts.

use std::ops::Range;

use super::block::Block;
use super::real::Real;
use super::sweep;
use super::table::Table;
use crate::linalg::{for_each_chunk, map_parts, parts_for, ranges};
use crate::problem::{ComparisonSet, Row};

/// What a row costs in a sweep, in multiply-adds of a matrix product, for each column of a block.
const ROW_COST: usize = 8;

/// The comparisons, and a table of their pairs if that is the cheaper way to pass over them.
pub(super) struct Passes<'a> {
    pub rows: &'a [Row],
    pub table: Option<Table>,
}

impl<'a> Passes<'a> {
    pub fn new(comparisons: &'a ComparisonSet) -> Self {
        Self { rows: comparisons.rows(), table: Table::if_dense(comparisons) }
    }

    /// A range of rows for each thread, if `busy` of them need work; a single one for a table.
    pub fn shares(&self, busy: usize, like: &Block<f64>) -> Vec<Range<usize>> {
        // Each share sums into a block of its own, which a few rows do not repay.
        let most = if self.table.is_some() { 1 } else { 1 + busy / like.records() };
        ranges(self.rows.len(), parts_for(busy * ROW_COST * like.width()).min(most))
    }

    /// The symmetric bilinear form whose value at `(E, E)` is each row's margin.
    pub fn products(&self, at: &Block<f64>, along: &Block<f64>, out: &mut [f64]) {
        let Some(table) = self.table else {
            return for_each_chunk(out, 1, ROW_COST * at.width(), |first, out| {
                sweep::products(&self.rows[first..], at, along, out);
            });
        };
        let products = table.products(at, along);
        for (out, row) in out.iter_mut().zip(self.rows) {
            let [near, far] = table.slots(row);
            *out = products[far as usize] - products[near as usize];
        }
    }

    /// Half the gradient of `Σ forceᵢ tᵢ`.
    pub fn pull(&self, forces: &[f64], at: &Block<f64>) -> Block<f64> {
        gather(self.shares(forces.len(), at), at, |range, out| match self.table {
            None => sweep::pull(&self.rows[range.clone()], &forces[range], at, out),
            Some(table) => {
                let row = |index: usize| (table.slots(&self.rows[index]), forces[index]);
                table.apply(&table.laplacian(at.records(), forces.len(), row), at, out);
            }
        })
    }
}

/// Sums what each share adds to a block of its own, on a thread of its own.
pub(super) fn gather<Share: Send, T: Real>(
    shares: Vec<Share>,
    like: &Block<T>,
    add: impl Fn(Share, &mut Block<T>) + Sync,
) -> Block<T> {
    let sums = map_parts(shares, |share| {
        let mut sum = Block::zeros_like(like);
        add(share, &mut sum);
        sum
    });
    let total = sums.into_iter().reduce(|mut total, sum| {
        total.add_scaled(1.0, &sum);
        total
    });
    total.unwrap_or_else(|| Block::zeros_like(like))
}
