//! The search: a path of penalties for each candidate, and a rule for changing one's mind.

use super::bench::{Bench, Walker};
use super::folds::Fold;
use super::outcome::Outcome;
use crate::Result;
use crate::kernel::{Kernel, Points};
use crate::learn::Learner;
use crate::learn::euclidean::Euclidean;
use crate::model::Trial;
use crate::problem::Penalty;

/// The ratio between neighbouring strengths on a path.
const STRIDE: f64 = 2.0;
const LONGEST_PATH: usize = 24;
/// The least strength, times the rows. On separable data the held-out loss would fall for ever.
const WEAKEST: f64 = 0.003;
/// A path ends where a step gains less than this share of the held-out loss.
const PLATEAU: f64 = 1e-4;
/// A path is given up if this many more of its last gain would not catch the rival.
const HOPE: f64 = 6.0;

/// The penalties apart from their common strength `√(γλ)`, for a kernel of unit variance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shape {
    /// `γ/λ`. A large one puts ideal points far out, so that scores are nearly linear.
    pub ratio: f64,
    /// `ρ`, as a share of the best multiple of the kernel's own distance.
    pub base: f64,
}

/// The best point of one path.
#[derive(Clone)]
pub(super) struct Found {
    pub kernel: Kernel,
    pub shape: Shape,
    pub strength: f64,
    pub trial: usize,
    pub outcome: Outcome,
}

pub(super) struct Search<'a> {
    pub learner: &'a Learner,
    pub points: &'a Points,
    pub folds: &'a [Fold],
    pub trials: Vec<Trial>,
}

/// The strength that suits `rows` noisy comparisons, before any trial.
pub(super) fn first_strength(rows: usize) -> f64 {
    0.17 / (rows as f64).sqrt()
}

/// The learner's penalties, with the unset ones filled in.
pub(super) fn penalty(
    learner: &Learner,
    has_users: bool,
    strength: f64,
    ratio: f64,
    variance: f64,
) -> Penalty {
    let balance = if has_users { ratio.sqrt() } else { 1.0 };
    Penalty {
        trace: learner.trace.unwrap_or(rounded(strength * balance * variance)),
        frobenius: learner.frobenius,
        ideal: learner.ideal.unwrap_or(if has_users { rounded(strength / balance) } else { 0.0 }),
        base: learner.base.unwrap_or(0.0),
    }
}

/// To three digits, so that settings are short to print and to type.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

impl Search<'_> {
    pub fn record(&mut self, kernel: &Kernel, penalty: Penalty, outcome: &Outcome) -> usize {
        let (loss, accuracy) = (outcome.mean.loss, outcome.mean.accuracy);
        self.trials.push(Trial { kernel: kernel.to_string(), penalty, loss, accuracy });
        self.trials.len() - 1
    }

    /// The best point on each shape's path. A path that cannot reach the loss `rival` ends early.
    pub fn walk(
        &mut self,
        kernel: &Kernel,
        shapes: &[Shape],
        strength: f64,
        rival: f64,
    ) -> Result<Vec<Found>> {
        let (learner, has_users) = (self.learner, self.folds[0].training.users() > 0);
        let bench = Bench::new(learner, kernel, self.points, self.folds)?;
        let mut walker = bench.walker()?;
        let problem = bench.first_problem();
        let whole_base = match shapes.iter().any(|shape| shape.base > 0.0) {
            true => Euclidean::fit(&problem.points().transpose(), problem.comparisons()).base(),
            false => 0.0,
        };
        let free = learner.trace.is_none() || (has_users && learner.ideal.is_none());
        let weakest = WEAKEST / problem.comparisons().rows().len() as f64;
        let mut found = Vec::new();
        for &shape in shapes {
            let mut visit = |walker: &mut Walker, strength: f64| -> Result<Found> {
                let mut penalty =
                    penalty(learner, has_users, strength, shape.ratio, bench.variance);
                penalty.base += rounded(shape.base * whole_base);
                let outcome = walker.visit(penalty)?;
                let trial = self.record(kernel, penalty, &outcome);
                Ok(Found { kernel: kernel.clone(), shape, strength, trial, outcome })
            };
            let first = visit(&mut walker, strength)?;
            found.push(if free {
                descend(learner, &mut walker, visit, first, rival, weakest)?
            } else {
                first
            });
        }
        Ok(found)
    }
}

/// Strides toward weaker penalties while the held-out loss falls, or else toward stronger ones.
/// Then tries the lowest point of the parabola through the best stride and its neighbours.
fn descend(
    learner: &Learner,
    walker: &mut Walker,
    mut visit: impl FnMut(&mut Walker, f64) -> Result<Found>,
    mut best: Found,
    rival: f64,
    weakest: f64,
) -> Result<Found> {
    let (start, mut best_factors) = (best.strength, walker.factors.clone());
    // The losses one stride weaker and one stride stronger than the best.
    let mut neighbours = [f64::NAN; 2];
    for (side, stride) in [1.0 / STRIDE, STRIDE].into_iter().enumerate() {
        let mut next = start;
        for _ in 0..LONGEST_PATH {
            if learner.control.reason_to_stop().is_some() {
                return Ok(best);
            }
            next *= stride;
            if next < weakest {
                break;
            }
            let tried = visit(walker, next)?;
            let (loss, gain) =
                (tried.outcome.mean.loss, best.outcome.mean.loss - tried.outcome.mean.loss);
            if gain > PLATEAU * loss {
                neighbours[1 - side] = best.outcome.mean.loss;
                best = tried;
                best_factors.clone_from(&walker.factors);
                if loss - rival > HOPE * gain {
                    return Ok(best);
                }
            } else if side == 1 || walker.factors.iter().any(|factor| factor.rank() > 0) {
                // Otherwise A = 0 on every fold, and a weaker penalty has not had its chance yet.
                neighbours[side] = loss;
                break;
            }
        }
        walker.factors.clone_from(&best_factors);
        if best.strength != start {
            break;
        }
    }
    let [weaker, stronger] = neighbours;
    let shift = (weaker - stronger) / (2.0 * (weaker + stronger - 2.0 * best.outcome.mean.loss));
    if (0.15..=0.5).contains(&shift.abs()) {
        let tried = visit(walker, best.strength * STRIDE.powf(shift))?;
        if tried.outcome.mean.loss < best.outcome.mean.loss {
            best = tried;
        }
    }
    Ok(best)
}
