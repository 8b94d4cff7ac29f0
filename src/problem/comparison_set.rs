//! Comparisons of every kind in one form and one order.

use rayon::prelude::*;

use super::ProblemError;
use crate::data::{Comparison, Relation};

/// The claim that one pair of nodes is nearer than another.
///
/// Each pair lists its anchor first. A triplet's pairs share their anchor, and so do a
/// preference's, whose anchor is the user's node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row {
    /// The nearer pair.
    pub near: [u32; 2],
    /// The farther pair.
    pub far: [u32; 2],
}

impl Row {
    pub(crate) fn new(relation: Relation, items: usize) -> Self {
        let anchored = |anchor, near, far| ([anchor, near], [anchor, far]);
        let (near, far) = match relation {
            Relation::Triplet { anchor, near, far } => anchored(anchor, near, far),
            Relation::Preference { user, winner, loser } => anchored(items + user, winner, loser),
            Relation::Quadruplet { near: [a, b], far: [c, d] } => match () {
                () if a == c => anchored(a, b, d),
                () if a == d => anchored(a, b, c),
                () if b == c => anchored(b, a, d),
                () if b == d => anchored(b, a, c),
                () => ([a.min(b), a.max(b)], [c.min(d), c.max(d)]),
            },
        };
        Self { near: near.map(|node| node as u32), far: far.map(|node| node as u32) }
    }

    /// The opposite claim.
    pub fn reversed(self) -> Self {
        Self { near: self.far, far: self.near }
    }

    /// Sorts by anchors, then by the other two nodes, with a claim next to its opposite.
    fn key(self) -> u128 {
        let (first, second) = (self.near.min(self.far), self.near.max(self.far));
        let nodes = [first[0], second[0], first[1], second[1]];
        let packed = nodes.iter().fold(0, |key, &node| key << 31 | u128::from(node));
        packed << 1 | u128::from(self.near > self.far)
    }
}

/// Distinct [`Row`]s in a canonical order, with positive weights that sum to one.
///
/// Repeats are merged, a tie becomes both orders at half weight, and zero weights are dropped, so
/// the order of the input never matters.
#[derive(Debug, Clone, PartialEq)]
pub struct ComparisonSet {
    items: usize,
    users: usize,
    rows: Vec<Row>,
    weights: Vec<f64>,
    total_weight: f64,
}

impl ComparisonSet {
    /// The most items, and the most users.
    pub const MAX_NODES: usize = 10_000_000;

    /// Gathers comparisons among `items` items. Users run from 0 to the largest one named.
    ///
    /// # Errors
    /// An index is out of range, a weight is negative or not finite, a comparison has the same
    /// thing on both sides, or no weight is positive.
    pub fn new(items: usize, comparisons: &[Comparison]) -> Result<Self, ProblemError> {
        if items > Self::MAX_NODES {
            return Err(ProblemError::TooMany {
                what: "items",
                count: items,
                limit: Self::MAX_NODES,
            });
        }
        Self::check(items, Self::MAX_NODES, comparisons)?;
        let last_user = comparisons.iter().filter_map(|given| given.relation.user()).max();
        Self::from_checked(items, last_user.map_or(0, |user| user + 1), comparisons.iter().copied())
    }

    /// Checks each comparison on its own.
    pub(crate) fn check(
        items: usize,
        users: usize,
        comparisons: &[Comparison],
    ) -> Result<(), ProblemError> {
        for (comparison, &Comparison { relation, weight, .. }) in comparisons.iter().enumerate() {
            let unknown =
                |role, index, count| ProblemError::UnknownIndex { comparison, role, index, count };
            if let Some(index) = relation.items().find(|&index| index >= items) {
                return Err(unknown("item", index, items));
            }
            if let Some(index) = relation.user().filter(|&index| index >= users) {
                return Err(unknown("user", index, users));
            }
            if !(weight.is_finite() && weight >= 0.0) {
                return Err(ProblemError::BadWeight { comparison, weight });
            }
            if weight > 0.0 && relation.compares_with_itself() {
                return Err(ProblemError::SelfComparison { comparison });
            }
        }
        Ok(())
    }

    pub(crate) fn from_checked(
        items: usize,
        users: usize,
        comparisons: impl Iterator<Item = Comparison>,
    ) -> Result<Self, ProblemError> {
        let mut weighted = Vec::with_capacity(comparisons.size_hint().1.unwrap_or(0));
        for Comparison { relation, weight, tie } in comparisons {
            let row = Row::new(relation, items);
            if tie {
                weighted.extend([(row, weight / 2.0), (row.reversed(), weight / 2.0)]);
            } else {
                weighted.push((row, weight));
            }
        }
        sort_rows(&mut weighted, items + users);
        weighted.dedup_by(|next, kept| {
            let repeated = next.0 == kept.0;
            if repeated {
                kept.1 += next.1;
            }
            repeated
        });
        Self::from_sorted(items, users, weighted)
    }

    fn from_sorted(
        items: usize,
        users: usize,
        weighted: Vec<(Row, f64)>,
    ) -> Result<Self, ProblemError> {
        let total_weight: f64 = weighted.iter().map(|entry| entry.1).sum();
        if !total_weight.is_finite() {
            return Err(ProblemError::Overflow);
        }
        let shares = weighted.into_iter().map(|(row, weight)| (row, weight / total_weight));
        let (rows, weights): (Vec<_>, Vec<_>) = shares.filter(|entry| entry.1 > 0.0).unzip();
        if rows.is_empty() {
            return Err(ProblemError::NoComparisons);
        }
        Ok(Self { items, users, rows, weights, total_weight })
    }

    /// The same rows and nodes with other weights, one for each row. Zero drops a row.
    pub(crate) fn reweighted(
        &self,
        weights: impl Iterator<Item = f64>,
    ) -> Result<Self, ProblemError> {
        let weighted = self.rows.iter().copied().zip(weights).filter(|entry| entry.1 > 0.0);
        Self::from_sorted(self.items, self.users, weighted.collect())
    }

    /// The number of items, which are the nodes `0..items`.
    pub fn items(&self) -> usize {
        self.items
    }

    /// The number of users. User `k` is the node `items + k`.
    pub fn users(&self) -> usize {
        self.users
    }

    /// The number of items and users together.
    pub fn nodes(&self) -> usize {
        self.items + self.users
    }

    /// The rows, in the order that margins and multipliers follow.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Each row's share of the weight.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The sum of the weights as they were given.
    pub fn total_weight(&self) -> f64 {
        self.total_weight
    }
}

/// One counting pass over the first anchor, then a sort within each anchor, so that time grows in
/// step with the rows. Equal rows go by weight, which fixes the rounding of their sum.
fn sort_rows(weighted: &mut Vec<(Row, f64)>, nodes: usize) {
    let anchor = |entry: &(Row, f64)| entry.0.near[0].min(entry.0.far[0]) as usize;
    let mut next = vec![0; nodes + 1];
    weighted.iter().for_each(|entry| next[anchor(entry) + 1] += 1);
    (0..nodes).for_each(|node| next[node + 1] += next[node]);
    let mut sorted = weighted.clone();
    for entry in weighted.iter() {
        sorted[next[anchor(entry)]] = *entry;
        next[anchor(entry)] += 1;
    }
    *weighted = sorted;
    let sort = |run: &mut [(Row, f64)]| {
        run.sort_unstable_by_key(|(row, weight)| (row.key(), weight.to_bits()));
    };
    let same_anchor = |left: &(Row, f64), right: &(Row, f64)| anchor(left) == anchor(right);
    if crate::linalg::parts_for(100 * weighted.len()) > 1 {
        weighted.par_chunk_by_mut(same_anchor).for_each(sort);
    } else {
        weighted.chunk_by_mut(same_anchor).for_each(sort);
    }
}
