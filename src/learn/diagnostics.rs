//! How a model does on held-out comparisons: its score, its calibration, and which features matter.

use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::Result;
use crate::data::{Comparison, Dataset, Items};
use crate::linalg::serially;
use crate::model::{Model, Posed, Score, check_dataset};
use crate::problem::Loss;
use crate::solve::{Control, Solver};

/// A model's behaviour on comparisons that it was not fitted to.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostics {
    /// `None` if the given comparisons were new to the model. Otherwise the number of refits, each
    /// with the model's settings and without a fifth of the comparisons.
    pub refits: Option<usize>,
    /// Accuracy and loss on the held-out comparisons.
    pub score: Score,
    /// From the least confident predictions to the most. Empty unless the loss is logistic.
    pub calibration: Vec<CalibrationBin>,
    /// The most important first. Empty if the kernel reads no features.
    pub importances: Vec<Importance>,
}

/// Predictions of like confidence. A tie counts as half right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CalibrationBin {
    /// The mean probability given to the favoured side.
    pub predicted: f64,
    /// The share in which that side won.
    pub observed: f64,
    /// The total weight of the comparisons.
    pub weight: f64,
}

/// What is lost when a feature's values are shuffled among the items.
#[derive(Debug, Clone, PartialEq)]
pub struct Importance {
    /// The column; past 64 columns, a run of adjacent ones, as `first … last`.
    pub name: String,
    /// The rise in held-out loss, as a mean over shuffles.
    pub increase: f64,
}

/// A model, and comparisons that it has not seen.
struct Case {
    model: Model,
    test: Dataset,
}

impl Diagnostics {
    /// Measures `model` on `dataset`, or by refits if that is the data that it was fitted to.
    ///
    /// `None` if there are too few comparisons to hold any out, or `control` stops the work.
    ///
    /// # Errors
    /// The data does not suit the model, or a refit fails.
    pub fn new(model: &Model, dataset: &Dataset, control: &Control) -> Result<Option<Self>> {
        check_dataset(dataset)?;
        let mut comparisons = dataset.comparisons.clone();
        comparisons.retain(|comparison| comparison.weight > 0.0);
        comparisons.shuffle(&mut ChaCha8Rng::seed_from_u64(control.seed));
        let fitted = model.was_fitted_to(dataset);
        let cases = if fitted {
            refits(model, dataset, &comparisons, control)?
        } else {
            vec![Case { model: model.clone(), test: dataset.with_comparisons(comparisons) }]
        };
        if cases.is_empty() {
            return Ok(None);
        }
        let loss = model.settings().loss;
        let held_out: Vec<_> =
            cases.iter().flat_map(|case| &case.test.comparisons).copied().collect();
        let margins: Result<Vec<_>> =
            cases.iter().map(|case| case.model.margins(&case.test)).collect();
        let margins = margins?.concat();
        let score = Score::of(&margins, &held_out, loss)?;
        let calibration =
            if loss == Loss::Logistic { calibration(&margins, &held_out) } else { Vec::new() };
        let importances = importances(&cases, &held_out, score.loss, control)?;
        let refits = fitted.then_some(cases.len());
        let finished = control.reason_to_stop().is_none();
        Ok(finished.then_some(Self { refits, score, calibration, importances }))
    }
}

/// Five folds of `shuffled`, or only the first where that is plenty.
fn refits(
    model: &Model,
    dataset: &Dataset,
    shuffled: &[Comparison],
    control: &Control,
) -> Result<Vec<Case>> {
    const FOLDS: usize = 5;
    const PLENTY: usize = 10_000;
    let count = shuffled.len();
    let folds = match count {
        ..FOLDS => 0,
        FOLDS..PLENTY => FOLDS,
        _ => 1,
    };
    // With ids, an item keeps its identity when its features are shuffled.
    let items = &dataset.items;
    let ids = (0..items.len()).map(|item| items.id(item).into_owned()).collect();
    let named =
        Dataset { items: items.clone().with_ids(ids)?, ..dataset.with_comparisons(Vec::new()) };
    let control = Control { observer: None, ..control.clone() };
    let mut cases = Vec::new();
    for fold in 0..folds {
        let held = fold * count / FOLDS..(fold + 1) * count / FOLDS;
        let train =
            named.with_comparisons([&shuffled[..held.start], &shuffled[held.end..]].concat());
        let model = Posed::new(&train, model.settings())?.solve(Solver::Auto, &control)?;
        let mut test = shuffled[held].to_vec();
        test.retain(|given| given.relation.user().is_none() || !model.users().is_empty());
        cases.push(Case { model, test: named.with_comparisons(test) });
    }
    Ok(cases)
}

/// Up to ten bins with equally many comparisons.
fn calibration(margins: &[f64], comparisons: &[Comparison]) -> Vec<CalibrationBin> {
    const MOST_BINS: usize = 10;
    const FEWEST_IN_A_BIN: usize = 20;
    let mut rows: Vec<_> = margins.iter().copied().zip(comparisons).collect();
    rows.sort_by(|left, right| left.0.abs().total_cmp(&right.0.abs()));
    let bins = (rows.len() / FEWEST_IN_A_BIN).clamp(1, MOST_BINS);
    let bin = |index: usize| {
        let (mut predicted, mut observed, mut weight) = (0.0, 0.0, 0.0);
        for &(margin, given) in &rows[index * rows.len() / bins..(index + 1) * rows.len() / bins] {
            let right = if given.tie || margin == 0.0 { 0.5 } else { f64::from(margin > 0.0) };
            predicted += given.weight * Loss::Logistic.slope(-margin.abs());
            observed += given.weight * right;
            weight += given.weight;
        }
        CalibrationBin { predicted: predicted / weight, observed: observed / weight, weight }
    };
    (0..bins).map(bin).collect()
}

fn importances(
    cases: &[Case],
    held_out: &[Comparison],
    unshuffled: f64,
    control: &Control,
) -> Result<Vec<Importance>> {
    const MOST_RUNS: usize = 64;
    let (model, given) = (&cases[0].model, &cases[0].test.items);
    let items = if given.has_features() { given.clone() } else { model.with_features(given)? };
    let read = model.preparation().column_names();
    let columns = items.columns();
    let count = if model.settings().kernel.uses_features() { columns.len() } else { 0 };
    // Few items make a shuffle cheap, and its effect noisy.
    let shuffles = (1000 / items.len().max(1)).clamp(1, 10);
    let measure = |run: Range<usize>| {
        let mut total = 0.0;
        for shuffle in (0..shuffles).take_while(|_| control.reason_to_stop().is_none()) {
            let mut random = ChaCha8Rng::seed_from_u64(control.seed);
            random.set_stream(1 + shuffle as u64);
            let shuffled = shuffled_in(&items, run.clone(), &mut random)?;
            let mut margins = Vec::new();
            for Case { model, test } in cases {
                margins
                    .extend(model.margins(&Dataset { items: shuffled.clone(), ..test.clone() })?);
            }
            total += Score::of(&margins, held_out, model.settings().loss)?.loss - unshuffled;
        }
        let (first, last) = (&columns[run.start].name, &columns[run.end - 1].name);
        let name = if run.len() == 1 { first.clone() } else { format!("{first} … {last}") };
        Ok(Importance { name, increase: total / shuffles as f64 })
    };
    let length = count.div_ceil(MOST_RUNS).max(1);
    let mut runs: Vec<_> =
        (0..count).step_by(length).map(|at| at..count.min(at + length)).collect();
    if count > read.len() {
        runs.retain(|run| columns[run.clone()].iter().any(|column| read.contains(&&*column.name)));
    }
    let mut importances: Vec<Importance> =
        runs.into_par_iter().map(|run| serially(|| measure(run))).collect::<Result<_>>()?;
    importances.sort_by(|left, right| right.increase.total_cmp(&left.increase));
    Ok(importances)
}

/// The items, with the columns of `run` permuted together.
fn shuffled_in(items: &Items, run: Range<usize>, random: &mut ChaCha8Rng) -> Result<Items> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.shuffle(random);
    let mut columns = items.columns().to_vec();
    for column in &mut columns[run] {
        *column = column.select(&order);
    }
    Ok(Items::new(items.ids().map(<[String]>::to_vec), columns)?)
}
