//! Choosing, by cross-validation, the settings that a [`Learner`] leaves unset.
//!
//! Candidates come in a fixed order, each with its own path of penalties. A later one must beat
//! the best so far by a share of the standard error, which keeps little data from chasing noise.

mod bench;
mod folds;
mod outcome;
mod search;

use std::time::Instant;

pub(super) use self::bench::total_variance;
use self::outcome::Outcome;
use self::search::{Found, Search, Shape, first_strength, penalty, rounded};
use super::euclidean::Euclidean;
use super::{KernelChoice, Learner};
use crate::Result;
use crate::data::{Dataset, Preparation};
use crate::kernel::{Kernel, Points};
use crate::model::{Compacted, HeldOut, ModelError, Settings, Tuning, points_of};
use crate::problem::Penalty;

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
    let first = family.kernel(0);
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
            settings(first, penalty(learner, has_users, strength, FIRST_RATIO, variance)),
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
    let mut best = explore(&mut search, &family, has_users, learns_base, strength)?;

    let linear_allowed =
        matches!(learner.kernel, KernelChoice::Auto | KernelChoice::Fixed(Kernel::Linear));
    if let Some(plain) = plain.as_ref().filter(|_| learns_base && linear_allowed) {
        let base = rounded(Euclidean::fit(points.features(), &data.comparisons).base());
        // No eigenvalue of H reaches this, so A = 0: a multiplier is about 1, and ‖p‖² ≤ 4 max ‖x − mean‖².
        let trace = rounded(16.0 * family.variance * points.len() as f64);
        let trial = search.record(&Kernel::Linear, Penalty { trace, base, ..given }, plain);
        if base > 0.0 && !best.outcome.beats(plain, 1.0, &folds) {
            best = Found { kernel: Kernel::Linear, trial, ..best };
        }
    }
    let euclidean: Option<HeldOut> = plain.map(|plain| plain.mean);
    let penalty = search.trials[best.trial].penalty;
    let tuning =
        Tuning { trials: search.trials, chosen: best.trial, folds: folds.len(), euclidean };
    Ok((settings(best.kernel, penalty), Some(tuning)))
}

const FIRST_RATIO: f64 = 100.0;

/// The kernels among which to choose, on a ladder from wide to narrow.
struct Family {
    choice: KernelChoice,
    variance: f64,
}

impl Family {
    fn new(learner: &Learner, points: &Points) -> Self {
        let choice = match &learner.kernel {
            KernelChoice::Auto if points.dimension() == 0 => KernelChoice::Fixed(Kernel::Identity),
            KernelChoice::AnyLengthScale(kernel) if kernel.length_scale().is_none() => {
                KernelChoice::Fixed(kernel.clone())
            }
            other => other.clone(),
        };
        Self { choice, variance: total_variance(points.features()) }
    }

    /// On rung `n`, a Gaussian kernel is `exp(−2ⁿ ‖x − y‖² / variance)`.
    fn kernel(&self, rung: i32) -> Kernel {
        let length_scale = rounded((self.variance / 2f64.powi(rung + 1)).sqrt());
        match &self.choice {
            KernelChoice::Auto => Kernel::Gaussian { length_scale },
            KernelChoice::AnyLengthScale(kernel) => kernel.with_length_scale(length_scale),
            KernelChoice::Fixed(kernel) => kernel.clone(),
        }
    }
}

/// Varies one thing at a time from the best so far.
fn explore(
    search: &mut Search,
    family: &Family,
    has_users: bool,
    learns_base: bool,
    strength: f64,
) -> Result<Found> {
    let (learner, folds) = (search.learner, search.folds);
    let auto = matches!(family.choice, KernelChoice::Auto);
    let own_term = auto && search.points.len() <= bench::MANY_ITEMS;
    let with_own = |kernel: Kernel, weight: f64| match own_term && weight > 0.0 {
        true => Kernel::Sum(vec![kernel, Kernel::Identity.scaled(weight)]),
        false => kernel,
    };
    let (mut rung, mut weight) = (0_i32, 0.0);
    let shape = Shape { ratio: FIRST_RATIO, base: 0.0 };
    let mut best =
        search.walk(&with_own(family.kernel(rung), weight), &[shape], strength)?.remove(0);
    let mut challenge = |best: &mut Found, kernel: Kernel, shapes: &[Shape]| -> Result<bool> {
        if learner.control.reason_to_stop().is_some() || shapes.is_empty() {
            return Ok(false);
        }
        let before = best.trial;
        for found in search.walk(&kernel, shapes, best.strength)? {
            if found.outcome.beats(&best.outcome, 0.5, folds) {
                *best = found;
            }
        }
        Ok(best.trial != before)
    };

    if !matches!(family.choice, KernelChoice::Fixed(_)) {
        let (start, shape) = (rung, best.shape);
        for step in [-1, 1] {
            while rung.abs() < 6
                && challenge(&mut best, with_own(family.kernel(rung + step), weight), &[shape])?
            {
                rung += step;
            }
            if rung != start {
                break;
            }
        }
    }
    if own_term {
        for other in [0.03, 0.3] {
            if challenge(&mut best, with_own(family.kernel(rung), other), &[shape])? {
                weight = other;
            }
        }
    }
    let _ = weight;
    let mut shapes = Vec::new();
    if has_users && learner.trace.is_none() && learner.ideal.is_none() {
        shapes.extend([1.0, 1e4].map(|ratio| Shape { ratio, ..shape }));
    }
    if learns_base {
        shapes.extend([0.5, 1.0].map(|base| Shape { base, ..shape }));
    }
    let kernel = best.kernel.clone();
    challenge(&mut best, kernel, &shapes)?;
    if auto {
        let shapes =
            if learns_base { vec![shape, Shape { base: 1.0, ..shape }] } else { vec![best.shape] };
        challenge(&mut best, Kernel::Linear, &shapes)?;
    }
    Ok(best)
}
