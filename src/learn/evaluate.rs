//! Accuracy on held-out comparisons, with all tuning inside each split.

use rayon::prelude::*;
use serde::Serialize;

use super::euclidean::Euclidean;
use super::{Learner, Split, SplitError};
use crate::Result;
use crate::classical::BradleyTerry;
use crate::data::{Dataset, Preparation, Relation};
use crate::linalg::serially;
use crate::model::{Score, check_dataset};
use crate::problem::ComparisonSet;
use crate::solve::Status;

/// Up to this many comparisons, splits run side by side; past it, each fit uses the threads.
const SMALL: usize = 20_000;

/// The learner and its baselines on the same splits.
#[derive(Debug, Clone, Serialize)]
pub struct Evaluation {
    /// The learner first, as `representer`. Then `euclidean` if the items have features, and
    /// `bradley-terry` if every comparison is a preference.
    pub methods: Vec<Method>,
    /// How the final fit ended on each split.
    pub statuses: Vec<Status>,
}

/// One method's results.
#[derive(Debug, Clone, Serialize)]
pub struct Method {
    /// Its name.
    pub name: &'static str,
    /// Its accuracy.
    pub accuracy: Estimate,
    /// Its mean loss.
    pub loss: Estimate,
    /// The learner's accuracy less this method's, paired by split.
    pub behind: Estimate,
    /// Its score on each split.
    pub scores: Vec<Score>,
}

/// A mean over the splits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// How far other splits of the same data would move it; `None` for one split.
    pub standard_error: Option<f64>,
}

impl Estimate {
    fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let count = values.len() as f64;
        let mean = values.clone().sum::<f64>() / count;
        let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
        Self {
            mean,
            standard_error: (count > 1.0).then(|| (squares / (count - 1.0) / count).sqrt()),
        }
    }
}

/// Tunes and fits on each split's training part, and scores on its test part.
///
/// # Errors
/// A split is empty, overlaps or is out of range, or a fit fails.
pub fn evaluate(learner: &Learner, dataset: &Dataset, splits: &[Split]) -> Result<Evaluation> {
    check_dataset(dataset)?;
    for (number, split) in (1..).zip(splits) {
        split.check(number, dataset.comparisons.len())?;
    }
    let run = |split| run_split(learner, dataset, split);
    let runs: Vec<(Status, Vec<(&str, Score)>)> = if dataset.comparisons.len() <= SMALL {
        splits.par_iter().map(|split| serially(|| run(split))).collect::<Result<_>>()?
    } else {
        splits.iter().map(run).collect::<Result<_>>()?
    };
    let (_, first) = runs.first().ok_or(SplitError::NoSplits)?;
    let methods = first.iter().enumerate().map(|(method, &(name, _))| {
        let pairs = runs.iter().map(|(_, scores)| (scores[0].1, scores[method].1));
        Method {
            name,
            accuracy: Estimate::of(pairs.clone().map(|(_, own)| own.accuracy)),
            loss: Estimate::of(pairs.clone().map(|(_, own)| own.loss)),
            behind: Estimate::of(
                pairs.clone().map(|(learner, own)| learner.accuracy - own.accuracy),
            ),
            scores: pairs.map(|(_, own)| own).collect(),
        }
    });
    Ok(Evaluation { methods: methods.collect(), statuses: runs.iter().map(|run| run.0).collect() })
}

fn run_split(
    learner: &Learner,
    dataset: &Dataset,
    split: &Split,
) -> Result<(Status, Vec<(&'static str, Score)>)> {
    let part = |rows: &[usize]| {
        dataset.with_comparisons(rows.iter().map(|&row| dataset.comparisons[row]).collect())
    };
    let (train, test) = (part(&split.train), part(&split.test));
    let model = learner.fit(&train)?;
    let mut scores = vec![("representer", model.score(&test)?)];
    let score = |margins: Vec<f64>| Score::of(&margins, &test.comparisons, learner.loss);
    if dataset.items.has_features() {
        scores.push(("euclidean", score(euclidean_margins(learner, &train, &test)?)?));
    }
    if dataset.comparisons.iter().all(|given| given.relation.user().is_some()) {
        scores.push(("bradley-terry", score(bradley_terry_margins(&train, &test)?)?));
    }
    Ok((model.status(), scores))
}

fn euclidean_margins(learner: &Learner, train: &Dataset, test: &Dataset) -> Result<Vec<f64>> {
    let (items, counts) = (train.items.len(), train.counts());
    let compared: Vec<usize> = (0..items).filter(|&item| counts[item] > 0).collect();
    let features = Preparation::fit(&train.items, &compared, learner.scale)?.apply(&train.items)?;
    let set =
        ComparisonSet::from_checked(items, train.users.len(), train.comparisons.iter().copied())?;
    let rows: Vec<_> = test
        .comparisons
        .iter()
        .map(|given| crate::problem::Row::new(given.relation, items))
        .collect();
    Ok(Euclidean::fit(&features, &set).margins(&rows))
}

/// One score for each item, from all users together, under a normal prior of variance 5.
fn bradley_terry_margins(train: &Dataset, test: &Dataset) -> Result<Vec<f64>> {
    let weight: f64 = train.comparisons.iter().map(|given| given.weight).sum();
    let fitted = BradleyTerry::fit(train, 0.1 / weight)?;
    let margin = |relation| match relation {
        Relation::Preference { winner, loser, .. } => {
            fitted.scores()[winner] - fitted.scores()[loser]
        }
        _ => 0.0,
    };
    Ok(test.comparisons.iter().map(|given| margin(given.relation)).collect())
}
