//! The other forms in which people collect comparisons, each turned into ours.
//!
//! ```
//! use representer::data::{Comparison, forms::{self, Viewpoint}};
//!
//! // User 0 picked item 2 out of three.
//! let comparisons = forms::choice(Viewpoint::User(0), 2, &[0, 1, 2]);
//! assert_eq!(comparisons, [Comparison::preference(0, 2, 0), Comparison::preference(0, 2, 1)]);
//! ```

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Comparison, DataError, limits};

/// From where a ranking or a choice is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Viewpoint {
    /// By this user's taste, which gives preferences.
    User(usize),
    /// By likeness to this item, which gives triplets.
    Anchor(usize),
}

impl Viewpoint {
    /// The claim that `better` comes before `worse`.
    pub fn orders(self, better: usize, worse: usize) -> Comparison {
        match self {
            Self::User(user) => Comparison::preference(user, better, worse),
            Self::Anchor(anchor) => Comparison::triplet(anchor, better, worse),
        }
    }
}

/// A comparison for each pair of a ranking, which is given best first.
///
/// In a partial ranking, the `unranked` items were on offer too: each comes after every ranked
/// item, and nothing is said about their own order.
///
/// # Errors
/// If the pairs would pass [`limits::COMPARISONS`].
pub fn ranking(
    viewpoint: Viewpoint,
    ranked: &[usize],
    unranked: &[usize],
) -> Result<Vec<Comparison>, DataError> {
    let ranks: Vec<_> =
        ranked.iter().enumerate().map(|(rank, &item)| (item, rank as f64)).collect();
    ranking_with_ties(viewpoint, &ranks, unranked)
}

/// Like [`ranking`], from `(item, rank)` in any order. Lower is better, and equal ranks tie.
///
/// # Errors
/// If a rank is not finite, or the pairs would pass [`limits::COMPARISONS`].
pub fn ranking_with_ties(
    viewpoint: Viewpoint,
    ranks: &[(usize, f64)],
    unranked: &[usize],
) -> Result<Vec<Comparison>, DataError> {
    if let Some(&(item, value)) = ranks.iter().find(|(_, rank)| !rank.is_finite()) {
        return Err(DataError::NotFinite { column: "rank".into(), item, value });
    }
    let count = pairs_in_ranking(ranks.len(), unranked.len());
    limits::check("comparisons", count, limits::COMPARISONS)?;
    let mut ranks = ranks.to_vec();
    ranks.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut comparisons = Vec::with_capacity(count);
    for (position, &(better, rank)) in ranks.iter().enumerate() {
        for &(worse, later) in &ranks[position + 1..] {
            comparisons.push(Comparison { tie: rank == later, ..viewpoint.orders(better, worse) });
        }
        comparisons.extend(choice(viewpoint, better, unranked));
    }
    Ok(comparisons)
}

pub(super) fn pairs_in_ranking(ranked: usize, unranked: usize) -> usize {
    let among_ranked = ranked.saturating_mul(ranked.saturating_sub(1)) / 2;
    among_ranked.saturating_add(ranked.saturating_mul(unranked))
}

/// `chosen` comes before each of the other `options`, which may or may not include it.
pub fn choice(viewpoint: Viewpoint, chosen: usize, options: &[usize]) -> Vec<Comparison> {
    let others = options.iter().filter(|&&option| option != chosen);
    others.map(|&other| viewpoint.orders(chosen, other)).collect()
}

/// Each of the other items of `set`, which may or may not include `odd`, is nearer each of the
/// rest than it is to `odd`. A set of three gives two triplets.
///
/// # Errors
/// If the triplets would pass [`limits::COMPARISONS`].
pub fn odd_one_out(odd: usize, set: &[usize]) -> Result<Vec<Comparison>, DataError> {
    let alike: Vec<_> = set.iter().copied().filter(|&item| item != odd).collect();
    let count = pairs_in_ranking(alike.len(), 0).saturating_mul(2);
    limits::check("comparisons", count, limits::COMPARISONS)?;
    let from = |&anchor: &usize| {
        let rest = alike.iter().filter(move |&&near| near != anchor);
        rest.map(move |&near| Comparison::triplet(anchor, near, odd))
    };
    Ok(alike.iter().flat_map(from).collect())
}

/// The usual `per_item` for [`class_labels`]: each item's share of a million triplets, from 4 to 100.
pub fn triplets_per_item(items: usize) -> usize {
    (1_000_000 / items.max(1)).clamp(4, 100)
}

/// Triplets in which an item is nearer one of its own class than one of another.
///
/// `labels` pairs distinct items with their classes. Each item anchors all such triplets or,
/// where there are more than `per_item`, that many drawn without replacement.
///
/// # Errors
/// If the triplets would pass [`limits::COMPARISONS`].
pub fn class_labels<L: Ord>(
    labels: &[(usize, L)],
    per_item: usize,
    seed: u64,
) -> Result<Vec<Comparison>, DataError> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    labels.iter().for_each(|(item, label)| classes.entry(label).or_default().push(*item));
    let available = |size: usize| (size - 1).saturating_mul(labels.len() - size);
    let counts = classes.values().map(|c| available(c.len()).min(per_item).saturating_mul(c.len()));
    limits::check("comparisons", counts.fold(0, usize::saturating_add), limits::COMPARISONS)?;

    let by_class: Vec<_> = classes.values().flatten().copied().collect();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut comparisons, mut start) = (Vec::new(), 0);
    for class in classes.values() {
        let size = class.len();
        for (position, &anchor) in class.iter().enumerate() {
            let picks = match available(size) {
                all if all <= per_item => (0..all).collect(),
                all => rand::seq::index::sample(&mut random, all, per_item).into_vec(),
            };
            comparisons.extend(picks.into_iter().map(|pick| {
                // The indices step over the anchor, and over its class.
                let (near, far) = (pick % (size - 1), pick / (size - 1));
                let near = class[near + usize::from(near >= position)];
                let far = by_class[if far >= start { far + size } else { far }];
                Comparison::triplet(anchor, near, far)
            }));
        }
        start += size;
    }
    Ok(comparisons)
}
