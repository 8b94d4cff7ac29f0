//! A data set's preferences, as contests among the compared items.

use crate::classical::ClassicalError;
use crate::classical::logistic::{Contest, Contests};
use crate::data::{Dataset, Relation};

pub(super) struct Tournament {
    /// They index `compared`, and repeats are merged.
    pub contests: Contests,
    pub compared: Vec<usize>,
    pub total_weight: f64,
}

impl Tournament {
    pub fn new(dataset: &Dataset, ridge: f64) -> Result<Self, ClassicalError> {
        if ridge != 0.0 {
            ClassicalError::check_positive("a ridge other than zero", ridge)?;
        }
        let mut rows = contests(dataset)?;
        let total_weight: f64 = rows.iter().map(|contest| contest.weight).sum();
        rows.sort_unstable_by_key(|contest| (contest.winner, contest.loser));
        rows.dedup_by(|next, kept| {
            let is_repeat = (next.winner, next.loser) == (kept.winner, kept.loser);
            kept.weight += if is_repeat { next.weight } else { 0.0 };
            is_repeat
        });
        let mut numbers = vec![None; dataset.items.len()];
        let mut compared = Vec::new();
        for contest in &mut rows {
            for item in [&mut contest.winner, &mut contest.loser] {
                *item = *numbers[*item].get_or_insert_with(|| {
                    compared.push(*item);
                    compared.len() - 1
                });
            }
            contest.weight /= total_weight;
        }
        Ok(Self {
            contests: Contests { rows, items: compared.len(), ridge },
            compared,
            total_weight,
        })
    }

    /// The connected group of each item, and whether within each group a chain of wins leads from
    /// every item to every other. Exactly then are the best unpenalised scores finite.
    pub fn groups(&self) -> (Vec<usize>, bool) {
        let mut neighbours = vec![Vec::new(); self.compared.len()];
        for contest in &self.contests.rows {
            neighbours[contest.winner].push((contest.loser, true));
            neighbours[contest.loser].push((contest.winner, false));
        }
        // Labels each item with the first from which it is reached along the allowed edges.
        let reach = |allowed: &[bool]| {
            let mut labels = vec![usize::MAX; neighbours.len()];
            for root in 0..neighbours.len() {
                let mut open = vec![root];
                while let Some(item) = open.pop() {
                    if labels[item] == usize::MAX {
                        labels[item] = root;
                        let edges =
                            neighbours[item].iter().filter(|(_, won)| allowed.contains(won));
                        open.extend(edges.map(|&(other, _)| other));
                    }
                }
            }
            labels
        };
        let groups = reach(&[true, false]);
        let is_strongly_connected = reach(&[true]) == groups && reach(&[false]) == groups;
        (groups, is_strongly_connected)
    }
}

fn contests(dataset: &Dataset) -> Result<Vec<Contest>, ClassicalError> {
    let mut rows = Vec::with_capacity(dataset.comparisons.len());
    for (row, comparison) in dataset.comparisons.iter().enumerate() {
        let Relation::Preference { winner, loser, .. } = comparison.relation else { continue };
        ClassicalError::check_index(row, "item", winner.max(loser), dataset.items.len())?;
        ClassicalError::check_weight(row, comparison.weight)?;
        let weight = if comparison.tie { comparison.weight / 2.0 } else { comparison.weight };
        if weight == 0.0 {
            continue;
        }
        if winner == loser {
            return Err(ClassicalError::SelfComparison { row });
        }
        rows.push(Contest { winner, loser, weight });
        if comparison.tie {
            rows.push(Contest { winner: loser, loser: winner, weight });
        }
    }
    if rows.is_empty() { Err(ClassicalError::Empty { what: "preferences" }) } else { Ok(rows) }
}
