//! Train/test splits, and the file that carries them to and from other tools.

use std::io::{Read, Write};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::data::Dataset;

/// What a split keeps from training.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Withheld {
    /// This share of the comparisons.
    Comparisons(f64),
    /// This share of the items. The test is on comparisons among those alone.
    Items(f64),
    /// This share of the users, with all their answers.
    Users(f64),
    /// All but this many of each user's answers.
    AllButAnswers(usize),
}

/// Two disjoint lists of indices into a data set's comparisons.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Split {
    /// What is fitted, and tuned on.
    pub train: Vec<usize>,
    /// What is scored.
    pub test: Vec<usize>,
}

/// A split cannot be drawn, read or used. Splits and rows count from one, as in the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum SplitError {
    #[error("the test share is {share}; it must be between 0 and 1")]
    BadShare { share: f64 },
    #[error("there are no splits")]
    NoSplits,
    #[error("split {split} has no {part} comparisons")]
    EmptyPart { split: usize, part: &'static str },
    #[error("split {split} names row {row}, but the comparisons are rows 1 to {rows}")]
    UnknownRow { split: usize, row: usize, rows: usize },
    #[error("split {split} lists row {row} twice, which could leak the test into training")]
    RepeatedRow { split: usize, row: usize },
    #[error("a splits file has the columns split, row and part (train or test): {0}")]
    File(#[from] csv::Error),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Part {
    Train,
    Test,
}

#[derive(Serialize, Deserialize)]
struct Line {
    split: u64,
    row: std::num::NonZeroUsize,
    part: Part,
}

impl Split {
    /// A random split. It depends on the ids and the seed, and not on the order of rows.
    ///
    /// # Errors
    /// The share is not between 0 and 1, or the data set is unusable.
    pub fn draw(dataset: &Dataset, withheld: Withheld, seed: u64) -> crate::Result<Self> {
        crate::model::check_dataset(dataset)?;
        let Dataset { items, users, comparisons } = dataset;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let item_order = order_by(items.len(), |item| items.id(item));
        let user_order = order_by(users.len(), |user| &users[user]);
        let (item_ranks, user_ranks) = (inverse(&item_order), inverse(&user_order));
        let mut rows = order_by(comparisons.len(), |row| {
            let given = comparisons[row];
            let relation =
                given.relation.renumbered(|item| item_ranks[item], |user| user_ranks[user]);
            (relation, given.tie, given.weight.to_bits())
        });
        rows.retain(|&row| comparisons[row].weight > 0.0);
        let mut pick = |mut candidates: Vec<usize>, among: usize, share: f64| {
            if !(share > 0.0 && share < 1.0) {
                return Err(SplitError::BadShare { share });
            }
            candidates.shuffle(&mut random);
            let mut picked = vec![false; among];
            let count = (share * candidates.len() as f64).round() as usize;
            candidates[..count].iter().for_each(|&index| picked[index] = true);
            Ok(picked)
        };
        let relation = |row: usize| comparisons[row].relation;
        let (mut test, mut train): (Vec<usize>, Vec<usize>) = match withheld {
            Withheld::Comparisons(share) => {
                let held = pick(rows.clone(), comparisons.len(), share)?;
                rows.iter().partition(|&&row| held[row])
            }
            Withheld::Items(share) => {
                let counts = dataset.counts();
                let compared = item_order.into_iter().filter(|&item| counts[item] > 0).collect();
                let held = pick(compared, items.len(), share)?;
                let all =
                    |row: usize, side: bool| relation(row).items().all(|item| held[item] == side);
                rows.iter()
                    .filter(|&&row| all(row, true) || all(row, false))
                    .partition(|&&row| all(row, true))
            }
            Withheld::Users(share) => {
                let held = pick(user_order, users.len(), share)?;
                rows.iter().partition(|&&row| relation(row).user().is_some_and(|user| held[user]))
            }
            Withheld::AllButAnswers(kept) => {
                rows.shuffle(&mut random);
                let mut answers = vec![0; users.len()];
                rows.iter().partition(|&&row| {
                    relation(row).user().is_some_and(|user| {
                        answers[user] += 1;
                        answers[user] > kept
                    })
                })
            }
        };
        train.sort_unstable();
        test.sort_unstable();
        Ok(Self { train, test })
    }

    /// Writes CSV with the columns `split`, `row` and `part`. Splits and rows count from one.
    ///
    /// # Errors
    /// The writer fails.
    pub fn write_all(splits: &[Self], writer: impl Write) -> std::io::Result<()> {
        let mut writer = csv::Writer::from_writer(writer);
        for (split, Self { train, test }) in (1..).zip(splits) {
            for (rows, part) in [(train, Part::Train), (test, Part::Test)] {
                for &index in rows {
                    let row = std::num::NonZeroUsize::MIN.saturating_add(index);
                    writer.serialize(Line { split, row, part })?;
                }
            }
        }
        writer.flush()
    }

    /// Reads what [`write_all`](Self::write_all) writes, in the order of the splits' numbers.
    ///
    /// # Errors
    /// A column is missing, or a cell is not of its kind.
    pub fn read_all(reader: impl Read) -> Result<Vec<Self>, SplitError> {
        let mut splits = std::collections::BTreeMap::<u64, Self>::new();
        for line in csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(reader).deserialize()
        {
            let Line { split, row, part } = line?;
            let Self { train, test } = splits.entry(split).or_default();
            (if part == Part::Train { train } else { test }).push(row.get() - 1);
        }
        Ok(splits.into_values().collect())
    }

    pub(super) fn check(&self, split: usize, rows: usize) -> Result<(), SplitError> {
        let mut listed = vec![false; rows];
        for (indices, part) in [(&self.train, "training"), (&self.test, "test")] {
            if indices.is_empty() {
                return Err(SplitError::EmptyPart { split, part });
            }
            for &index in indices {
                let row = index.saturating_add(1);
                let seen =
                    listed.get_mut(index).ok_or(SplitError::UnknownRow { split, row, rows })?;
                if std::mem::replace(seen, true) {
                    return Err(SplitError::RepeatedRow { split, row });
                }
            }
        }
        Ok(())
    }
}

fn order_by<Key: Ord>(count: usize, key: impl Fn(usize) -> Key) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_cached_key(|&index| key(index));
    order
}

fn inverse(order: &[usize]) -> Vec<usize> {
    order_by(order.len(), |index| order[index])
}
