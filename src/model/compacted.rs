//! A data set reduced to the items and users that its comparisons name.

use foldhash::HashSet;

use super::ModelError;
use crate::Result;
use crate::data::{Comparison, Dataset};
use crate::problem::{ComparisonSet, ProblemError};

/// The comparisons of positive weight, renumbered so that every item and user is in one.
pub(crate) struct Compacted {
    /// The data set's index of each item, in increasing order.
    pub items: Vec<usize>,
    /// The data set's index of each user.
    pub users: Vec<usize>,
    pub comparisons: ComparisonSet,
}

impl Compacted {
    pub fn new(dataset: &Dataset) -> Result<Self> {
        check_dataset(dataset)?;
        let counted = || dataset.comparisons.iter().filter(|comparison| comparison.weight > 0.0);
        let (mut compared, mut answered) =
            (vec![false; dataset.items.len()], vec![false; dataset.users.len()]);
        for Comparison { relation, .. } in counted() {
            relation.items().for_each(|item| compared[item] = true);
            relation.user().into_iter().for_each(|user| answered[user] = true);
        }
        let ((items, item_numbers), (users, user_numbers)) =
            (compact(compared.into_iter()), compact(answered.into_iter()));
        let renumbered = counted().map(|&comparison| Comparison {
            relation: comparison.relation.renumbered(|i| item_numbers[i], |k| user_numbers[k]),
            ..comparison
        });
        let comparisons = ComparisonSet::from_checked(items.len(), users.len(), renumbered)?;
        Ok(Self { items, users, comparisons })
    }
}

/// Checks every comparison's indices and weight, and that users' ids are distinct.
pub(crate) fn check_dataset(Dataset { items, users, comparisons }: &Dataset) -> Result<()> {
    for (what, count) in [("items", items.len()), ("users", users.len())] {
        if count > ComparisonSet::MAX_NODES {
            let limit = ComparisonSet::MAX_NODES;
            return Err(ProblemError::TooMany { what, count, limit }.into());
        }
    }
    let mut seen = HashSet::default();
    if let Some(name) = users.iter().find(|&name| !seen.insert(name)) {
        return Err(ModelError::RepeatedUser { name: name.clone() }.into());
    }
    Ok(ComparisonSet::check(items.len(), users.len(), comparisons)?)
}

/// The indices that are kept, and the new number of each kept index.
fn compact(keep: impl Iterator<Item = bool>) -> (Vec<usize>, Vec<usize>) {
    let (mut kept, mut numbers) = (Vec::new(), Vec::new());
    for (index, keep) in keep.enumerate() {
        numbers.push(kept.len());
        if keep {
            kept.push(index);
        }
    }
    (kept, numbers)
}
