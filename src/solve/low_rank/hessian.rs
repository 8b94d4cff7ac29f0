//! Half the Hessian of the loss in the nodes' positions, as a product.

use std::ops::Range;

use super::block::Block;
use super::passes::{Passes, gather};
use super::real::Real;
use super::sweep;
use super::table::{Laplacian, Slots, Table};
use crate::linalg::map_parts;
use crate::problem::Row;

/// `V ↦ Σ bendᵢ ⟨Jᵢ(E), V⟩ Jᵢ(E) + pullᵢ Jᵢ(V)`, in the notation of [`sweep`].
pub(super) struct LossHessian<T> {
    at: Block<T>,
    /// One for each thread.
    shares: Vec<Share<T>>,
    tabled: Option<Tabled<T>>,
}

/// A range of rows. A row and its opposite become one, and a row that cannot matter is left out.
struct Share<T> {
    curved: Terms<T>,
    /// The rows on a straight part of a hinge, which only pull.
    straight: Terms<T>,
    net_pulls: Vec<f64>,
}

struct Terms<T> {
    rows: Vec<Row>,
    bends: Vec<T>,
    pulls: Vec<T>,
}

struct Tabled<T> {
    table: Table,
    bends: Vec<(Slots, T)>,
    pulls: Laplacian<T>,
}

impl<T: Real> LossHessian<T> {
    /// From `−ℓ′` and `ℓ″` times each row's weight.
    pub fn new(passes: &Passes, forces: &[f64], curvatures: &[f64], at: &Block<f64>) -> Self {
        let busy = forces.iter().filter(|&&force| force > 0.0).count();
        let shares = map_parts(passes.shares(busy, at), |range: Range<usize>| {
            Share::new(
                &passes.rows[range.clone()],
                &forces[range.clone()],
                &curvatures[range],
                at.records(),
            )
        });
        let tabled = passes
            .table
            .zip(shares.first())
            .map(|(table, all)| Tabled::new(table, all, at.records()));
        Self { at: at.converted(1.0), shares, tabled }
    }

    pub fn apply(&self, along: &Block<T>) -> Block<T> {
        let at = &self.at;
        let Some(Tabled { table, bends, pulls }) = &self.tabled else {
            return gather(
                self.shares.iter().collect(),
                along,
                |Share { curved, straight, .. }, out| {
                    sweep::bend_and_pull(
                        &curved.rows,
                        &curved.bends,
                        &curved.pulls,
                        at,
                        along,
                        out,
                    );
                    sweep::pull(&straight.rows, &straight.pulls, along, out);
                },
            );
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

    /// A positive stand-in for its diagonal: that of the bends, plus the size of each node's net pull.
    pub fn diagonal(&self) -> Block<f64> {
        /// A net pull understates the pulls that cancel in it.
        const PULL_WEIGHT: f64 = 3.0;
        let bends = gather(self.shares.iter().collect(), &self.at, |Share { curved, .. }, out| {
            sweep::squares(&curved.rows, &curved.bends, &self.at, out);
        });
        let mut diagonal = bends.converted::<f64>(1.0);
        for node in 0..diagonal.records() {
            let pull: f64 = self.shares.iter().map(|share| share.net_pulls[node]).sum();
            diagonal
                .record_mut(node)
                .iter_mut()
                .for_each(|entry| *entry += PULL_WEIGHT * pull.abs());
        }
        diagonal
    }
}

impl<T: Real> Share<T> {
    fn new(rows: &[Row], forces: &[f64], curvatures: &[f64], nodes: usize) -> Self {
        let terms = |count| Terms {
            rows: Vec::with_capacity(count),
            bends: Vec::with_capacity(count),
            pulls: Vec::with_capacity(count),
        };
        let (mut curved, mut straight, mut net_pulls) =
            (terms(rows.len()), terms(0), vec![0.0; nodes]);
        let mut index = 0;
        while let Some(&row) = rows.get(index) {
            let (mut force, mut curvature) = (forces[index], curvatures[index]);
            index += 1;
            if rows.get(index) == Some(&row.reversed()) {
                (force, curvature) = (force - forces[index], curvature + curvatures[index]);
                index += 1;
            }
            let (bend, pull) = (T::narrow(2.0 * curvature), T::narrow(-force));
            if bend != T::ZERO || pull != T::ZERO {
                let terms = if bend == T::ZERO { &mut straight } else { &mut curved };
                terms.rows.push(row);
                terms.bends.push(bend);
                terms.pulls.push(pull);
                net_pulls[row.far[1] as usize] += force;
                net_pulls[row.near[1] as usize] -= force;
            }
        }
        Self { curved, straight, net_pulls }
    }
}

impl<T: Real> Tabled<T> {
    fn new(table: Table, Share { curved, straight, .. }: &Share<T>, nodes: usize) -> Self {
        let pulls = table.laplacian(nodes, curved.rows.len() + straight.rows.len(), |index| {
            let (terms, index) = index
                .checked_sub(curved.rows.len())
                .map_or((curved, index), |index| (straight, index));
            (table.slots(&terms.rows[index]), terms.pulls[index])
        });
        // Neighbouring rows share a slot. Dealing them out keeps an addition from waiting on the last.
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
        Self { table, bends, pulls }
    }
}
