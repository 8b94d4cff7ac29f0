//! A much smaller program that has the same optimum once its basis is right.
//!
//! One cone of side `d` costs `O(d⁶)` an iteration, yet the optimal `M` usually has low rank. Write
//! `M = B X Bᵀ`, where the first few columns of `B`, the *core*, nearly span `M`'s range, and the
//! rest are cut into *leaves*. Keep only the entries of `X` within the core and one leaf, which
//! form an arrow, and ask each such block to be semidefinite. The arrow holds every first-order
//! change of a matrix on the core. The entries that it omits are of second order, and cost nothing
//! when the leaves diagonalise the dual slack. So solving, completing `X` and choosing `B` again
//! converges like Newton's method. Like Newton's method it can fail, which the certificate shows.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::losses::Posed;
use super::program::upper_triangle;
use super::recovery::model_of;
use super::scaling::coordinate_scales;
use super::{Affine, Program};
use crate::linalg::{product, pseudo_inverse, symmetric_eigen, view};
use crate::problem::{Dual, Factor, Problem};
use crate::solve::SolveError;

/// The number of columns in a leaf.
pub(super) const LEAF: usize = 4;
/// The core has every axis of the model with at least this share of the largest eigenvalue.
const MAIN_SHARE: f64 = 0.03;

/// The columns of `B`, with rows for the coordinates and then the free users.
pub(super) struct Arrow {
    /// `B = diag(scales) · axes`, and `axes` is orthogonal.
    scales: DVector<f64>,
    axes: DMatrix<f64>,
    /// How many columns the core has.
    pub core: usize,
}

impl Arrow {
    /// The basis around a model and its multipliers. The core is the model's main axes, and the
    /// directions in which the multipliers most want it to grow.
    pub fn new(
        problem: &Problem,
        model: &Factor,
        multipliers: &[f64],
        gap: f64,
    ) -> Result<Self, SolveError> {
        let (dimension, users) = (problem.dimension(), problem.free_users());
        let scales = coordinate_scales(problem).resize_vertically(dimension + users, 1.0);
        let mut factor = model.map().clone().resize_vertically(scales.len(), 0.0);
        factor.rows_mut(dimension, users).copy_from(model.users());
        factor.column_iter_mut().for_each(|mut column| column.component_div_assign(&scales));
        let own = symmetric_eigen(view(&product(view(&factor), view(&factor).transpose())))?;
        // An axis that is smaller than the gap may be an artefact of the last step.
        let cutoff = gap.min(MAIN_SHARE) * own.values[0];
        let main = own.values.iter().filter(|&&value| value > cutoff).count();

        let pull =
            pull(problem, model, multipliers)?.component_mul(&(&scales * scales.transpose()));
        let mut axes = own.vectors;
        let rest = view(&axes).subcols(main, scales.len() - main);
        let outside =
            symmetric_eigen(view(&product(rest.transpose(), view(&product(view(&pull), rest)))))?;
        let leaves = product(rest, view(&outside.vectors));
        axes.columns_range_mut(main..).copy_from(&leaves);
        let wanted = outside.values.iter().filter(|&&value| value > 0.0).count();
        let core = main + wanted.clamp(1, 2 + main / 2);
        Ok(Self { core: core.min(scales.len() - 1), scales, axes })
    }

    fn leaves(&self) -> impl Iterator<Item = Range<usize>> {
        let side = self.scales.len();
        (self.core..side).step_by(LEAF).map(move |first| first..side.min(first + LEAF))
    }

    /// The entries of `X`'s upper triangle that are the program's first variables, in order.
    fn entries(&self) -> Vec<(usize, usize)> {
        let leaves = self.leaves().flat_map(|leaf| {
            leaf.clone().flat_map(move |column| {
                (0..self.core).chain(leaf.start..=column).map(move |row| (row, column))
            })
        });
        upper_triangle(self.core).chain(leaves).collect()
    }

    /// The program in `X`.
    pub fn pose(&self, problem: &Problem) -> Posed {
        let (dimension, penalty, entries) =
            (problem.dimension(), problem.penalty(), self.entries());
        let basis = DMatrix::from_diagonal(&self.scales) * &self.axes;
        let of_items = view(&basis).subrows(0, dimension);
        let placed = problem.points().ncols();
        let mut nodes = product(of_items.transpose(), view(problem.points()))
            .resize_horizontally(problem.comparisons().nodes(), 0.0);
        nodes.columns_range_mut(placed..).tr_copy_from(&basis.rows_range(dimension..));
        let copies = |row: usize, column: usize| if row == column { 1.0 } else { 2.0 };
        // ⟨C, X⟩ for a symmetric C.
        let paired_with = |matrix: &dyn Fn(usize, usize) -> f64| {
            Affine::linear(entries.iter().map(|&(a, b)| copies(a, b) * matrix(a, b)).enumerate())
        };

        let mut program = Program::default();
        program.variables(entries.len());
        let items = product(of_items.transpose(), of_items);
        let ideals =
            view(&nodes).subcols(problem.comparisons().items(), problem.comparisons().users());
        let cost = penalty.trace * &items + penalty.ideal * product(ideals, ideals.transpose());
        program.add_cost(1.0, &paired_with(&|a, b| cost[(a, b)]));
        if penalty.frobenius > 0.0 {
            // ‖A‖²_F = tr(GXGX), where G is the Gram matrix of B's rows for the coordinates.
            for (first, second) in upper_triangle(entries.len()) {
                let ((a, b), (c, d)) = (entries[first], entries[second]);
                let inner = items[(a, c)] * items[(b, d)] + items[(a, d)] * items[(b, c)];
                let count = copies(a, b) * copies(c, d) * copies(first, second) / 2.0;
                program.add_product(penalty.frobenius / 2.0 * count * inner, first, second);
            }
        }
        self.add_cones(&mut program, &entries);

        let (comparisons, offsets) = (problem.comparisons(), problem.offsets());
        let losses = program.add_mean_loss(problem.loss(), comparisons, |_, index| {
            let row = comparisons.rows()[index];
            let [p, q] = [row.far, row.near]
                .map(|[a, b]| nodes.column(a as usize) - nodes.column(b as usize));
            paired_with(&|a, b| p[a] * p[b] - q[a] * q[b]) + Affine::constant(offsets[index])
        });
        Posed { program, losses }
    }

    /// One cone for the core with each leaf, which is what lets `X` be completed.
    fn add_cones(&self, program: &mut Program, entries: &[(usize, usize)]) {
        let place = |row, column| entries.partition_point(|&(a, b)| (b, a) < (column, row));
        for leaf in self.leaves() {
            let members: Vec<_> = (0..self.core).chain(leaf).collect();
            program.semidefinite(members.len(), |row, column| {
                Affine::variable(place(members[row], members[column]))
            });
        }
    }

    /// The model in a solution, less the eigenvalues that are worth under `slack` of the objective.
    pub fn model(
        &self,
        problem: &Problem,
        primal: &[f64],
        slack: f64,
    ) -> Result<Factor, SolveError> {
        let (side, dimension) = (self.scales.len(), problem.dimension());
        let entries = self.entries();
        let fill = |matrix: &mut DMatrix<f64>| {
            for (&(row, column), &value) in entries.iter().zip(primal) {
                (matrix[(row, column)], matrix[(column, row)]) = (value, value);
            }
        };
        let mut arrow = DMatrix::zeros(side, side);
        fill(&mut arrow);
        // Between two leaves, X_lc X_cc† X_cl keeps the whole semidefinite.
        let shaft = view(&arrow).subcols(0, self.core);
        let through_core = product(shaft, view(&pseudo_inverse(shaft.subrows(0, self.core))?));
        arrow = product(view(&through_core), shaft.transpose());
        fill(&mut arrow);
        let lifted =
            product(view(&product(view(&self.axes), view(&arrow))), view(&self.axes).transpose());
        let (metric, cross) = view(&lifted).subcols(0, dimension).split_at_row(dimension);
        let scaling = DMatrix::from_diagonal(&self.scales.rows(0, dimension));
        model_of(problem, &scaling, metric, cross, slack)
    }
}

/// Minus the dual slack `[[γI + ηA − C_AA, −B], [−Bᵀ, λI]]`, which an optimum makes semidefinite.
fn pull(
    problem: &Problem,
    model: &Factor,
    multipliers: &[f64],
) -> Result<DMatrix<f64>, SolveError> {
    let (dimension, users, penalty) =
        (problem.dimension(), problem.free_users(), problem.penalty());
    let Dual { mut matrix, cross, .. } = Dual::new(problem, multipliers)?;
    if users > 0 {
        matrix -= product(view(&cross), view(&cross).transpose()) / penalty.ideal;
    }
    matrix -= penalty.frobenius * model.metric();
    let mut pull = matrix.resize(dimension + users, dimension + users, 0.0);
    pull.view_range_mut(dimension.., ..dimension).tr_copy_from(&cross);
    pull.view_range_mut(..dimension, dimension..).copy_from(&cross);
    for index in 0..dimension + users {
        pull[(index, index)] -= if index < dimension { penalty.trace } else { penalty.ideal };
    }
    Ok(pull)
}
