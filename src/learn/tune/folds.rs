//! Dealing comparisons into folds by their ids, so that the order of rows and items never matters.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::data::Dataset;
use crate::learn::Folds;
use crate::model::Compacted;
use crate::problem::{ComparisonSet, Row};

/// One split of the comparisons. Both sides keep every node's number.
pub(super) struct Fold {
    pub training: Arc<ComparisonSet>,
    pub held_out: Arc<ComparisonSet>,
    /// Whether a training row names each node.
    pub seen: Vec<bool>,
}

/// Into how many parts to deal, and how many of those to hold out in turn.
///
/// Few rows need training sets close to the whole, and many need only one hold-out set.
fn plan(rows: usize, by: Folds) -> (usize, usize) {
    match rows {
        // Each fold by item needs a basis of its own.
        0..300 if by != Folds::Item => (10, 10),
        0..5_000 => (5, 5),
        5_000..20_000 => (5, 2),
        _ => (5, 1),
    }
}

/// The folds that have rows on both sides; none if the data cannot be split.
pub(super) fn deal(dataset: &Dataset, data: &Compacted, by: Folds, seed: u64) -> Vec<Fold> {
    let set = &data.comparisons;
    let by = if by == Folds::User && set.users() < 2 { Folds::Comparison } else { by };
    let (parts, used) = plan(set.rows().len(), by);
    let items =
        data.items.iter().map(|&item| xxh3_64_with_seed(dataset.items.id(item).as_bytes(), seed));
    let users =
        data.users.iter().map(|&user| xxh3_64_with_seed(dataset.users[user].as_bytes(), !seed));
    let masks = held_out_masks(set, &items.chain(users).collect::<Vec<_>>(), by, parts);
    (0..used).filter_map(|fold| split(set, |row| masks[row] >> fold & 1 == 1)).collect()
}

/// For each row, one bit for each fold that holds it out.
fn held_out_masks(set: &ComparisonSet, nodes: &[u64], by: Folds, parts: usize) -> Vec<u16> {
    let round_robin = |hashes: &[u64]| round_robin(hashes, parts);
    let held = match by {
        Folds::Comparison => {
            return round_robin(
                &set.rows().iter().map(|row| hash_row(row, nodes)).collect::<Vec<_>>(),
            );
        }
        Folds::Item => [round_robin(&nodes[..set.items()]), vec![0; set.users()]].concat(),
        Folds::User => [vec![0; set.items()], round_robin(&nodes[set.items()..])].concat(),
    };
    let mask = |row: &Row| {
        row.near.iter().chain(&row.far).fold(0, |mask, &node| mask | held[node as usize])
    };
    set.rows().iter().map(mask).collect()
}

/// The same for a claim and its opposite, which must not vouch for or against each other.
fn hash_row(row: &Row, nodes: &[u64]) -> u64 {
    let mix = |value: u64| xxh3_64_with_seed(&value.to_le_bytes(), 0);
    let pair = |[a, b]: [u32; 2]| mix(nodes[a as usize].wrapping_add(nodes[b as usize]));
    mix(pair(row.near).wrapping_add(pair(row.far)))
}

/// Deals the distinct hashes in turn, in increasing order, and returns each one's fold as a bit.
fn round_robin(hashes: &[u64], parts: usize) -> Vec<u16> {
    let mut order: Vec<(u64, usize)> = hashes.iter().copied().zip(0..).collect();
    order.sort_unstable();
    let mut masks = vec![0; hashes.len()];
    for (turn, equal) in order.chunk_by(|left, right| left.0 == right.0).enumerate() {
        equal.iter().for_each(|&(_, index)| masks[index] = 1 << (turn % parts));
    }
    masks
}

fn split(set: &ComparisonSet, is_held_out: impl Fn(usize) -> bool) -> Option<Fold> {
    let side = |held: bool| {
        let weights = set.weights().iter().enumerate();
        set.reweighted(
            weights.map(|(row, &weight)| if is_held_out(row) == held { weight } else { 0.0 }),
        )
        .ok()
    };
    let (training, held_out) = (side(false)?, side(true)?);
    let mut seen = vec![false; set.nodes()];
    for row in training.rows() {
        row.near.iter().chain(&row.far).for_each(|&node| seen[node as usize] = true);
    }
    Some(Fold { training: Arc::new(training), held_out: Arc::new(held_out), seen })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::synthetic::Planted;

    fn folds(by: Folds) -> (Compacted, Vec<Fold>) {
        let planted =
            Planted { items: 12, features: 2, rank: 2, comparisons: 900, users: 7, seed: 1 };
        let dataset = planted.generate().dataset;
        let data = Compacted::new(&dataset).unwrap();
        let folds = deal(&dataset, &data, by, 0);
        assert!(folds.len() >= 5);
        (data, folds)
    }

    #[test]
    fn no_held_out_claim_is_in_training_either_way_round() {
        let (data, folds) = folds(Folds::Comparison);
        for Fold { training, held_out, .. } in &folds {
            assert_eq!(
                training.rows().len() + held_out.rows().len(),
                data.comparisons.rows().len()
            );
            let trained = |row: &Row| {
                training.rows().contains(row) || training.rows().contains(&row.reversed())
            };
            assert!(!held_out.rows().iter().any(trained));
        }
    }

    #[test]
    fn folds_by_item_and_by_user_hold_out_whole_nodes() {
        for Fold { held_out, seen, .. } in &folds(Folds::Item).1 {
            assert!(
                held_out
                    .rows()
                    .iter()
                    .all(|row| !seen[row.near[1] as usize] || !seen[row.far[1] as usize])
            );
        }
        for Fold { held_out, seen, .. } in &folds(Folds::User).1 {
            assert!(held_out.rows().iter().all(|row| !seen[row.near[0] as usize]));
        }
    }
}
