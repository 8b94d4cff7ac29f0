//! Margins, probabilities and scores of comparisons.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::check_dataset;
use super::{Model, ModelError};
use crate::Result;
use crate::data::{Comparison, Dataset, Relation};
use crate::linalg::{column, for_each_chunk, vectorised};
use crate::problem::{Loss, ProblemError};

/// How well a model agrees with comparisons.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The weighted share that it gets right. A predicted tie counts one half, and comparisons that
    /// are ties are left out. NaN if all of them are.
    pub accuracy: f64,
    /// The weighted mean loss, without penalties. A tie counts as both orders at half weight.
    pub loss: f64,
    /// The number of comparisons of positive weight.
    pub comparisons: usize,
}

impl Score {
    /// Scores any predictor's margins, one for each comparison.
    ///
    /// # Errors
    /// The lengths differ, or no weight is positive.
    pub fn of(margins: &[f64], comparisons: &[Comparison], loss: Loss) -> Result<Self> {
        ProblemError::check_size("margins", comparisons.len(), margins.len())?;
        let (mut right, mut decided, mut cost, mut total, mut count) = (0.0, 0.0, 0.0, 0.0, 0);
        let counted = margins.iter().zip(comparisons).filter(|(_, given)| given.weight > 0.0);
        for (&margin, &Comparison { weight, tie, .. }) in counted {
            if tie {
                cost += weight * (loss.value(margin) + loss.value(-margin)) / 2.0;
            } else {
                cost += weight * loss.value(margin);
                right += weight * credit(margin);
                decided += weight;
            }
            total += weight;
            count += 1;
        }
        if count == 0 {
            return Err(ProblemError::NoComparisons.into());
        }
        if !total.is_finite() {
            return Err(ProblemError::Overflow.into());
        }
        Ok(Self { accuracy: right / decided, loss: cost / total, comparisons: count })
    }
}

/// What a margin adds to the accuracy: a predicted tie counts one half.
pub(crate) fn credit(margin: f64) -> f64 {
    if margin == 0.0 { 0.5 } else { f64::from(margin > 0.0) }
}

/// `far − near`, or exactly zero where the two squared distances differ only by rounding.
#[inline(always)]
pub(crate) fn margin_between(far: f64, near: f64) -> f64 {
    const ROUNDING: f64 = 1e-13;
    if (far - near).abs() <= ROUNDING * (far + near) { 0.0 } else { far - near }
}

/// The far pair and the near pair of a comparison among items alone.
#[inline(always)]
fn item_pairs(relation: Relation) -> [[usize; 2]; 2] {
    match relation {
        Relation::Triplet { anchor, near, far } => [[anchor, far], [anchor, near]],
        Relation::Quadruplet { near, far } => [far, near],
        Relation::Preference { winner, loser, .. } => [[loser, loser], [winner, winner]],
    }
}

impl Model {
    /// Each comparison's margin: the squared distance of its far side less that of its near side.
    /// It is positive when the model agrees.
    ///
    /// Users are matched by id, and one whom the model does not know gets the mean ideal point.
    ///
    /// # Errors
    /// A comparison is malformed, an item cannot be placed, or a model without an ideal point is
    /// asked about a preference.
    pub fn margins(&self, dataset: &Dataset) -> Result<Vec<f64>> {
        check_dataset(dataset)?;
        let relations = || dataset.comparisons.iter().map(|comparison| comparison.relation);
        let users = if relations().any(|relation| relation.user().is_some()) {
            self.positions_of_users(&dataset.users)?
        } else {
            DMatrix::zeros(0, 0)
        };
        let placement = self.place(&dataset.items)?;
        let mut hidden_terms = Vec::new();
        if relations().any(|relation| relation.user().is_none())
            && let Some(hidden) = self.hidden(&placement)?
        {
            hidden_terms = hidden.terms(&relations().flat_map(item_pairs).collect::<Vec<_>>())?;
        }

        let mut margins = vec![0.0; dataset.comparisons.len()];
        for_each_chunk(&mut margins, 1, 8 * (8 + placement.embedding.nrows()), |first, margins| {
            vectorised(
                #[inline(always)]
                || {
                    for (index, margin) in (first..).zip(margins.iter_mut()) {
                        *margin = match dataset.comparisons[index].relation {
                            Relation::Preference { user, winner, loser } => margin_between(
                                placement.away_from(column(&users, user), loser),
                                placement.away_from(column(&users, user), winner),
                            ),
                            relation => {
                                let [far, near] = item_pairs(relation);
                                let hidden =
                                    |side| hidden_terms.get(2 * index + side).unwrap_or(&0.0);
                                margin_between(
                                    placement.between(far) + hidden(0),
                                    placement.between(near) + hidden(1),
                                )
                            }
                        };
                    }
                },
            );
        });
        Ok(margins)
    }

    /// The probability of each comparison as it is stated, `1 / (1 + e^−margin)`.
    ///
    /// # Errors
    /// The loss is not logistic, or as for [`margins`](Self::margins).
    pub fn probabilities(&self, dataset: &Dataset) -> Result<Vec<f64>> {
        let loss = self.settings().loss;
        if loss != Loss::Logistic {
            return Err(ModelError::NoProbabilities { loss }.into());
        }
        Ok(self.margins(dataset)?.into_iter().map(|margin| loss.slope(-margin)).collect())
    }

    /// Accuracy and mean loss on the comparisons.
    ///
    /// # Errors
    /// No weight is positive, or as for [`margins`](Self::margins).
    pub fn score(&self, dataset: &Dataset) -> Result<Score> {
        Score::of(&self.margins(dataset)?, &dataset.comparisons, self.settings().loss)
    }
}
