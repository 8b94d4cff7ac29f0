//! One call of Clarabel.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Instant;

use clarabel::solver::{
    DefaultInfo, DefaultSettings, DefaultSolver, IPSolver, SolverStatus, SupportedConeT,
};

use super::Program;
use super::program::triangle_len;
use crate::linalg::parts_for;
use crate::problem::Certificate;
use crate::solve::{Control, SolveError, Status, Step};

/// The numerical choices that decide whether Clarabel gets through a hard program.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Numerics {
    /// The objective is multiplied by this.
    pub cost_scale: f64,
    /// The relative residuals and gap to aim for.
    pub accuracy: f64,
    /// Added to the diagonal of each linear system.
    pub regularisation: f64,
    /// How much of the way to a cone's boundary a step may go.
    pub step_fraction: f64,
    /// Whether Clarabel rescales the rows and columns.
    pub equilibrate: bool,
}

impl Default for Numerics {
    fn default() -> Self {
        Self {
            cost_scale: 1.0,
            accuracy: 1e-9,
            regularisation: 1e-8,
            step_fraction: 0.99,
            equilibrate: true,
        }
    }
}

impl Numerics {
    /// Choices to try in turn on a mean loss over `rows` comparisons, until one reaches `tolerance`.
    pub fn ladder(rows: usize, tolerance: f64) -> [Self; 4] {
        let first = Self {
            cost_scale: rows as f64,
            accuracy: (tolerance * 1e-3).max(1e-13),
            regularisation: 1e-7,
            step_fraction: 0.99,
            equilibrate: true,
        };
        let careful = Self { accuracy: first.accuracy * 1e-3, step_fraction: 0.9, ..first };
        [
            first,
            Self { cost_scale: first.cost_scale * 1e3, ..careful },
            Self { regularisation: 1e-9, equilibrate: false, ..careful },
            Self {
                regularisation: 1e-11,
                cost_scale: first.cost_scale * 1e2,
                step_fraction: 0.8,
                ..careful
            },
        ]
    }
}

/// Clarabel's last iterate, which is finite but may be far from a solution.
#[derive(Debug, Clone)]
pub(crate) struct Answer {
    /// One value for each variable.
    pub primal: Vec<f64>,
    /// One multiplier for each row.
    pub dual: Vec<f64>,
    /// Clarabel's estimate of the optimum, from the dual side.
    pub optimum: f64,
    /// [`Status::SolverOptimal`] if Clarabel reports `Solved`, or else why it stopped.
    pub status: Status,
    /// Clarabel's own estimates at each iteration.
    pub history: Vec<Step>,
}

impl Answer {
    /// Whether Clarabel reports success, and its optimum is within `tolerance` of `objective`.
    pub fn confirms(&self, objective: f64, tolerance: f64) -> bool {
        let scale = objective.max(Certificate::SMALLEST_SCALE);
        self.status == Status::SolverOptimal
            && (objective - self.optimum).abs() <= tolerance * scale
    }
}

impl Program {
    /// Runs Clarabel, which obeys `control`'s deadline and interrupt between iterations and tells
    /// its observer of each. Steps are timed from `started`.
    pub fn solve(
        &self,
        numerics: Numerics,
        control: &Control,
        started: Instant,
    ) -> Result<Answer, SolveError> {
        let (scale, constant) = (numerics.cost_scale, self.constant);
        let (mut quadratic, constraints) = self.matrices();
        quadratic.nzval.iter_mut().for_each(|value| *value *= scale);
        let mut linear: Vec<_> = self.linear.iter().map(|value| value * scale).collect();
        linear.resize(quadratic.n, 0.0);
        // Clarabel would take a NaN, or a constant past 10²⁰, for "no constraint".
        let mut data = quadratic.nzval.iter().chain(&constraints.nzval).chain(&linear);
        if !(data.all(|value| value.is_finite()) && self.constants.iter().all(|b| b.abs() < 1e20)) {
            return Err(crate::problem::ProblemError::Overflow.into());
        }
        let mut answer = Answer {
            primal: vec![0.0; linear.len()],
            dual: vec![0.0; self.constants.len()],
            optimum: constant,
            status: Status::SolverOptimal,
            history: Vec::new(),
        };
        if let Some(status) = control.reason_to_stop() {
            return Ok(Answer { status, ..answer });
        }
        if linear.is_empty() {
            return Ok(answer);
        }

        let (sender, steps) = mpsc::channel();
        let watcher = control.clone();
        let after_iteration = move |info: &DefaultInfo<f64>| {
            let objective = info.cost_primal / scale + constant;
            let gap = info.gap_abs / scale / objective.max(Certificate::SMALLEST_SCALE);
            if !gap.is_finite() {
                return true;
            }
            let step = Step { seconds: started.elapsed().as_secs_f64(), objective, gap: Some(gap) };
            watcher.observer.iter().for_each(|observer| observer(&step));
            sender.send(step).is_err() || watcher.reason_to_stop().is_some()
        };
        let settings = settings(numerics, self.threads());
        let mut solver = DefaultSolver::new(
            &quadratic,
            &linear,
            &constraints,
            &self.constants,
            &self.cones,
            settings,
        )
        .map_err(|error| SolveError::Clarabel { reason: error.to_string() })?;
        drop((quadratic, constraints));
        solver.set_termination_callback(after_iteration);
        // Clarabel panics when a decomposition inside a cone fails.
        let finished = catch_unwind(AssertUnwindSafe(|| solver.solve())).is_ok();

        let solution = solver.solution;
        answer.history = steps.try_iter().collect();
        answer.status = match solution.status {
            SolverStatus::Solved if finished => Status::SolverOptimal,
            _ if solution.iterations >= ITERATIONS => Status::IterationLimit,
            _ => control.reason_to_stop().unwrap_or(Status::Stalled),
        };
        if finished && solution.x.iter().chain(&solution.z).all(|value| value.abs() < 1e50) {
            answer.optimum = solution.obj_val_dual / scale + constant;
            answer.dual = solution.z.iter().map(|value| value / scale).collect();
            answer.primal = solution.x;
        }
        Ok(answer)
    }

    /// Only the dense block of a large semidefinite cone repays threads.
    fn threads(&self) -> usize {
        let block = |cone: &SupportedConeT<f64>| match cone {
            SupportedConeT::PSDTriangleConeT(size) => triangle_len(*size),
            _ => 0,
        };
        parts_for(self.cones.iter().map(block).max().unwrap_or(0).pow(3) / 1000)
    }
}

const ITERATIONS: u32 = 200;

fn settings(numerics: Numerics, threads: usize) -> DefaultSettings<f64> {
    DefaultSettings {
        verbose: false,
        max_iter: ITERATIONS,
        max_threads: threads as u32,
        tol_feas: numerics.accuracy,
        tol_gap_abs: numerics.accuracy,
        tol_gap_rel: numerics.accuracy,
        // Every program here has a solution, however large.
        tol_infeas_abs: f64::MIN_POSITIVE,
        tol_infeas_rel: f64::MIN_POSITIVE,
        reduced_tol_infeas_rel: f64::MIN_POSITIVE,
        static_regularization_constant: numerics.regularisation,
        max_step_fraction: numerics.step_fraction,
        equilibrate_enable: numerics.equilibrate,
        chordal_decomposition_enable: false,
        presolve_enable: false,
        ..DefaultSettings::default()
    }
}
