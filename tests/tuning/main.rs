//! Cross-validation, and evaluation on splits. All data is synthetic.

mod evaluation;
mod search;

use representer::data::synthetic::Planted;
use representer::{Comparison, Dataset};

fn planted(items: usize, comparisons: usize, users: usize, seed: u64) -> Dataset {
    Planted { items, features: 4, rank: 2, comparisons, users, seed }.generate().dataset
}

/// The first `count` comparisons, and the rest.
fn cut(dataset: &Dataset, count: usize) -> [Dataset; 2] {
    let (first, rest) = dataset.comparisons.split_at(count);
    [first, rest].map(|part| dataset.with_comparisons(part.to_vec()))
}

fn reversed(comparison: Comparison) -> Comparison {
    use representer::data::Relation::{Preference, Quadruplet, Triplet};
    let relation = match comparison.relation {
        Triplet { anchor, near, far } => Triplet { anchor, near: far, far: near },
        Quadruplet { near, far } => Quadruplet { near: far, far: near },
        Preference { user, winner, loser } => Preference { user, winner: loser, loser: winner },
    };
    Comparison { relation, ..comparison }
}
