//! The loss as a function of the nodes' positions: margins, gradient and Hessian.

use super::block::Block;
use super::real::Real;
use super::sweep;
use super::table::{Laplacian, Slots, Table};
use crate::problem::{ComparisonSet, Row};

/// The comparisons, and the cheaper way to pass over them.
pub(super) struct Passes<'a> {
    rows: &'a [Row],
    table: Option<Table>,
}

impl<'a> Passes<'a> {
    pub fn new(comparisons: &'a ComparisonSet) -> Self {
        Self { rows: comparisons.rows(), table: Table::if_dense(comparisons) }
    }

    /// The symmetric bilinear form whose value at `(E, E)` is each row's margin.
    pub fn products(&self, at: &Block<f64>, along: &Block<f64>, out: &mut [f64]) {
        let Some(table) = self.table else {
            return sweep::products(self.rows, at, along, out);
        };
        let products = table.products(at, along);
        for (out, row) in out.iter_mut().zip(self.rows) {
            let [near, far] = table.slots(row);
            *out = products[far as usize] - products[near as usize];
        }
    }

    /// Half the gradient of `Σ forceᵢ tᵢ`.
    pub fn pull(&self, forces: &[f64], at: &Block<f64>) -> Block<f64> {
        let Some(table) = self.table else {
            return sweep::pull(self.rows, forces, at);
        };
        let row = |index: usize| (table.slots(&self.rows[index]), forces[index]);
        let mut out = Block::zeros_like(at);
        table.apply(&table.laplacian(at.records(), forces.len(), row), at, &mut out);
        out
    }

    /// Half the loss's Hessian, given `−ℓ′` and `ℓ″` times each row's weight.
    ///
    /// A row and its opposite become one, and a row that cannot matter is left out.
    pub fn hessian<T: Real>(
        &self,
        forces: &[f64],
        curvatures: &[f64],
        at: &Block<f64>,
    ) -> LossHessian<T> {
        let (mut curved, mut straight) =
            (Terms::with_capacity(self.rows.len()), Terms::with_capacity(0));
        let mut index = 0;
        while let Some(&row) = self.rows.get(index) {
            let (mut force, mut curvature) = (forces[index], curvatures[index]);
            index += 1;
            if self.rows.get(index) == Some(&row.reversed()) {
                (force, curvature) = (force - forces[index], curvature + curvatures[index]);
                index += 1;
            }
            let (bend, pull) = (T::narrow(2.0 * curvature), T::narrow(-force));
            if bend != T::ZERO {
                curved.push(row, bend, pull);
            } else if pull != T::ZERO {
                straight.push(row, bend, pull);
            }
        }
        let tabled = self.table.map(|table| {
            let pulls =
                table.laplacian(at.records(), curved.rows.len() + straight.rows.len(), |index| {
                    let (terms, index) = index
                        .checked_sub(curved.rows.len())
                        .map_or((&curved, index), |index| (&straight, index));
                    (table.slots(&terms.rows[index]), terms.pulls[index])
                });
            // Neighbouring rows share a slot. Dealing them out keeps each addition from waiting on the last.
            const HANDS: usize = 16;
            let hand = curved.rows.len().div_ceil(HANDS).max(1);
            let mut bends = vec![([0, 0], T::ZERO); hand * HANDS];
            for (first, (rows, values)) in
                curved.rows.chunks(hand).zip(curved.bends.chunks(hand)).enumerate()
            {
                for ((entry, row), &bend) in
                    bends[first..].iter_mut().step_by(HANDS).zip(rows).zip(values)
                {
                    let [near, far] = table.slots(row);
                    *entry = ([near.min(far), near.max(far)], bend);
                }
            }
            Tabled { table, bends, pulls }
        });
        LossHessian { at: at.converted(1.0), curved, straight, tabled }
    }
}

struct Terms<T> {
    rows: Vec<Row>,
    bends: Vec<T>,
    pulls: Vec<T>,
}

impl<T> Terms<T> {
    fn with_capacity(count: usize) -> Self {
        Self {
            rows: Vec::with_capacity(count),
            bends: Vec::with_capacity(count),
            pulls: Vec::with_capacity(count),
        }
    }

    #[inline(always)]
    fn push(&mut self, row: Row, bend: T, pull: T) {
        self.rows.push(row);
        self.bends.push(bend);
        self.pulls.push(pull);
    }
}

struct Tabled<T> {
    table: Table,
    bends: Vec<(Slots, T)>,
    pulls: Laplacian<T>,
}

/// Half the Hessian of the loss in the nodes' positions.
pub(super) struct LossHessian<T> {
    at: Block<T>,
    curved: Terms<T>,
    straight: Terms<T>,
    tabled: Option<Tabled<T>>,
}

impl<T: Real> LossHessian<T> {
    pub fn apply(&self, along: &Block<T>) -> Block<T> {
        let Self { at, curved, straight, tabled } = self;
        let Some(Tabled { table, bends, pulls }) = tabled else {
            let mut out =
                sweep::bend_and_pull(&curved.rows, &curved.bends, &curved.pulls, at, along);
            if !straight.rows.is_empty() {
                out.add_scaled(1.0, &sweep::pull(&straight.rows, &straight.pulls, along));
            }
            return out;
        };
        let products = table.products(at, along);
        let scaled = |index: usize| {
            let ([near, far], bend) = bends[index];
            ([near, far], bend * (products[far as usize] - products[near as usize]))
        };
        let mut out = Block::zeros_like(along);
        table.apply(&table.laplacian(at.records(), bends.len(), scaled), at, &mut out);
        table.apply(pulls, along, &mut out);
        out
    }

    /// The diagonal of its Gauss–Newton part.
    pub fn diagonal(&self) -> Block<T> {
        sweep::squares(&self.curved.rows, &self.curved.bends, &self.at)
    }

    /// The net pull on each node as a row's near or far end: the diagonal of the rest of it.
    pub fn net_pulls(&self) -> Vec<f64> {
        let mut pulls = vec![0.0; self.at.records()];
        for terms in [&self.curved, &self.straight] {
            for (row, pull) in terms.rows.iter().zip(&terms.pulls) {
                pulls[row.far[1] as usize] += pull.widen();
                pulls[row.near[1] as usize] -= pull.widen();
            }
        }
        pulls
    }
}
