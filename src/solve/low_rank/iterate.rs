//! The solver's state: a factor, its penalty and its gradient.

use faer::{Accum, MatRef};
use nalgebra::DMatrix;

use super::block::{Block, dot};
use super::frame::{Frame, to_nodes, to_unknowns};
use super::passes::Passes;
use super::real::Real;
use super::smoothed::{Line, Smoothed};
use crate::linalg::{NoConvergence, gram, multiply, symmetric_eigen, view};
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
    pub reach: f64,
    /// Whether to give up the short cuts: single precision, and dropping small columns early.
    pub cautious: bool,
    /// The relative length of the next [leap](Self::leap), once leaps are needed.
    pub leap_length: Option<f64>,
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
            leap_length: None,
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
        self.loss.recentre(growth, self.penalty(), &self.problem.offsets());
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
    pub fn small_gram(&self) -> Option<DMatrix<f64>> {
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
}
