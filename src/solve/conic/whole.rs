//! The problem as one semidefinite program.
//!
//! With `V = AU`, a user's squared distance to `z` is `zᵀAz − 2zᵀvₖ + Tₖₖ`. The last term cancels
//! in every margin, and `λ tr T` is the penalty on the ideal points.

use foldhash::HashMap;
use nalgebra::DMatrix;

use super::layout::Layout;
use super::losses::Posed;
use super::program::{triangle_len, upper_triangle};
use super::recovery::model_of;
use super::scaling::{difference, whitening};
use super::{Affine, Program};
use crate::linalg::{column, product, view};
use crate::problem::{Factor, Penalty, Problem};
use crate::solve::SolveError;

/// The whole program. Its first variables are the upper triangle of `X`, then the columns of `Y`,
/// where `A = S X Sᵀ` and `V = S Y`.
pub(super) struct Whole {
    /// `S` (r × size).
    scaling: DMatrix<f64>,
}

impl Whole {
    pub fn new(problem: &Problem) -> Result<Self, SolveError> {
        Ok(Self { scaling: whitening(problem)? })
    }

    pub fn pose(&self, problem: &Problem, layout: Layout) -> Posed {
        let size = self.scaling.ncols();
        let points = product(view(&self.scaling).transpose(), view(problem.points()));
        let mut forms = Forms { points, shared: layout.shares_distances.then(HashMap::default) };
        let mut program = Program::default();
        program.variables(cross_entry(size, 0, problem.free_users()));
        add_penalties(&mut program, problem, &self.scaling, &forms);
        add_cones(&mut program, problem, size, layout.group);

        let (comparisons, offsets) = (problem.comparisons(), problem.offsets());
        let losses = program.add_mean_loss(problem.loss(), comparisons, |program, index| {
            let row = comparisons.rows()[index];
            forms.distance(program, row.far) - forms.distance(program, row.near)
                + Affine::constant(offsets[index])
        });
        Posed { program, losses }
    }

    /// The model in a solution, less the eigenvalues that are worth under `slack` of the objective.
    pub fn model(
        &self,
        problem: &Problem,
        primal: &[f64],
        slack: f64,
    ) -> Result<Factor, SolveError> {
        let (size, users) = (self.scaling.ncols(), problem.free_users());
        let metric = DMatrix::from_fn(size, size, |row, column| primal[metric_entry(row, column)]);
        let cross = DMatrix::from_fn(users, size, |user, row| primal[cross_entry(size, row, user)]);
        model_of(problem, &self.scaling, view(&metric), view(&cross), slack)
    }
}

fn metric_entry(row: usize, column: usize) -> usize {
    triangle_len(row.max(column)) + row.min(column)
}

fn cross_entry(size: usize, row: usize, user: usize) -> usize {
    triangle_len(size) + user * size + row
}

fn add_penalties(program: &mut Program, problem: &Problem, scaling: &DMatrix<f64>, forms: &Forms) {
    let Penalty { trace, frobenius, ideal, .. } = problem.penalty();
    let squares: Vec<_> = scaling.column_iter().map(|scale| scale.norm_squared()).collect();
    for (row, column) in upper_triangle(squares.len()) {
        let entry = metric_entry(row, column);
        let copies = if row == column { 1.0 } else { 2.0 };
        program.add_product(
            copies * frobenius / 2.0 * squares[row] * squares[column],
            entry,
            entry,
        );
        if row == column {
            program.add_cost(trace * squares[row], &Affine::variable(entry));
        }
    }
    for fixed in problem.comparisons().items()..forms.points.ncols() {
        program.add_cost(ideal, &quadratic_form(column(&forms.points, fixed)));
    }
}

/// `[[X, Y], [Yᵀ, T]] ⪰ 0` for each group of users, at the cost `λ tr T`. With `λ = 0` there are no
/// groups and `Y` is free, which is the closure of that set.
fn add_cones(program: &mut Program, problem: &Problem, size: usize, group: usize) {
    let (users, ideal) = (problem.free_users(), problem.penalty().ideal);
    if group == 0 {
        program.semidefinite(size, |row, column| Affine::variable(metric_entry(row, column)));
        return;
    }
    for first in (0..users).step_by(group) {
        let members = group.min(users - first);
        let corner = program.variables(triangle_len(members)).start;
        for member in 0..members {
            program.add_cost(ideal, &Affine::variable(corner + metric_entry(member, member)));
        }
        program.semidefinite(size + members, |row, column| {
            Affine::variable(match (row < size, column < size) {
                (_, true) => metric_entry(row, column),
                (true, false) => cross_entry(size, row, first + column - size),
                (false, false) => corner + metric_entry(row - size, column - size),
            })
        });
    }
}

/// `pᵀXp`.
fn quadratic_form(p: &[f64]) -> Affine {
    let entries = upper_triangle(p.len())
        .map(|(row, column)| p[row] * p[column] * if row == column { 1.0 } else { 2.0 });
    Affine::linear(entries.enumerate())
}

/// Squared distances as affine functions of the variables.
struct Forms {
    /// The scaled coordinates, as columns.
    points: DMatrix<f64>,
    /// The variable that stands for each pair's form, if forms are shared.
    shared: Option<HashMap<[u32; 2], usize>>,
}

impl Forms {
    /// The squared distance of a pair, less `Tₖₖ` if its anchor is a free user.
    fn distance(&mut self, program: &mut Program, pair @ [anchor, other]: [u32; 2]) -> Affine {
        const ORIGIN: u32 = u32::MAX;
        let form = |pair| {
            move |forms: &mut Self, _: &mut Program| {
                quadratic_form(difference(&forms.points, pair).as_slice())
            }
        };
        let Some(user) = (anchor as usize).checked_sub(self.points.ncols()) else {
            return self.share(program, [anchor.min(other), anchor.max(other)], form(pair));
        };
        self.share(program, pair, |forms, program| {
            let norm = forms.share(program, [ORIGIN, other], form([ORIGIN, other]));
            let point = column(&forms.points, other as usize);
            let entries = cross_entry(point.len(), 0, user)..;
            norm + Affine::linear(entries.zip(point.iter().map(|z| -2.0 * z)))
        })
    }

    fn share(
        &mut self,
        program: &mut Program,
        key: [u32; 2],
        form: impl FnOnce(&mut Self, &mut Program) -> Affine,
    ) -> Affine {
        if let Some(&variable) = self.shared.as_ref().and_then(|shared| shared.get(&key)) {
            return Affine::variable(variable);
        }
        let form = form(self, program);
        let Some(shared) = &mut self.shared else { return form };
        let variable = program.variable();
        shared.insert(key, variable);
        program.zero(form - Affine::variable(variable));
        Affine::variable(variable)
    }
}
