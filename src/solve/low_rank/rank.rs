//! Changing the factor's rank: new columns where the dual is violated, and none that is idle.

use nalgebra::DMatrix;

use super::block::Block;
use super::frame::to_nodes;
use super::iterate::Iterate;
use super::line_search;
use crate::linalg::{
    Eigen, NoConvergence, gram, leading_eigen, product, sum, symmetric_eigen, view,
};
use crate::problem::{Dual, Factor, ProblemError};

/// Shares of the widest direction's spread.
const NEGLIGIBLE: f64 = 1e-14;
const SMALL: f64 = 1e-5;
/// A direction with this much of its squared length in the factor's range is left to Newton.
const INSIDE: f64 = 0.8;
/// A direction that gains less than this share of the best one waits for a later round.
const MINOR_GAIN: f64 = 0.003;

/// The present model, and what its multipliers say about better ones.
pub(super) struct Survey {
    pub factor: Factor,
    pub multipliers: Vec<f64>,
    pub dual: Dual,
    /// Enough of `H`'s leading eigenpairs to double the rank.
    pub leading: Eigen,
}

impl Iterate<'_> {
    pub fn factor(&self) -> Result<Factor, ProblemError> {
        let (map, users) = self.frame.factor(&self.unknowns);
        Factor::new(map, users)
    }

    pub fn survey(&self) -> Result<Survey, ProblemError> {
        let (factor, multipliers) = (self.factor()?, self.loss.multipliers());
        let dual = Dual::new(self.problem, &multipliers)?;
        let count = factor.rank() + factor.rank().max(8);
        let leading = leading_eigen(view(&dual.matrix), view(factor.map()), count)?;
        Ok(Survey { factor, multipliers, dual, leading })
    }

    /// Drops the directions that are negligible, and those that are small and that the gradient
    /// pushes toward zero, by more than `noise` of their price.
    pub fn drop_idle_columns(
        &mut self,
        gradient: &Block<f64>,
        noise: f64,
    ) -> Result<bool, NoConvergence> {
        let own = symmetric_eigen(view(&gram(self.positions.view().transpose())))?;
        let turn = view(&own.vectors).transpose();
        let (turned, gradient) =
            (Block::product(turn, self.unknowns.view()), Block::product(turn, gradient.view()));
        let price = self.effective_price();
        let is_needed = |&column: &usize| {
            let (values, slopes) = (turned.view().row(column), gradient.view().row(column));
            let push: f64 =
                values.iter().zip(slopes.iter()).map(|(value, slope)| value * slope).sum();
            let cost: f64 = values
                .iter()
                .enumerate()
                .map(|(record, value)| price(record) * value * value)
                .sum();
            let share = own.values[column] / own.values[0];
            share > NEGLIGIBLE && (self.cautious || share > SMALL || push < noise * cost)
        };
        let kept: Vec<usize> = (0..turned.rank()).filter(is_needed).collect();
        drop(price);
        let dropping = kept.len() < turned.rank();
        if dropping {
            self.move_to(Block::product(
                view(&own.vectors.select_columns(&kept)).transpose(),
                self.unknowns.view(),
            ));
        }
        Ok(dropping)
    }

    /// Adds the eigenvectors of `H` that exceed `γ` by more than `slack` of it and lie outside the
    /// factor's range. Returns how many.
    pub fn add_columns(&mut self, survey: &Survey, slack: f64) -> usize {
        let Survey { factor, dual, leading, .. } = survey;
        let penalty = self.problem.penalty();
        let overlaps = product(view(factor.map()).transpose(), view(&leading.vectors));
        let spectrum = factor.spectrum();
        // The gain is minus the objective's slope along v vᵀ.
        let gain = |index: usize| {
            leading.values[index]
                - penalty.trace
                - penalty.frobenius * overlaps.column(index).norm_squared()
        };
        let inside = |index: usize| {
            overlaps
                .column(index)
                .iter()
                .zip(&spectrum)
                .map(|(overlap, size)| overlap * overlap / size)
                .sum::<f64>()
        };
        let mut wanted: Vec<usize> = (0..leading.values.len())
            .filter(|&index| gain(index) > slack * penalty.trace && inside(index) < INSIDE)
            .collect();
        let best = wanted.iter().map(|&index| gain(index)).fold(0.0, f64::max);
        wanted.retain(|&index| gain(index) > MINOR_GAIN * best);
        if wanted.is_empty() {
            return 0;
        }
        let map = leading.vectors.select_columns(&wanted);
        let mut users = product(view(&dual.cross).transpose(), view(&map)) / penalty.ideal;
        let mut gains: Vec<f64> = wanted.iter().map(|&index| gain(index)).collect();
        if penalty.trace > 0.0 {
            // Far from the optimum those rows are too long. The steepest direction for its price
            // divides them by the ν with γν = vᵀC v + ‖Bᵀv‖² / λν.
            for ((mut user, gain), &index) in users.column_iter_mut().zip(&mut gains).zip(&wanted) {
                let shared = penalty.ideal * user.norm_squared();
                let own = leading.values[index] - shared;
                let root = (own * own + 4.0 * penalty.trace * shared).sqrt();
                let ratio = if own > 0.0 {
                    (own + root) / (2.0 * penalty.trace)
                } else {
                    2.0 * shared / (root - own)
                };
                let shrink = if penalty.frobenius > 0.0 { 1.0 } else { ratio.max(1.0).recip() };
                user *= shrink;
                *gain -= shared * (1.0 - shrink).powi(2);
            }
        }
        let columns = self.frame.unknowns(view(&map), view(&users));
        let curvatures = self.curvatures_along(&to_nodes(self.frame.double(), &columns));
        let sizes: Vec<f64> = gains
            .iter()
            .zip(curvatures)
            .map(|(gain, curvature)| gain.max(0.0) / curvature)
            .collect();
        let slope = -gains.iter().zip(&sizes).map(|(gain, size)| gain * size).sum::<f64>();
        let roots = DMatrix::from_fn(sizes.len(), sizes.len(), |row, column| {
            if row == column { sizes[row].sqrt() } else { 0.0 }
        });
        self.append(&Block::product(view(&roots), columns.view()), slope);
        wanted.len()
    }

    /// Estimates, from a sample of rows, the objective's curvature along each column's `v vᵀ`.
    fn curvatures_along(&self, positions: &Block<f64>) -> Vec<f64> {
        const SAMPLE: usize = 512;
        let rows = self.problem.comparisons().rows();
        let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE));
        let typical = // A hinge has no curvature away from its corner, but soon meets it.
            sum(&self.loss.curvatures).max(sum(&self.loss.forces) / 4.0) / sample.len() as f64;
        let curvature = |column: usize| {
            let square = |[a, b]: [u32; 2]| {
                (positions.record(a as usize)[column] - positions.record(b as usize)[column])
                    .powi(2)
            };
            let sampled: f64 =
                sample.clone().map(|row| (square(row.far) - square(row.near)).powi(2)).sum();
            // A column that lives on a few items can miss the sample.
            let peak = positions
                .view()
                .row(column)
                .subcols(0, self.problem.comparisons().items())
                .norm_max();
            typical * (sampled + peak.powi(4) / SAMPLE as f64) + self.problem.penalty().frobenius
        };
        (0..positions.rank()).map(curvature).collect()
    }

    /// Moves to the best `M + s · columns columnsᵀ`, along which the objective starts at `slope`.
    fn append(&mut self, columns: &Block<f64>, slope: f64) {
        let moved = to_nodes(self.frame.double(), columns);
        self.passes.products(&moved, &moved, &mut self.line.linear);
        self.line.quadratic.fill(0.0);
        let frobenius = self.problem.penalty().frobenius;
        let cross = product(self.head(&self.unknowns), self.head(columns).transpose());
        let linear = self.priced_dot(columns, columns) + frobenius * cross.norm_squared();
        let quadratic = frobenius / 2.0 * gram(self.head(columns).transpose()).norm_squared();
        let step =
            line_search::minimise(&mut self.loss, &self.line, [linear, quadratic, 0.0, 0.0], slope);
        let joined = |old: &Block<f64>, new: &Block<f64>| {
            let mut joined = Block::zeros(old.rank() + new.rank(), old.records());
            let (mut first, mut second) = joined.view_mut().split_at_row_mut(old.rank());
            first.copy_from(old.view());
            second.copy_from(new.converted::<f64>(step.sqrt()).view());
            joined
        };
        self.unknowns = joined(&self.unknowns, columns);
        self.positions = joined(&self.positions, &moved);
        self.widen_reach();
    }
}
