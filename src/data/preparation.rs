//! Raw columns to a matrix of numbers: filling, standardising, and a dummy for each category.

use std::collections::BTreeSet;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::text::{listed, near_twins};
use super::{Column, DataError, Items, Values, limits};
use crate::linalg;

/// How numeric features are scaled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// To mean 0 and population standard deviation 1 over the compared items.
    #[default]
    Standard,
    /// Not at all.
    None,
}

/// The statistics of the compared items, with which any item is turned into numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Preparation {
    scale: Scale,
    columns: Vec<Prepared>,
}

/// One column of the prepared matrix: `(x − shift) / scale`.
#[derive(Debug, Clone, PartialEq)]
pub struct Feature {
    /// The header, or `header=category`.
    pub name: String,
    /// The index of its source among [`Preparation::column_names`].
    pub column: usize,
    /// For a dummy, the category at which `x` is 1. Elsewhere it is 0.
    pub category: Option<String>,
    /// What stands for a missing `x`.
    pub fill: f64,
    /// What is subtracted.
    pub shift: f64,
    /// The divisor. It is infinite for a constant that standardising sets to zero.
    pub scale: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Prepared {
    name: String,
    /// How many compared items have no value.
    missing: usize,
    rule: Rule,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Rule {
    Numeric {
        mean: f64,
        deviation: f64,
    },
    /// The categories of the compared items, sorted.
    Categorical(Vec<String>),
}

impl Preparation {
    /// Takes the statistics of the `compared` items, which are distinct.
    ///
    /// A missing number becomes the mean. A missing or unseen category has all its dummies zero.
    ///
    /// # Errors
    /// If an index is out of range, or the dummies pass a [limit](limits).
    pub fn fit(items: &Items, compared: &[usize], scale: Scale) -> Result<Self, DataError> {
        if let Some(&index) = compared.iter().find(|&&item| item >= items.len()) {
            return Err(DataError::NoSuchItem { index, count: items.len() });
        }
        let columns = items.columns().iter().map(|column| Prepared::fit(column, compared));
        let preparation = Self { scale, columns: columns.collect() };
        limits::check_table(compared.len(), preparation.width())?;
        Ok(preparation)
    }

    /// The prepared features, a row for each item. Columns are matched by header.
    ///
    /// # Errors
    /// If a column is absent or of the other kind, or the matrix would pass a [limit](limits).
    pub fn apply(&self, items: &Items) -> Result<DMatrix<f64>, DataError> {
        let (count, width) = (items.len(), self.width());
        limits::check_table(count, width)?;
        let mut entries = Vec::with_capacity(count * width);
        for (prepared, column) in self.columns.iter().zip(self.sources(items)?) {
            match (&prepared.rule, &column.values) {
                (&Rule::Numeric { mean, deviation }, Values::Numeric(values)) => {
                    let (shift, scale) = self.shift_and_scale(mean, deviation);
                    let filled = values.iter().map(|&x| if x.is_nan() { mean } else { x });
                    entries.extend(filled.map(|x| (x - shift) / scale));
                }
                (Rule::Categorical(categories), Values::Categorical(values)) => {
                    let start = entries.len();
                    entries.resize(start + count * categories.len(), 0.0);
                    for (item, value) in values.iter().enumerate() {
                        if let Some(Ok(j)) = value.as_ref().map(|v| categories.binary_search(v)) {
                            entries[start + j * count + item] = 1.0;
                        }
                    }
                }
                (rule, _) => {
                    let numeric = matches!(rule, Rule::Numeric { .. });
                    let expected = if numeric { "numbers" } else { "categories" };
                    return Err(DataError::KindChanged { name: prepared.name.clone(), expected });
                }
            }
        }
        Ok(DMatrix::from_vec(count, width, entries))
    }

    /// For each item, whether a feature of it is missing and gets filled in.
    pub fn filled(&self, items: &Items) -> Vec<bool> {
        let mut filled = vec![false; items.len()];
        for column in self.sources(items).unwrap_or_default() {
            for (item, filled) in filled.iter_mut().enumerate() {
                *filled |= column.values.is_missing(item);
            }
        }
        filled
    }

    /// How numeric features are scaled.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The number of prepared features.
    pub fn width(&self) -> usize {
        let width = |column: &Prepared| match &column.rule {
            Rule::Numeric { .. } => 1,
            Rule::Categorical(categories) => categories.len(),
        };
        self.columns.iter().map(width).sum()
    }

    /// The headers of the raw columns.
    pub fn column_names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// What each column of the prepared matrix is.
    pub fn features(&self) -> Vec<Feature> {
        let mut features = Vec::new();
        for (column, Prepared { name, rule, .. }) in self.columns.iter().enumerate() {
            match rule {
                &Rule::Numeric { mean: fill, deviation } => {
                    let (shift, scale) = self.shift_and_scale(fill, deviation);
                    let name = name.clone();
                    features.push(Feature { name, column, category: None, fill, shift, scale });
                }
                Rule::Categorical(categories) => {
                    features.extend(categories.iter().map(|category| Feature {
                        name: format!("{name}={category}"),
                        column,
                        category: Some(category.clone()),
                        fill: 0.0,
                        shift: 0.0,
                        scale: 1.0,
                    }));
                }
            }
        }
        features
    }

    /// The name of each column of the prepared matrix.
    pub fn feature_names(&self) -> Vec<String> {
        self.features().into_iter().map(|feature| feature.name).collect()
    }

    /// How the features were read, as lines that are safe to print.
    pub fn summary(&self) -> Vec<String> {
        let [mut numeric, mut categorical, mut filled, mut empty, mut constant, mut twins] =
            [const { Vec::new() }; 6];
        for Prepared { name, missing, rule } in &self.columns {
            match rule {
                Rule::Numeric { deviation: 0.0, .. } => constant.push(name.clone()),
                Rule::Numeric { .. } => numeric.push(name.clone()),
                Rule::Categorical(all) => {
                    categorical.push(format!("{name} ({})", all.len()));
                    twins.extend(near_twins(all.iter().map(String::as_str)));
                }
            }
            if *missing > 0 {
                let is_numeric = matches!(rule, Rule::Numeric { .. });
                let list = if is_numeric { &mut filled } else { &mut empty };
                list.push(format!("{name} ({missing})"));
            }
        }
        let (numbers, constants) = match self.scale {
            Scale::Standard => ("numeric, standardised", "constant, so left out"),
            Scale::None => ("numeric, as given", "constant"),
        };
        [
            (numbers, numeric),
            ("categorical, a 0/1 feature for each category", categorical),
            ("spelled nearly alike, but kept as different categories", twins),
            (constants, constant),
            ("missing values filled in with the mean", filled),
            ("missing values put in no category", empty),
        ]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(how, names)| format!("{how}: {}", listed(&names)))
        .collect()
    }

    fn sources<'a>(&self, items: &'a Items) -> Result<Vec<&'a Column>, DataError> {
        if self.columns.is_empty() { Ok(Vec::new()) } else { items.matching(&self.column_names()) }
    }

    fn shift_and_scale(&self, mean: f64, deviation: f64) -> (f64, f64) {
        match self.scale {
            Scale::Standard if deviation > 0.0 => (mean, deviation),
            Scale::Standard => (mean, f64::INFINITY),
            Scale::None => (0.0, 1.0),
        }
    }
}

impl Prepared {
    fn fit(column: &Column, compared: &[usize]) -> Self {
        let (present, rule) = match &column.values {
            Values::Numeric(values) => {
                let mut present: Vec<_> = compared.iter().map(|&item| values[item]).collect();
                present.retain(|value| !value.is_nan());
                (present.len(), moments(present, compared.len()))
            }
            Values::Categorical(values) => {
                let present = || compared.iter().filter_map(|&item| values[item].as_ref());
                let categories: BTreeSet<_> = present().collect();
                (present().count(), Rule::Categorical(categories.into_iter().cloned().collect()))
            }
        };
        Self { name: column.name.clone(), missing: compared.len() - present, rule }
    }
}

/// The mean of `values`, and their deviation once they are filled up to `count` with that mean.
fn moments(mut values: Vec<f64>, count: usize) -> Rule {
    /// Values this close, relative to their size, differ only by rounding.
    const ROUNDING: f64 = 4.0 * f64::EPSILON;
    let first = values.first().copied().unwrap_or(0.0);
    let reach =
        values.iter().map(|x| (x - first).abs()).fold(0.0, |a, b| if b > a { b } else { a });
    if reach <= ROUNDING * first.abs() {
        return Rule::Numeric { mean: first, deviation: 0.0 };
    }
    // In units of `reach` from the first value, a large origin cancels and no square underflows.
    values.iter_mut().for_each(|x| *x = (*x - first) / reach);
    let mean = linalg::sum(&values) / values.len() as f64;
    values.iter_mut().for_each(|x| *x = (*x - mean) * (*x - mean));
    let deviation = (linalg::sum(&values) / count as f64).sqrt();
    Rule::Numeric { mean: first + reach * mean, deviation: reach * deviation }
}
