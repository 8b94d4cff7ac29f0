//! The loss that Newton's method sees, row by row.
//!
//! The logistic loss is smooth as it is. The hinges go by the method of multipliers: their
//! multiplier is `α = clamp(centre + stiffness · (1 − t))`, and the centres move between solves.

use crate::linalg::{dot, for_each_chunk, map_parts, parts_for, sum, vectorised};
use crate::problem::{Loss, Problem};

/// Rows are summed this many at a time, from a buffer, so that the loops vectorise.
const BATCH: usize = 256;
/// Puts a margin of zero in the middle of the rounded corner.
const FIRST_STIFFNESS: f64 = 0.5;
const SHARPEST: f64 = 1e3;
const STEEPEST_FALL: f64 = 1e3;

/// The margins, and the loss's derivatives there.
pub(super) struct Smoothed<'a> {
    loss: Loss,
    weights: &'a [f64],
    centres: Vec<f64>,
    stiffness: f64,
    /// The stiffness over the typical multiplier: the inverse of the rounded corner's width.
    sharpness: f64,
    /// The margin at the corner; see [`overshoot`](Self::overshoot).
    corner: f64,
    pub margins: Vec<f64>,
    /// `wᵢαᵢ`.
    pub forces: Vec<f64>,
    /// `wᵢ ℓ″(tᵢ)`.
    pub curvatures: Vec<f64>,
}

/// Margins `t + s · linear + s² · quadratic` along a line.
pub(super) struct Line {
    pub linear: Vec<f64>,
    pub quadratic: Vec<f64>,
}

impl<'a> Smoothed<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (loss, weights) = (problem.loss(), problem.comparisons().weights());
        let zeros = || vec![0.0; weights.len()];
        let stiffness = if loss == Loss::SquaredHinge { 2.0 } else { FIRST_STIFFNESS };
        Self {
            loss,
            weights,
            centres: zeros(),
            stiffness,
            sharpness: 1.0,
            corner: 1.0,
            margins: zeros(),
            forces: zeros(),
            curvatures: zeros(),
        }
    }

    /// Sets the forces and curvatures for the point `step` along `line`, and returns the loss's
    /// first two derivatives there. The margins stay until [`advance`](Self::advance).
    pub fn probe(&mut self, line: &Line, step: f64) -> [f64; 2] {
        let Self { loss, weights, stiffness, corner, ref centres, ref margins, .. } = *self;
        let cap = loss.largest_multiplier();
        let each = weights.len().div_ceil(parts_for(64 * weights.len()));
        let parts = self.forces.chunks_mut(each).zip(self.curvatures.chunks_mut(each)).enumerate();
        let sums = map_parts(parts.collect(), |(part, (forces, curvatures))| {
            vectorised(
                #[inline(always)]
                || {
                    let (mut totals, mut slopes, mut bends) =
                        ([0.0; 2], [0.0; BATCH], [0.0; BATCH]);
                    let batches = forces.chunks_mut(BATCH).zip(curvatures.chunks_mut(BATCH));
                    for (batch, (forces, curvatures)) in batches.enumerate() {
                        let (first, count) = (part * each + batch * BATCH, forces.len().min(BATCH));
                        let (forces, curvatures) = (&mut forces[..count], &mut curvatures[..count]);
                        let (weights, centres) =
                            (&weights[first..][..count], &centres[first..][..count]);
                        let (linear, quadratic) =
                            (&line.linear[first..][..count], &line.quadratic[first..][..count]);
                        let margins = &margins[first..][..count];
                        for i in 0..count {
                            slopes[i] = margins[i] + step * (linear[i] + step * quadratic[i]);
                        }
                        if loss == Loss::Logistic {
                            for i in 0..count {
                                let multiplier = Loss::Logistic.slope(slopes[i]);
                                forces[i] = weights[i] * multiplier;
                                curvatures[i] = forces[i] * (1.0 - multiplier);
                            }
                        } else {
                            for i in 0..count {
                                let free = centres[i] + stiffness * (corner - slopes[i]);
                                forces[i] = weights[i] * free.max(0.0).min(cap);
                                curvatures[i] = weights[i]
                                    * if (free > 0.0) & (free < cap) { stiffness } else { 0.0 };
                            }
                        }
                        for i in 0..count {
                            let speed = linear[i] + 2.0 * step * quadratic[i];
                            slopes[i] = -forces[i] * speed;
                            bends[i] =
                                curvatures[i] * speed * speed - 2.0 * forces[i] * quadratic[i];
                        }
                        totals =
                            [totals[0] + sum(&slopes[..count]), totals[1] + sum(&bends[..count])];
                    }
                    totals
                },
            )
        });
        sums.iter().fold([0.0; 2], |total, part| [total[0] + part[0], total[1] + part[1]])
    }

    /// Moves the margins to the point that was probed last.
    pub fn advance(&mut self, line: &Line, step: f64) {
        for_each_chunk(&mut self.margins, 1, 16, |first, margins| {
            for ((margin, linear), quadratic) in
                margins.iter_mut().zip(&line.linear[first..]).zip(&line.quadratic[first..])
            {
                *margin += step * (linear + step * quadratic);
            }
        });
    }

    pub fn multipliers(&self) -> Vec<f64> {
        let cap = self.loss.largest_multiplier();
        self.forces
            .iter()
            .zip(self.weights)
            .map(|(force, weight)| (force / weight).min(cap))
            .collect()
    }

    /// The true mean loss.
    pub fn value(&self) -> f64 {
        self.loss.mean(&self.margins, self.weights)
    }

    /// The mean of the loss whose derivatives the forces are.
    pub fn smoothed_value(&self) -> f64 {
        if self.loss == Loss::Logistic {
            return self.value();
        }
        let rows = self.margins.iter().zip(&self.centres).zip(self.forces.iter().zip(self.weights));
        let terms = rows.map(|((margin, centre), (force, weight))| {
            force * (self.corner - margin)
                - weight * (force / weight - centre).powi(2) / (2.0 * self.stiffness)
        });
        terms.sum()
    }

    /// `Σ w (ℓ(t) + αt − ψ(α))`, the part of the gap that only moving the centres can close.
    pub fn mismatch(&self) -> f64 {
        if self.loss == Loss::Logistic {
            return 0.0;
        }
        let rows = self.margins.iter().zip(&self.forces).zip(self.weights);
        let terms = rows.map(|((&margin, force), weight)| {
            weight * (self.loss.value(margin) - self.loss.dual(force / weight)) + force * margin
        });
        terms.sum()
    }

    /// The multipliers' distance from their centres, over their size; zero without centres.
    pub fn drift(&self) -> f64 {
        if self.loss == Loss::Logistic {
            return 0.0;
        }
        let rows = self.forces.iter().zip(&self.centres).zip(self.weights);
        let moved: f64 =
            rows.map(|((force, centre), weight)| (force - centre * weight).abs()).sum();
        moved / sum(&self.forces).max(f64::MIN_POSITIVE)
    }

    /// Moves the hinge's corner out by as much as costs `allowance`.
    ///
    /// Where the multipliers are tiny, a margin just short of 1 costs far more than one just past it.
    pub fn overshoot(&mut self, allowance: f64) {
        if self.loss == Loss::Hinge {
            self.corner = 1.0 + (allowance / sum(&self.forces)).min(0.1);
        }
    }

    /// Centres the hinges on the present multipliers, and multiplies the sharpness by `growth`.
    ///
    /// The stiffness follows the multipliers that are not at a limit, which are tiny on separable
    /// data with a weak penalty.
    pub fn recentre(&mut self, growth: f64, penalty: f64, offsets: &[f64]) {
        if self.loss == Loss::Logistic {
            return;
        }
        // At the optimum Σ wᵢαᵢ(1 − oᵢ) ≤ 2 · objective, so anything larger is a passing state.
        let load = sum(&self.forces) - dot(&self.forces, offsets);
        let shrink = (2.0 * (self.value() + penalty) / load.max(f64::MIN_POSITIVE)).min(1.0);
        self.centres = self.multipliers();
        self.centres.iter_mut().for_each(|centre| *centre *= shrink);
        let curved =
            self.centres.iter().zip(&self.curvatures).filter(|(_, curvature)| **curvature > 0.0);
        let (total, count) =
            curved.fold((0.0, 0.0), |(total, count), (centre, _)| (total + centre, count + 1.0));
        self.sharpness = (self.sharpness * growth).clamp(1.0, SHARPEST);
        if count > 0.0 {
            self.stiffness = (self.sharpness * total / count).max(self.stiffness / STEEPEST_FALL);
        }
        if self.loss == Loss::SquaredHinge {
            // A stiffness of 2 is the loss itself.
            self.stiffness = (16.0 * self.stiffness).min(2.0);
            self.centres.iter_mut().for_each(|centre| *centre *= 1.0 - self.stiffness / 2.0);
        }
    }
}
