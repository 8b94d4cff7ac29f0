//! The gradient of one minibatch's estimate of the objective.
//!
//! With the batch's distinct nodes as the columns of `X`, their positions are `P = Bᵀ X`. If `F` is
//! the gradient in `P`, then the gradient in `B` is `X Fᵀ`, and that in an ideal point is `B` times
//! its column of `F`. So a step is two matrix products.

use faer::{Accum, MatMut, MatRef};
use nalgebra::DMatrix;

use super::variables::Parameters;
use crate::linalg::{column, gram, multiply, squared_distance, vectorised, view, view_mut};
use crate::problem::{Penalty, Problem, Row};

const ABSENT: usize = usize::MAX;

/// Memory that every minibatch reuses.
pub(super) struct Batches<'a> {
    problem: &'a Problem,
    offsets: Vec<f64>,
    /// The batch's nodes. All users come first, because `λ` pulls on them at every step.
    nodes: Vec<usize>,
    /// Each node's place in `nodes`.
    slots: Vec<usize>,
    /// `X`, `P` and `F`, by columns.
    points: Vec<f64>,
    positions: Vec<f64>,
    forces: Vec<f64>,
    gradient: Parameters,
}

impl<'a> Batches<'a> {
    pub fn new(problem: &'a Problem, rank: usize) -> Self {
        let set = problem.comparisons();
        Self {
            problem,
            offsets: problem.offsets(),
            nodes: (set.items()..set.nodes()).collect(),
            slots: std::iter::repeat_n(ABSENT, set.items()).chain(0..set.users()).collect(),
            points: Vec::new(),
            positions: Vec::new(),
            forces: Vec::new(),
            gradient: Parameters {
                map: DMatrix::zeros(problem.dimension(), rank),
                ideal_points: DMatrix::zeros(problem.dimension(), problem.free_users()),
            },
        }
    }

    /// The gradient of `(rows / batch) Σ wᵢ ℓ(tᵢ)` over `batch`, plus that of all the penalties.
    pub fn gradient(&mut self, model: &Parameters, batch: &[usize]) -> &Parameters {
        self.gather(model, batch);
        let ((dimension, rank), count) = (model.map.shape(), self.nodes.len());
        let map = view(&model.map);
        self.positions.resize(rank * count, 0.0);
        multiply(
            MatMut::from_column_major_slice_mut(&mut self.positions, rank, count),
            Accum::Replace,
            map.transpose(),
            MatRef::from_column_major_slice(&self.points, dimension, count),
        );
        vectorised(
            #[inline(always)]
            || self.find_forces(rank, batch),
        );

        let points = MatRef::from_column_major_slice(&self.points, dimension, count);
        let forces = MatRef::from_column_major_slice(&self.forces, rank, count);
        let Parameters { map: in_map, ideal_points: in_ideal_points } = &mut self.gradient;
        let on_users = forces.subcols(0, self.problem.free_users());
        multiply(view_mut(in_ideal_points), Accum::Replace, map, on_users);
        multiply(view_mut(in_map), Accum::Replace, points, forces.transpose());
        let Penalty { trace, frobenius, .. } = self.problem.penalty();
        if trace > 0.0 {
            in_map.zip_apply(&model.map, |slope, entry| *slope += 2.0 * trace * entry);
        }
        if frobenius > 0.0 {
            multiply(view_mut(in_map), Accum::Add, map, view(&(2.0 * frobenius * gram(map))));
        }
        &self.gradient
    }

    /// Lists the batch's nodes, and copies their coordinates into `X`.
    fn gather(&mut self, model: &Parameters, batch: &[usize]) {
        let (set, placed) = (self.problem.comparisons(), self.problem.points());
        self.nodes.drain(set.users()..).for_each(|node| self.slots[node] = ABSENT);
        for &index in batch {
            let Row { near, far } = set.rows()[index];
            for node in [near[0], near[1], far[0], far[1]].map(|node| node as usize) {
                if self.slots[node] == ABSENT {
                    self.slots[node] = self.nodes.len();
                    self.nodes.push(node);
                }
            }
        }
        self.points.clear();
        for &node in &self.nodes {
            self.points.extend_from_slice(match node.checked_sub(placed.ncols()) {
                Some(user) => column(&model.ideal_points, user),
                None => column(placed, node),
            });
        }
    }

    /// Fills `F` from `P`.
    #[inline(always)]
    fn find_forces(&mut self, rank: usize, batch: &[usize]) {
        let (set, ideal) = (self.problem.comparisons(), self.problem.penalty().ideal);
        let users = &self.positions[..rank * set.users()];
        self.forces.clear();
        self.forces.extend(users.iter().map(|position| 2.0 * ideal * position));
        self.forces.resize(self.positions.len(), 0.0);

        let start = |node: u32| self.slots[node as usize] * rank;
        let at = |node: u32| &self.positions[start(node)..][..rank];
        let scale = set.rows().len() as f64 / batch.len() as f64;
        for &index in batch {
            let Row { near, far } = set.rows()[index];
            let margin = squared_distance(at(far[0]), at(far[1]))
                - squared_distance(at(near[0]), at(near[1]))
                + self.offsets[index];
            let pull = 2.0 * scale * set.weights()[index] * self.problem.loss().slope(margin);
            if pull == 0.0 {
                continue;
            }
            for ([first, second], pull) in [(near, pull), (far, -pull)] {
                for (own, other) in [(first, second), (second, first)] {
                    let force = &mut self.forces[start(own)..][..rank];
                    for ((force, own), other) in force.iter_mut().zip(at(own)).zip(at(other)) {
                        *force += pull * (own - other);
                    }
                }
            }
        }
    }
}
