//! The shape of the semidefinite program, chosen and checked before anything is allocated.

use foldhash::HashSet;

use super::arrow::LEAF;
use crate::problem::Problem;
use crate::solve::SolveError;

/// The most memory that Clarabel may be expected to take.
const LIMIT_BYTES: f64 = 2e9;
/// Clarabel keeps about this much for each entry of its linear system, over all its copies.
const BYTES_PER_ENTRY: f64 = 100.0;
/// One comparison's variables and cones take as much memory and time as this many entries.
pub(super) const ENTRIES_PER_ROW: f64 = 40.0;
/// Its passes over one entry take as long, in each iteration, as this many multiply-adds.
const WORK_PER_ENTRY: f64 = 2000.0;

/// The counts on which the program's size depends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Census {
    dimension: usize,
    rows: usize,
    users: usize,
    /// Whether the users are in a cone, which takes `λ > 0`.
    users_in_cones: bool,
    /// Distinct quadratic forms in `A` among the margins.
    forms: usize,
    /// Distinct pairs of a free user and an item.
    scores: usize,
}

/// How a problem is written for Clarabel.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    /// Users go this many to a cone `[[A, V], [Vᵀ, T]] ⪰ 0`. Only `T`'s diagonal has a cost, so any
    /// grouping has the same optimum.
    pub group: usize,
    /// Whether each distinct distance is a variable, so that a margin has two entries and not `r²/2`.
    pub shares_distances: bool,
    /// About how many entries Clarabel's linear system has.
    entries: f64,
    /// About how many multiply-adds an iteration takes.
    pub work: f64,
}

impl Census {
    /// Counts `problem`.
    ///
    /// # Errors
    /// Its program would take too much memory.
    pub fn new(problem: &Problem) -> Result<Self, SolveError> {
        let (dimension, rows) = (problem.dimension(), problem.comparisons().rows());
        let check = |census: Self| check_entries(problem, census.layout().entries).map(|()| census);
        let (users, users_in_cones) = (problem.free_users(), problem.penalty().ideal > 0.0);
        // Counting takes memory too, so first check the least that the counts could be.
        let least = check(Self {
            dimension,
            rows: rows.len(),
            users,
            users_in_cones,
            forms: 0,
            scores: 0,
        })?;

        let placed = problem.points().ncols() as u32;
        let (mut forms, mut scores) = (HashSet::default(), HashSet::default());
        for [anchor, other] in rows.iter().flat_map(|row| [row.near, row.far]) {
            if anchor < placed {
                forms.insert([anchor.min(other), anchor.max(other)]);
            } else {
                forms.insert([other, placed]);
                scores.insert([anchor, other]);
            }
        }
        check(Self { forms: forms.len(), scores: scores.len(), ..least })
    }

    /// Whether the cone, and not the comparisons, is what makes the whole program slow.
    pub fn favours_arrows(&self) -> bool {
        /// Arrows take about this many rounds, with about this many columns in the core.
        const TYPICAL: (f64, usize) = (4.0, 3);
        self.rows as f64 <= triangle(self.dimension)
            && TYPICAL.0 * self.arrow_work(TYPICAL.1) < self.layout().work
    }

    /// About how many multiply-adds an iteration takes on an arrow with `core` columns in its core.
    pub fn arrow_work(&self, core: usize) -> f64 {
        let (side, rows) = ((self.dimension + self.users) as f64, self.rows as f64);
        let variables = side * (core as f64 + LEAF as f64 / 2.0);
        let cones = side / LEAF as f64 * triangle(core + LEAF).powi(2) / 2.0;
        let entries = cones + rows * (variables + ENTRIES_PER_ROW);
        rows * variables * variables.min(rows) + WORK_PER_ENTRY * entries
    }

    /// The cheapest layout of the whole program.
    pub fn layout(&self) -> Layout {
        let dimension = self.dimension;
        let users = if self.users_in_cones { self.users } else { 0 };
        let metric = triangle(dimension);
        let (rows, forms, scores) = (self.rows as f64, self.forms as f64, self.scores as f64);
        let shared = forms * metric + scores * (dimension + 2) as f64;
        let direct = rows * triangle(dimension + self.users.min(1));
        let shares_distances = 2.0 * shared + ENTRIES_PER_ROW * (forms + scores) <= direct;
        let (margins, dense_rows) = if shares_distances { (shared, forms) } else { (direct, rows) };

        let with_group = |group: usize| {
            let (cones, own) =
                (users.div_ceil(group.max(1)).max(1) as f64, triangle(dimension + group));
            let entries = cones * own * own / 2.0 + margins + ENTRIES_PER_ROW * rows;
            // Factoring a cone with N entries costs N³/3, and more if other cones share its metric.
            let coupling = if group < users { own * metric * (own + metric) } else { 0.0 };
            let factoring = cones * (own.powi(3) / 3.0 + coupling) + dense_rows * metric * metric;
            Layout { group, shares_distances, entries, work: factoring + WORK_PER_ENTRY * entries }
        };
        let cheaper = |best: Layout, next: Layout| if next.work < best.work { next } else { best };
        (1..users.min(dimension + 2)).map(with_group).fold(with_group(users), cheaper)
    }
}

/// Refuses a program for `problem` whose linear system would have too many entries.
pub(super) fn check_entries(problem: &Problem, entries: f64) -> Result<(), SolveError> {
    let bytes = BYTES_PER_ENTRY * entries;
    if bytes <= LIMIT_BYTES {
        return Ok(());
    }
    Err(SolveError::TooLargeForClarabel {
        dimension: problem.dimension(),
        rows: problem.comparisons().rows().len(),
        gigabytes: bytes / 1e9,
        limit: LIMIT_BYTES / 1e9,
    })
}

fn triangle(size: usize) -> f64 {
    size as f64 * (size as f64 + 1.0) / 2.0
}
