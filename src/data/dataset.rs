//! Items together with the comparisons among them.

use std::cmp::Reverse;

use super::{Comparison, Items, Relation, limits};

/// All that a model is fitted to, or scored on.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset {
    /// The items, compared or not.
    pub items: Items,
    /// The id of each user.
    pub users: Vec<String>,
    /// The comparisons, which index `items` and `users`.
    pub comparisons: Vec<Comparison>,
}

impl Dataset {
    /// A data set whose users are called "0", "1", ….
    pub fn new(items: Items, comparisons: Vec<Comparison>) -> Self {
        let last = comparisons.iter().filter_map(|comparison| comparison.relation.user()).max();
        let count = last.map_or(0, |user| user.min(limits::ITEMS - 1) + 1);
        Self { items, users: (0..count).map(|user| user.to_string()).collect(), comparisons }
    }

    /// The same items and users with other comparisons.
    pub fn with_comparisons(&self, comparisons: Vec<Comparison>) -> Self {
        Self { items: self.items.clone(), users: self.users.clone(), comparisons }
    }

    /// For each item, the number of comparisons of positive weight that name it.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.items.len()];
        // A quadruplet may name an item twice.
        let mut last_row = vec![usize::MAX; self.items.len()];
        for (row, comparison) in self.counted().enumerate() {
            for item in self.items_of(comparison) {
                counts[item] += usize::from(last_row[item] != row);
                last_row[item] = row;
            }
        }
        counts
    }

    /// For each item, its connected group, or `None` if it was never compared.
    ///
    /// Groups are numbered from 0, largest first. No chain of comparisons links two groups.
    pub fn groups(&self) -> Vec<Option<usize>> {
        let count = self.items.len();
        let mut parents: Vec<_> = (0..count).collect();
        let mut compared = vec![false; count];
        for comparison in self.counted() {
            let mut joined = None;
            for item in self.items_of(comparison) {
                compared[item] = true;
                let own = root(&mut parents, item);
                let other = joined.unwrap_or(own);
                parents[own.max(other)] = own.min(other);
                joined = Some(own.min(other));
            }
        }
        let roots: Vec<_> =
            (0..count).map(|item| compared[item].then(|| root(&mut parents, item))).collect();
        let mut sizes = vec![0usize; count];
        roots.iter().flatten().for_each(|&root| sizes[root] += 1);
        let mut order: Vec<_> = (0..count).filter(|&root| sizes[root] > 0).collect();
        order.sort_by_key(|&root| Reverse(sizes[root]));
        let mut numbers = vec![0; count];
        order.into_iter().enumerate().for_each(|(number, root)| numbers[root] = number);
        roots.into_iter().map(|root| Some(numbers[root?])).collect()
    }

    /// The items that won a preference, and never lost or tied one.
    pub fn undefeated(&self) -> Vec<usize> {
        let (mut won, mut lost) = (vec![false; self.items.len()], vec![false; self.items.len()]);
        for comparison in self.counted() {
            if let Relation::Preference { winner, loser, .. } = comparison.relation
                && winner.max(loser) < won.len()
            {
                won[winner] = true;
                lost[winner] |= comparison.tie;
                lost[loser] = true;
            }
        }
        (0..won.len()).filter(|&item| won[item] && !lost[item]).collect()
    }

    fn counted(&self) -> impl Iterator<Item = &Comparison> {
        self.comparisons.iter().filter(|comparison| comparison.weight > 0.0)
    }

    fn items_of(&self, comparison: &Comparison) -> impl Iterator<Item = usize> {
        comparison.relation.items().filter(|&item| item < self.items.len())
    }
}

/// The root of `item` in a union-find forest, halving the path on the way.
fn root(parents: &mut [usize], mut item: usize) -> usize {
    while parents[item] != item {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    item
}
