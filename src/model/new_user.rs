//! A new user's ideal point from a few answers, with the metric fixed.
//!
//! With the items at `p`, a margin `‖p_l‖² − ‖p_w‖² − 2u·(p_l − p_w)` is linear in the user's
//! position `u`. So this is logistic regression, under a Gaussian prior from the fitted users.

use nalgebra::{DMatrix, DVector};

use super::check_dataset;
use super::placement::Placement;
use super::{Model, ModelError};
use crate::Result;
use crate::data::{Comparison, Dataset, Relation};
use crate::geometry::Spectrum;
use crate::linalg::{cholesky, gram, product, view};
use crate::problem::{Loss, ProblemError};

/// A preference in one direction.
#[derive(Clone, Copy)]
struct Answer {
    winner: usize,
    loser: usize,
    weight: f64,
}

impl Model {
    /// The same model, with an ideal point for each user who has a preference in `answers`.
    ///
    /// Each is the most probable point given the answers, taken as logistic whatever the model's
    /// loss, and a Gaussian prior with the fitted users' mean and covariance. A weight counts as
    /// that many answers. The new point takes the place of any that the id had. The metric, the mean
    /// ideal point and the certificate do not change.
    ///
    /// # Errors
    /// The model was fitted without preferences, an answer is not a preference, none has a positive
    /// weight, or an item cannot be placed.
    pub fn fit_user(&self, answers: &Dataset) -> Result<Self> {
        let mean = self.mean_user_position()?;
        check_dataset(answers)?;
        let mut by_user = vec![Vec::new(); answers.users.len()];
        for (comparison, &Comparison { relation, weight, tie }) in
            answers.comparisons.iter().enumerate()
        {
            let Relation::Preference { user, winner, loser } = relation else {
                return Err(ModelError::NotAPreference { comparison }.into());
            };
            let weight = if tie { weight / 2.0 } else { weight };
            let orders =
                [Answer { winner, loser, weight }, Answer { winner: loser, loser: winner, weight }];
            by_user[user]
                .extend(orders.into_iter().take(1 + usize::from(tie)).filter(|_| weight > 0.0));
        }
        if by_user.iter().all(Vec::is_empty) {
            return Err(ProblemError::NoComparisons.into());
        }
        let (placement, spread) = (self.place(&answers.items)?, self.prior_spread()?);

        let mut model = self.clone();
        let added = &mut model.contents.added_users;
        for (id, own) in answers.users.iter().zip(&by_user).filter(|(_, own)| !own.is_empty()) {
            let position = most_probable(&placement, own, &mean, &spread)?.as_slice().to_vec();
            match self.added_users().iter().position(|earlier| earlier == id) {
                Some(earlier) => added.positions[earlier] = position,
                None => {
                    added.ids.push(id.clone());
                    added.positions.push(position);
                }
            }
        }
        Ok(model)
    }

    /// `B` (k × k), where `B Bᵀ` is the prior's covariance.
    ///
    /// `K` users give `K − 1` degrees of freedom. The items' covariance gives one more, so that a
    /// newcomer can differ even from a single user.
    fn prior_spread(&self) -> Result<DMatrix<f64>> {
        let scatter = |mut rows: DMatrix<f64>| {
            rows.column_iter_mut().for_each(|mut axis| axis.add_scalar_mut(-axis.mean()));
            gram(view(&rows))
        };
        let (users, items) = (self.users().len() as f64, self.compared_items().len() as f64);
        let pooled =
            scatter(self.user_positions()) + scatter(self.compared_positions()?.clone()) / items;
        Ok(Spectrum::new(&(pooled / users))?.scaled_vectors(|value| value.max(0.0).sqrt()))
    }
}

/// `u = mean + B v`, where `v` minimises `Σ wᵢ ℓ(tᵢ + sᵢ·v) + ‖v‖²/2`, by damped Newton steps.
fn most_probable(
    placement: &Placement,
    answers: &[Answer],
    mean: &DVector<f64>,
    spread: &DMatrix<f64>,
) -> Result<DVector<f64>> {
    const STEPS: usize = 100;
    const HALVINGS: i32 = 60;
    /// A decrease this small, relative to the cost, is rounding.
    const SETTLED: f64 = 1e-14;
    let (rank, count, loss) = (mean.len(), answers.len(), Loss::Logistic);
    let weights = DVector::from_fn(count, |i, _| answers[i].weight);
    let from_mean = |item| placement.away_from(mean.as_slice(), item);
    let at_mean =
        DVector::from_fn(count, |i, _| from_mean(answers[i].loser) - from_mean(answers[i].winner));
    let pulls = DMatrix::from_fn(count, rank, |i, axis| {
        let Answer { winner, loser, .. } = answers[i];
        2.0 * (placement.embedding[(axis, winner)] - placement.embedding[(axis, loser)])
    });
    let slopes = product(view(&pulls), view(spread));
    let cost = |v: &DVector<f64>| {
        loss.mean((&at_mean + &slopes * v).as_slice(), weights.as_slice()) + v.norm_squared() / 2.0
    };

    let mut v = DVector::zeros(rank);
    for _ in 0..STEPS {
        let misses = (&at_mean + &slopes * &v).map(|margin| loss.slope(margin));
        let descent = slopes.tr_mul(&misses.component_mul(&weights)) - &v;
        let roots = misses.zip_map(&weights, |miss, weight| (weight * miss * (1.0 - miss)).sqrt());
        let curved = DMatrix::from_fn(count, rank, |i, axis| roots[i] * slopes[(i, axis)]);
        let step = cholesky(gram(view(&curved)) + DMatrix::identity(rank, rank))
            .and_then(|lower| {
                lower.tr_solve_lower_triangular(&lower.solve_lower_triangular(&descent)?)
            })
            .filter(|step| step.iter().all(|entry| entry.is_finite()))
            .ok_or(ProblemError::Overflow)?;
        let (now, promised) = (cost(&v), descent.dot(&step));
        let enough = |&length: &f64| cost(&(&v + length * &step)) <= now - length * promised / 4.0;
        match (0..HALVINGS).map(|halving| 0.5f64.powi(halving)).find(enough) {
            Some(length) if promised > SETTLED * now => v += length * step,
            _ => break,
        }
    }
    Ok(mean + spread * v)
}
