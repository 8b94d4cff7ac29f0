//! The matrix `H` that multipliers define, with a bound on the rounding in it.

use faer::Accum;
use nalgebra::{DMatrix, DVector};

use super::{Problem, ProblemError};
use crate::linalg::{
    add_symmetric_product, column, for_each_chunk, mirror_lower, multiply, vectorised, view,
    view_mut,
};

/// Nodes are handled this many at a time, which bounds the scratch memory.
const BLOCK: usize = 512;

/// `H = C_AA + B Bᵀ/λ`, where `C = Σ μᵢ (pᵢpᵢᵀ − qᵢqᵢᵀ)` has the item block `C_AA` and the cross
/// block `B`. At fixed ideal points, `H = C − λ U Uᵀ`.
pub(crate) struct Dual {
    /// `μᵢ = αᵢwᵢ`, rounded down to a grid on which every sum of them is exact.
    pub forces: Vec<f64>,
    /// `H` (r × r).
    pub matrix: DMatrix<f64>,
    /// `B` (r × free users).
    pub cross: DMatrix<f64>,
    /// `e` such that the exact `xᵀHx` exceeds the computed one by at most `(Σⱼ |xⱼ| √eⱼ)²`.
    pub(super) rounding: DVector<f64>,
    /// The most by which the exact `Σ μᵢoᵢ` exceeds that of the computed offsets.
    pub(super) offset_rounding: f64,
}

/// The graph whose edges are the compared pairs, weighted `+μᵢ` if far and `−μᵢ` if near.
struct Graph {
    /// The edges of anchor `a` are `edges[starts[a]..starts[a + 1]]`.
    starts: Vec<usize>,
    edges: Vec<(u32, f64)>,
    /// Each node's sum of weights.
    degrees: Vec<f64>,
    /// Each node's sum of absolute weights.
    masses: Vec<f64>,
}

impl Dual {
    /// Forms `H` for a [certifiable](Problem::is_certifiable) problem.
    pub fn new(problem: &Problem, multipliers: &[f64]) -> Result<Self, ProblemError> {
        let forces = exactly_summable_forces(problem, multipliers)?;
        let graph = Graph::new(problem, &forces);
        let points = problem.points();
        let (items, placed) = (problem.comparisons().items(), points.ncols());
        let ideal = problem.penalty().ideal;

        let mut matrix = item_block(points, &graph);
        let mut cross = DMatrix::zeros(points.nrows(), problem.free_users());
        for first in (0..cross.ncols()).step_by(BLOCK) {
            let users = placed + first..graph.degrees.len().min(placed + first + BLOCK);
            cross.columns_mut(first, users.len()).copy_from(&-graph.neighbour_sums(points, users));
        }
        let fixed = view(points).subcols(items, placed - items);
        if problem.free_users() > 0 {
            add_symmetric_product(&mut matrix, 1.0 / ideal, view(&cross), view(&cross).transpose());
        }
        add_symmetric_product(&mut matrix, -ideal, fixed, fixed.transpose());
        mirror_lower(&mut matrix);
        let spread = graph.spread(points);
        // An offset errs by a share of its two squared distances, however nearly they cancel.
        let roundings = (points.nrows() + 8) as f64;
        let offset_rounding = roundings * f64::EPSILON * problem.penalty().base * spread.sum();
        let rounding = rounding(problem, &graph, spread, &cross);
        Ok(Self { forces, matrix, cross, rounding, offset_rounding })
    }
}

fn exactly_summable_forces(
    problem: &Problem,
    multipliers: &[f64],
) -> Result<Vec<f64>, ProblemError> {
    let weights = problem.comparisons().weights();
    ProblemError::check_size("multipliers", weights.len(), multipliers.len())?;
    let admissible = 0.0..=problem.loss().largest_multiplier();
    if let Some(index) = multipliers.iter().position(|value| !admissible.contains(value)) {
        return Err(ProblemError::BadMultiplier { index, value: multipliers[index] });
    }
    let mut forces: Vec<f64> = multipliers.iter().zip(weights).map(|(a, w)| a * w).collect();
    // A force enters a node's sums at most four times, so no sum reaches 2⁵³ steps.
    let total = forces.iter().sum::<f64>().max(1e-200);
    let step = 2f64.powi(total.log2().ceil() as i32 - 50);
    vectorised(
        #[inline(always)]
        || forces.iter_mut().for_each(|force| *force = (*force / step).floor() * step),
    );
    Ok(forces)
}

impl Graph {
    fn new(problem: &Problem, forces: &[f64]) -> Self {
        let nodes = problem.comparisons().nodes();
        let rows =
            problem.comparisons().rows().iter().zip(forces).filter(|(_, force)| **force > 0.0);
        let pairs = rows.flat_map(|(row, &force)| [(row.far, force), (row.near, -force)]);
        let mut starts = vec![0; nodes + 2];
        pairs.clone().for_each(|([anchor, _], _)| starts[anchor as usize + 2] += 1);
        (1..=nodes).for_each(|node| starts[node + 1] += starts[node]);
        let mut edges = vec![(0, 0.0); starts[nodes + 1]];
        let (mut degrees, mut masses) = (vec![0.0; nodes], vec![0.0; nodes]);
        pairs.for_each(|([anchor, other], weight)| {
            let next = &mut starts[anchor as usize + 1];
            edges[*next] = (other, weight);
            *next += 1;
            for node in [anchor as usize, other as usize] {
                degrees[node] += weight;
                masses[node] += weight.abs();
            }
        });
        Self { starts, edges, degrees, masses }
    }

    /// `Σₐ mass(a) zₐ²`, coordinate by coordinate.
    fn spread(&self, points: &DMatrix<f64>) -> DVector<f64> {
        let mut spread = DVector::<f64>::zeros(points.nrows());
        for (point, &mass) in points.column_iter().zip(&self.masses) {
            spread.zip_apply(&point, |sum, z| *sum += mass * z * z);
        }
        spread
    }

    /// The columns `Σⱼ w(a, j) zⱼ` for a range of anchors `a`.
    fn neighbour_sums(
        &self,
        points: &DMatrix<f64>,
        anchors: std::ops::Range<usize>,
    ) -> DMatrix<f64> {
        /// A matrix product runs about this many times faster per entry than a sum of columns.
        const DENSE_SPEEDUP: usize = 12;
        let (dimension, placed) = points.shape();
        let edges_of = |anchor: usize| &self.edges[self.starts[anchor]..self.starts[anchor + 1]];
        let count = self.starts[anchors.end] - self.starts[anchors.start];
        let mut sums = DMatrix::zeros(dimension, anchors.len());
        // The product merges repeated edges exactly, so no sum has more terms than there are points.
        let repeats = anchors.clone().any(|anchor| edges_of(anchor).len() > placed);
        if repeats || count * DENSE_SPEEDUP > placed * anchors.len() {
            let mut weights = DMatrix::zeros(placed, anchors.len());
            for (index, anchor) in anchors.enumerate() {
                for &(other, weight) in edges_of(anchor) {
                    weights[(other as usize, index)] += weight;
                }
            }
            multiply(view_mut(&mut sums), Accum::Replace, view(points), view(&weights));
            return sums;
        }
        let work = 4 * dimension * count / anchors.len().max(1);
        for_each_chunk(sums.as_mut_slice(), dimension, work, |first, sums| {
            vectorised(
                #[inline(always)]
                || {
                    for (index, sum) in sums.chunks_mut(dimension).enumerate() {
                        for &(other, weight) in edges_of(anchors.start + first + index) {
                            let point = column(points, other as usize);
                            sum.iter_mut().zip(point).for_each(|(sum, z)| *sum += weight * z);
                        }
                    }
                },
            );
        });
        sums
    }
}

/// The lower triangle of `C_AA = G Zᵀ + Z Gᵀ`, where `gₐ = degree(a) zₐ / 2 − Σⱼ w(a, j) zⱼ`.
fn item_block(points: &DMatrix<f64>, graph: &Graph) -> DMatrix<f64> {
    let (dimension, placed) = points.shape();
    let mut matrix = DMatrix::zeros(dimension, dimension);
    for first in (0..placed).step_by(BLOCK) {
        let block = first..placed.min(first + BLOCK);
        let mut pulls = graph.neighbour_sums(points, block.clone());
        for (mut pull, node) in pulls.column_iter_mut().zip(block.clone()) {
            pull.axpy(graph.degrees[node] / 2.0, &points.column(node), -1.0);
        }
        let (pulls, own) = (view(&pulls), view(points).subcols(first, block.len()));
        if graph.starts[block.start] == graph.starts[block.end] {
            // With no anchor in the block, G Zᵀ is symmetric already.
            add_symmetric_product(&mut matrix, 2.0, pulls, own.transpose());
        } else {
            add_symmetric_product(&mut matrix, 1.0, pulls, own.transpose());
            add_symmetric_product(&mut matrix, 1.0, own, pulls.transpose());
        }
    }
    matrix
}

/// The standard bound: a sum of products that passes through `N` roundings errs by at most
/// `N ε Σ|terms|`. Cauchy–Schwarz splits `Σ|terms|` of entry `(j, l)` into `√(sⱼ sₗ)`.
fn rounding(
    problem: &Problem,
    graph: &Graph,
    spread: DVector<f64>,
    cross: &DMatrix<f64>,
) -> DVector<f64> {
    let (points, ideal) = (problem.points(), problem.penalty().ideal);
    let (items, placed) = (problem.comparisons().items(), points.ncols());
    // A term passes through a sum over neighbours, then one over twice the points or the users.
    let roundings = 3 * graph.degrees.len() + 16;
    let relative = roundings as f64 * f64::EPSILON;

    let mut sizes = spread.scale(2.0);
    for fixed in points.columns_range(items..).column_iter() {
        sizes.zip_apply(&fixed, |sum, u| *sum += ideal * u * u);
    }
    // Products that underflow lose less than the least normal number in all, before λ scales them.
    let underflow = f64::MIN_POSITIVE;
    let mut errors = (relative * sizes).add_scalar(underflow * ideal.max(1.0));
    if problem.free_users() > 0 {
        // Row j of B errs by δⱼ in norm, with δⱼ² ≤ (Nε)² · (a user's largest mass) · spreadⱼ, and
        // (B + δ)(B + δ)ᵀ ⪯ (1 + τ) B Bᵀ + (1 + 1/τ) δδᵀ for any τ > 0.
        let heaviest = graph.masses[placed..].iter().fold(0.0_f64, |most, &mass| mass.max(most));
        let slips = relative * relative * heaviest * spread;
        let rows = cross.component_mul(cross).column_sum();
        let balance = (slips.sum() / rows.sum().max(underflow)).sqrt().clamp(f64::EPSILON, 1.0);
        let squaring = (relative + balance) * rows + (1.0 + 1.0 / balance) * slips;
        errors += squaring.add_scalar(underflow) / ideal;
    }
    errors
}
