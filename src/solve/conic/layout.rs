//! The shape of the semidefinite program, chosen and checked before anything is allocated.

use foldhash::HashSet;

use crate::problem::Problem;
use crate::solve::SolveError;

/// The most memory that Clarabel may be expected to take.
const LIMIT_BYTES: f64 = 2e9;
/// Clarabel keeps about this much for each entry of its linear system, over all its copies.
const BYTES_PER_ENTRY: f64 = 100.0;
/// And about this much for each comparison's variables and cones.
const BYTES_PER_ROW: f64 = 4000.0;

/// How a problem is written for Clarabel.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    /// Users go this many to a cone `[[A, V], [Vᵀ, T]] ⪰ 0`. Only `T`'s diagonal has a cost, so any
    /// grouping has the same optimum.
    pub group: usize,
    /// Whether each distinct distance is a variable, so that a margin has two entries and not `r²/2`.
    pub shares_distances: bool,
}

impl Layout {
    /// The cheapest layout.
    ///
    /// # Errors
    /// It would take too much memory.
    pub fn new(problem: &Problem) -> Result<Self, SolveError> {
        let (dimension, rows) = (problem.dimension(), problem.comparisons().rows().len());
        let check = |entries: f64| {
            let bytes = BYTES_PER_ENTRY * entries + BYTES_PER_ROW * rows as f64;
            let (gigabytes, limit) = (bytes / 1e9, LIMIT_BYTES / 1e9);
            let refusal = SolveError::TooLargeForClarabel { dimension, rows, gigabytes, limit };
            if bytes <= LIMIT_BYTES { Ok(()) } else { Err(refusal) }
        };
        let users = if problem.penalty().ideal > 0.0 { problem.free_users() } else { 0 };
        let group = cheapest_group(dimension, users);
        let cones = users.div_ceil(group.max(1)).max(1) as f64;
        let cone_entries = cones * triangle(dimension + group).powi(2) / 2.0;
        check(cone_entries)?;

        let (dense, sparse) = distinct_distances(problem);
        let shared = dense as f64 * triangle(dimension) + (sparse * (dimension + 2)) as f64;
        let direct = rows as f64 * triangle(dimension + problem.free_users().min(1));
        let shares_distances = 2.0 * shared + 100.0 * (dense + sparse) as f64 <= direct;
        check(cone_entries + if shares_distances { shared } else { direct })?;
        Ok(Self { group, shares_distances })
    }
}

fn triangle(size: usize) -> f64 {
    size as f64 * (size as f64 + 1.0) / 2.0
}

/// Factoring a cone with `N` entries costs `N³/3`, and more if it shares `A` with other cones.
fn cheapest_group(dimension: usize, users: usize) -> usize {
    let work = |group: usize| {
        let (own, shared) = (triangle(dimension + group), triangle(dimension));
        let coupling = if group < users { own * shared * (own + shared) } else { 0.0 };
        users.div_ceil(group) as f64 * (own.powi(3) / 3.0 + coupling)
    };
    let candidates = (1..=users.min(dimension + 1)).chain([users]).filter(|&group| group > 0);
    candidates.min_by(|&left, &right| work(left).total_cmp(&work(right))).unwrap_or(0)
}

/// How many distinct quadratic forms in `A` the margins use, and how many pairs of a free user and
/// an item.
fn distinct_distances(problem: &Problem) -> (usize, usize) {
    let placed = problem.points().ncols() as u32;
    let (mut dense, mut sparse) = (HashSet::default(), HashSet::default());
    for [anchor, other] in problem.comparisons().rows().iter().flat_map(|row| [row.near, row.far]) {
        if anchor < placed {
            dense.insert([anchor.min(other), anchor.max(other)]);
        } else {
            dense.insert([other, placed]);
            sparse.insert([anchor, other]);
        }
    }
    (dense.len(), sparse.len())
}
