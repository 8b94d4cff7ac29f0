//! Choosing, by cross-validation, the settings that a [`Learner`] leaves unset.
//!
//! Candidates come in a fixed order, each with its own path of penalties. A later one must beat
//! the best so far by a share of the standard error, which keeps little data from chasing noise.

mod bench;
mod candidates;
mod folds;
mod outcome;
mod search;

use std::time::Instant;

pub(super) use self::bench::total_variance;
use self::candidates::{FIRST_RUNG, Family, explore, first_ratio};
use self::outcome::Outcome;
use self::search::{Found, Search, first_strength, penalty, rounded};
use super::euclidean::Euclidean;
use super::{KernelChoice, Learner};
use crate::Result;
use crate::data::{Dataset, Preparation};
use crate::kernel::Kernel;
use crate::model::{Compacted, HeldOut, ModelError, Settings, Tuning, points_of};
use crate::problem::Penalty;

/// Plain distance stands unless a learned metric beats it by this many standard errors.
const LEAD_OVER_PLAIN: f64 = 1.0;

/// The learner's settings with the unset ones chosen, and the trials if any ran.
///
/// No trial runs if the comparisons are too few to split, or if the given penalties admit no
/// certificate. What is unset then gets the first value that the search would have tried.
///
/// # Errors
/// The data or a setting is unusable.
pub(super) fn choose(learner: &Learner, dataset: &Dataset) -> Result<(Settings, Option<Tuning>)> {
    let Learner { scale, basis, loss, trace, frobenius, ideal, base, .. } = *learner;
    let settings = |kernel, penalty| Settings { kernel, scale, basis, loss, penalty };
    let has_users = dataset
        .comparisons
        .iter()
        .any(|given| given.weight > 0.0 && given.relation.user().is_some());
    let given = penalty(learner, has_users, 1.0, 1.0, 1.0);
    given.check(usize::from(has_users))?;
    learner.control.start()?;
    if let (KernelChoice::Fixed(kernel), Some(_), true) =
        (&learner.kernel, trace, ideal.is_some() || !has_users)
    {
        return Ok((settings(kernel.clone(), given), None));
    }

    let data = Compacted::new(dataset)?;
    let points = points_of(
        &dataset.items,
        &data.items,
        &Preparation::fit(&dataset.items, &data.items, scale)?,
    )?;
    let family = Family::new(learner, &points);
    let first = family.kernel(FIRST_RUNG);
    if !dataset.items.has_features() && first.uses_features() {
        return Err(ModelError::NoFeatures { kernel: first.to_string() }.into());
    }
    let strength = first_strength(data.comparisons.rows().len());
    let certifiable = given.trace + frobenius > 0.0 && (given.ideal > 0.0 || !has_users);
    let folds = if certifiable {
        folds::deal(dataset, &data, learner.folds, learner.control.seed)
    } else {
        Vec::new()
    };
    if folds.is_empty() {
        let variance = if first == Kernel::Linear { family.variance } else { 1.0 };
        return Ok((
            settings(
                first,
                penalty(learner, has_users, strength, first_ratio(data.users.len()), variance),
            ),
            None,
        ));
    }

    // Half of any time limit is kept for the final fit.
    let mut hurried = learner.clone();
    let now = Instant::now();
    hurried.control.deadline =
        learner.control.deadline.map(|end| now + end.saturating_duration_since(now) / 2);
    let mut search =
        Search { learner: &hurried, points: &points, folds: &folds, trials: Vec::new() };
    let plain = dataset.items.has_features().then(|| {
        let margins = |fold: &folds::Fold| {
            Euclidean::fit(points.features(), &fold.training).margins(fold.held_out.rows())
        };
        Outcome::new(&folds, &folds.iter().map(margins).collect::<Vec<_>>(), loss)
    });
    let learns_base = !has_users && trace.is_none() && base.is_none();
    let mut best = explore(&mut search, &family, learns_base, strength)?;

    let linear_allowed =
        matches!(learner.kernel, KernelChoice::Auto | KernelChoice::Fixed(Kernel::Linear));
    if let Some(plain) = plain.as_ref().filter(|_| learns_base && linear_allowed) {
        let base = rounded(Euclidean::fit(points.features(), &data.comparisons).base());
        // No eigenvalue of H reaches this, so A = 0: a multiplier is about 1, and ‖p‖² ≤ 4 max ‖x − mean‖².
        let trace = rounded(16.0 * family.variance * points.len() as f64);
        let trial = search.record(&Kernel::Linear, Penalty { trace, base, ..given }, plain);
        if base > 0.0 && !best.outcome.beats(plain, LEAD_OVER_PLAIN, &folds) {
            best = Found { kernel: Kernel::Linear, trial, ..best };
        }
    }
    let euclidean: Option<HeldOut> = plain.map(|plain| plain.mean);
    let penalty = search.trials[best.trial].penalty;
    let tuning =
        Tuning { trials: search.trials, chosen: best.trial, folds: folds.len(), euclidean };
    Ok((settings(best.kernel, penalty), Some(tuning)))
}
