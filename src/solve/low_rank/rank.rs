//! Changing the factor's rank: new columns where the dual is violated, and none that is idle.

use nalgebra::DMatrix;

use super::block::Block;
use super::frame::to_nodes;
use super::line_search;
use super::newton::Iterate;
use crate::linalg::{Eigen, NoConvergence, gram, product, symmetric_eigen, view};
use crate::problem::{Dual, Factor};

impl Iterate<'_> {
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
        let is_needed = |&column: &usize| {
            let (values, slopes) = (turned.view().row(column), gradient.view().row(column));
            let push: f64 =
                values.iter().zip(slopes.iter()).map(|(value, slope)| value * slope).sum();
            let cost: f64 = values
                .iter()
                .enumerate()
                .map(|(record, value)| self.price(record) * value * value)
                .sum();
            let share = own.values[column] / own.values[0];
            share > 1e-14 && (share > 1e-4 || push < noise * cost)
        };
        let kept: Vec<usize> = (0..turned.rank()).filter(is_needed).collect();
        let dropping = kept.len() < turned.rank();
        if dropping {
            self.move_to(Block::product(
                view(&own.vectors.select_columns(&kept)).transpose(),
                self.unknowns.view(),
            ));
        }
        Ok(dropping)
    }

    /// Adds the eigenvectors of `H` that exceed `γ` by more than `slack` and lie outside the
    /// factor's range. Returns how many.
    pub fn add_columns(
        &mut self,
        dual: &Dual,
        leading: &Eigen,
        factor: &Factor,
        slack: f64,
    ) -> usize {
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
        let wanted: Vec<usize> = (0..leading.values.len())
            .filter(|&index| gain(index) > slack && inside(index) < 0.8)
            .collect();
        if wanted.is_empty() {
            return 0;
        }
        let map = leading.vectors.select_columns(&wanted);
        let users = product(view(&dual.cross).transpose(), view(&map)) / penalty.ideal;
        let columns = self.frame.unknowns(view(&map), view(&users));
        let curvatures = self.curvatures_along(&to_nodes(self.frame.double(), &columns));
        let sizes: Vec<f64> = wanted
            .iter()
            .zip(curvatures)
            .map(|(&index, curvature)| gain(index) / curvature)
            .collect();
        let slope =
            -wanted.iter().zip(&sizes).map(|(&index, size)| gain(index) * size).sum::<f64>();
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
        let typical = self.loss.curvatures.iter().sum::<f64>().max(1e-6) / sample.len() as f64;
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
