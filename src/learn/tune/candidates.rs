//! Which kernels and shapes of penalty are tried, and in what order.

use super::bench::{MANY_ITEMS, total_variance};
use super::search::{Found, Search, Shape, rounded};
use crate::Result;
use crate::kernel::{Kernel, Points};
use crate::learn::{KernelChoice, Learner};

/// A narrow kernel comes first. It is near one free score for each item, which is never far wrong,
/// so features get more say only on evidence.
pub(super) const FIRST_RUNG: i32 = 2;
const RUNGS: std::ops::RangeInclusive<i32> = -5..=6;
/// The weights of the per-item term that are tried beside a Gaussian kernel.
const OWN_WEIGHTS: [f64; 2] = [0.05, 0.3];
/// A challenger wins by this many standard errors of the paired difference in loss.
const LEAD: f64 = 0.6;

/// `γ/λ` to start from. Many users share a metric, and can afford more of it.
pub(super) fn first_ratio(users: usize) -> f64 {
    100.0 / users.max(1) as f64
}

/// The kernels among which to choose, on a ladder from wide to narrow.
pub(super) struct Family {
    choice: KernelChoice,
    /// The features' total variance.
    pub variance: f64,
}

impl Family {
    pub fn new(learner: &Learner, points: &Points) -> Self {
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
    pub fn kernel(&self, rung: i32) -> Kernel {
        let length_scale = rounded((self.variance / 2f64.powi(rung + 1)).sqrt());
        match &self.choice {
            KernelChoice::Auto => Kernel::Gaussian { length_scale },
            KernelChoice::AnyLengthScale(kernel) => kernel.with_length_scale(length_scale),
            KernelChoice::Fixed(kernel) => kernel.clone(),
        }
    }
}

/// The search, and the best that it has found.
struct Contest<'a, 'b> {
    search: &'a mut Search<'b>,
    best: Found,
}

impl Contest<'_, '_> {
    /// Walks each shape's path, and returns the lowest point. A clear winner becomes the best.
    fn challenge(
        &mut self,
        kernel: &Kernel,
        shapes: &[Shape],
        strength: f64,
    ) -> Result<Option<Found>> {
        if self.search.learner.control.reason_to_stop().is_some() || shapes.is_empty() {
            return Ok(None);
        }
        let found = self.search.walk(kernel, shapes, strength, self.best.outcome.mean.loss)?;
        let lowest =
            found.into_iter().min_by(|a, b| a.outcome.mean.loss.total_cmp(&b.outcome.mean.loss));
        if let Some(lowest) = &lowest
            && lowest.outcome.beats(&self.best.outcome, LEAD, self.search.folds)
        {
            self.best = lowest.clone();
        }
        Ok(lowest)
    }

    /// Climbs the ladder of widths from the first rung, either way, while the loss falls.
    fn vary_width(&mut self, family: &Family) -> Result<()> {
        let start = self.best.clone();
        for step in [-1, 1] {
            let (mut rung, mut last) = (FIRST_RUNG + step, start.clone());
            while RUNGS.contains(&rung)
                && let Some(found) =
                    self.challenge(&family.kernel(rung), &[start.shape], last.strength)?
                && found.outcome.mean.loss < last.outcome.mean.loss
            {
                (rung, last) = (rung + step, found);
            }
            if last.trial != start.trial {
                break;
            }
        }
        Ok(())
    }
}

/// Varies one thing at a time from the best so far: the width, a per-item term, the ratio or the
/// base, and last the linear kernel.
pub(super) fn explore(
    search: &mut Search,
    family: &Family,
    learns_base: bool,
    strength: f64,
) -> Result<Found> {
    let (learner, users, items) =
        (search.learner, search.folds[0].training.users(), search.points.len());
    let first = Shape { ratio: first_ratio(users), base: 0.0 };
    let best =
        search.walk(&family.kernel(FIRST_RUNG), &[first], strength, f64::INFINITY)?.remove(0);
    let mut contest = Contest { search, best };
    if !matches!(family.choice, KernelChoice::Fixed(_)) {
        contest.vary_width(family)?;
    }
    let auto = matches!(family.choice, KernelChoice::Auto);
    if auto && items <= MANY_ITEMS {
        let Found { kernel, strength, .. } = contest.best.clone();
        for weight in OWN_WEIGHTS {
            let sum = Kernel::Sum(vec![kernel.clone(), Kernel::Identity.scaled(weight)]);
            contest.challenge(&sum, &[first], strength)?;
        }
    }
    let mut shapes = Vec::new();
    if users > 0 && learner.trace.is_none() && learner.ideal.is_none() {
        shapes.extend([0.01, 100.0].map(|factor| Shape { ratio: factor * first.ratio, ..first }));
    }
    if learns_base {
        shapes.extend([0.5, 1.0].map(|base| Shape { base, ..first }));
    }
    let Found { kernel, strength: reached, .. } = contest.best.clone();
    contest.challenge(&kernel, &shapes, reached)?;
    if auto {
        shapes.insert(0, first);
        contest.challenge(&Kernel::Linear, &shapes, strength.min(4.0 * contest.best.strength))?;
    }
    Ok(contest.best)
}
