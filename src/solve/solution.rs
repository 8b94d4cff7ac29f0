//! What a solver returns.

use serde::{Deserialize, Serialize};

use super::Step;
use super::control::Run;
use crate::problem::{Certificate, Factor};

/// A method of solution.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Solver {
    /// The fastest one that reaches the tolerance.
    #[default]
    Auto,
    /// The semidefinite program, by an interior-point method.
    Clarabel,
    /// The metric and the ideal points in turn, each by Clarabel. It can stall.
    Alternating,
    /// The semidefinite program through `M = L Lᵀ`, stopped by the certificate.
    LowRank,
    /// Minibatch gradient training, as a baseline.
    Adam,
}

impl Solver {
    /// Every solver.
    pub const ALL: [Self; 5] =
        [Self::Auto, Self::Clarabel, Self::Alternating, Self::LowRank, Self::Adam];

    /// The name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Clarabel => "clarabel",
            Self::Alternating => "alternating",
            Self::LowRank => "low-rank",
            Self::Adam => "adam",
        }
    }

    /// Whether it sets out to reach the global optimum.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Auto | Self::Clarabel | Self::LowRank)
    }
}

/// What is known about an answer, or else why the solver stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The certificate shows a gap within the tolerance.
    Optimal,
    /// The same, for a basis that only approximates the kernel.
    OptimalInBasis,
    /// No certificate exists, but Clarabel reports success and the recomputed objective agrees.
    SolverOptimal,
    /// Progress ended without a proof.
    Stalled,
    /// The iterations or epochs ran out.
    IterationLimit,
    /// The deadline passed.
    TimeLimit,
    /// The caller interrupted.
    Interrupted,
}

impl Status {
    /// The name in output and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::OptimalInBasis => "optimal-in-basis",
            Self::SolverOptimal => "solver-optimal",
            Self::Stalled => "stalled",
            Self::IterationLimit => "iteration-limit",
            Self::TimeLimit => "time-limit",
            Self::Interrupted => "interrupted",
        }
    }

    /// Whether the solver reached what it can reach on this problem.
    pub fn is_solved(self) -> bool {
        matches!(self, Self::Optimal | Self::OptimalInBasis | Self::SolverOptimal)
    }
}

impl std::fmt::Display for Solver {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

/// A model of a problem, with the evidence for it.
#[derive(Debug, Clone)]
pub struct Solution {
    /// The metric and the ideal points.
    pub factor: Factor,
    /// The multipliers behind the bound, one for each of the problem's rows.
    pub multipliers: Vec<f64>,
    /// The objective and the bound.
    pub certificate: Certificate,
    /// [`Status::Optimal`] exactly when the certificate proves it.
    pub status: Status,
    /// The solver that found it; never [`Solver::Auto`].
    pub solver: Solver,
    /// The time taken.
    pub seconds: f64,
    /// The solver's progress.
    pub history: Vec<Step>,
}

impl Run<'_> {
    /// Ends the run. The status is `unproven` unless the certificate meets the tolerance.
    pub fn finish(
        self,
        solver: Solver,
        factor: Factor,
        multipliers: Vec<f64>,
        certificate: Certificate,
        unproven: Status,
    ) -> Solution {
        let status =
            if certificate.proves(self.control.tolerance) { Status::Optimal } else { unproven };
        let seconds = self.started.elapsed().as_secs_f64();
        Solution {
            factor,
            multipliers,
            certificate,
            status,
            solver,
            seconds,
            history: self.history,
        }
    }
}
