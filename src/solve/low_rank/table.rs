//! The same passes as [`sweep`](super::sweep), through a table of all anchor–item pairs.
//!
//! Where rows outnumber those pairs, matrix products do the work along the rank, and each row
//! costs a few scalar operations.

use faer::{Accum, MatMut, MatRef};

use super::block::{Block, dot};
use super::real::Real;
use crate::linalg::multiply;
use crate::problem::{ComparisonSet, Row};

/// The shape of the table: one column of `items` slots for each anchor.
#[derive(Debug, Clone, Copy)]
pub(super) struct Table {
    items: usize,
    first_anchor: usize,
    anchors: usize,
}

/// The slots of a row's near and far pair.
pub(super) type Slots = [u32; 2];

/// A weight for each slot, and each node's sum of them.
pub(super) struct Laplacian<T> {
    negated_weights: Vec<T>,
    degrees: Vec<T>,
}

impl Table {
    /// The table, if it is the cheaper way.
    pub fn if_dense(comparisons: &ComparisonSet) -> Option<Self> {
        let (rows, items) = (comparisons.rows(), comparisons.items());
        let anchors = rows.iter().flat_map(|row| [row.near[0] as usize, row.far[0] as usize]);
        let first_anchor = anchors.clone().min()?;
        let anchors = anchors.max()? + 1 - first_anchor;
        (anchors * items <= rows.len().min(u32::MAX as usize)).then_some(Self {
            items,
            first_anchor,
            anchors,
        })
    }

    pub fn slots(self, row: &Row) -> Slots {
        let slot = |[anchor, item]: [u32; 2]| {
            (anchor - self.first_anchor as u32) * self.items as u32 + item
        };
        [slot(row.near), slot(row.far)]
    }

    /// `⟨eₐ − eⱼ, vₐ − vⱼ⟩` for each slot.
    pub fn products<T: Real>(self, at: &Block<T>, along: &Block<T>) -> Vec<T> {
        let mut table = vec![T::ZERO; self.items * self.anchors];
        for (left, right) in [(at, along), (along, at)] {
            let target = MatMut::from_column_major_slice_mut(&mut table, self.items, self.anchors);
            let anchors = right.view().subcols(self.first_anchor, self.anchors);
            multiply(target, Accum::Add, left.view().subcols(0, self.items).transpose(), anchors);
        }
        let own: Vec<T> = (0..at.records())
            .map(|node| T::narrow(dot(at.record(node), along.record(node))))
            .collect();
        for (column, &anchor) in table.chunks_mut(self.items).zip(&own[self.first_anchor..]) {
            column.iter_mut().zip(&own).for_each(|(entry, &item)| *entry = item + anchor - *entry);
        }
        table
    }

    /// Adds each row's coefficient to its far slot, and takes it from its near slot.
    #[inline(always)]
    pub fn laplacian<T: Real>(
        self,
        nodes: usize,
        count: usize,
        row: impl Fn(usize) -> (Slots, T),
    ) -> Laplacian<T> {
        let mut negated_weights = vec![T::ZERO; self.items * self.anchors];
        let weights = negated_weights.as_mut_slice();
        let mut add = |([near, far], coefficient): (Slots, T)| {
            weights[near as usize] += coefficient;
            weights[far as usize] -= coefficient;
        };
        // Reading several rows before any store lets their additions overlap.
        const BATCH: usize = 8;
        for first in (0..count / BATCH).map(|batch| batch * BATCH) {
            std::array::from_fn::<_, BATCH, _>(|index| row(first + index))
                .into_iter()
                .for_each(&mut add);
        }
        (count - count % BATCH..count).map(row).for_each(add);
        let mut degrees = vec![T::ZERO; nodes];
        for (anchor, column) in negated_weights.chunks(self.items).enumerate() {
            degrees.iter_mut().zip(column).for_each(|(degree, &weight)| *degree -= weight);
            degrees[self.first_anchor + anchor] -=
                column.iter().fold(T::ZERO, |sum, &weight| sum + weight);
        }
        Laplacian { negated_weights, degrees }
    }

    /// `out += Σ coefficientᵢ Jᵢ(V)`.
    pub fn apply<T: Real>(self, laplacian: &Laplacian<T>, along: &Block<T>, out: &mut Block<T>) {
        let weights =
            MatRef::from_column_major_slice(&laplacian.negated_weights, self.items, self.anchors);
        let (items, anchors) = (
            along.view().subcols(0, self.items),
            along.view().subcols(self.first_anchor, self.anchors),
        );
        multiply(
            out.view_mut().subcols_mut(0, self.items),
            Accum::Add,
            anchors,
            weights.transpose(),
        );
        multiply(
            out.view_mut().subcols_mut(self.first_anchor, self.anchors),
            Accum::Add,
            items,
            weights,
        );
        out.add_scaled_records(|node| laplacian.degrees[node], along);
    }
}
