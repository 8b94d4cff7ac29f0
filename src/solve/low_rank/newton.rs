//! Newton's method on the factor, at a fixed rank.

use faer::{Accum, MatRef};

use super::block::Block;
use super::conjugate::{self, Direction};
use super::frame::{to_nodes, to_unknowns};
use super::hessian::LossHessian;
use super::iterate::Iterate;
use super::line_search;
use super::real::Real;
use crate::linalg::{gram, multiply, product};

/// The trust region after a change of rank or of centres, as a share of the factor's length.
const FRESH_REACH: f64 = 0.1;

impl Iterate<'_> {
    /// One step, with its linear system solved to `reduction`. Returns whether it moved.
    pub fn step(&mut self, gradient: &Block<f64>, reduction: f64) -> bool {
        let (Direction { step, length, at_edge }, own_length) = if !self.cautious {
            self.direction(self.frame.single(), gradient, reduction)
        } else {
            self.direction(self.frame.double(), gradient, reduction)
        };
        let slope = 2.0 * gradient.dot(&step);
        if !(slope < 0.0 && slope.is_finite()) {
            // Out of range or out of digits; double precision may have them.
            return !std::mem::replace(&mut self.cautious, true);
        }
        let moved = to_nodes(self.frame.double(), &step);
        self.passes.products(&self.positions, &moved.converted(2.0), &mut self.line.linear);
        self.passes.products(&moved, &moved, &mut self.line.quadratic);
        let penalty = self.penalty_along(&step);
        let taken = line_search::minimise(&mut self.loss, &self.line, penalty, slope);
        self.unknowns.add_scaled(taken, &step);
        self.positions.add_scaled(taken, &moved);
        if at_edge || taken < 0.5 {
            if self.problem.free_users() > 0 {
                self.rebalance();
            }
            self.reach = (1.5 * taken * length / own_length).clamp(self.reach / 16.0, 1.0);
        }
        true
    }

    /// Moves to the best `(s L_A, L_U / s)`. That leaves `A u` alone, so it follows a curved valley
    /// along which straight steps are short.
    pub fn rebalance(&mut self) {
        let (dimension, items) = (self.frame.dimension(), self.problem.comparisons().items());
        let (trace, ideal, frobenius) =
            (self.price(0), self.price(dimension), self.problem.penalty().frobenius);
        let mut without_users = self.positions.clone();
        without_users.view_mut().split_at_col_mut(items).1.fill(0.0);
        self.passes.products(&without_users, &without_users, &mut self.line.linear);
        self.line.quadratic.fill(0.0);
        let (head, users) = self.unknowns.view().split_at_col(dimension);
        let (metric, points) = (trace * head.squared_norm_l2(), ideal * users.squared_norm_l2());
        let squares = self.small_gram().map_or(0.0, |small| frobenius * small.norm_squared());
        // In x = s², the margins are linear and the penalty is metric·x + squares·x²/2 + points/x.
        let mut growth = 1.0_f64;
        for _ in 0..2 {
            let [slope, bend] = self.loss.probe(&self.line, growth - 1.0);
            let slope = slope + metric + squares * growth - points / growth.powi(2);
            let bend = bend + squares + 2.0 * points / growth.powi(3);
            growth = (growth - slope / bend).clamp(growth / 2.0, growth * 2.0);
        }
        if !growth.is_finite() {
            growth = 1.0;
        }
        self.loss.probe(&self.line, growth - 1.0);
        self.loss.advance(&self.line, growth - 1.0);
        for (block, cut) in [(&mut self.unknowns, dimension), (&mut self.positions, items)] {
            let (mut first, mut second) = block.view_mut().split_at_col_mut(cut);
            first *= growth.sqrt();
            second /= growth.sqrt();
        }
    }

    /// Reopens the trust region after the problem has changed.
    pub fn widen_reach(&mut self) {
        self.reach = self.reach.max(FRESH_REACH);
    }

    /// The coefficients of `s … s⁴` in the penalty of `L + s · step`.
    fn penalty_along(&self, step: &Block<f64>) -> [f64; 4] {
        let mut terms =
            [2.0 * self.priced_dot(&self.unknowns, step), self.priced_dot(step, step), 0.0, 0.0];
        if let Some(constant) = self.small_gram() {
            let cross = product(self.head(&self.unknowns), self.head(step).transpose());
            let (linear, quadratic) =
                (&cross + cross.transpose(), gram(self.head(step).transpose()));
            let squares = [
                constant.dot(&linear),
                constant.dot(&quadratic) + linear.norm_squared() / 2.0,
                linear.dot(&quadratic),
                quadratic.norm_squared() / 2.0,
            ];
            terms = std::array::from_fn(|power| {
                terms[power] + self.problem.penalty().frobenius * squares[power]
            });
        }
        terms
    }

    /// The Newton direction, and the factor's own length in the same norm.
    pub fn direction<T: Real>(
        &self,
        points: MatRef<'_, T>,
        gradient: &Block<f64>,
        reduction: f64,
    ) -> (Direction, f64) {
        let (dimension, frobenius) = (self.frame.dimension(), self.problem.penalty().frobenius);
        let loss = LossHessian::<T>::new(
            &self.passes,
            &self.loss.forces,
            &self.loss.curvatures,
            &self.positions,
        );
        let (plain, scaled) =
            (self.unknowns.converted::<T>(1.0), self.unknowns.converted::<T>(frobenius));
        let (plain, scaled) = (self.head(&plain), self.head(&scaled));
        let small = (frobenius > 0.0).then(|| Block::product(scaled, plain.transpose()));
        let prices: Vec<T> =
            (0..gradient.records()).map(|record| T::narrow(self.price(record))).collect();
        let hessian = |along: &Block<T>| {
            let mut product = to_unknowns(points, &loss.apply(&to_nodes(points, along)));
            product.add_scaled_records(|record| prices[record], along);
            if let Some(small) = &small {
                let mut cross = Block::product(self.head(along), plain.transpose());
                cross.add_scaled(1.0, &Block::from_view(cross.view().transpose()));
                for (left, right) in [(small.view(), self.head(along)), (cross.view(), scaled)] {
                    multiply(product.view_mut().subcols_mut(0, dimension), Accum::Add, left, right);
                }
            }
            product
        };

        let mut diagonal = self.frame.diagonal(&loss.diagonal());
        for record in 0..diagonal.records() {
            let small = small.as_ref().filter(|_| record < dimension);
            for (column, entry) in
                diagonal.record_mut(record)[..gradient.rank()].iter_mut().enumerate()
            {
                *entry += self.price(record)
                    + small.map_or(0.0, |small| small.record(column)[column].widen());
            }
        }
        let mut inverse = Block::<T>::zeros_like(gradient);
        inverse.combine(
            &diagonal,
            |_, entry| if entry > 0.0 { T::narrow(entry.recip()) } else { T::ZERO },
        );
        let precondition = |residual: &Block<T>| {
            let mut result = residual.clone();
            result.combine(&inverse, |value, inverse| value * inverse);
            result
        };
        diagonal.combine(&self.unknowns, |entry, value| entry * value);
        let own_length = diagonal.dot(&self.unknowns).sqrt();
        (
            conjugate::truncated(
                gradient,
                hessian,
                precondition,
                self.reach * own_length,
                reduction,
            ),
            own_length,
        )
    }
}
