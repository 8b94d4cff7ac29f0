//! Newton's method on the factor, at a fixed rank.

use faer::{Accum, MatRef};
use nalgebra::DMatrix;

use super::block::{Block, dot};
use super::conjugate::{self, Direction};
use super::frame::{Frame, to_nodes, to_unknowns};
use super::line_search;
use super::passes::Passes;
use super::real::Real;
use super::smoothed::{Line, Smoothed};
use crate::linalg::{NoConvergence, gram, multiply, product, symmetric_eigen, view};
use crate::problem::{Penalty, Problem};

/// A factor, and all that is derived from it.
pub(super) struct Iterate<'a> {
    pub problem: &'a Problem,
    pub frame: &'a Frame<'a>,
    pub passes: Passes<'a>,
    pub loss: Smoothed<'a>,
    pub unknowns: Block<f64>,
    pub positions: Block<f64>,
    /// Scratch for line searches.
    pub line: Line,
    /// The trust region's radius over the factor's length, in the preconditioner's norm.
    reach: f64,
    /// Whether to give up the short cuts: single precision, and dropping small columns early.
    pub cautious: bool,
    /// The share of `γ` and `λ` that the solver charges; see [`discount`](Self::discount).
    charged: f64,
}

impl<'a> Iterate<'a> {
    pub fn new(problem: &'a Problem, frame: &'a Frame<'a>, unknowns: Block<f64>) -> Self {
        let rows = problem.comparisons().rows().len();
        let mut iterate = Self {
            problem,
            frame,
            passes: Passes::new(problem.comparisons()),
            loss: Smoothed::new(problem),
            positions: Block::zeros(0, 0),
            unknowns: Block::zeros(0, 0),
            line: Line { linear: vec![0.0; rows], quadratic: vec![0.0; rows] },
            reach: 0.5,
            charged: 1.0,
            cautious: !frame.fits_single_precision(),
        };
        iterate.move_to(unknowns);
        iterate
    }

    /// Recomputes everything from new unknowns.
    pub fn move_to(&mut self, unknowns: Block<f64>) {
        self.positions = to_nodes(self.frame.double(), &unknowns);
        self.unknowns = unknowns;
        self.passes.products(&self.positions, &self.positions, &mut self.loss.margins);
        if self.problem.penalty().base > 0.0 {
            let margins = self.loss.margins.iter_mut();
            margins.zip(self.problem.offsets()).for_each(|(margin, offset)| *margin += offset);
        }
        self.loss.probe(&self.line, 0.0);
    }

    /// See [`Smoothed::recentre`].
    pub fn recentre(&mut self, growth: f64) {
        self.loss.recentre(growth);
        self.loss.probe(&self.line, 0.0);
    }

    /// `L_Aᵀ`, from unknowns.
    pub fn head<'b, T: Real>(&self, unknowns: &'b Block<T>) -> MatRef<'b, T> {
        unknowns.view().subcols(0, self.frame.dimension())
    }

    /// `γ` for a coordinate's record, and `λ` for a user's.
    pub fn price(&self, record: usize) -> f64 {
        let Penalty { trace, ideal, .. } = self.problem.penalty();
        self.charged * if record < self.frame.dimension() { trace } else { ideal }
    }

    /// Each record's price, with the Frobenius penalty's typical share of it.
    pub fn effective_price(&self) -> impl Fn(usize) -> f64 {
        let stiffening =
            self.small_gram().filter(|small| small.trace() > 0.0).map_or(0.0, |small| {
                self.problem.penalty().frobenius * small.norm_squared() / small.trace()
            });
        move |record| {
            self.price(record) + if record < self.frame.dimension() { stiffening } else { 0.0 }
        }
    }

    /// Lowers the prices by as much as costs `allowance` in the bound.
    ///
    /// The multipliers then satisfy the true dual constraint with room to spare, for rounding and
    /// for an inexact solve. Where the penalty is a small part of the objective, that is much room.
    pub fn discount(&mut self, allowance: f64) {
        let priced = self.priced_dot(&self.unknowns, &self.unknowns) / self.charged;
        if priced > 0.0 && self.problem.penalty().frobenius == 0.0 {
            self.charged = 1.0 - (allowance / priced).min(0.5);
        }
    }

    /// The share by which the prices are lowered.
    pub fn room(&self) -> f64 {
        1.0 - self.charged
    }

    /// `Σ price · ⟨left, right⟩` over the records.
    pub fn priced_dot(&self, left: &Block<f64>, right: &Block<f64>) -> f64 {
        (0..left.records())
            .map(|record| self.price(record) * dot(left.record(record), right.record(record)))
            .sum()
    }

    /// `L_Aᵀ L_A`, if the Frobenius penalty needs it.
    fn small_gram(&self) -> Option<DMatrix<f64>> {
        (self.problem.penalty().frobenius > 0.0)
            .then(|| gram(self.head(&self.unknowns).transpose()))
    }

    pub fn penalty(&self) -> f64 {
        let squares = self.small_gram().map_or(0.0, |small| small.norm_squared());
        self.priced_dot(&self.unknowns, &self.unknowns) / self.charged
            + self.problem.penalty().frobenius / 2.0 * squares
    }

    /// Half the gradient.
    pub fn gradient(&self) -> Block<f64> {
        let pull = self.passes.pull(&self.loss.forces, &self.positions);
        let mut gradient = to_unknowns(self.frame.double(), &pull).converted(-1.0);
        gradient.add_scaled_records(|record| self.price(record), &self.unknowns);
        if let Some(small) = self.small_gram() {
            let head = gradient.view_mut().subcols_mut(0, self.frame.dimension());
            multiply(
                head,
                Accum::Add,
                view(&(small * self.problem.penalty().frobenius)),
                self.head(&self.unknowns),
            );
        }
        gradient
    }

    /// The gradient's length over that of the penalties' part of it, which it balances at the optimum.
    pub fn residual(&self, gradient: &Block<f64>) -> f64 {
        let price = self.effective_price();
        let (mut unbalanced, mut whole) = (0.0, 0.0);
        for record in 0..gradient.records() {
            unbalanced += dot(gradient.record(record), gradient.record(record)) / price(record);
            whole +=
                dot(self.unknowns.record(record), self.unknowns.record(record)) * price(record);
        }
        if whole == 0.0 { 0.0 } else { (unbalanced / whole).sqrt() }
    }

    /// Turns the factor so that the nodes' coordinates are uncorrelated, as the preconditioner assumes.
    pub fn decorrelate(&mut self) -> Result<(), NoConvergence> {
        let (items, users) = self.positions.view().split_at_col(self.problem.comparisons().items());
        // Users are one end of each preference, however few they are.
        let spread = gram(items.transpose()) / items.ncols() as f64
            + gram(users.transpose()) / users.ncols().max(1) as f64;
        let turn = symmetric_eigen(view(&spread))?.vectors;
        self.unknowns = Block::product(view(&turn).transpose(), self.unknowns.view());
        self.positions = Block::product(view(&turn).transpose(), self.positions.view());
        Ok(())
    }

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
            if self.problem.free_users() > 0 && 2.0 > 0.0 {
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

    pub fn widen_reach(&mut self) {
        self.reach = self.reach.max(0.1);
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
    fn direction<T: Real>(
        &self,
        points: MatRef<'_, T>,
        gradient: &Block<f64>,
        reduction: f64,
    ) -> (Direction, f64) {
        let (dimension, frobenius) = (self.frame.dimension(), self.problem.penalty().frobenius);
        let loss =
            self.passes.hessian::<T>(&self.loss.forces, &self.loss.curvatures, &self.positions);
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

        let mut by_node = loss.diagonal().converted::<f64>(1.0);
        let kappa = 3.0;
        for (node, mass) in loss.masses().iter().enumerate() {
            by_node.record_mut(node).iter_mut().for_each(|entry| *entry += kappa * mass.abs());
        }
        let mut diagonal = self.frame.diagonal(&by_node);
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
